// A scene as a flat drawing. docs/turtle.md says what is shown.
#pragma once

#include <string>

#include "runtime/scene/scene.h"

namespace pfl::svg {

/// The text of the file.
std::string draw(const Scene& scene);

}  // namespace pfl::svg
