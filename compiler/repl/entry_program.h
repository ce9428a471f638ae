// The program of one entry: its statements, with only those definitions and variables that they can reach.
#pragma once

#include "compiler/repl/parcel.h"

namespace pfl::repl {

struct Variable {
  bool is_var = false;
  std::shared_ptr<const Parcel> value;
};
using Variables = std::map<std::string, Variable, std::less<>>;

/// Text that has been parsed.
struct Entry {
  FilePtr file;
  ast::Script script;
  /// Whether the values of its expressions are shown, which those of a file are not.
  bool is_typed = false;
  /// Whether its last `;` was added.
  bool is_open_ended = false;
};

/// Use it within `attempt`. The entry must outlive it.
class EntryProgram {
 public:
  /// The definitions include the entry's own, and the variables are from `used_of`. Definitions named in `also` are
  /// checked, even if the entry does not reach them.
  EntryProgram(const Entry& entry, const Definitions& definitions, const Variables& variables, const Names& also = {});

  /// Those that the entry names. One has no value if its name only stands for something else there, such as a
  /// parameter. That takes a check of its own, but spares unpacking it, which may be slow or fail.
  static Variables used_of(const Variables& variables, const Entry& entry, const Definitions& definitions,
                           const CompileOptions& options, Budget& budget);

  /// Each is false after an error.
  bool check(const CompileOptions& options, Budget& budget, Diagnostics& diagnostics);
  bool compile(Diagnostics& diagnostics);

  /// After `check`: of the value that a statement of the entry shows, or null.
  const Type* shown_type(std::size_t statement) const;
  /// After `compile`: all that its builtins may do, but for printing.
  Effects effects() const;

  const Origin& origin() const { return origin_; }
  /// Those that it keeps, and whether each is a `var`.
  const std::map<std::string, bool, std::less<>>& kept() const { return kept_; }

 private:
  void recall(const std::string& name, const Variable& variable, Statements& statements);
  void add_statements(Statements& statements);
  void compose(const Definitions& definitions);

  const Entry& entry_;
  Requirements requirements_;
  /// In step with the first statements. Null for a variable without a value.
  std::vector<std::shared_ptr<const Parcel>> recalled_;
  std::map<std::string, bool, std::less<>> kept_;
  /// The text of the main module, which only tells the loader what it may need of the library.
  FilePtr file_;
  ast::Script script_;
  PromptInput input_;
  std::shared_ptr<Pipeline> pipeline_;
  Origin origin_;
};

}  // namespace pfl::repl
