#include "runtime/derive/worker.h"

namespace pfl {

void Worker::fail_at(const Production& production, const Error& error) {
  context.guard([&] { throw Error(error); });
  context.add_to_trace(production.place);
  throw Unwinding();
}

}  // namespace pfl
