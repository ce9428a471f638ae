// How packing and unpacking know a type or a closure again in another program.
#pragma once

#include "compiler/repl/parcel.h"

namespace pfl::repl {

bool is_generator(const Type* type);
/// Whether its slots mean the same in any program and any scene.
bool is_plain(const Type* type);

/// Equal for types whose values are laid out alike.
std::string layout_of(const Type* type);
std::string signature_of(const tree::Function& closure);

/// The closures of the program that have the span of one, in the order of their making.
std::vector<const tree::Function*> closures_at(const tree::Program& checked, const Code& code);

}  // namespace pfl::repl
