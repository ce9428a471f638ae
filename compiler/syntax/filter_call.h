// Calls of filters that are written without their target, as for `-f` and in an `adjective`.
#pragma once

#include <span>

#include "compiler/syntax/ast.h"

namespace pfl {

/// Makes `age(years = 60)`, `age` or `town.age` a call with the variable `target` first. False if it is none of these.
/// `imports` tell a module's name from that of a value.
bool give_target(ast::NodePtr& written, std::string target, std::span<const ast::Import> imports = {});

}  // namespace pfl
