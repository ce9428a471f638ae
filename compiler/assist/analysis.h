// A draft with its imports, checked as far as it can be understood.
#pragma once

#include "compiler/assist/assist.h"
#include "compiler/check/session.h"
#include "compiler/program/loader.h"
#include "compiler/syntax/parse.h"

namespace pfl::assist {

using checker::Meaning;

/// A name in the draft, where it is used or declared.
struct Occurrence {
  Span span;
  Meaning meaning;
  /// The name in the declaration. A builtin's has no file.
  Span declared;

  /// Whether its declaration has its name there.
  bool refers_to(const Span& name) const { return declared.file == name.file && declared.begin == name.begin; }
  bool is_declaration() const { return refers_to(span); }
};

/// Make and use it on a deep stack, as `attempt` gives.
class Analysis {
 public:
  enum class Library : std::uint8_t { AsNeeded, Whole };

  explicit Analysis(const Draft& draft, std::optional<std::uint32_t> cursor = {}, Library library = Library::AsNeeded);

  const SourceFile& file() const { return *mentions_.file; }
  const ast::Script& script() const { return module_->parsed->script; }
  tree::Module& module() const { return *module_; }
  checker::Session& session() { return *session_; }
  const checker::Mentions& mentions() const { return mentions_; }
  /// Empty without a cursor, unless there are syntax errors.
  const Unfinished& unfinished() const { return unfinished_; }

  /// Those in the draft. The first error of an imported file is reported at the import.
  const std::vector<Diagnostic>& problems() const { return problems_; }
  bool has_syntax_errors() const { return has_syntax_errors_; }
  /// Moves a message about another file to the import or the use that leads there. Nothing for a warning.
  std::optional<Diagnostic> brought_home(Diagnostic problem) const;
  /// By the name that messages give it. Null if it is not loaded.
  const SourceFile* find_file(std::string_view name) const;

  /// By place.
  const std::vector<Occurrence>& occurrences();
  /// The name that holds or ends at the offset, once for each meaning.
  std::span<const Occurrence> occurrences_at(std::uint32_t offset);
  /// `name` is needed for a member, and `place` for a type parameter.
  Span declaration_place(const Meaning& meaning, std::string_view name, std::uint32_t place = 0);
  /// Null for a builtin type, or one that is made of others.
  const ast::Declaration* declaration_of(const Type* type);

 private:
  ast::Script parse(std::optional<std::uint32_t> cursor, Diagnostics& syntax_errors);
  /// Copies the modules, so that imports which failed can be dropped, and broken files mended.
  void adopt_modules(const Diagnostics& load_errors);
  void collect_problems(const Diagnostics& syntax_errors, const Diagnostics& load_errors);
  void note_declarations();

  Budget budget_;
  SourceFile source_;
  Unfinished unfinished_;
  bool has_syntax_errors_ = false;
  Loader loader_;
  std::deque<ParsedModule> modules_;
  CheckInput input_;
  TypeTable types_;
  Diagnostics check_messages_;
  checker::Mentions mentions_;
  std::optional<checker::Session> session_;
  tree::Module* module_ = nullptr;
  std::vector<Diagnostic> problems_;
  std::optional<std::vector<Occurrence>> occurrences_;
  std::map<const Type*, const ast::Declaration*> type_declarations_;
};

}  // namespace pfl::assist
