// `pfl test`.
#include <algorithm>
#include <condition_variable>

#include "compiler/cli/scene_job.h"
#include "compiler/cli/script_paths.h"
#include "compiler/program/test_file.h"
#include "runtime/base/deadline.h"
#include "runtime/base/progress.h"
#include "runtime/base/splitting.h"
#include "runtime/base/text.h"
#include "runtime/io/json.h"

namespace pfl::cli {
namespace {

/// While it lives, the budget's time runs, and Ctrl-C reaches it from the command's own.
class Supervision {
 public:
  Supervision(Budget& budget, const Budget& whole)
      : deadline_(budget), relay_([&budget, &whole](const std::stop_token& token) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any never_notified;
          while (!never_notified.wait_for(lock, token, std::chrono::milliseconds(20),
                                          [&] { return token.stop_requested(); }))
            if (whole.stop_flag() != StopReason::None) budget.request_stop(whole.stop_flag());
        }) {}

 private:
  Deadline deadline_;
  std::jthread relay_;
};

/// The last lines that a test has printed.
class Output {
 public:
  void add(std::string_view text) {
    constexpr std::size_t most_bytes = 1U << 16U;
    text_ += text;
    if (text_.size() > 2 * most_bytes) text_.replace(0, text_.find('\n', text_.size() - most_bytes), "…");
  }
  const std::string& text() const { return text_; }

  std::string quoted() const {
    std::string lines;
    for (const std::string_view line : split_lines(text_)) lines += fmt::format("      | {}\n", line);
    return lines;
  }

 private:
  std::string text_;
};

class TestCommand final : public Command {
 public:
  TestCommand() : Command("test", "Run the tests of scripts, and the examples in their doc comments") {}

  void declare(Options& options) override {
    using Text = const std::string&;
    options.add_list("paths", "", "The .pfl files, or folders of them", paths_);
    options.add_list("-n,--name", "TEXT", "Only the tests with this in their names; * is any text; may be repeated",
                     names_);
    options.add_flag("--list", "Name the tests, and run none", only_lists_);
    options.add("-i,--input", "FILE", "The scene for each test that names none: .glb, .gltf or .obj",
                [this](Text path) { job_.input = path; });
    job_.declare_draws(options);
    job_.declare_understanding(options);
    declare_engine(options, job_.compiler.options.engine);
    declare_modules(options, job_.compiler.options.modules);
    declare_common(options);
  }

  void validate() override {
    if (paths_.empty()) throw Error("there is nothing to test", "name a file or a folder, as in `pfl test .`");
    limits_of_each_ = limits;
    limits.max_seconds.reset();
  }

  void perform(const Session& session) override {
    for (const Path& path : find_scripts(paths_, session.diagnostics)) {
      session.budget.poll();
      // As text, a file's messages come with its tests. In JSON, they are the command's.
      Diagnostics own;
      Diagnostics& messages = as_json ? session.diagnostics : own;
      if (!test_file(path, session, messages)) ++broken_files_;
      show(own, session);
    }
    session.console.report("passed", std::to_string(passed_));
    session.console.report("failed", std::to_string(failed_));
    session.console.report("tests", to_json({results_}));
    if (failed_ + broken_files_ > 0) session.console.set_failed();
    if (results_.empty() && broken_files_ == 0) report_that_none_is_found();
    if (!only_lists_ && !as_json) session.console.print(summary());
  }

 private:
  bool is_chosen(const TestCase& test) const {
    const auto matches = [&](const std::string& text) { return matches_pattern(test.name, "*" + text + "*"); };
    return names_.empty() || std::ranges::any_of(names_, matches);
  }

  static void show(const Diagnostics& messages, const Session& session) {
    if (messages.in_reading_order().empty()) return;
    session.console.print("");
    Console::flush();
    Console(false, false).finish(messages);
  }

  /// False if its tests cannot be run.
  bool test_file(const Path& path, const Session& session, Diagnostics& messages) {
    Budget budget(limits_of_each_);
    std::optional<TestFile> file;
    const std::size_t old_errors = messages.error_count();
    try {
      file.emplace(path, job_.compiler.options, budget, messages);
    } catch (const Error& error) {
      messages.error({}, error);
    }
    if (!file || messages.error_count() > old_errors) return false;

    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < file->cases().size(); ++i)
      if (is_chosen(file->cases()[i])) chosen.push_back(i);
    left_out_ += file->cases().size() - chosen.size();
    if (only_lists_) {
      for (const std::size_t index : chosen) list(file->cases()[index], session);
    } else if (!chosen.empty()) {
      if (!as_json) session.console.print(printable(path.string()) + "\n");
      if (!compile(*file, chosen, budget, session, messages)) return false;
      for (const std::size_t index : chosen) run(*file, index, session);
    }
    return true;
  }

  static bool compile(TestFile& file, std::span<const std::size_t> chosen, Budget& budget, const Session& session,
                      Diagnostics& messages) {
    const Progress progress(budget, "compiling");
    const Supervision supervision(budget, session.budget);
    return file.compile(chosen, budget, messages);
  }

  Datum::Record& add_result(const TestCase& test) {
    const Excerpt place(test.span);
    return results_.emplace_back().value.emplace<Datum::Record>(Datum::Record{
        {"name", {test.name}}, {"file", {printable(place.file)}}, {"line", {static_cast<std::int64_t>(place.line)}}});
  }

  void list(const TestCase& test, const Session& session) {
    add_result(test);
    const Excerpt place(test.span);
    if (!as_json) session.console.print(printable(fmt::format("{}:{}: {}", place.file, place.line, test.name)) + "\n");
  }

  void run(TestFile& file, std::size_t index, const Session& session) {
    session.budget.poll();
    const TestCase& test = file.cases()[index];
    Output output;
    Diagnostics messages;
    const bool has_passed = passes(file, index, session, output, messages);
    ++(has_passed ? passed_ : failed_);
    Datum::Record& result = add_result(test);
    result.push_back({"ok", {has_passed}});
    if (as_json) {
      result.push_back({"output", {has_passed ? "" : output.text()}});
      result.emplace_back("messages", messages_as_data(has_passed ? Diagnostics() : messages));
      return;
    }
    session.console.print(fmt::format("  {:<4}  {}\n", has_passed ? "ok" : "FAIL", printable(test.name)));
    if (!has_passed) {
      session.console.print(output.quoted());
      show(messages, session);
    }
    Console::flush();
  }

  bool passes(TestFile& file, std::size_t index, const Session& session, Output& output, Diagnostics& messages) const {
    const TestCase& test = file.cases()[index];
    Budget budget(limits_of_each_);
    const Progress progress(budget, "testing");
    const Supervision supervision(budget, session.budget);
    // An example says what it gives whatever the command line is.
    RunOptions options = test.expected_output ? RunOptions() : job_.run;
    options.print = [&](std::string_view text) { output.add(text); };
    options.save_file = [](const Path&, const std::string&) {};
    const std::optional<Path> input = test.scene_file || test.expected_output ? test.scene_file : job_.input;
    try {
      Warnings warnings;
      const LoadOptions loading = test.expected_output ? LoadOptions() : job_.loading();
      Scene scene = input ? load_scene(disk_files(), *input, budget, loading, warnings) : Scene(budget);
      messages.warn_of(warnings);
      return file.run(index, scene, options, messages) && messages.error_count() == 0;
    } catch (const Error& error) {
      messages.error(test.span, error);
      return false;
    }
  }

  [[noreturn]] void report_that_none_is_found() const {
    if (left_out_ > 0)
      throw Error(fmt::format("no test has `{}` in its name", list_in_words(names_, "or")), "--list names them all");
    throw Error(fmt::format("there is no test in {}", list_in_words(paths_, "or")),
                R"(one is written `test "walls stand" { assert(…); }`)");
  }

  std::string summary() const {
    std::string text = fmt::format("\n{} passed, {} failed", passed_, failed_);
    if (left_out_ > 0) text += fmt::format(", {} left out", left_out_);
    if (broken_files_ > 0) text += fmt::format(", {} with errors", counted(broken_files_, "file"));
    return text + "\n";
  }

  SceneJob job_;
  std::vector<std::string> paths_, names_;
  bool only_lists_ = false;
  Limits limits_of_each_;
  std::size_t passed_ = 0, failed_ = 0, left_out_ = 0, broken_files_ = 0;
  Datum::List results_;
};

}  // namespace

std::unique_ptr<Command> make_test_command() { return std::make_unique<TestCommand>(); }

}  // namespace pfl::cli
