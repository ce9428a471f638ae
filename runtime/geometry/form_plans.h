// New outlines for a flat form: offsets, and the bands along its sides.
#pragma once

#include "runtime/geometry/form.h"

namespace pfl {

/// Mitred. A negative distance shrinks it.
Form offset_form(const Form& form, double distance);
/// The band between the form and that offset.
Form border_form(const Form& form, double distance);

struct Band {
  Selector side;
  double depth;
};

enum class Kept : std::uint8_t { Bands, Remainder };

/// What lies within its depth of the outer edges that each band selects, or all the rest.
Form banded_form(const Form& form, std::span<const Band> bands, const Streets& streets, Kept kept);

}  // namespace pfl
