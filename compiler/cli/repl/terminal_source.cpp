// Lines from a terminal, through libedit.
#include <algorithm>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include <histedit.h>

#include "compiler/cli/repl/line_source.h"
#include "compiler/cli/repl/presentation.h"
#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

namespace fs = std::filesystem;

constexpr int history_size = 1000;

fs::path history_path() {
  if (const char* chosen = std::getenv("PFL_HISTORY")) return chosen;
  if (const char* base = std::getenv("XDG_STATE_HOME"); base && *base == '/') return fs::path(base) / "pfl/history";
  if (const char* home = std::getenv("HOME"); home && *home == '/') return fs::path(home) / ".local/state/pfl/history";
  return {};
}

std::string common_start(const std::vector<std::string>& names) {
  const auto& [first, last] = std::ranges::minmax(names);
  const auto size = static_cast<std::size_t>(std::ranges::mismatch(first, last).in1 - first.begin());
  return std::string(first_bytes(first, size));
}

class TerminalSource final : public LineSource {
 public:
  explicit TerminalSource(Completer completer) : completer_(std::move(completer)) {
    // Scripts are UTF-8 whatever the user's locale, and libedit drops what the locale cannot spell.
    std::setlocale(LC_CTYPE, "C.UTF-8");
    editor_.reset(el_init("pfl", stdin, stdout, stderr));
    if (!editor_ || !history_) fail("the terminal cannot be set up for editing");
    HistEvent event{};
    history(history_.get(), &event, H_SETSIZE, history_size);
    history(history_.get(), &event, H_SETUNIQUE, 1);
    if (!history_path_.empty()) history(history_.get(), &event, H_LOAD, history_path_.c_str());

    EditLine* editor = editor_.get();
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_HIST, history, history_.get());
    el_set(editor, EL_PROMPT, +[](EditLine* own) { return of(own).prompt_.data(); });
    el_set(editor, EL_ADDFN, "complete", "Completes a name", +[](EditLine* own, int) { return of(own).complete(); });
    // As a signal, Ctrl-C would be lost whenever it came between two reads of the editor.
    el_set(editor, EL_SETTY, "-d", "-intr", nullptr);
    el_set(editor, EL_ADDFN, "cancel", "Drops the entry", +[](EditLine* own, int) { return of(own).cancel(); });
    for (const auto& [keys, action] : {std::pair{"^I", "complete"},
                                       {"^C", "cancel"},
                                       {"^R", "em-inc-search-prev"},
                                       {"^W", "ed-delete-prev-word"},
                                       {"\\e[3~", "ed-delete-next-char"},
                                       {"\\e[1;5C", "em-next-word"},
                                       {"\\e[1;5D", "ed-prev-word"}})
      el_set(editor, EL_BIND, keys, action, nullptr);
    el_source(editor, nullptr);
  }

  Line read(bool is_continuation) override {
    prompt_ = is_continuation ? "...  " : "pfl> ";
    // Before the prompt shows, so that what is typed at once is not taken in the terminal's line mode.
    el_set(editor_.get(), EL_PREP_TERM, 1);
    int count = 0;
    is_cancelled_ = false;
    const char* line = el_gets(editor_.get(), &count);
    if (!line) {
      const bool is_cancelled = is_cancelled_ || (count < 0 && errno == EINTR);
      std::fputs(is_cancelled ? "^C\n" : "\n", stdout);
      return {is_cancelled ? Line::Kind::Cancelled : Line::Kind::End};
    }
    std::string text = line;
    if (text.ends_with('\n')) text.pop_back();
    return {Line::Kind::Text, std::move(text)};
  }

  bool has_more() const override { return wait_for_input(0); }

  void remember(const std::string& entry) override {
    HistEvent event{};
    history(history_.get(), &event, H_ENTER, entry.c_str());
    if (history_path_.empty()) return;
    std::error_code ignored;
    fs::create_directories(history_path_.parent_path(), ignored);
    history(history_.get(), &event, H_SAVE, history_path_.c_str());
  }

 private:
  static TerminalSource& of(EditLine* editor) {
    void* source = nullptr;
    el_get(editor, EL_CLIENTDATA, &source);
    return *static_cast<TerminalSource*>(source);
  }

  unsigned char cancel() {
    is_cancelled_ = true;
    return CC_EOF;
  }

  unsigned char complete() noexcept {
    try {
      const LineInfo& line = *el_line(editor_.get());
      return complete_after({line.buffer, line.cursor});
    } catch (const std::exception&) {
      return CC_ERROR;
    }
  }

  unsigned char complete_after(const std::string& before) {
    if (trim(before).empty()) return insert("  ");
    const Completions found = completer_(before);
    if (found.candidates.empty()) return CC_REFRESH_BEEP;
    const std::string shared = common_start(found.candidates);
    if (shared.size() > found.typed) return insert(shared.substr(found.typed));
    if (found.candidates.size() == 1) return CC_NORM;
    std::fputs(("\n" + in_columns(found.candidates, terminal_width())).c_str(), stdout);
    return CC_REDISPLAY;
  }

  unsigned char insert(const std::string& text) {
    return el_insertstr(editor_.get(), text.c_str()) == 0 ? CC_REFRESH : CC_ERROR;
  }

  Completer completer_;
  std::string prompt_;
  bool is_cancelled_ = false;
  fs::path history_path_ = history_path();
  std::unique_ptr<History, void (*)(History*)> history_{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{nullptr, el_end};
};

}  // namespace

std::unique_ptr<LineSource> make_terminal_source(Completer completer) {
  return std::make_unique<TerminalSource>(std::move(completer));
}

}  // namespace pfl::cli
