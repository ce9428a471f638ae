// What each command of the program provides, and how it declares its options.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "compiler/cli/console.h"
#include "runtime/base/limits.h"

namespace pfl::cli {

/// Gets an option's value. It refuses one by throwing an Error that says what is wanted, as "a number above 0".
using Store = std::function<void(const std::string& value)>;

struct Option {
  /// As `-o,--output`. Without a dash, it is given by its place.
  std::string names;
  /// Empty for a flag that takes no value.
  std::string value_name;
  /// Completion offers the files with the extensions that it names or, if it is a list of words, those.
  std::string help;
  Store store;
  bool is_required = false, may_repeat = false;
  /// The heading that it stands under in the help, if not the usual one.
  std::string group;

  bool is_named() const { return names.starts_with('-'); }
};

/// The options of one command. They are plain data, so that only one file has to compile the parser's library.
class Options {
 public:
  /// The result is valid until the next option is added.
  Option& add(std::string names, std::string value_name, std::string help, Store store);
  Option& add_flag(std::string names, std::string help, bool& is_set);
  /// One that may be repeated.
  Option& add_list(std::string names, std::string value_name, std::string help, std::vector<std::string>& values);

  const std::vector<Option>& all() const { return options_; }

 private:
  std::vector<Option> options_;
};

/// For a `Store`. The parser's own conversions would read "010" as octal and "-1" as a huge count.
std::int64_t whole_number(const std::string& text, std::int64_t low, std::int64_t high);
double positive_number(const std::string& text);
/// The index of `text` in `names`.
std::size_t one_of(const std::string& text, const std::vector<std::string>& names);
/// Refuses a name with any other extension.
Path file_name(const std::string& text, const std::vector<std::string>& extensions);
Path folder_name(const std::string& text);
/// Nothing unless the text is so many finite numbers.
std::optional<std::vector<double>> read_numbers(std::string_view text, char separator, std::size_t count);

/// What a command works with.
struct Session {
  Budget& budget;
  Console& console;
  Diagnostics& diagnostics;
};

class Command {
 public:
  Command(std::string_view command_name, std::string_view command_summary)
      : name(command_name), summary(command_summary) {}
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual void declare(Options& options) = 0;
  /// Throws an Error if the options do not go together.
  virtual void validate() {}
  /// Whether it does one job after another. It then sees to signals and `--max-seconds` itself, and shows no progress
  /// but through a Console of its own for each job.
  virtual bool stays() const { return false; }
  virtual void perform(const Session& session) = 0;

  std::string_view name, summary;
  Limits limits;
  bool as_json = false;

 protected:
  /// `--json`, `--threads` and the limits.
  void declare_common(Options& options);
};

std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_apply_command();
std::unique_ptr<Command> make_tiles_command();
std::unique_ptr<Command> make_batch_command();
std::unique_ptr<Command> make_view_command();
std::unique_ptr<Command> make_graph_command();
std::unique_ptr<Command> make_diff_command();
std::unique_ptr<Command> make_inspect_command();
std::unique_ptr<Command> make_render_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_repl_command();
std::unique_ptr<Command> make_doc_command();
std::unique_ptr<Command> make_fmt_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_lsp_command();
std::unique_ptr<Command> make_completion_command();
std::unique_ptr<Command> make_build_command();

}  // namespace pfl::cli
