// Follows each path that a program reads back to where it was written. That tells `pfl build` what to pack, and the
// sandbox what was handed to a module.
#pragma once

#include "compiler/check/tree.h"
#include "runtime/base/datum.h"
#include "runtime/builtins/sandbox.h"

namespace pfl {

/// A call of a builtin that takes a path.
struct FileUse {
  enum class Kind : std::uint8_t { Model, Image, ColorTable, Csv, Json, Save };

  Kind kind;
  /// Of the path.
  Span span;
  /// All that the path can be. What cannot be followed is a part of the kind `Unknown`.
  std::vector<PathShape> shapes;
};

struct FlowOptions {
  /// Its exports can be called with anything.
  const SourceFile* library = nullptr;
  /// The value of a constant, where that is known.
  std::function<std::optional<Datum>(const tree::Global&)> value_of;
};

std::vector<FileUse> find_file_uses(const tree::Program& program, const FlowOptions& options, const Budget& budget);
/// The text that the library gives to its users, who may pass it back as a path: in its exported constants and params,
/// the results of its exported functions, and the defaults of fields.
std::vector<PathShape> find_exported_text(const tree::Program& program, const FlowOptions& options,
                                          const Budget& budget);
std::vector<Handout> find_handouts(const tree::Program& program, const Budget& budget);

}  // namespace pfl
