// `pfl repl`: gathers lines into entries, and gives each a time limit and its own messages.
#include <cstdlib>

#include <unistd.h>

#include "compiler/cli/repl/orders.h"
#include "compiler/cli/repl/presentation.h"
#include "compiler/cli/shared_options.h"
#include "compiler/cli/signals.h"
#include "compiler/repl/assistance.h"
#include "runtime/base/deadline.h"

namespace pfl::cli {
namespace {

class EntryReader {
 public:
  explicit EntryReader(LineSource& lines, std::string& so_far) : lines_(lines), text_(so_far) {}

  /// Nothing at the end of the input.
  std::optional<std::string> read() {
    text_.clear();
    while (true) {
      const bool is_whole = !text_.empty() && !repl::is_unfinished(code_in(text_));
      // An `else` may follow, but only what has come already can be waited for.
      if (is_whole && (!lines_.has_more() || code_in(text_).empty())) return text_;
      Line line = held_ ? *std::exchange(held_, std::nullopt) : lines_.read(!text_.empty());
      if (line.kind == Line::Kind::Cancelled) {
        text_.clear();
        continue;
      }
      const bool is_next = line.kind == Line::Kind::End || (is_whole && !repl::continues(text_, line.text)) ||
                           (is_order(line.text) && starts_order(line.text));
      if (is_next && !text_.empty()) {
        held_ = std::move(line);
        return text_;
      }
      if (line.kind == Line::Kind::End) return std::nullopt;
      text_ += (text_.empty() ? "" : "\n") + line.text;
    }
  }

 private:
  /// A production's weight may start a line with a colon too, but is indented or has a space after it.
  static bool starts_order(std::string_view line) { return line.size() > 1 && line[0] == ':' && line[1] >= 'a'; }

  LineSource& lines_;
  std::string& text_;
  std::optional<Line> held_;
};

class ReplCommand final : public Command {
 public:
  ReplCommand() : Command("repl", "Try things at a prompt, on a scene that lasts") {}

  void declare(Options& options) override {
    using Text = const std::string&;
    options.add("script", "", "A .pfl file to load first", [this](const Path& path) { script_ = path; });
    options.add("-i,--input", "FILE", "The scene to open: .glb, .gltf or .obj", [this](Text path) { input_ = path; });
    declare_seed(options, settings_.running.seed);
    declare_guidance(options, settings_.running.guidance, settings_.loading);
    declare_engine(options, settings_.compiling.engine);
    declare_modules(options, settings_.compiling.modules);
    declare_common(options);
  }

  void validate() override {
    if (!input_ && script_ && has_scene_extension(*script_)) input_ = std::exchange(script_, std::nullopt);
  }

  bool stays() const override { return true; }

  void perform(const Session& session) override {
    handle_interrupts(session.budget);
    settings_.running.print = [this](std::string_view text) { console_->print(text); };
    settings_.show = [this](const std::string& value, const std::string& type) { show(value, type); };
    repl::Workspace workspace(settings_, session.budget);
    bool succeeded = perform_job(
        workspace, session.budget,
        [&](Desk& desk) {
          if (is_terminal_) console_->print("PFL, the Procedural Filter Language. :help lists the commands.\n");
          if (input_ && !workspace.open(*input_, desk.session.diagnostics)) return;
          if (script_) workspace.load(*script_, desk.session.diagnostics);
        },
        true);
    if (!succeeded && !is_terminal_) session.console.set_failed();
    // Entries that were meant for that scene must not go on to save an empty one.
    if (!succeeded && !is_terminal_) return;

    std::string so_far;
    const auto complete = [&](std::string_view before) {
      if (auto found = so_far.empty() ? complete_order(before) : std::nullopt) return *std::move(found);
      const std::string text = so_far + (so_far.empty() ? "" : "\n") + std::string(before);
      auto [typed, names] = repl::complete(workspace, is_order(text) ? text.substr(text.find(' ')) : text);
      return Completions{typed, std::move(names)};
    };
    const std::unique_ptr<LineSource> lines = is_terminal_ ? make_terminal_source(complete) : make_pipe_source();
    EntryReader reader(*lines, so_far);
    for (std::optional<std::string> entry; !has_quit_ && (entry = reader.read());) {
      if (repl::is_blank(*entry)) continue;
      lines->remember(*entry);
      succeeded &= perform_job(workspace, session.budget, [&](Desk& desk) {
        is_order(*entry) ? carry_out(*entry, desk) : void(workspace.enter(*entry, desk.session.diagnostics));
      });
    }
    if (!succeeded && !is_terminal_) session.console.set_failed();
  }

 private:
  /// Shows the job's messages. With `--json`, the start writes an object only if it has something to say.
  bool perform_job(repl::Workspace& workspace, Budget& budget, const std::function<void(Desk&)>& job,
                   bool is_start = false) {
    budget.request_stop(StopReason::None);
    console_.emplace(as_json && (!is_start || input_ || script_));
    Diagnostics diagnostics;
    Desk desk{workspace, {budget, *console_, diagnostics}, is_terminal_, viewer_};
    try {
      const Deadline deadline(budget);
      job(desk);
      refresh_view(desk, shown_);
    } catch (const std::exception&) {
      diagnostics.error({}, as_error(std::current_exception()));
    }
    workspace.settle_budget();
    // Nobody reads on, so no later entry could show anything.
    has_quit_ = desk.wants_to_quit || std::ferror(stdout);
    return console_->finish(diagnostics) == exit_success;
  }

  void show(const std::string& value, const std::string& type) {
    if (!is_terminal_) {
      console_->print(value + "\n");
      return;
    }
    const char* no_color = std::getenv("NO_COLOR");
    const bool is_plain = no_color && *no_color;
    console_->print(fmt::format("{}  {}: {}{}\n", laid_out(value, terminal_width()), is_plain ? "" : "\x1b[2m", type,
                                is_plain ? "" : "\x1b[0m"));
  }

  repl::Settings settings_{.compiling = {.cache_folder = default_cache_folder()}};
  std::optional<Path> script_, input_;
  std::optional<Console> console_;
  std::unique_ptr<viewer::Viewer> viewer_;
  const Scene* shown_ = nullptr;
  bool is_terminal_ = ::isatty(STDIN_FILENO) && ::isatty(STDOUT_FILENO), has_quit_ = false;
};

}  // namespace

std::unique_ptr<Command> make_repl_command() { return std::make_unique<ReplCommand>(); }

}  // namespace pfl::cli
