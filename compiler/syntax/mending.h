// Edits the tokens of half-written code until they parse. Unlike recovery.h, it says nothing and keeps all that it can.
#pragma once

#include "compiler/syntax/parse.h"
#include "compiler/syntax/recovery.h"

namespace pfl::syntax {

/// Notes the tokens, replaces each string that is never closed by its last hole, and puts a mark at the cursor.
/// Returns the lexemes that it found in such holes.
std::vector<Lexeme> prepare_for_mending(const Span& text, std::vector<Lexeme>& lexemes, Unfinished& unfinished);

/// Runs of top-level statements that can be parsed alone, so that an error spoils no other. Braces that are missing
/// are added where the indentation suggests.
std::vector<std::vector<Lexeme>> cut_into_pieces(const std::vector<Lexeme>& lexemes);

/// Returns whether `lexemes` were changed so that it is worth parsing them again.
bool mend(const Stop& stop, std::vector<Lexeme>& lexemes, Unfinished& unfinished);

}  // namespace pfl::syntax
