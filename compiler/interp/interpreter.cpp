#include "compiler/interp/interpreter.h"

#include <algorithm>
#include <cmath>

#include <alloca.h>

#include "compiler/interp/bytecode.h"
#include "runtime/math/wrapping.h"
#include "runtime/value/support.h"

namespace pfl {
namespace {

using interp::branch_on;
using interp::opcode;
using interp::Routine;
using interp::Step;
using support::Fault;

bool must_stop(const Context& context) {
  return context.stop_flag->load(std::memory_order_relaxed) != StopReason::None;
}

[[gnu::cold]] bool raise(Context& context, const Step& step, Fault fault, std::int64_t first = 0,
                         std::int64_t second = 0) {
  support::raise(&context, step.place, fault, first, second);
  return false;
}

[[gnu::cold]] bool pass_on_failure(Context& context, const Step& step) {
  context.add_to_trace(step.place);
  return false;
}

/// Neither divides by 0, nor the lowest int by -1.
std::int64_t floor_divide(std::int64_t a, std::int64_t b) { return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0); }

std::int64_t floor_remainder(std::int64_t a, std::int64_t b) {
  const std::int64_t rest = b == -1 ? 0 : a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

std::uint64_t bits(const Slot& slot) { return static_cast<std::uint64_t>(slot.integer); }
std::int64_t from_bits(std::uint64_t value) { return static_cast<std::int64_t>(value); }

Slot& item_slot(const Slot& list, const Slot& position, const Step& step) {
  return reinterpret_cast<Slot*>(cell_in<List>(list) + 1)[position.integer * step.extra + step.index];
}

class Interpreter final : public Engine {
 public:
  explicit Interpreter(const ir::Module& module) {
    routines_.reserve(module.functions.size());
    for (const ir::Function& function : module.functions) routines_.push_back(interp::encode(function));
  }

  bool call(Context& context, std::uint32_t function, const Slot* arguments, Slot* results) const override {
    const Routine& routine = routines_[function];
    auto* frame = static_cast<Slot*>(alloca((routine.frame_size + 1) * sizeof(Slot)));
    std::copy_n(arguments, routine.parameter_count, frame);
    std::ranges::copy(routine.constants, frame + routine.parameter_count);
    return execute(context, routine, frame, results);
  }

 private:
  bool call_guarded(Context& context, const Step& step, std::uint32_t function, const Slot* arguments,
                    Slot* results) const {
    if (--context.depth_left < 0 || reinterpret_cast<std::uintptr_t>(arguments) < context.stack_limit)
      return raise(context, step, Fault::TooDeep);
    if (must_stop(context)) return raise(context, step, Fault::Stopped);
    if (!call(context, function, arguments, results)) return pass_on_failure(context, step);
    ++context.depth_left;
    return true;
  }

  bool execute_call(Context& context, const Routine& routine, const Step& step, Slot* frame) const {
    const std::uint32_t* listed = routine.lists.data() + step.a;
    Slot* arguments = frame + routine.register_count;
    Slot* results = arguments + step.b;
    for (std::uint32_t i = 0; i < step.b; ++i) arguments[i] = frame[*listed++];
    const auto index = static_cast<std::uint32_t>(step.index);
    if (step.code == opcode(ir::Op::CallNative)) {
      if (!context.native_functions[index](&context, index, arguments, results)) return pass_on_failure(context, step);
    } else if (step.code == opcode(ir::Op::CallClosure)) {
      if (!call_guarded(context, step, static_cast<std::uint32_t>(cell_in<Closure>(*arguments)->function), arguments,
                        results))
        return false;
    } else if (step.extra) {
      if (!call_guarded(context, step, index, arguments, results)) return false;
    } else if (!call(context, index, arguments, results)) {
      return pass_on_failure(context, step);
    }
    for (std::uint32_t i = 0; i < step.c; ++i) frame[*listed++] = results[i];
    return true;
  }

  // NOLINTNEXTLINE(readability-function-cognitive-complexity): one flat case for each op.
  bool execute(Context& context, const Routine& routine, Slot* frame, Slot* results) const {
    using enum ir::Op;
    for (const Step* next = routine.steps.data();;) {
      const Step& step = *next++;
      const auto out = [&]() -> Slot& { return frame[step.result]; };
      const auto a = [&]() -> Slot& { return frame[step.a]; };
      const auto b = [&]() -> Slot& { return frame[step.b]; };
      // As a real branch, which the CPU predicts. A conditional move would make every later step wait for the
      // condition.
      const auto branch = [&](bool condition) {
        if (condition) {
          next = &step + step.index;
          asm volatile("");
        } else {
          next = &step + step.extra;
        }
      };
      // clang-format off
      switch (step.code) {
        case opcode(Move): out() = a(); break;
        case opcode(LoadGlobal): out() = context.globals[step.index]; break;

        case opcode(AddInt):
          if (__builtin_add_overflow(+a().integer, +b().integer, &out().integer)) return raise(context, step, Fault::Overflow);
          break;
        case opcode(SubtractInt):
          if (__builtin_sub_overflow(+a().integer, +b().integer, &out().integer)) return raise(context, step, Fault::Overflow);
          break;
        case opcode(MultiplyInt):
          if (__builtin_mul_overflow(+a().integer, +b().integer, &out().integer)) return raise(context, step, Fault::Overflow);
          break;
        case opcode(DivideInt):
          if (b().integer == 0) return raise(context, step, Fault::DivisionByZero);
          if (b().integer == -1 && a().integer == INT64_MIN) return raise(context, step, Fault::Overflow);
          out().integer = floor_divide(a().integer, b().integer);
          break;
        case opcode(RemainderInt):
          if (b().integer == 0) return raise(context, step, Fault::DivisionByZero);
          out().integer = floor_remainder(a().integer, b().integer);
          break;
        case opcode(AddWrapping): out().integer = from_bits(bits(a()) + bits(b())); break;
        case opcode(And): out().integer = a().integer & b().integer; break;
        case opcode(Or): out().integer = a().integer | b().integer; break;
        case opcode(Xor): out().integer = a().integer ^ b().integer; break;
        case opcode(ShiftLeft): out().integer = bits(b()) < 64 ? from_bits(bits(a()) << bits(b())) : 0; break;
        case opcode(ShiftRight): out().integer = bits(b()) < 64 ? from_bits(bits(a()) >> bits(b())) : 0; break;
        case opcode(Add32): out().integer = wrapping::add(a().integer, b().integer); break;
        case opcode(Multiply32): out().integer = wrapping::multiply(a().integer, b().integer); break;
        case opcode(Hash32): out().integer = wrapping::hash(a().integer, b().integer); break;
        case opcode(Floor32): out().integer = wrapping::floor(a().real); break;

        case opcode(AddFloat): out().real = a().real + b().real; break;
        case opcode(SubtractFloat): out().real = a().real - b().real; break;
        case opcode(MultiplyFloat): out().real = a().real * b().real; break;
        case opcode(DivideFloat): out().real = a().real / b().real; break;
        case opcode(NegateFloat): out().real = -a().real; break;
        case opcode(AbsFloat): out().real = std::abs(a().real); break;
        case opcode(Sqrt): out().real = std::sqrt(a().real); break;
        case opcode(Floor): out().real = std::floor(a().real); break;
        case opcode(Ceil): out().real = std::ceil(a().real); break;
        case opcode(Round): out().real = std::round(a().real); break;
        case opcode(MultiplyAdd): out().real = std::fma(a().real, b().real, frame[step.c].real); break;
        case interp::add_product: out().real = frame[step.c].real + a().real * b().real; break;
        case interp::subtract_product: out().real = frame[step.c].real - a().real * b().real; break;
        case opcode(IntToFloat): out().real = static_cast<double>(a().integer); break;
        case opcode(FloatToInt):
          if (std::isnan(a().real) || a().real < -0x1p63 || a().real >= 0x1p63) return raise(context, step, Fault::NotAnInt, a().integer);
          out().integer = static_cast<std::int64_t>(a().real);
          break;

        case opcode(EqualInt): out().integer = a().integer == b().integer; break;
        case opcode(NotEqualInt): out().integer = a().integer != b().integer; break;
        case opcode(LessInt): out().integer = a().integer < b().integer; break;
        case opcode(LessOrEqualInt): out().integer = a().integer <= b().integer; break;
        case opcode(EqualFloat): out().integer = a().real == b().real; break;
        case opcode(NotEqualFloat): out().integer = a().real != b().real; break;
        case opcode(LessFloat): out().integer = a().real < b().real; break;
        case opcode(LessOrEqualFloat): out().integer = a().real <= b().real; break;
        case branch_on(EqualInt): branch(a().integer == b().integer); break;
        case branch_on(NotEqualInt): branch(a().integer != b().integer); break;
        case branch_on(LessInt): branch(a().integer < b().integer); break;
        case branch_on(LessOrEqualInt): branch(a().integer <= b().integer); break;
        case branch_on(EqualFloat): branch(a().real == b().real); break;
        case branch_on(NotEqualFloat): branch(a().real != b().real); break;
        case branch_on(LessFloat): branch(a().real < b().real); break;
        case branch_on(LessOrEqualFloat): branch(a().real <= b().real); break;
        case opcode(Select): out() = a().integer ? b() : frame[step.c]; break;

        case opcode(CheckIndex):
          if (bits(a()) >= bits(b())) return raise(context, step, static_cast<Fault>(step.index), a().integer, b().integer);
          break;
        case opcode(Length): out().integer = cell_in<Sized>(a())->length; break;
        case opcode(SetLength): cell_in<Sized>(a())->length = b().integer; break;
        case opcode(NewList):
          out().cell = support::new_list(&context, static_cast<std::uint32_t>(step.index), step.extra);
          if (!out().cell) return pass_on_failure(context, step);
          break;
        case opcode(MakeWritable):
          out().cell = support::make_writable(&context, a().cell, step.extra);
          if (!out().cell) return pass_on_failure(context, step);
          break;
        case opcode(LoadItem): out() = item_slot(a(), b(), step); break;
        case opcode(TakeItem): out() = std::exchange(item_slot(a(), b(), step), Slot{}); break;
        case opcode(StoreItem): item_slot(a(), b(), step) = frame[step.c]; break;
        case opcode(NewClosure):
          out().cell = support::new_closure(&context, static_cast<std::uint32_t>(step.extra), step.index);
          if (!out().cell) return pass_on_failure(context, step);
          break;
        case opcode(LoadCapture): out() = cell_in<Closure>(a())->captures()[step.index]; break;
        case opcode(StoreCapture): cell_in<Closure>(a())->captures()[step.index] = b(); break;
        case opcode(Retain): retain(a().cell); break;
        case opcode(Release):
          if (drop_reference(a().cell)) support::destroy(&context, a().cell);
          break;

        case opcode(Call):
        case opcode(CallClosure):
        case opcode(CallNative):
          if (!execute_call(context, routine, step, frame)) return false;
          break;
        case interp::count_on:
          if (a().integer >= b().integer) {
            next = &step + step.extra;
            break;
          }
          a().integer = from_bits(bits(a()) + bits(frame[step.c]));
          [[fallthrough]];
        case opcode(Loop):
          if (must_stop(context)) return raise(context, step, Fault::Stopped);
          [[fallthrough]];
        case opcode(Jump): next = &step + step.index; break;
        case opcode(Branch): branch(a().integer != 0); break;
        case opcode(Return):
          for (std::uint32_t i = 0; i < step.b; ++i) results[i] = frame[routine.lists[step.a + i]];
          return true;
        case opcode(Unreachable): return context.guard([] { throw InternalError("unreachable code was reached"); });
        default: __builtin_unreachable();
      }
      // clang-format on
    }
  }

  std::vector<Routine> routines_;
};

}  // namespace

std::unique_ptr<Engine> make_interpreter(const ir::Module& module) { return std::make_unique<Interpreter>(module); }

}  // namespace pfl
