// The declarations and imports that stand at a prompt, of which a later one may replace an earlier.
#pragma once

#include <memory>
#include <vector>

#include "compiler/repl/skim.h"
#include "compiler/syntax/ast.h"
#include "runtime/base/diagnostic.h"

namespace pfl::repl {

using FilePtr = std::shared_ptr<const SourceFile>;

/// A declaration as text, which is all that is kept of one that has been replaced.
struct Wording {
  std::string name;
  /// With its doc comment.
  std::string text;
  Names mentions;
  bool is_class = false;
};
using WordingPtr = std::shared_ptr<const Wording>;

struct Definition {
  FilePtr file;
  std::shared_ptr<const ast::Declaration> syntax;
  WordingPtr wording;
};

struct Inclusion {
  FilePtr file;
  ast::Import syntax;
};

class Definitions {
 public:
  /// Takes the script's imports and declarations, and gives the names of those that it has replaced. A file that is
  /// loaded again replaces all that it had declared.
  Names add(const FilePtr& file, const ast::Script& script, Diagnostics& diagnostics);

  const std::vector<Definition>& all() const { return definitions_; }
  const std::vector<Inclusion>& imports() const { return imports_; }
  /// Those with these names, those that they mention in turn, and those that inference reads. What they mention is
  /// added to `names`.
  std::vector<Definition> reached_from(Names& names) const;
  /// The names of those that mention any of these.
  Names users_of(const Names& names) const;

 private:
  std::vector<Definition> definitions_;
  std::vector<Inclusion> imports_;
};

}  // namespace pfl::repl
