#include "compiler/viewer/routes.h"

#include <algorithm>

#include "compiler/graph/edits.h"
#include "compiler/program/pipeline.h"
#include "compiler/viewer/page_files.h"
#include "compiler/viewer/page_json.h"
#include "runtime/base/text.h"
#include "runtime/direction/map_file.h"
#include "runtime/direction/map_writer.h"

namespace pfl::viewer {
namespace {

using std::chrono::milliseconds;

constexpr std::string_view glb_type = "model/gltf-binary";

std::string_view type_of(std::string_view name) {
  constexpr auto types =
      std::to_array<std::pair<std::string_view, std::string_view>>({{".html", "text/html; charset=utf-8"},
                                                                    {".js", "text/javascript"},
                                                                    {".css", "text/css"},
                                                                    {".svg", "image/svg+xml"}});
  const auto* found = std::ranges::find_if(types, [&](const auto& type) { return name.ends_with(type.first); });
  return found == types.end() ? "application/wasm" : found->second;
}

/// For what parses or checks a script.
template <typename Work>
auto on_deep_stack(const Work& work) {
  decltype(work()) result;
  Diagnostics errors;
  const bool is_done = attempt(Budget(), errors, [&] {
    result = work();
    return true;
  });
  if (is_done) return result;
  const Diagnostic first = errors.in_reading_order().front();
  throw Error(first.message, first.hint);
}

WorldTile read_tile(std::string_view text, double size) {
  constexpr std::int64_t farthest = 1'000'000;
  constexpr std::int64_t most_levels = 8;
  std::array<std::int64_t, 3> numbers{};
  for (std::int64_t& number : numbers) {
    const std::size_t end = std::min(text.find(','), text.size());
    number = parse_int(text.substr(0, end)).value_or(INT64_MAX);
    text.remove_prefix(std::min(end + 1, text.size()));
    if (number < -farthest || number > farthest) fail("a tile is given as X,Z,LEVEL");
  }
  return {numbers[0], numbers[1], size, std::clamp<std::int64_t>(numbers[2], 0, most_levels - 1)};
}

graph::Edit read_edit(const Json& body) {
  constexpr std::array<std::string_view, 8> kinds{"add_filter", "add_parameter", "add_block",  "set",
                                                  "write",      "connect",       "disconnect", "remove"};
  const auto* kind = std::ranges::find(kinds, body.text("kind"));
  if (kind == kinds.end()) fail("there is no such edit");
  const auto port = [&](std::string_view key) {
    return graph::Port{std::string(body[key].text("block", "")), std::string(body[key].text("name", ""))};
  };
  return {static_cast<graph::Edit::Kind>(kind - kinds.begin()), port("from"), port("to"),
          std::string(body.text("text", ""))};
}

/// A file that the user keeps elsewhere and links to is changed there.
void rewrite(const Path& path, std::string_view text) {
  disk_files().write(std::vector<OutputFile>{{disk_files().resolve(path), {text}}});
}

}  // namespace

Response Routes::answer(const Request& request, std::string_view name) {
  if (request.method == "GET") {
    if (std::optional<Response> response = get(request, name)) return *std::move(response);
  } else if (request.method == "POST") {
    if (const std::optional<Json> result = post(Json::parse(request.body, "the request"), name))
      return {.body = result->to_text()};
  }
  return {404, "text/plain", "there is nothing here\n"};
}

std::optional<Response> Routes::get(const Request& request, std::string_view name) {
  const Project& project = studio_.project();
  const auto file = std::ranges::find(page_files(), name.empty() ? "index.html" : name, &PageFile::name);
  if (file != page_files().end()) return Response{200, type_of(file->name), std::string(file->bytes)};
  if (name == "display") {
    const auto known = static_cast<std::size_t>(parse_int(request.query("after").value_or("")).value_or(0));
    // While it is busy, the page shows how far it has come.
    const milliseconds wait(studio_.display().is_busy ? 250 : 20'000);
    return Response{.body = display_json(project, studio_.display_after(known, wait)).to_text()};
  }
  if (name == "scene.glb" || name == "before.glb") {
    const Display display = studio_.display();
    const auto& exhibit = name == "scene.glb" ? display.scene : display.before;
    return exhibit ? std::optional(Response{200, glb_type, exhibit->glb()}) : std::nullopt;
  }
  if (name == "first_view") {
    const Display display = studio_.display();
    return Response{.body = (display.scene ? display.scene->first_view() : Json()).to_text()};
  }
  if (name == "tile.glb")
    return Response{200, glb_type,
                    studio_.tile(read_tile(request.query("tile").value_or(""), project.tile_size))->glb()};
  if (name == "graph") return Response{.body = graph(request).to_text()};
  if (name != "library") return std::nullopt;
  assist::Draft draft = project.read_script(disk_files());
  draft.text += "\n" + imports_of(project);
  return Response{.body = on_deep_stack([&] { return library_json(draft); }).to_text()};
}

std::optional<Json> Routes::post(const Json& body, std::string_view name) {
  if (name == "object") return object(body);
  const std::lock_guard lock(mutex_);
  if (name == "save") return save(body);
  if (name == "wishes") {
    studio_.wish(body);
  } else if (name == "edit") {
    edit(body);
  } else if (name == "undo") {
    undo();
  } else if (name == "class") {
    correct_class(body);
  } else {
    return std::nullopt;
  }
  return Json::Object{{"revision", studio_.display().revision}};
}

Json Routes::graph(const Request& request) {
  const std::string file = request.query("file").value_or("");
  const std::lock_guard lock(mutex_);
  if (!file.empty() && !openable_.contains(file)) fail("the script calls nothing in that file");
  assist::Draft draft =
      file.empty() ? studio_.project().read_script(disk_files()) : graph::draft_of(file, disk_files());
  draft.modules = studio_.project().compiling.modules;
  Json json = on_deep_stack([&] { return graph_json(draft, request.query("routine").value_or("")); });
  for (Json& block : json.edit("blocks").items()) {
    if (!block.has("opens")) continue;
    if (block["opens"]["file"] == "") block.edit("opens").set("file", file);
    openable_.emplace(block["opens"].text("file"));
  }
  json.set("can_undo", !edits_.empty() && edits_.back().second == draft.text);
  return json;
}

Json Routes::object(const Json& body) {
  const auto exhibit = body.has("tile") ? studio_.tile(read_tile(body.text("tile"), studio_.project().tile_size))
                                        : studio_.display().scene;
  if (!exhibit) return {};
  const auto point = [&](std::string_view key) {
    const std::vector<double> numbers = body.numbers(key, 3);
    const Vec3 read(numbers.at(0), numbers.at(1), numbers.at(2));
    if (!std::isnormal(glm::length(read) + (key == "origin" ? 1 : 0))) fail("that is no ray");
    return read;
  };
  const ObjectId id = body.has("id") ? exhibit->find(body.text("id"))
                                     : exhibit->thing_at({point("origin"), glm::normalize(point("direction"))});
  return id == no_id ? Json() : describe_object(*exhibit, id);
}

void Routes::edit(const Json& body) {
  constexpr std::size_t most_undos = 200;
  const Project& project = studio_.project();
  if (!project.script) fail("there is no script to change");
  const assist::Draft draft = project.read_script(disk_files());
  if (body.text("version") != version_of(draft)) throw Error("the script has changed meanwhile", "try again");
  std::string text = on_deep_stack([&] { return graph::edited(draft, body.text("routine"), read_edit(body)); });
  if (text == draft.text) return;
  rewrite(*project.script, text);
  if (edits_.size() == most_undos) edits_.erase(edits_.begin());
  edits_.emplace_back(draft.text, std::move(text));
}

void Routes::undo() {
  const Project& project = studio_.project();
  if (edits_.empty() || edits_.back().second != project.read_script(disk_files()).text)
    throw Error("there is nothing to undo here", "what an editor has changed is undone there");
  rewrite(*project.script, edits_.back().first);
  edits_.pop_back();
}

void Routes::correct_class(const Json& body) {
  const Display display = studio_.display();
  const ObjectId id = display.staging ? display.scene->find(body.text("id")) : no_id;
  if (id == no_id || id == Scene::root || id >= display.scene->loaded_count)
    fail("only an object of the input can be given another class");
  const std::string name(trim(body.text("class")));
  const Catalog catalog = display.staging->compilation->program->catalog();
  if (!catalog.find_spelled(name))
    throw Error(fmt::format("there is no class `{}`", printable(name)), suggest_class(catalog, name));
  const Path path = studio_.project().map_path();
  rewrite(path, map_with_class(disk_files(), path, display.staging->backdrop->scene, id, name));
}

Json Routes::save(const Json& body) {
  const Project& project = studio_.project();
  const Path name = trim(body.text("name"));
  if (name != name.filename() || name.native().starts_with('.') || printable(name.native()) != name.native())
    throw Error("give a name without a folder",
                "the file goes beside the script, or else into the folder that PFL was started in");
  const bool is_script = lower_extension(name) == ".pfl";
  if (!is_script) check_output_format(name);
  const Display display = studio_.display();
  if (!display.scene || (is_script && !display.staging)) fail("there is nothing to save");
  if (!is_script && display.is_draft) fail("the scene is still a draft");
  const Path path = project.script_path().parent_path() / name;
  // The stack would then run on its own result, and what an editor has saved since would be lost.
  for (const std::optional<Path>& source : {project.script, project.input})
    if (source && disk_files().resolve(*source) == disk_files().resolve(path))
      throw Error(fmt::format("the scene is made from {}", name.string()), "choose another name");
  if (disk_files().is_file(path) && !body.flag("replaces")) return Json::Object{{"is_in_the_way", true}};

  if (is_script) {
    Wishes wishes = display.staging->wishes;
    wishes.settings = display.staging->settings();
    const std::string& text = display.staging->compilation->text;
    const std::string heading = "#   " + command_line(project, path, wishes) + "\n";
    disk_files().write(std::vector<OutputFile>{{path, {heading, without_byte_order_mark(text)}}});
  } else {
    Warnings warnings;
    save_scene(display.scene->scene, disk_files(), path,
               {.recipe = display.scene->recipe ? &*display.scene->recipe : nullptr}, warnings);
  }
  return Json::Object{{"path", printable(disk_files().resolve(path).string())}};
}

}  // namespace pfl::viewer
