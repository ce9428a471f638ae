#include "compiler/cli/arguments.h"

#include <cmath>
#include <cstdio>
#include <thread>

#include <CLI/CLI.hpp>

#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

using Command = Arguments::Command;
using Text = const std::string&;

/// CLI11's own conversions read "010" as octal and "-1" as a huge count, so numbers arrive as text.
template <typename Store>
CLI::Option* add_value(CLI::App& command, Text flag, Text value_name, Text help, Store store) {
  const auto store_or_complain = [flag, store](Text text) {
    try {
      store(text);
    } catch (const Error& error) {
      throw CLI::ValidationError(fmt::format("{} takes {}, not `{}`", flag, error.what(), text));
    }
  };
  return command.add_option_function<std::string>(flag, store_or_complain, help)->type_name(value_name);
}

std::int64_t whole_number(Text text, std::int64_t low, std::int64_t high) {
  const auto number = parse_int(text);
  if (!number || *number < low || *number > high) fail("a whole number from {} to {}", low, high);
  return *number;
}

double positive_number(Text text) {
  const auto number = parse_float(text);
  if (!number || *number <= 0 || !std::isfinite(*number)) fail("a number above 0");
  return *number;
}

template <typename T>
T one_of(Text text, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) fail("{}", list_in_words(names, "or"));
  return static_cast<T>(found - names.begin());
}

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", "pfl " PFL_VERSION);
    app_.require_subcommand(1);
    arguments_.threads = std::max(std::thread::hardware_concurrency(), 1U);
    arguments_.compile.cache_folder = default_cache_folder();
    add_run();
    add_apply();
    add_check();
    app_.add_subcommand("doc", "Write the library's reference, as Markdown")->callback([this] {
      arguments_.command = Command::Doc;
    });
  }

  std::variant<Arguments, int> parse(int count, const char* const* words) {
    try {
      app_.parse(count, words);
      return arguments_;
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      std::fputs(render(complaint(error, count > 1 ? words[1] : "")).c_str(), stderr);
      return exit_wrong_usage;
    }
  }

 private:
  void add_run() {
    CLI::App& run = *app_.add_subcommand("run", "Run a script, on an empty scene or on a file");
    run.add_option("script", scripts_, "The .pfl file")
        ->required()
        ->expected(1)
        ->allow_extra_args(false)
        ->type_name("");
    add_value(run, "-i,--input", "FILE", "The scene to start from: .glb, .gltf or .obj",
              [this](Text path) { arguments_.input = path; });
    add_scene_options(run);
    run.callback([this] { arguments_.sources = {ScriptSource{scripts_.front()}}; });
  }

  void add_apply() {
    CLI::App& apply = *app_.add_subcommand("apply", "Apply filters to a scene; with none, copy it");
    add_value(apply, "input", "", "The scene: .glb, .gltf or .obj", [this](Text path) {
      arguments_.input = path;
    })->required();
    apply.add_option("-f,--filter", calls_, "A call without its target, as 'jitter(angle = 8)'; may be repeated")
        ->type_name("CALL")
        ->allow_extra_args(false);
    apply.add_option("--use", scripts_, "A script whose exports -f can call; may be repeated")
        ->type_name("FILE")
        ->allow_extra_args(false);
    add_scene_options(apply);
    apply.callback([this] {
      if (!arguments_.output && !arguments_.dump) throw CLI::RequiredError("-o");
      arguments_.sources = {FilterCalls{calls_, {scripts_.begin(), scripts_.end()}}};
    });
  }

  void add_check() {
    CLI::App& check = *app_.add_subcommand("check", "Report the errors and warnings of scripts, without running them");
    check.add_option("scripts", scripts_, "The .pfl files")->required()->type_name("");
    add_common_options(check);
    check.callback([this] {
      arguments_.command = Command::Check;
      arguments_.compile.engine = EngineKind::Interpreter;
      for (Text path : scripts_) arguments_.sources.emplace_back(ScriptSource{path});
    });
  }

  void set_output(Text path) {
    try {
      check_output_format(path);
    } catch (const Error& error) {
      throw CLI::ValidationError(error.hint().empty() ? error.what()
                                                      : fmt::format("{}; {}", error.what(), error.hint()));
    }
    arguments_.output = path;
  }

  void add_settings(const std::vector<std::string>& settings) {
    for (Text setting : settings) {
      const std::size_t equals = setting.find('=');
      if (equals == std::string::npos)
        throw CLI::ValidationError(fmt::format("--set takes NAME=VALUE, not `{}`", setting));
      arguments_.run.settings.emplace_back(trim(setting.substr(0, equals)), setting.substr(equals + 1));
    }
  }

  void add_scene_options(CLI::App& command) {
    add_value(command, "-o,--output", "FILE", "Where to save the scene: .glb, .gltf or .obj",
              [this](Text path) { set_output(path); });
    command
        .add_option_function<std::vector<std::string>>(
            "--set", [this](const auto& all) { add_settings(all); }, "Give a param a value; may be repeated")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    add_value(command, "--seed", "N", "Chooses the random draws (default 0)", [this](Text text) {
      arguments_.run.seed = static_cast<std::uint64_t>(whole_number(text, INT64_MIN, INT64_MAX));
    });
    add_value(command, "--scale", "S", "Metres for each unit of the input (default 1)",
              [this](Text text) { arguments_.load.metres_per_unit = positive_number(text); });
    command.add_flag("--prune", arguments_.save.prune, "Drop data that nothing uses any more");
    add_common_options(command);
  }

  void add_common_options(CLI::App& command) {
    constexpr std::int64_t largest_count = 1'000'000'000;
    const auto count = [](Text text) { return static_cast<std::size_t>(whole_number(text, 1, largest_count)); };
    add_value(command, "--engine", "jit|interp", "Machine code (default), or the interpreter",
              [this](Text text) { arguments_.compile.engine = one_of<EngineKind>(text, {"jit", "interp"}); });
    add_value(command, "--threads", "N", "At most so many (default: one for each core)",
              [=, this](Text text) { arguments_.threads = static_cast<unsigned>(count(text)); });
    add_value(command, "--dump", "ast|ir|llvm", "Write that stage of the compiler, and run nothing",
              [this](Text text) { arguments_.dump = one_of<Stage>(text, {"ast", "ir", "llvm"}); });
    command.add_flag("--json", arguments_.as_json, "Write output and messages as one JSON object");

    Limits& limits = arguments_.limits;
    const auto add_limit = [&](Text flag, Text value_name, Text help, auto store) {
      add_value(command, flag, value_name, help, store)->group("Limits");
    };
    add_limit("--max-seconds", "S", "Time (default: none)",
              [&limits](Text text) { limits.max_seconds = positive_number(text); });
    add_limit("--max-memory", "MIB", fmt::format("Memory for values and the scene (default {})", limits.max_memory_mib),
              [&limits, count](Text text) { limits.max_memory_mib = count(text); });
    add_limit("--max-depth", "N", fmt::format("Calls within calls (default {})", limits.max_depth),
              [&limits, count](Text text) { limits.max_depth = static_cast<std::int64_t>(count(text)); });
    add_limit("--max-objects", "N", fmt::format("Objects in the scene (default {})", limits.max_objects),
              [&limits, count](Text text) { limits.max_objects = count(text); });
  }

  Diagnostic complaint(const CLI::ParseError& error, Text first_word) {
    std::vector<std::string> names;
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    if (chosen.empty()) {
      for (const CLI::App* command : app_.get_subcommands({})) names.push_back(command->get_name());
      const std::string hint = first_word.ends_with(".pfl") ? fmt::format("did you mean `pfl run {}`?", first_word)
                                                            : suggest(first_word, names);
      return {.message = first_word.empty() ? "no command is given" : fmt::format("`{}` is not a command", first_word),
              .hint = hint.empty()
                          ? fmt::format("the commands are {}; `pfl --help` says more", list_in_words(names, "and"))
                          : hint};
    }
    const CLI::App& command = *chosen[0];
    const std::string help = fmt::format("`pfl {} --help` lists what it takes", command.get_name());
    const std::vector<std::string> extras = app_.remaining(true);
    if (extras.empty()) return {.message = error.what(), .hint = help};
    for (const CLI::Option* option : command.get_options()) names.push_back(option->get_name());
    const std::string hint = suggest(extras[0].substr(0, extras[0].find('=')), names);
    return {.message = fmt::format("`pfl {}` does not take `{}`", command.get_name(), extras[0]),
            .hint = hint.empty() ? help : hint};
  }

  CLI::App app_{"PFL, the Procedural Filter Language: scripts that make and change 3D scenes.", "pfl"};
  Arguments arguments_;
  std::vector<std::string> scripts_, calls_;
};

}  // namespace

std::variant<Arguments, int> parse_arguments(int count, const char* const* words) {
  return Parser().parse(count, words);
}

}  // namespace pfl::cli
