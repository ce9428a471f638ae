// What a library says of itself in a constant of the type `ModuleInfo`. It is read from the text, so nothing runs.
#pragma once

#include "compiler/module/version.h"
#include "compiler/syntax/ast.h"
#include "runtime/base/diagnostic.h"

namespace pfl {

struct ModuleInfo {
  std::string name;
  Version version;
  /// Patterns of paths, from the file's folder.
  std::vector<ast::Name> assets;
};

bool is_module_info(const ast::Script& script, const ast::Declaration& declaration);
/// Nothing if the file has no such constant.
std::optional<ModuleInfo> read_module_info(const ast::Script& script, Diagnostics& diagnostics);

}  // namespace pfl
