// Turns layers of paint into textures, and gives them to the objects.
#pragma once

#include <span>

#include "runtime/derive/worker.h"
#include "runtime/surface/layers.h"

namespace pfl {

/// Uses all the threads that the worker can share work with, and leaves its warnings with that worker.
/// Each of `variants`, if there are any, gets textures of its own on one layout.
void bake(Scene& scene, std::span<const Layer> layers, std::span<const std::string> variants,
          const BakeOptions& options, Worker& worker);

}  // namespace pfl
