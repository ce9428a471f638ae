// The text of stdlib/, which is embedded in the program.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "compiler/syntax/ast.h"
#include "runtime/base/diagnostic.h"

namespace pfl {

struct LibraryFile {
  /// Within stdlib/.
  std::string_view path;
  std::string_view text;

  /// What follows `std.` in an import.
  std::string_view module_name() const;
  /// What messages call it.
  std::string source_name() const;
  /// Parsed once in a process, by whichever thread asks first.
  ast::Script parsed(Diagnostics& diagnostics) const;
  /// Whether scripts see its exports without an import.
  bool is_prelude() const { return path.starts_with("prelude/"); }
  /// Whether it is a part of the module `std.classes`. See class_library.h.
  bool holds_classes() const { return path.starts_with("classes/"); }
  /// Found without parsing, from the lines that start with `pub`, so that a run parses only the files it needs.
  std::vector<std::string_view> exported_names() const;
  /// An adjective is a filter too.
  bool exports_filter(std::string_view name) const;
};

std::span<const LibraryFile> library_files();

/// Unless the script includes its tests, removes its imports of the library's modules that only they use.
void drop_imports_of_tests(ast::Script& script);

}  // namespace pfl
