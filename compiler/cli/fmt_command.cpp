// `pfl fmt`.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

#include <unistd.h>

#include "compiler/cli/command.h"
#include "compiler/cli/script_paths.h"
#include "compiler/cli/signals.h"
#include "compiler/syntax/format.h"
#include "runtime/base/text.h"
#include "runtime/io/json.h"

namespace pfl::cli {
namespace {

std::string read_standard_input(const Budget& budget) {
  std::string bytes;
  std::array<char, 1U << 16U> buffer{};
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), stdin)) {
    bytes.append(buffer.data(), count);
    budget.check_room(bytes.size(), 1, "standard input");
  }
  if (std::ferror(stdin) != 0)
    fail("cannot read standard input: {}", ascii_lower(std::generic_category().message(errno)));
  return bytes;
}

/// Nothing after an error.
std::optional<std::string> formatted(const std::string& name, const std::string& bytes, Diagnostics& diagnostics) {
  const SourceFile file(name, bytes);
  const std::optional<std::string> text = format_source(file, diagnostics);
  if (!text) return std::nullopt;
  return *text == file.text() ? bytes : encoded_like(bytes, *text);
}

class FmtCommand final : public Command {
 public:
  FmtCommand() : Command("fmt", "Format scripts in place") {}

  void declare(Options& options) override {
    options.add_list("paths", "", "The .pfl files, folders of them, or - for standard input and output", paths_);
    options.add_flag("--check", "Change nothing, but name the files that would change, and then fail", only_checks_);
    options.add_flag("--json", "Write output and messages as one JSON object", as_json);
  }

  void validate() override {
    if (paths_.empty()) throw Error("there is nothing to format", "name a file or a folder, or `-` for standard input");
    if (paths_.size() > 1 && std::ranges::count(paths_, "-") > 0) fail("`-` does not go with other files");
  }

  void perform(const Session& session) override {
    paths_[0] == "-" ? format_input(session) : format_files(session);
    session.console.report("changed", to_json({changed_}));
  }

 private:
  void format_input(const Session& session) {
    const std::string bytes = read_standard_input(session.budget);
    const std::optional<std::string> result = formatted("<stdin>", bytes, session.diagnostics);
    if (result && !only_checks_) session.console.print(*result);
    if (result && result != bytes) note_change("<stdin>", session);
  }

  void format_files(const Session& session) {
    const std::vector<Path> scripts = find_scripts(paths_, session.diagnostics);
    if (scripts.empty()) fail("there is no .pfl file in {}", list_in_words(paths_, "or"));
    // Ctrl-C then takes effect between files.
    protect_saving();
    for (const Path& path : scripts) {
      session.budget.poll();
      try {
        format_file(path, session);
      } catch (const Error& error) {
        session.diagnostics.error({}, error);
      }
    }
  }

  void format_file(const Path& path, const Session& session) {
    const std::string bytes = disk_files().read(path, session.budget);
    const std::optional<std::string> result = formatted(path.string(), bytes, session.diagnostics);
    if (!result || result == bytes) return;
    if (!only_checks_) {
      // Writing replaces the file, for which only its folder's permission would be asked.
      if (::access(path.c_str(), W_OK) != 0) fail("cannot write {}: it is read-only", path.string());
      const OutputFile file{disk_files().resolve(path), {*result}};
      disk_files().write({&file, 1});
    }
    note_change(path.string(), session);
  }

  void note_change(const std::string& path, const Session& session) {
    changed_.push_back({printable(path)});
    if (!only_checks_) return;
    session.console.print(printable(path) + "\n");
    session.console.set_failed();
  }

  std::vector<std::string> paths_;
  bool only_checks_ = false;
  Datum::List changed_;
};

}  // namespace

std::unique_ptr<Command> make_fmt_command() { return std::make_unique<FmtCommand>(); }

}  // namespace pfl::cli
