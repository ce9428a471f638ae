// What each pixel can learn from those around it. Lengths are shares of the picture's width.
#pragma once

#include "runtime/image/pictures.h"

namespace pfl {

/// Close to a Gaussian with that standard deviation, in a time that does not depend on it.
Grid blurred(const Grid& grid, double radius, bool wraps, const Budget& budget);
Picture blurred(const Picture& image, double radius, bool wraps, const Budget& budget);

/// To the nearest pixel on the other side of the threshold, less half a pixel; negative at or above the threshold.
/// Where there is no such pixel, the width plus the height.
Grid distance_field(const Grid& grid, double threshold, bool wraps, const Budget& budget);

/// As glTF has it: red points right and green up. A value of 1 is `strength` high.
Picture normal_map(const Grid& heights, double strength, bool wraps);

}  // namespace pfl
