// Puts roofs on the shapes of a grammar.
#pragma once

#include "runtime/geometry/form.h"
#include "runtime/geometry/roofs.h"

namespace pfl {

/// What takes the place of `RoofPlan::direction`, in the terms of a scope.
struct RoofBearing {
  /// Of a gable roof: the axis that its ridges run along.
  std::optional<int> ridge_axis;
  /// Of a shed roof: the side that it falls towards.
  Selector low_side = Selector::Front;
};

struct RoofedForm {
  Form form;
  /// Whether any of its roofs is.
  bool is_simplified = false;
};

/// A roof on each face of a flat form, or on each level top face of a solid, in place of the form and with its axes.
/// Throws an Error if there is no such face.
RoofedForm roofed(const Form& form, RoofPlan plan, const RoofBearing& bearing, const Streets& streets,
                  const Budget& budget);

}  // namespace pfl
