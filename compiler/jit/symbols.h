// The names by which generated code and this process find each other.
#pragma once

namespace pfl::jit::symbol {

/// An array of `EntryPoint`, by function id.
constexpr const char* entry_points = "pfl_entry_points";
/// Likewise of `BatchEntryPoint`, null where a function has no vector form.
constexpr const char* batch_entry_points = "pfl_batch_entry_points";

// The functions of runtime/value/support.h.
constexpr const char* raise = "pfl_raise";
constexpr const char* add_to_trace = "pfl_add_to_trace";
constexpr const char* destroy = "pfl_destroy";
constexpr const char* new_list = "pfl_new_list";
constexpr const char* new_closure = "pfl_new_closure";
constexpr const char* make_writable = "pfl_make_writable";

}  // namespace pfl::jit::symbol
