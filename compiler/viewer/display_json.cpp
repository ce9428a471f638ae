#include "compiler/viewer/page_json.h"
#include "runtime/base/progress.h"
#include "runtime/base/text.h"

namespace pfl::viewer {

std::string printable_lines(std::string_view text) {
  std::string lines;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1))
    lines += printable(text.substr(0, end)) + "\n";
  return lines + printable(text);
}

Json message_json(const Diagnostic& message) {
  Json json = Json::Object{{"is_error", message.severity == Severity::Error},
                           {"text", printable(message.message)},
                           {"hint", printable(message.hint)},
                           {"notes", Json::Array()}};
  if (const std::optional<Excerpt>& place = message.place)
    json.set("place", Json::Object{{"file", printable(place->file)},
                                   {"line", place->line},
                                   {"column", place->column},
                                   {"before", printable(place->before)},
                                   {"marked", printable(place->marked)},
                                   {"after", printable(place->after)}});
  for (const auto& [text, place] : message.notes)
    json.edit("notes").push(printable(place ? fmt::format("{} ({}:{})", text, place->file, place->line) : text));
  return json;
}

Json parameter_json(const Parameter& parameter) {
  Json json = Json::Object{{"name", parameter.name},
                           {"type", parameter.type},
                           {"is_optional", parameter.is_optional},
                           {"cases", Json::Array(parameter.cases.begin(), parameter.cases.end())},
                           {"doc", parameter.doc}};
  if (parameter.range) json.set("range", Json::Array{parameter.range->first, parameter.range->second});
  return json;
}

Json display_json(const Project& project, const Display& display) {
  constexpr std::size_t most_messages = 20;
  constexpr std::size_t longest_value = 2000;
  const auto name_of = [](const std::optional<Path>& path) {
    return path ? Json(printable(path->filename().string())) : Json();
  };
  Json::Array messages;
  for (const Diagnostic& message : display.messages)
    if (messages.size() < most_messages) messages.push_back(message_json(message));
  Json::Array parameters;
  for (const Parameter& parameter : display.parameters) {
    Json& control = parameters.emplace_back(parameter_json(parameter));
    for (const auto& [name, datum] : display.values)
      if (name == parameter.name && Json::from_datum(datum).to_text().size() <= longest_value)
        control.set("value", Json::from_datum(datum));
  }
  const bool is_endless = display.staging && display.staging->is_endless();
  return Json::Object{{"revision", display.revision},
                      {"scene", display.scene_revision},
                      {"before", display.before && !is_endless ? display.before_revision : 0},
                      {"script_revision", display.script_revision},
                      {"script", name_of(project.script)},
                      {"input", name_of(project.input)},
                      {"map", name_of(project.input ? std::optional(project.map_path()) : std::nullopt)},
                      {"tile_size", is_endless ? Json(project.tile_size) : Json()},
                      {"is_busy", display.is_busy},
                      {"is_draft", display.is_draft},
                      {"task", display.is_busy ? Progress::describe_latest() : ""},
                      {"seconds", display.seconds},
                      {"messages", std::move(messages)},
                      {"printed", printable_lines(display.printed)},
                      {"parameters", std::move(parameters)},
                      {"wishes", display.wishes}};
}

}  // namespace pfl::viewer
