#include "compiler/cli/arguments.h"

#include <cstdio>

#include <CLI/CLI.hpp>

#include "runtime/base/text.h"
#include "runtime/io/recipe_json.h"

namespace pfl::cli {
namespace {

using Text = const std::string&;

CLI::Option* add_option(CLI::App& command, const Option& option) {
  if (option.is_named() && option.value_name.empty())
    return command.add_flag_callback(option.names, [store = option.store] { store({}); }, option.help);
  const auto store = [option](Text text) {
    try {
      option.store(text);
    } catch (const Error& error) {
      throw CLI::ValidationError(
          fmt::format("{} takes {}, not `{}`", option.names.substr(option.names.find(',') + 1), error.what(), text));
    }
  };
  if (!option.may_repeat) return command.add_option_function<std::string>(option.names, store, option.help);
  const auto store_all = [store](const std::vector<std::string>& values) { std::ranges::for_each(values, store); };
  return command.add_option_function<std::vector<std::string>>(option.names, store_all, option.help)
      ->allow_extra_args(!option.is_named());
}

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", fmt::format("pfl {}", pfl_version()));
    app_.require_subcommand(1);
    for (const std::unique_ptr<Command>& command : commands_) add(*command);
  }

  std::variant<std::unique_ptr<Command>, int> parse(int count, const char* const* words) {
    try {
      app_.parse(count, words);
      std::unique_ptr<Command>& chosen =
          *std::ranges::find(commands_, app_.get_subcommands()[0]->get_name(), &Command::name);
      chosen->validate();
      return std::move(chosen);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      std::fputs(render(complaint(error, count > 1 ? words[1] : "")).c_str(), stderr);
    } catch (const Error& error) {
      std::fputs(render({.message = error.what(), .hint = error.hint()}).c_str(), stderr);
    }
    return exit_wrong_usage;
  }

 private:
  void add(Command& command) {
    CLI::App& parser = *app_.add_subcommand(std::string(command.name), std::string(command.summary));
    Options options;
    command.declare(options);
    for (const Option& option : options.all()) {
      CLI::Option* added = add_option(parser, option)->type_name(option.value_name)->required(option.is_required);
      if (!option.group.empty()) added->group(option.group);
    }
  }

  Diagnostic complaint(const CLI::ParseError& error, Text first_word) {
    std::vector<std::string> names;
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    if (chosen.empty()) {
      for (const CLI::App* command : app_.get_subcommands({})) names.push_back(command->get_name());
      const std::string hint = ascii_lower(first_word).ends_with(".pfl")
                                   ? fmt::format("did you mean `pfl run {}`?", first_word)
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
  std::vector<std::unique_ptr<Command>> commands_ = make_commands();
};

}  // namespace

std::vector<std::unique_ptr<Command>> make_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto make :
       {make_run_command, make_apply_command, make_inspect_command, make_render_command, make_view_command,
        make_diff_command, make_batch_command, make_tiles_command, make_graph_command, make_repl_command,
        make_check_command, make_build_command, make_doc_command, make_fmt_command, make_test_command, make_lsp_command,
        make_completion_command})
    commands.push_back(make());
  return commands;
}

std::variant<std::unique_ptr<Command>, int> parse_arguments(int count, const char* const* words) {
  return Parser().parse(count, words);
}

void parse_options(const Options& options, std::vector<std::string> words) {
  CLI::App parser;
  parser.set_help_flag();
  for (const Option& option : options.all()) add_option(parser, option);
  std::ranges::reverse(words);
  try {
    parser.parse(words);
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> extras = parser.remaining();
    throw Error(extras.empty() ? error.what() : fmt::format("there is no option `{}`", printable(extras[0])));
  }
}

}  // namespace pfl::cli
