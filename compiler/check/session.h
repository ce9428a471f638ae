// What the passes of the checker share.
#pragma once

#include <set>

#include "compiler/check/mentions.h"

namespace pfl::checker {

struct Session {
  Session(const CheckInput& input, TypeTable& type_table, Diagnostics& messages)
      : prompt(input.prompt), types(type_table), diagnostics(messages), symbols(input, program, type_table, messages) {}

  const PromptInput* prompt;
  TypeTable& types;
  Diagnostics& diagnostics;
  tree::Program program;
  Symbols symbols;
  /// Functions whose bodies are still to be checked.
  std::deque<tree::Function*> unchecked;
  /// Globals whose values are being checked, to catch one that needs its own type.
  std::set<const tree::Global*> in_progress;
  /// Statements that only compute a value, each with a hint. Beside an error they are mostly its echo.
  std::vector<std::pair<Span, std::string>> idle_statements;
  /// Of the checker's recursion, which runs on through constants that name each other.
  std::size_t depth = 0;
  /// Grammars share the attributes that have the same name and type.
  std::map<std::pair<std::string, const Type*>, std::int64_t> shape_attribute_ids;
  /// For each of those ids, its first declaration.
  std::map<std::int64_t, tree::Local*> first_shape_attributes;
  /// Null unless an editor asks.
  Mentions* mentions = nullptr;

  bool notes(const Span& span) const { return mentions && span.file == mentions->file; }
  /// Names that the parser or the checker made up are left out.
  void note(const ast::Name& name, const Meaning& meaning) const {
    if (notes(name.span) && !name.text.empty() && name.span.text() == name.text)
      mentions->all.push_back({name.span, meaning});
  }
  /// To fill in, if this is the cursor and it has not been met before.
  Sight* sight_at(const Span& span, Sight::Wanted wanted) const {
    const bool is_cursor = notes(span) && span.begin == span.end && span.begin == mentions->cursor;
    return is_cursor && !mentions->sight ? &mentions->sight.emplace(Sight{wanted}) : nullptr;
  }
  bool skips(const tree::Module& module) const {
    return mentions && module.is_library() && &module.file() != mentions->file;
  }
};

// check.cpp
/// As `check`, for a caller that wants to look into the session afterwards.
void check_all(Session& session, const CheckInput& input);

// type_names.cpp
/// Invalid after an error.
const Type* resolve_type(Session& session, tree::Module& module, const ast::Type& syntax,
                         std::span<const Type* const> type_parameters = {});
/// Reports a type that is no class or union of classes.
const Type* resolve_classes(Session& session, tree::Module& module, const ast::Type& syntax);
void check_key_type(Session& session, const Type* key, const Span& span);

// declarations.cpp
void declare_everything(Session& session);

// bodies.cpp
void check_function(Session& session, tree::Function& function);
/// Does nothing if it has been checked.
void check_global(Session& session, tree::Global& global);
void check_entry(Session& session, tree::Module& module);

}  // namespace pfl::checker
