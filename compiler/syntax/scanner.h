// Finds tokens with the automaton of ANTLR's lexer, which is copied into a plain table as it is met.
#pragma once

#include <cstddef>
#include <mutex>
#include <string_view>

namespace pfl::syntax {

/// All share one table, so only one lives at a time.
class Scanner {
 public:
  Scanner();

  struct Token {
    /// Of the grammar. Spaces and comments have theirs too.
    std::size_t type, size;
  };
  /// The longest that the text starts with. It must be well-formed UTF-8, and not empty.
  Token first_token(std::string_view text);

 private:
  class Automaton;
  Automaton& automaton_;
  std::lock_guard<std::mutex> lock_;
};

}  // namespace pfl::syntax
