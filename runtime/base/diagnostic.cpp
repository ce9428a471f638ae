#include "runtime/base/diagnostic.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "runtime/base/text.h"

namespace pfl {
namespace {

constexpr std::size_t longest_part = 100;

std::string head_of(std::string_view text) {
  if (text.size() <= longest_part) return printable(text);
  std::size_t cut = longest_part;
  while (cut > 0 && is_continuation_byte(text[cut])) --cut;
  return printable(text.substr(0, cut)) + "…";
}

std::string tail_of(std::string_view text) {
  if (text.size() <= longest_part) return printable(text);
  std::size_t cut = text.size() - longest_part;
  while (cut < text.size() && is_continuation_byte(text[cut])) ++cut;
  return "…" + printable(text.substr(cut));
}

/// East Asian scripts and emoji take two cells of a terminal, and combining marks none.
std::size_t cell_count(char32_t c) {
  const auto within = [c](char32_t first, char32_t last) { return c >= first && c <= last; };
  if (within(0x300, 0x36f)) return 0;
  const bool is_wide = within(0x1100, 0x115f) || within(0x2e80, 0xd7a3) || within(0xf900, 0xfaff) ||
                       within(0xff00, 0xff60) || within(0x1f300, 0x1faff) || within(0x20000, 0x3fffd);
  return is_wide ? 2 : 1;
}

/// As wide as `text` in a terminal.
std::string underlay(std::string_view text, char fill) {
  std::string result;
  while (!text.empty()) {
    const char32_t character = take_character(text);
    result.append(cell_count(character), character == '\t' && fill == ' ' ? '\t' : fill);
  }
  return result;
}

std::string location(const Excerpt& place) {
  return fmt::format("{}:{}:{}", printable(place.file), place.line, place.column);
}

std::optional<Excerpt> excerpt_of(const Span& span) { return span.file ? std::optional(Excerpt(span)) : std::nullopt; }

}  // namespace

Excerpt::Excerpt(const Span& span)
    : file(span.file->name()), line(span.file->line_of(span.begin)), begin(span.begin), end(span.end) {
  const std::string_view text = span.file->text();
  const std::size_t start = span.file->line_start(line);
  const std::size_t stop = std::min(text.find('\n', start), text.size());
  const std::size_t marked_end = std::min<std::size_t>(span.end, stop);
  column = count_characters(text.substr(start, span.begin - start)) + 1;
  before = tail_of(text.substr(start, span.begin - start));
  marked = head_of(text.substr(span.begin, marked_end - span.begin));
  after = head_of(text.substr(marked_end, stop - marked_end));
}

void Diagnostic::add_note(std::string text, const Span& span) { notes.push_back({std::move(text), excerpt_of(span)}); }

Diagnostic& Diagnostics::error(const Span& span, std::string message, std::string hint) {
  ++error_count_;
  return all_.emplace_back(Diagnostic{Severity::Error, excerpt_of(span), std::move(message), std::move(hint)});
}

Diagnostic& Diagnostics::warning(const Span& span, std::string message, std::string hint) {
  return all_.emplace_back(Diagnostic{Severity::Warning, excerpt_of(span), std::move(message), std::move(hint)});
}

void Diagnostics::warn_of(std::span<const std::string> messages, const Span& span) {
  for (const std::string& message : messages) warning(span, message);
}

void Diagnostics::add(Diagnostic message) {
  if (message.severity == Severity::Error) ++error_count_;
  all_.push_back(std::move(message));
}

std::vector<Diagnostic> Diagnostics::in_reading_order() const {
  std::map<std::string, std::size_t> file_ranks;
  for (const Diagnostic& one : all_)
    if (one.place) file_ranks.emplace(one.place->file, file_ranks.size() + 1);
  const auto order = [&](const Diagnostic& one) {
    if (!one.place) return std::tuple(one.severity, 0UL, 0UL, 0UL);
    return std::tuple(one.severity, file_ranks[one.place->file], one.place->line, one.place->column);
  };
  std::vector<Diagnostic> sorted = all_;
  std::ranges::stable_sort(sorted, {}, order);
  const auto is_repeat = [&](const Diagnostic& a, const Diagnostic& b) {
    return order(a) == order(b) && a.message == b.message;
  };
  sorted.erase(std::ranges::unique(sorted, is_repeat).begin(), sorted.end());
  return sorted;
}

std::string render(const Diagnostic& diagnostic, bool use_color) {
  const auto paint = [use_color](std::string_view code, std::string_view text) {
    return use_color ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
  };
  const bool is_error = diagnostic.severity == Severity::Error;
  const std::string_view accent = is_error ? "1;31" : "1;33";
  const auto& place = diagnostic.place;
  std::string text =
      fmt::format("{}: {} {}\n", place ? location(*place) : "pfl", paint(accent, is_error ? "error:" : "warning:"),
                  paint("1", printable(diagnostic.message)));
  const std::string number = place ? fmt::format(" {}", place->line) : " ";
  const std::string margin(number.size(), ' ');
  if (place) {
    const std::string carets = place->marked.empty() ? "^" : underlay(place->marked, '^');
    text += fmt::format("{} {}{}{}\n", paint("34", number + " |"), place->before, place->marked, place->after);
    text += fmt::format("{} {}{}\n", paint("34", margin + " |"), underlay(place->before, ' '), paint(accent, carets));
  }
  if (!diagnostic.hint.empty())
    text += fmt::format("{} {} {}\n", margin, paint("36", "hint:"), printable(diagnostic.hint));
  for (const Note& note : diagnostic.notes) {
    text += fmt::format("{} {} {}", margin, paint("36", "note:"), printable(note.message));
    text += note.place ? fmt::format(" at {}\n", location(*note.place)) : "\n";
  }
  return text;
}

}  // namespace pfl
