// What can be told of typed text without parsing it, even where it is unfinished.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace pfl::repl {

using Names = std::set<std::string, std::less<>>;

/// Those in the holes of strings too, but none from their text or from comments.
Names names_in(std::string_view text);
/// Attributes, fields and named arguments keep their names.
std::string with_names_changed(std::string_view text, const std::map<std::string, std::string, std::less<>>& changes);
/// Where a name first stands, or 0.
std::size_t find_name(std::string_view text, std::string_view name);

/// Whether it has only spaces and comments.
bool is_blank(std::string_view text);
/// Whether more lines must follow: a bracket is open, a block is missing, or it ends in an operator, a keyword or a doc
/// comment.
bool is_unfinished(std::string_view text);
/// Whether the line belongs to text that could also have ended, as an `else` does.
bool continues(std::string_view text, std::string_view line);
/// With a `;` after its last token, unless that is one or something is left open.
std::string terminated(std::string_view text);

}  // namespace pfl::repl
