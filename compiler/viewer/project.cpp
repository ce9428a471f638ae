#include "compiler/viewer/project.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "compiler/graph/edits.h"
#include "compiler/program/library.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/text.h"

namespace pfl::viewer {
namespace {

std::vector<std::pair<std::string, std::string>> texts_in(const Json& object) {
  std::vector<std::pair<std::string, std::string>> texts;
  for (const auto& [name, value] : object.members()) texts.emplace_back(name, object.text(name));
  return texts;
}

/// As a literal of a script, in which a brace would open a hole.
std::string literal(std::string_view text) {
  std::string written = "\"";
  for (const char c : printable(text)) {
    const bool is_plain = std::string_view("\"\\{}").find(c) == std::string_view::npos;
    written += is_plain ? std::string(1, c) : fmt::format("\\u{{{:x}}}", int{c});
  }
  return written + '"';
}

std::string for_shell(std::string_view word) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) || std::string_view("_./=,-").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : printable(word)) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

StackedFilter stacked_from_json(const Json& entry) {
  StackedFilter filter{std::string(entry.text("name")), std::string(entry.text("module", "")),
                       texts_in(entry.object("arguments"))};
  if (!is_name(filter.name)) fail("`{}` is not the name of a filter", printable(filter.name));
  if (!filter.module.empty() && std::ranges::count(library_files(), filter.module, &LibraryFile::source_name) == 0)
    fail("the library has no module `{}`", printable(filter.module));
  for (const Json& id : entry.list("ids")) {
    if (!id.as<std::string>()) fail("an id must be text");
    filter.ids.push_back(*id.as<std::string>());
  }
  return filter;
}

std::string statement_for(const StackedFilter& filter) {
  std::string call = fmt::format("{}({}", filter.name, filter.ids.empty() ? "scene" : "chosen");
  for (const auto& [name, text] : filter.arguments) {
    const SourceFile file(name, text);
    Diagnostics errors;
    const ast::NodePtr value = parse_lone_expression(file, errors).node;
    if (!is_name(name) || !value) fail("`{}` of `{}` cannot be `{}`", printable(name), filter.name, printable(text));
    call += fmt::format(", {} = {}", name, value->span.text());
  }
  if (filter.ids.empty()) return call + ");\n";
  std::vector<std::string> ids(filter.ids.size());
  std::ranges::transform(filter.ids, ids.begin(), literal);
  return fmt::format("for chosen in scene.with_ids([{}]) {{ {}); }}\n", fmt::join(ids, ", "), call);
}

}  // namespace

Path Project::map_path() const {
  return running.guidance.map ? *running.guidance.map : Path(input.value_or("")).replace_extension(".map.csv");
}

assist::Draft Project::read_script(const Files& files) const {
  return {.path = script_path(),
          .text = script && files.is_file(*script) ? files.read(*script, Budget(limits)) : "",
          .files = &files,
          .modules = compiling.modules};
}

Wishes Wishes::from_json(const Json& json) {
  const std::optional<std::int64_t> seed = parse_int(json.text("seed"));
  if (!seed) fail("the seed must be a whole number");
  Wishes wishes{static_cast<std::uint64_t>(*seed), texts_in(json.object("settings"))};
  for (const Json& one : json.list("overrides"))
    wishes.overrides.push_back(
        {std::string(one.text("block")), std::string(one.text("input")), std::string(one.text("text"))});
  for (const Json& entry : json.list("stack"))
    if (!entry.flag("is_off")) wishes.stack.push_back(stacked_from_json(entry));
  return wishes;
}

std::string imports_of(const Project& project) {
  const Path folder = disk_files().resolve(project.script_path()).parent_path();
  std::string text;
  for (const Path& use : project.uses)
    text += fmt::format("import {};\n", literal(disk_files().resolve(use).lexically_relative(folder).string()));
  return text;
}

std::string whole_script(const Project& project, assist::Draft script, const Wishes& wishes) {
  for (const auto& [block, input, text] : wishes.overrides)
    script.text = graph::edited(script, {}, {.kind = graph::Edit::Kind::Set, .to = {block, input}, .text = text});
  std::string text = std::move(script.text);
  if (wishes.stack.empty() && project.script) return text;
  // All comes after the script, so that its lines keep their numbers.
  if (!text.empty()) text += text.ends_with('\n') ? "\n" : "\n\n";
  text += imports_of(project);
  for (const StackedFilter& filter : wishes.stack)
    if (const std::string line = "import " + filter.module + ";\n";
        !filter.module.empty() && !text.starts_with(line) && text.find("\n" + line) == std::string::npos)
      text += line;
  for (const StackedFilter& filter : wishes.stack) text += statement_for(filter);
  return text;
}

std::string command_line(const Project& project, const Path& saved, const Wishes& wishes) {
  std::string line = "pfl run " + for_shell(saved.string());
  const auto add = [&](std::string_view option, std::string_view value) {
    line += fmt::format(" {} {}", option, for_shell(value));
  };
  const Guidance& guidance = project.running.guidance;
  if (project.input) add("-i", project.input->string());
  if (project.input && disk_files().is_file(project.map_path())) add("--map", project.map_path().string());
  if (guidance.scale) add("--scale", format_float(*guidance.scale));
  const BakeOptions& baking = project.running.baking;
  if (baking.density != BakeOptions().density) add("--density", format_float(baking.density));
  if (baking.texel_budget > 0) add("--texture-budget", format_float(baking.texel_budget));
  for (const std::string& what : guidance.only) add("--only", what);
  for (const std::string& what : guidance.except) add("--except", what);
  if (wishes.seed != 0) add("--seed", std::to_string(static_cast<std::int64_t>(wishes.seed)));
  for (const auto& [name, value] : wishes.settings) add("--set", fmt::format("{}={}", name, value));
  return line + " -o out.glb";
}

}  // namespace pfl::viewer
