// `--only` and `--except`.
#pragma once

#include <span>
#include <string>

#include "runtime/base/diagnostic.h"
#include "runtime/direction/directions.h"
#include "runtime/scene/catalog.h"

namespace pfl {

/// Call after any map has been applied. Each item is an id, a class or a pattern of names.
void restrict_changes(Scene& scene, const Catalog& catalog, std::span<const std::string> only,
                      std::span<const std::string> except, Directions& directions, Diagnostics& diagnostics);

}  // namespace pfl
