// Help with code that is being written, for editors and the prompt. Nothing here runs any of it.
//
// An offset counts the bytes of the text as `SourceFile` has it: without a byte-order mark, and with "\n" for each end
// of a line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/module/options.h"
#include "runtime/base/files.h"

namespace pfl::assist {

/// A script that need not be finished, nor saved.
struct Draft {
  /// Only names it, and places its imports.
  Path path;
  std::string text;
  const Files* files = &disk_files();
  /// If the text is a copy of a module of the library, its name, as `std.noise`.
  std::string library_module;
  ModuleOptions modules;
};

// clang-format off
enum class Kind : std::uint8_t {
  Keyword, Module, File, Folder,
  Class, Struct, Enum, BuiltinType, TypeParameter,
  Case, Field, Attribute, Property,
  Function, Filter, Generator, Symbol,
  Constant, Param, Variable, Parameter,
  /// Of a named argument.
  Label,
};
// clang-format on

struct Description {
  std::string name;
  Kind kind = Kind::Keyword;
  /// As it would be declared. That of a type may have several lines.
  std::string signature;
  /// In Markdown. Overloads may share one.
  std::string doc;
  /// The module of the library that must be imported first, as `std.noise`, or empty.
  std::string needed_import;
};

struct Completion {
  /// What replaces the word: the name, or such as `name = `.
  std::string text;
  /// Of the first overload that fits.
  Description description;
  /// The lower, the likelier.
  int rank = 0;
};

struct Completions {
  /// The word that the cursor is in, which may be empty.
  std::uint32_t begin = 0, end = 0;
  /// All that could stand there, whatever the word is so far. By rank, then by text.
  std::vector<Completion> items;
};

Completions complete(const Draft& draft, std::size_t offset);

struct Explanation {
  std::vector<Description> meanings;
  /// If there is none: "did you mean `x`?", or empty.
  std::string suggestion;
};

/// All that a name means after the last statement. It may be qualified, as `alias.name` or `Wall.age`.
Explanation explain(const Draft& draft, std::string_view name);

}  // namespace pfl::assist
