// Every builtin, declared once beside its body. The checker, both engines and the reference all read these entries.
#pragma once

#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "runtime/scene/insight.h"
#include "runtime/value/tables.h"

namespace pfl {

/// A builtin that the compiler turns into instructions, and so has no body. Arithmetic goes slot by slot.
// clang-format off
enum class Intrinsic : std::uint8_t {
  None,
  /// The slots of the arguments, repeated until the result is full.
  Assemble,
  Length, Push, Pop,
  Abs, Min, Max, Sqrt, Floor, Ceil, Round, Truncate, FloorDivide,
  BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight,
  Add32, Multiply32, Hash32, Floor32,
  Multiply, MultiplyAdd,
  /// Of a colour and a number or another colour. The alpha is the first colour's.
  AddLight, SubtractLight, MultiplyLight, DivideLight,
};
// clang-format on

struct Entry {
  /// `sphere(radius, segments = 32)`. A property is `.size(object)` and its setter `.size=(object, value)`; an operator
  /// is `*(a, b)`. What only the compiler calls starts with `$`.
  std::string_view signature;
  /// Empty if the entry before says it all.
  std::string_view doc;
  /// An expression, or statements, and what that prints. The tests run it.
  std::string_view example, example_output;
};

struct Signature {
  std::vector<const Type*> parameters;
  const Type* result;
  bool changes_first = false;
};

struct BuiltinParameter {
  std::string_view name;
  /// A number, a string without escapes, `true`, `false` or `none`; or empty.
  std::string_view default_text;
};

using TypeMaker = const Type* (*)(TypeTable&);

struct Builtin : Entry {
  std::string_view name() const { return signature.substr(0, signature.find('(')); }
  std::vector<BuiltinParameter> parameters() const;

  std::string_view topic;
  Signature (*types)(TypeTable&) = nullptr;
  NativeFunction function = nullptr;
  Intrinsic intrinsic = Intrinsic::None;
  bool needs_run = false, changes_first = false;
  /// Whether it hands its closure to `Engine::call_batch`. The JIT then vectorises the closures of that type.
  bool takes_batches = false;
  /// See `Registry::start_topic` and `Registry::having`.
  Effects effects = Effects::None;
  /// What must be known of a loaded scene before a program that can call this runs. See `Registry::needing`.
  Insight needs = Insight::None;
  /// For a `T` that the call leaves open.
  TypeMaker default_type_argument = nullptr;
  /// Of a property: changing a part of it changes that part of each item of this other property, a list that is
  /// never empty.
  std::string_view stands_for_each_of;
  /// Of a host's builtin: what its function needs, and the text that its entry points into.
  std::shared_ptr<const void> state;
};

class Registry {
 public:
  Registry() = default;
  /// For a host to add to.
  Registry(const Registry& other);
  Registry(Registry&&) noexcept = default;
  Registry& operator=(const Registry&) = delete;
  ~Registry() = default;

  /// For the caller to fill in.
  Builtin& add_entry(const Entry& entry);
  /// These three are defined in binding.h.
  template <typename Body>
  Builtin& add(const Entry& entry, Body body);
  template <typename Function>
  Builtin& add_intrinsic(const Entry& entry, Intrinsic intrinsic);
  template <typename T>
  void add_type(std::string_view name);

  /// Heads the entries that follow, in the reference. Those that need a run have the `usual` effects, and the setters
  /// among them change the scene.
  void start_topic(std::string_view topic, Effects usual = Effects::UsesScene) {
    topic_ = topic;
    usual_effects_ = usual;
  }
  /// Sets `effects` for each overload of those names in this topic that needs a run.
  void having(Effects effects, std::initializer_list<std::string_view> names);

  /// Likewise sets `needs`. All that takes or gives lengths in the scene needs its scale.
  void needing(Insight insight, std::initializer_list<std::string_view> names);

  const std::deque<Builtin>& all() const { return builtins_; }
  std::vector<const Builtin*> find(std::string_view name) const;
  const std::map<std::string_view, TypeMaker>& types() const { return types_; }

 private:
  std::vector<Builtin*> needing_run(std::string_view name);

  std::string_view topic_;
  Effects usual_effects_ = Effects::None;
  std::deque<Builtin> builtins_;
  std::multimap<std::string_view, Builtin*> by_name_;
  std::map<std::string_view, TypeMaker> types_;
};

const Registry& standard_registry();

}  // namespace pfl
