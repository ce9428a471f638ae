// Where the REPL's lines come from: a terminal, with editing, history and completion, or a pipe.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pfl::cli {

struct Line {
  enum class Kind : std::uint8_t { Text, Cancelled, End };
  Kind kind;
  /// Without its line end.
  std::string text;
};

class LineSource {
 public:
  virtual ~LineSource() = default;

  virtual Line read(bool is_continuation) = 0;
  /// Whether more has been typed, pasted or piped already.
  virtual bool has_more() const = 0;
  virtual void remember(const std::string& entry) = 0;
};

struct Completions {
  /// The bytes before the cursor that each candidate starts with.
  std::size_t typed = 0;
  std::vector<std::string> candidates;
};
/// Gets the line up to the cursor.
using Completer = std::function<Completions(std::string_view)>;

std::unique_ptr<LineSource> make_pipe_source();
/// Its history is kept in `$PFL_HISTORY`, or else in `pfl/history` in the user's folder for state.
std::unique_ptr<LineSource> make_terminal_source(Completer completer);

/// Whether standard input can be read without waiting longer than that. Below 0, until a signal comes.
bool wait_for_input(int milliseconds);
std::size_t terminal_width();

}  // namespace pfl::cli
