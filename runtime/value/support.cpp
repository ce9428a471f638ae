#include "runtime/value/support.h"

#include <bit>

#include "runtime/base/text.h"
#include "runtime/value/collections.h"

namespace pfl::support {
namespace {

template <typename Make>
Cell* make_or_null(Machine* machine, const Make& make) noexcept {
  Context& context = Context::of(machine);
  Cell* cell = nullptr;
  context.guard([&] { cell = make(context); });
  return cell;
}

void throw_fault(const Context& context, Fault fault, std::int64_t first, std::int64_t second) {
  switch (fault) {
    case Fault::Overflow: throw Error("integer overflow", "an int has 64 bits; a float reaches further");
    case Fault::DivisionByZero: throw Error("integer division by zero");
    case Fault::IndexOutOfRange: fail_index(first, second, "list", "item");
    case Fault::EmptyList: throw Error("the list is empty, so there is nothing to pop");
    case Fault::NotAnInt: fail("{} does not fit in an int", format_float(std::bit_cast<double>(first)));
    case Fault::TooDeep: context.fail_too_deep();
    case Fault::Stopped: context.budget().poll();
  }
}

}  // namespace

void raise(Machine* machine, std::uint32_t place, Fault fault, std::int64_t first, std::int64_t second) noexcept {
  Context& context = Context::of(machine);
  context.guard([&] { throw_fault(context, fault, first, second); });
  context.add_to_trace(place);
}

void add_to_trace(Machine* machine, std::uint32_t place) noexcept { Context::of(machine).add_to_trace(place); }

void destroy(Machine* machine, Cell* cell) noexcept {
  Context& context = Context::of(machine);
  // If even the work list finds no memory, the cells wait for the end of the run.
  context.guard([&] { context.heap().destroy(cell); });
}

Cell* new_list(Machine* machine, std::uint32_t type, std::int64_t capacity) noexcept {
  return make_or_null(machine, [&](Context& context) {
    return context.heap().new_list(context.tables().types[type], static_cast<std::size_t>(capacity));
  });
}

Cell* new_closure(Machine* machine, std::uint32_t type, std::int64_t function) noexcept {
  return make_or_null(
      machine, [&](Context& context) { return context.heap().new_closure(context.tables().types[type], function); });
}

Cell* make_writable(Machine* machine, Cell* list, std::int64_t extra) noexcept {
  return make_or_null(machine,
                      [&](Context& context) { return writable_list(context.heap(), static_cast<List*>(list), extra); });
}

}  // namespace pfl::support
