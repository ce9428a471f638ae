// The largest rectangle within a flat form, as for a house on an irregular lot.
#pragma once

#include "runtime/base/limits.h"
#include "runtime/geometry/form.h"

namespace pfl {

/// Its sides follow the scope's axes, and it is given in the form's frame. The form has no size along `flat_axis`.
/// Exact where the form's edges follow those axes too. Beside a slanted edge, a side may be off by 1/128 of the scope.
Bounds inner_rectangle(const Form& form, int flat_axis, const Budget& budget);

}  // namespace pfl
