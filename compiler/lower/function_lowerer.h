// Lowers one function. The registers that an expression gives are not assigned again while it is in use, so reading a
// variable copies it; the passes take out the copies that are not needed, and add the reference counts.
#pragma once

#include <functional>
#include <unordered_map>

#include "compiler/ir/builder.h"
#include "compiler/lower/program_lowerer.h"
#include "runtime/math/color.h"

namespace pfl::lowering {

using ir::Op;
using ir::Reg;
using ir::Value;
using tree::Expr;

class FunctionLowerer {
 public:
  FunctionLowerer(ProgramLowerer& program, const Instance& instance);

  ir::Function run();

 private:
  struct Typed {
    const Type* type;
    Value value;
  };
  struct Variable {
    Value value;
    bool can_change;
  };
  struct Loop {
    ir::Label next, exit;
  };
  /// How much of a place is changed. Only the last two need its old value.
  enum class Change : std::uint8_t { Replace, Update, Part };
  using Changer = std::function<Value(const Value& old)>;

  // function_lowerer.cpp
  ir::Builder start_function();
  const Type* concrete(const Type* type) const;
  const Type* basic(TypeKind kind) const { return concrete(program_.types.basic(kind)); }
  std::uint32_t place(const Span& span, bool blames_caller = false);
  Value lower(const Expr& expr);
  Typed lower_typed(const Expr& expr) { return {concrete(expr.type), lower(expr)}; }
  void bind(const tree::Local* local, const Value& value);
  void leave_function(Value result, const Span& span);
  Reg compute(Op op, SlotKind kind, Value operands, const Span& span = {});

  // values.cpp
  Value zeros(const Type* type);
  Value load_globals(std::uint32_t offset, const Type* type);
  static std::size_t field_offset(const Type* type, std::size_t field);
  Value load_item(Op op, Reg list, Reg index, const Type* item);
  void store_item(Reg list, Reg index, const Value& item);
  void check_index(Reg list, Reg index, const Span& span);
  Typed attribute_index(const tree::Attribute& form, const Typed& object, const Span& span);
  std::optional<Value> hoist_if_long(const Expr& expr);
  Value lower(const Expr& expr, const tree::Literal& form);
  Value lower(const Expr& expr, const tree::LocalRead& form);
  Value lower(const Expr& expr, const tree::GlobalRead& form);
  Value lower(const Expr& expr, const tree::Fields& form);
  Value lower(const Expr& expr, const tree::Item& form);
  Value lower(const Expr& expr, const tree::Attribute& form);
  Value lower(const Expr& expr, const tree::Property& form);
  Value lower(const Expr& expr, const tree::ListLiteral& form);
  Value lower(const Expr& expr, const tree::MapLiteral& form);
  Value lower(const Expr& expr, const tree::Concatenate& form);
  Value lower(const Expr& expr, const tree::Convert& form);

  // arithmetic.cpp
  Reg arithmetic(ast::Operator op, Reg a, Reg b, const Span& span);
  Reg compare(ast::Operator op, Reg a, Reg b);
  Reg equal(const Typed& a, const Typed& b, const Span& span);
  Reg slotwise_intrinsic(Intrinsic intrinsic, Reg a, Reg b, const Span& span);
  Value light_intrinsic(Intrinsic intrinsic, const Value& a, const Value& b);
  Value intrinsic(Intrinsic intrinsic, const std::vector<Typed>& arguments, const Type* result, const Span& span);
  Value lower(const Expr& expr, const tree::Unary& form);
  Value lower(const Expr& expr, const tree::Binary& form);

  // calls.cpp. A function with a `var` parameter gives its new value, and then the result.
  Value call_native(const Builtin& builtin, const std::vector<Typed>& arguments, const Type* result, const Span& span,
                    bool blames_caller = false);
  Value call_native(std::string_view name, const std::vector<Typed>& arguments, const Type* result, const Span& span);
  Value call_function(const Instance& callee, std::span<const Typed> arguments, const Type* result, const Span& span);
  /// These two are for the host's records, and change nothing.
  void tell_line(const Span& span);
  void tell_call(const tree::Function& filter, std::span<const Typed> arguments, const Span& span);
  Value invoke(const Expr& expr, const tree::Call& form, std::vector<Typed> arguments);
  Value lower(const Expr& expr, const tree::Call& form);
  Value lower(const Expr& expr, const tree::CallValue& form);
  Value lower(const Expr& expr, const tree::MakeClosure& form);
  Value lower(const Expr& expr, const std::unique_ptr<tree::MakeGenerator>& form);

  // places.cpp
  /// Evaluates the indices and objects on the way to a place, for `change`.
  void prepare(const Expr& target);
  void change(const Expr& target, Change how, const Changer& changer);
  Reg change_item(Reg list, Reg index, const Type* item, const Span& span, const Changer& changer);
  void change_entry(const Expr& target, const tree::Item& form, Change how, const Changer& changer);
  void change_property(const Expr& target, const tree::Property& form, Change how, const Changer& changer);
  Value lower(const Expr& expr, const tree::Let& form);
  Value lower(const Expr& expr, const tree::Assign& form);
  Value lower(const Expr& expr, const tree::Update& form);

  // control.cpp
  void branch_on(const Expr& condition, ir::Label yes, ir::Label no);
  void open_choice(const tree::If& form, ir::Label yes, ir::Label no);
  void enter_stream(const std::string& name, Reg target, const Span& span);
  void leave_stream(const Span& span);
  void count(Reg low, Reg high, bool includes_high, const Span& span, const std::function<void(Reg counter)>& body);
  Value lower(const Expr& expr, const tree::If& form);
  Value lower(const Expr& expr, const tree::Block& form);
  Value lower(const Expr& expr, const tree::While& form);
  Value lower(const Expr& expr, const tree::ForRange& form);
  Value lower(const Expr& expr, const tree::ForEach& form);
  Value lower(const Expr& expr, const tree::Jump& form);

  ProgramLowerer& program_;
  const Instance& instance_;
  const tree::Function& function_;
  ir::Builder code_;
  std::unordered_map<const tree::Local*, Variable> variables_;
  std::unordered_map<const Expr*, Typed> prepared_;
  /// The item that the innermost change of a property's items is at.
  Value each_item_;
  std::vector<Loop> loops_;
  std::vector<ir::FunctionId> rules_;
  /// The random streams that a `return` from here must leave.
  std::size_t open_streams_ = 0;
};

inline Value slice(const Value& value, std::size_t start, std::size_t count) {
  const auto first = value.begin() + static_cast<std::ptrdiff_t>(start);
  return {first, first + static_cast<std::ptrdiff_t>(count)};
}

/// Of `color("#b87333")`, which would otherwise be parsed for each pixel. One from the command line stays an input.
std::optional<Color> literal_color(const tree::Call& call);

template <typename T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace pfl::lowering
