#include "runtime/surface/bake.h"

namespace pfl {

void bake(Scene&, std::span<const Layer>, const BakeOptions&, Worker&) {}

}  // namespace pfl
