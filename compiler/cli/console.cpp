#include "compiler/cli/console.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include <unistd.h>

#include "runtime/base/text.h"
#include "runtime/io/json.h"

namespace pfl::cli {
namespace {

constexpr std::size_t most_messages_shown = 30;

[[noreturn]] void fail_to_write() {
  fail("cannot write to standard output: {}", ascii_lower(std::generic_category().message(errno)));
}

template <typename T>
void put(Datum::Record& record, const char* key, T value) {
  record.emplace_back(key, Datum{}).second.value = std::move(value);
}

Datum::Record placed_message(const std::string& message, const std::optional<Excerpt>& place) {
  Datum::Record record;
  put(record, "message", printable(message));
  if (!place) return record;
  put(record, "file", printable(place->file));
  put(record, "line", static_cast<std::int64_t>(place->line));
  put(record, "column", static_cast<std::int64_t>(place->column));
  return record;
}

Datum::List listed(const std::vector<Diagnostic>& messages) {
  Datum::List all;
  for (const Diagnostic& one : messages) {
    Datum::List notes;
    for (const Note& note : one.notes) notes.emplace_back().value = placed_message(note.message, note.place);
    Datum::Record record = placed_message(one.message, one.place);
    put(record, "severity", std::string(one.severity == Severity::Error ? "error" : "warning"));
    put(record, "hint", printable(one.hint));
    put(record, "notes", std::move(notes));
    all.emplace_back().value = std::move(record);
  }
  return all;
}

std::string json_report(bool succeeded, const std::string& output, const std::vector<Diagnostic>& messages,
                        std::string_view more_members) {
  Datum::Record report;
  put(report, "version", std::int64_t{1});
  put(report, "ok", succeeded);
  put(report, "output", output);
  put(report, "messages", listed(messages));
  std::string text = to_json({std::move(report)});
  return text.insert(text.size() - 1, more_members) + "\n";
}

std::string text_report(const std::vector<Diagnostic>& messages) {
  const char* no_color = std::getenv("NO_COLOR");
  const bool use_color = ::isatty(STDERR_FILENO) && (!no_color || !*no_color);
  std::string text;
  for (const Diagnostic& one : std::span(messages).first(std::min(messages.size(), most_messages_shown)))
    text += (text.empty() ? "" : "\n") + render(one, use_color);
  if (messages.size() > most_messages_shown)
    text += fmt::format("\nand {}\n", counted(messages.size() - most_messages_shown, "more message"));
  return text;
}

}  // namespace

Datum messages_as_data(const Diagnostics& diagnostics) { return {listed(diagnostics.in_reading_order())}; }

void Console::print(std::string_view text) {
  if (as_json_) {
    output_ += text;
    return;
  }
  const auto without_progress = progress_ ? progress_->hide() : std::unique_lock<std::mutex>();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
}

void Console::report(std::string_view key, std::string_view json) { members_ += fmt::format(R"(,"{}":{})", key, json); }

void Console::flush() {
  if (std::fflush(stdout) != 0) fail_to_write();
}

int Console::finish(const Diagnostics& diagnostics) {
  progress_.reset();
  const bool succeeded = diagnostics.error_count() == 0 && !has_failed_;
  const std::vector<Diagnostic> messages = diagnostics.in_reading_order();
  if (as_json_) std::fputs(json_report(succeeded, output_, messages, members_).c_str(), stdout);
  const bool is_written = std::fflush(stdout) == 0;
  if (!as_json_)
    std::fputs((text_report(messages) + (messages.empty() || epilogue_.empty() ? "" : "\n") + epilogue_).c_str(),
               stderr);
  return succeeded && is_written ? exit_success : exit_failure;
}

}  // namespace pfl::cli
