// The names by which generated code and this process find each other.
#pragma once

namespace pfl::jit::symbol {

/// In each pack: an array with the address of each unit, and the slots of all its `LinkTable`s.
constexpr const char* units = "pfl_units";
constexpr const char* links = "pfl_links";

// The functions of runtime/value/support.h. The first two take their place in two parts: see linker.cpp.
constexpr const char* raise = "pfl_raise";
constexpr const char* add_to_trace = "pfl_add_to_trace";
constexpr const char* destroy = "pfl_destroy";
constexpr const char* new_list = "pfl_new_list";
constexpr const char* new_closure = "pfl_new_closure";
constexpr const char* make_writable = "pfl_make_writable";

}  // namespace pfl::jit::symbol
