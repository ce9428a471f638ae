// A value outside any program. Each entry at a prompt is a program of its own, with its own types, classes and
// functions, so a variable is packed when one ends and unpacked by the next that names it.
#pragma once

#include "compiler/program/pipeline.h"
#include "compiler/repl/definitions.h"

namespace pfl::repl {

struct Statements;

/// What a program must hold in order to unpack a value.
struct Requirements {
  Names names;
  std::set<std::string> library_modules, library_functions;
  /// Where the code of its closures is written, if that was at the prompt.
  std::vector<std::shared_ptr<const Statements>> entries;
  std::vector<Definition> definitions;

  void add(const Requirements& more);
};

/// An entry's statements, between those that recall its variables and those that keep them.
struct Statements {
  FilePtr file;
  ast::Script script;
  /// To check them again.
  Requirements requirements;
};

/// Tells the function of a closure in any program that has its text.
struct Code {
  std::string file;
  std::uint64_t text_hash;
  std::uint32_t begin, end;
  /// Among the closures with that span.
  std::size_t ordinal;
  std::vector<ast::Type> type_arguments;
  std::string captures_layout;
  /// Of its parameters and result, which follow from what it calls.
  std::string signature;
  /// Of a generator that is declared at the prompt: its name, by which a later one with those parameters is found.
  std::string generator;
};

struct Parcel {
  ast::Type type;
  /// As a script writes it.
  std::string type_spelling;
  /// Spells out the fields and cases too, which a later declaration may change.
  std::string layout;
  Requirements requirements, type_requirements;
  /// Whether it means something only in the scene that it was made with.
  bool is_tied_to_scene = false;

  /// The value in the order of a walk, in which each of the other lists is read from its start.
  std::vector<std::int64_t> numbers;
  std::vector<std::string> texts;
  std::vector<std::shared_ptr<const void>> contents;
  /// Numbers are indices of these.
  std::vector<Code> codes;
  /// A `Word` points into the program that derived it.
  std::vector<std::shared_ptr<const Pipeline>> programs;

  bool has_same_value(const Parcel& other) const;
};

/// A program of the prompt, and what it was put together from.
struct Origin {
  std::shared_ptr<const Pipeline> pipeline;
  std::vector<std::shared_ptr<const Statements>> entries;
  std::vector<Definition> definitions;
  /// Those of the parcels that it may unpack.
  std::vector<std::shared_ptr<const Pipeline>> earlier_programs;
};

Parcel pack(const Origin& origin, Context& context, const Type* type, const Slot* value);

/// What must be lowered for the parcel's closures. The checker has been asked for their `type_arguments`.
std::vector<Routine> makers_of_closures(const Parcel& parcel, const tree::Program& checked);
/// Throws if a type or a function that it needs has changed. `name` is the variable's.
void unpack(const Parcel& parcel, std::string_view name, const Pipeline& pipeline, Context& context, const Type* type,
            Slot* value);

}  // namespace pfl::repl
