// What each op may do.
#include <array>

#include "compiler/ir/ir.h"

namespace pfl::ir {
namespace {

constexpr OpInfo pure(std::string_view name) { return {name, true, false}; }
constexpr OpInfo acts(std::string_view name) { return {name, false, false}; }
constexpr OpInfo fails(std::string_view name) { return {name, false, true}; }

// clang-format off
constexpr std::array infos = {
    pure("move"), pure("load_global"),
    fails("add"), fails("subtract"), fails("multiply"), fails("divide"), fails("remainder"),
    pure("add_wrapping"), pure("and"), pure("or"), pure("xor"), pure("shift_left"), pure("shift_right"),
    pure("add32"), pure("multiply32"), pure("hash32"), pure("floor32"),
    pure("add"), pure("subtract"), pure("multiply"), pure("divide"), pure("negate"), pure("abs"), pure("sqrt"),
    pure("floor"), pure("ceil"), pure("round"), pure("multiply_add"),
    pure("to_float"), fails("to_int"),
    pure("equal"), pure("not_equal"), pure("less"), pure("less_or_equal"),
    pure("equal"), pure("not_equal"), pure("less"), pure("less_or_equal"),
    pure("select"),
    fails("check_index"), pure("length"), acts("set_length"), fails("new_list"), fails("make_writable"),
    pure("load_item"), acts("take_item"), acts("store_item"),
    fails("new_closure"), pure("load_capture"), acts("store_capture"),
    fails("call"), fails("call_closure"), fails("call_native"),
    acts("retain"), acts("release"),
    acts("jump"), fails("loop"), acts("branch"), acts("return"), acts("unreachable"),
};
// clang-format on
static_assert(infos.size() == static_cast<std::size_t>(Op::Unreachable) + 1);

}  // namespace

const OpInfo& info(Op op) { return infos[static_cast<std::size_t>(op)]; }

bool Instruction::consumes(std::size_t operand) const {
  switch (op) {
    case Op::Move:
    case Op::MakeWritable:
    case Op::Call:
    case Op::CallClosure:
    case Op::Return: return true;
    case Op::StoreItem:
    case Op::StoreCapture: return operand + 1 == operands.size();
    case Op::CallNative: return extra != 0 && operand == 0;
    default: return false;
  }
}

}  // namespace pfl::ir
