// Turns a lambda into a builtin, with its types and purity deduced from its signature.
//
// Scripts do not see these parameters: `Context&` for the heap and files, `RunContext&` for the scene, random streams
// and output, and `const NativeCall&` for the types of the call. A first parameter such as `List*&` is a `var`.
#pragma once

#include "runtime/builtins/marshal.h"
#include "runtime/builtins/registry.h"

namespace pfl {

class RunContext;

namespace binding {

template <typename T>
using Plain = std::remove_cvref_t<T>;

template <typename T>
constexpr bool is_implicit =
    std::is_same_v<Plain<T>, Context> || std::is_same_v<Plain<T>, RunContext> || std::is_same_v<Plain<T>, NativeCall>;

template <typename T>
constexpr bool is_var = std::is_lvalue_reference_v<T> && std::is_pointer_v<std::remove_reference_t<T>>;

/// Marshal specialisations that reach into the scene say so with a member of this name.
template <typename T>
constexpr bool needs_run() {
  if constexpr (is_implicit<T>) {
    return std::is_same_v<Plain<T>, RunContext>;
  } else {
    return requires { Marshal<Plain<T>>::needs_run; };
  }
}

/// Hands out the arguments of one call in order.
class Arguments {
 public:
  Arguments(Context& context, const NativeCall& call, const Slot* slots)
      : context_(context), call_(call), slots_(slots) {}

  template <typename T>
  decltype(auto) next() {
    if constexpr (std::is_same_v<Plain<T>, NativeCall>) {
      return (call_);
    } else if constexpr (is_implicit<T>) {
      return static_cast<T>(context_);
    } else {
      const Type* type = call_.parameters[index_++];
      return Marshal<Plain<T>>::read(context_, type, std::exchange(slots_, slots_ + type->width()));
    }
  }

 private:
  Context& context_;
  const NativeCall& call_;
  const Slot* slots_;
  std::size_t index_ = 0;
};

template <typename Function>
struct Binder;

template <typename Result, typename... Parameters>
struct Binder<Result(Parameters...)> {
  static constexpr bool changes_first = (is_var<Parameters> || ...);
  static constexpr bool uses_run = (needs_run<Parameters>() || ...);

  static Signature types(TypeTable& table) {
    Signature signature{.result = Marshal<Plain<Result>>::type(table), .changes_first = changes_first};
    [[maybe_unused]] const auto add = [&]<typename T>() {
      if constexpr (!is_implicit<T>) signature.parameters.push_back(Marshal<Plain<T>>::type(table));
    };
    (add.template operator()<Parameters>(), ...);
    return signature;
  }

  template <typename Body>
  static bool call(Machine* machine, std::uint32_t index, const Slot* slots, Slot* results) noexcept {
    Context& context = Context::of(machine);
    return context.guard([&] {
      const NativeCall& native = context.tables().native_calls[index];
      [[maybe_unused]] Arguments arguments(context, native, slots);
      // Braces evaluate from left to right.
      std::tuple<decltype(arguments.next<Parameters>())...> values{arguments.next<Parameters>()...};
      const auto invoke = [&](auto&... value) {
        if constexpr (std::is_void_v<Result>) {
          Body{}(value...);
        } else {
          Marshal<Plain<Result>>::write(context, native.result, results + (changes_first ? 1 : 0), Body{}(value...));
        }
        (give_back<Parameters>(value, results), ...);
      };
      std::apply(invoke, values);
    });
  }

 private:
  template <typename T>
  static void give_back([[maybe_unused]] const auto& value, [[maybe_unused]] Slot* results) {
    if constexpr (is_var<T>) results->cell = value;
  }
};

template <typename Body, typename Result, typename... Parameters>
Binder<Result(Parameters...)> binder_for(Result (Body::*)(Parameters...) const);

}  // namespace binding

template <typename Body>
Builtin& Registry::add(const Entry& entry, Body) {
  using Binder = decltype(binding::binder_for(&Body::operator()));
  Builtin& builtin = add_entry(entry);
  builtin.types = &Binder::types;
  builtin.function = &Binder::template call<Body>;
  builtin.needs_run = Binder::uses_run;
  if (builtin.needs_run) builtin.effects = builtin.name().ends_with('=') ? Effects::ChangesScene : usual_effects_;
  builtin.changes_first = Binder::changes_first;
  return builtin;
}

template <typename Function>
Builtin& Registry::add_intrinsic(const Entry& entry, Intrinsic intrinsic) {
  Builtin& builtin = add_entry(entry);
  builtin.types = &binding::Binder<Function>::types;
  builtin.intrinsic = intrinsic;
  return builtin;
}

template <typename T>
void Registry::add_type(std::string_view name) {
  types_[name] = &Marshal<T>::type;
}

/// The language's `int`.
using Int = std::int64_t;

}  // namespace pfl
