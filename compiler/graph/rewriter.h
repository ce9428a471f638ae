// Changes to the statements and arguments of a script that leave all other text as it is.
#pragma once

#include "compiler/graph/graph.h"

namespace pfl::graph {

/// Collects changes to one text. No two may overlap.
class Rewriter {
 public:
  explicit Rewriter(const ast::Script& script) : script_(script), text_(script.file->text()) {}

  void replace(const Span& span, std::string text) { replace(span.begin, span.end, std::move(text)); }
  void replace(std::size_t begin, std::size_t end, std::string text);

  /// With its `;`, which is added if it is the open end of its block. Its comments are those right above it, and the
  /// one at the end of its line.
  std::string statement_text(const ast::Node& statement, bool with_comments = false) const;
  /// The statements are whole, with their `;`.
  void insert_before(const ast::Node& statement, const std::string& added);
  void insert_at(const Block& block, const Exit& exit, bool at_end, const std::string& added);
  /// Before the script's first statement.
  void insert_declaration(const std::string& added);
  void append_statement(const std::string& added);
  void remove_statement(const ast::Node& statement, bool with_comments = false);

  /// Within its brackets, or in the `where` of a loop.
  void add_argument(const Block& block, const Input& input, const std::string& value);
  /// False if later ones count on its place.
  bool remove_argument(const Block& block, const Input& input);

  /// Where an insertion at that exit would be.
  std::size_t place_of(const Block& block, const Exit& exit, bool at_end) const;
  std::string result() const;

 private:
  struct Change {
    std::size_t begin, end;
    std::string text;
  };

  std::size_t line_start(std::size_t offset) const;
  std::size_t skip_blanks(std::size_t offset) const;
  std::string indent_at(std::size_t offset) const;
  /// After its `;`, if it has one.
  std::size_t end_of(const ast::Node& statement) const;
  /// Where the comments right above it begin, and where the one after it ends.
  std::size_t begin_of_comments(const ast::Node& statement) const;
  std::size_t end_of_comment(const ast::Node& statement) const;
  /// These two are for the gaps between expressions, which hold no strings. The first gives `end` if there is none.
  std::size_t find_in_gap(std::string_view wanted, std::size_t begin, std::size_t end) const;
  std::string comments_in_gap(std::size_t begin, std::size_t end) const;
  /// Takes out a value with the gaps around it, but for their comments.
  void erase(std::size_t begin, const Span& value, std::size_t end);
  void insert_after(const ast::Node& statement, const std::string& added);
  void insert_into(const ast::Node& body, bool at_end, const std::string& added);

  const ast::Script& script_;
  const std::string& text_;
  std::vector<Change> changes_;
};

}  // namespace pfl::graph
