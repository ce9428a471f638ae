// Errors and warnings, as data and as text.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/base/source.h"

namespace pfl {

/// A span, with all that is needed to show it after its file is gone.
struct Excerpt {
  explicit Excerpt(const Span& span);

  std::string file;
  /// From 1. Columns count characters.
  std::size_t line, column;
  /// Of the whole span, in bytes.
  std::uint32_t begin = 0, end = 0;
  /// The line in three parts, shortened if it is very long.
  std::string before, marked, after;
};

struct Note {
  std::string message;
  std::optional<Excerpt> place;
};

enum class Severity : std::uint8_t { Error, Warning };

struct Diagnostic {
  Severity severity = Severity::Error;
  std::optional<Excerpt> place;
  std::string message;
  std::string hint;
  std::vector<Note> notes;

  void add_note(std::string text, const Span& span);
};

class Diagnostics {
 public:
  /// A span without a file stands for no place. The result is valid until the next message.
  Diagnostic& error(const Span& span, std::string message, std::string hint = {});
  Diagnostic& error(const Span& span, const Error& cause) { return error(span, cause.what(), cause.hint()); }
  Diagnostic& warning(const Span& span, std::string message, std::string hint = {});
  void warn_of(std::span<const std::string> messages, const Span& span = {});
  void add(Diagnostic message);

  std::size_t error_count() const { return error_count_; }
  /// Errors first; then by file, in the order first named, and by place. Repeats are dropped.
  std::vector<Diagnostic> in_reading_order() const;

 private:
  std::vector<Diagnostic> all_;
  std::size_t error_count_ = 0;
};

/// `FILE:LINE:COLUMN: error: message`, the line with carets, the hint and the notes.
std::string render(const Diagnostic& diagnostic, bool use_color = false);

}  // namespace pfl
