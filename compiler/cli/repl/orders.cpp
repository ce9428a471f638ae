#include "compiler/cli/repl/orders.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>

#include "compiler/cli/arguments.h"
#include "compiler/cli/page_options.h"
#include "compiler/cli/pictures.h"
#include "compiler/repl/assistance.h"
#include "runtime/base/progress.h"
#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

using Text = const std::string&;

enum class Takes : std::uint8_t { Word, File, Code };

struct Order {
  std::string_view name, usage, help;
  Takes takes;
  void (*perform)(std::string_view argument, Desk& desk);
};

std::span<const Order> orders();

Path with_home(std::string_view text) {
  const char* home = std::getenv("HOME");
  return home && text.starts_with("~/") ? Path(home) / text.substr(2) : Path(text);
}

/// Split at spaces, but for those in quotes or after a backslash.
std::vector<std::string> words_in(std::string_view text) {
  std::vector<std::string> words;
  char quote = 0;
  bool is_in_word = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == ' ' && !quote) {
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    if (c == quote || (!quote && words.back().empty() && (c == '"' || c == '\''))) {
      quote = quote ? '\0' : c;
    } else {
      words.back() += text.substr(at, 2) == "\\ " ? text[++at] : c;
    }
  }
  return words;
}

/// Its spaces need no quotes.
Path path_in(const std::vector<std::string>& words) {
  if (words.empty()) fail("the name of a file is missing");
  return with_home(fmt::format("{}", fmt::join(words, " ")));
}

/// Gives the words that are no options.
std::vector<std::string> read_options(std::string_view argument, Options& options) {
  std::vector<std::string> rest;
  options.add_list("file", "", "", rest);
  parse_options(options, words_in(argument));
  return rest;
}

void tell(Desk& desk, Text text) {
  if (desk.is_terminal) desk.session.console.print(text + "\n");
}

void open(std::string_view argument, Desk& desk) {
  const Progress progress(desk.session.budget, "loading");
  if (desk.workspace.open(path_in(words_in(argument)), desk.session.diagnostics))
    tell(desk, counted(desk.workspace.scene().id_count() - 1, "object"));
}

void save(std::string_view argument, Desk& desk) {
  SaveOptions saving;
  Options options;
  options.add_flag("--prune", "", saving.prune);
  const Path path = path_in(read_options(argument, options));
  if (path.extension() == ".pfl") throw Error("`:save` saves the scene", "`:export` writes the entries as a script");
  Warnings warnings;
  save_scene(desk.workspace.scene(), disk_files(), path, saving, warnings);
  desk.session.diagnostics.warn_of(warnings);
  tell(desk, "saved " + printable(path.string()));
}

void render(std::string_view argument, Desk& desk) {
  PictureOptions picture;
  Options options;
  add_picture_options(options, picture);
  const std::vector<std::string> words = read_options(argument, options);
  const Path path = words.empty() ? "pfl-render.png" : path_in(words);
  if (lower_extension(path) != ".png") fail("the name of a picture must end in .png");
  check_picture_options(picture, true);
  if (!desk.workspace.understand_scene(desk.session.diagnostics)) return;
  Warnings warnings;
  const std::vector<MadeFile> made = make_pictures(desk.workspace.scene(), picture, path, warnings);
  std::vector<OutputFile> files;
  files.reserve(made.size());
  for (const MadeFile& file : made) files.push_back({file.path, {file.bytes}});
  disk_files().write(files);
  desk.session.diagnostics.warn_of(warnings);
  tell(desk, "saved " + printable(path.string()));
}

void view(std::string_view argument, Desk& desk) {
  PageOptions page;
  Options options;
  page.declare(options);
  parse_options(options, words_in(argument));
  if (!desk.viewer)
    desk.viewer = std::make_unique<viewer::Viewer>(viewer::Project{.limits = desk.session.budget.limits()}, page.port);
  page.announce(*desk.viewer, desk.session.console);
}

void export_script(std::string_view argument, Desk& desk) {
  if (argument.empty()) {
    desk.session.console.print(desk.workspace.as_script("script.pfl"));
    return;
  }
  const Path path = path_in(words_in(argument));
  if (lower_extension(path) != ".pfl") throw Error("the name of a script must end in .pfl", "`:save` saves the scene");
  if (desk.workspace.has_read(path))
    throw Error(fmt::format("`:export` would replace {}, which this session has read", printable(path.string())),
                "give it another name, as its comments and tests would be lost");
  const std::string script = desk.workspace.as_script(path);
  disk_files().write(std::vector<OutputFile>{{path, {script}}});
  Diagnostics faults;
  const CompileOptions options{.engine = EngineKind::Interpreter, .modules = desk.workspace.module_options()};
  Program::compile(ScriptSource{path}, options, desk.session.budget, faults);
  for (const Diagnostic& fault : faults.in_reading_order())
    if (fault.severity == Severity::Error)
      desk.session.diagnostics.warning({}, "the script needs mending: " + fault.message).place = fault.place;
  tell(desk, "saved " + printable(path.string()));
}

void undo(std::string_view argument, Desk& desk) {
  if (!argument.empty()) fail("`:undo` takes nothing");
  const std::optional<std::string> cause = desk.workspace.undo();
  if (!cause) fail("there is nothing to undo");
  const std::size_t line_end = cause->find('\n');
  tell(desk,
       fmt::format("undid {}{}", printable(cause->substr(0, line_end)), line_end == std::string::npos ? "" : " …"));
}

void type(std::string_view argument, Desk& desk) {
  if (const auto spelling = desk.workspace.type_of(argument, desk.session.diagnostics))
    desk.session.console.print((spelling->empty() ? "it gives no value" : *spelling) + "\n");
}

void time(std::string_view argument, Desk& desk) {
  if (argument.empty()) throw Error("`:time` takes an entry", "as in `:time age(scene, 40)`");
  const auto start = std::chrono::steady_clock::now();
  if (!desk.workspace.enter(argument, desk.session.diagnostics)) return;
  const std::chrono::duration<double, std::milli> whole = std::chrono::steady_clock::now() - start;
  const std::chrono::duration<double, std::milli> running = desk.workspace.last_running_time();
  desk.session.console.print(
      fmt::format("{:.1f} ms to run, and {:.1f} ms to compile\n", running.count(), (whole - running).count()));
}

void seed(std::string_view argument, Desk& desk) {
  if (argument.empty()) {
    desk.session.console.print(fmt::format("{}\n", static_cast<std::int64_t>(desk.workspace.seed())));
    return;
  }
  const std::optional<std::int64_t> number = parse_int(argument);
  if (!number) fail("`:seed` takes a whole number, not `{}`", printable(argument));
  desk.workspace.reseed(static_cast<std::uint64_t>(*number));
}

void list(std::string_view, Desk& desk) {
  std::string text;
  for (const repl::Definition& definition : desk.workspace.definitions().all()) {
    const std::string_view whole = definition.syntax->span.text();
    text += printable(trim(whole.substr(0, whole.find_first_of("{\n")))) + "\n";
  }
  for (const auto& [name, variable] : desk.workspace.variables())
    text += fmt::format("{} {}: {}\n", variable.is_var ? "var" : "let", name, variable.value->type_spelling);
  desk.session.console.print(text);
}

void help(std::string_view, Desk& desk) {
  std::string text = "Type statements, expressions or declarations. Tab completes, and Ctrl-C stops an entry.\n\n";
  for (const Order& order : orders())
    text += fmt::format("  {:<30}{}\n", fmt::format(":{} {}", order.name, order.usage), order.help);
  desk.session.console.print(text);
}

std::span<const Order> orders() {
  static constexpr auto all = std::to_array<Order>({
      {"load", "SCRIPT", "Run a script, and keep what it declares", Takes::File,
       [](std::string_view argument, Desk& desk) {
         desk.workspace.load(path_in(words_in(argument)), desk.session.diagnostics);
       }},
      {"open", "SCENE", "Replace the scene by a .glb, .gltf or .obj file", Takes::File, open},
      {"save", "SCENE [--prune]", "Save the scene", Takes::File, save},
      {"render", "[PNG] [OPTION]...", "Save a picture, with the options of `pfl render`", Takes::File, render},
      {"view", "[--port N] [--no-open]", "Show the scene in a browser, and keep that up to date", Takes::Word, view},
      {"export", "[SCRIPT]", "Write the entries that worked as a script", Takes::File, export_script},
      {"undo", "", "Take back the last entry that changed something", Takes::Word, undo},
      {"type", "EXPRESSION", "Give its type, and run nothing", Takes::Code, type},
      {"doc", "NAME", "Explain a function, filter, class or variable", Takes::Code,
       [](std::string_view argument, Desk& desk) {
         desk.session.console.print(repl::explain(desk.workspace, argument));
       }},
      {"time", "ENTRY", "Run it, and say how long it took", Takes::Code, time},
      {"seed", "[N]", "Start the random draws anew from N, or give the seed", Takes::Word, seed},
      {"list", "", "List your declarations and variables", Takes::Word, list},
      {"help", "", "Show this", Takes::Word, help},
      {"quit", "", "Leave, as Ctrl-D does", Takes::Word,
       [](std::string_view, Desk& desk) { desk.wants_to_quit = true; }},
  });
  return all;
}

std::vector<std::string> names_starting(std::string_view start) {
  std::vector<std::string> names;
  for (const Order& order : orders())
    if (order.name.starts_with(start)) names.push_back(fmt::format(":{}", order.name));
  return names;
}

/// Its name, and the rest.
std::pair<std::string_view, std::string_view> split_order(std::string_view entry) {
  entry.remove_prefix(entry.find(':') + 1);
  const std::size_t end = std::min(entry.find_first_of(" \t\n"), entry.size());
  return {entry.substr(0, end), entry.substr(end)};
}

/// A start that only one has will do.
const Order* find_order(std::string_view name) {
  if (names_starting(name).size() != 1) return nullptr;
  return &*std::ranges::find_if(orders(), [&](const Order& order) { return order.name.starts_with(name); });
}

Completions complete_path(std::string_view typed) {
  const std::string_view folder = typed.substr(0, typed.rfind('/') + 1);
  const std::string_view start = typed.substr(folder.size());
  Completions found{start.size()};
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : with_home(folder), ignored)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with(start) && (!start.empty() || !name.starts_with('.')) && name == printable(name))
      found.candidates.push_back(entry.is_directory(ignored) ? name + "/" : name);
  }
  std::ranges::sort(found.candidates);
  return found;
}

}  // namespace

void refresh_view(Desk& desk, const Scene*& shown) {
  if (!desk.viewer || shown == &desk.workspace.scene() || !desk.workspace.understand_scene(desk.session.diagnostics))
    return;
  shown = &desk.workspace.scene();
  desk.viewer->studio().show(*shown);
}

bool is_order(std::string_view entry) { return trim(entry).starts_with(':'); }

std::string_view code_in(std::string_view entry) {
  if (!is_order(entry)) return entry;
  const auto [name, rest] = split_order(entry);
  const Order* order = find_order(name);
  return order && order->takes == Takes::Code && order->name != "doc" ? rest : "";
}

void carry_out(std::string_view entry, Desk& desk) {
  const auto [name, rest] = split_order(entry);
  if (const Order* order = find_order(name)) {
    order->perform(trim(rest), desk);
    return;
  }
  const std::vector<std::string> meant = names_starting(name);
  const std::string hint = meant.empty() || name.empty() ? suggest(fmt::format(":{}", name), names_starting(""))
                                                         : fmt::format("did you mean {}?", list_in_words(meant, "or"));
  throw Error(fmt::format("there is no command `:{}`", printable(name)), hint.empty() ? "`:help` lists them" : hint);
}

std::optional<Completions> complete_order(std::string_view before) {
  if (!is_order(before)) return std::nullopt;
  const auto [name, rest] = split_order(before);
  if (rest.empty()) return Completions{name.size() + 1, names_starting(name)};
  const Order* order = find_order(name);
  if (order && order->takes == Takes::Code) return std::nullopt;
  const std::size_t start = std::min(rest.find_first_not_of(" \"'"), rest.size());
  return order && order->takes == Takes::File ? complete_path(rest.substr(start)) : Completions();
}

}  // namespace pfl::cli
