// One function of the host as a builtin: its types, and the passing of its values and exceptions.
#pragma once

#include "compiler/embed/access.h"
#include "runtime/builtins/host_builtin.h"

namespace pfl::api {

/// Whatever the host's code throws becomes an Error that starts with `name`.
void call_host(std::string_view name, const std::function<void()>& work);

class HostBlock final : public HostBuiltin {
 public:
  /// Without a turn, any number of threads may call it at once.
  HostBlock(detail::Block block, std::shared_ptr<Turn> turn) : block_(std::move(block)), turn_(std::move(turn)) {}

  Signature types(TypeTable& table) const override;
  /// Whether it takes or gives objects.
  bool sees_objects() const;

  /// The NativeFunction of all blocks.
  static bool call(Machine* machine, std::uint32_t index, const Slot* arguments, Slot* results) noexcept;
  /// Null unless this thread is inside a block that has one.
  static const Turn* turn_of_this_thread();

  /// What its entry in the registry points into.
  std::string signature, doc, example, example_output;

 private:
  detail::Value call_in_turn(std::vector<detail::Value>& arguments, std::string_view name, const Budget& budget) const;

  detail::Block block_;
  std::shared_ptr<Turn> turn_;
};

}  // namespace pfl::api
