#include "runtime/geometry/form_plans.h"

#include <algorithm>

#include "runtime/geometry/form_flats.h"
#include "runtime/geometry/form_selectors.h"
#include "runtime/geometry/outline_algebra.h"

namespace pfl {
namespace {

template <typename Redraw>
Form redrawn(const Form& form, const Redraw& redraw) {
  std::vector<Flat> flats = flats_of(form);
  for (Flat& flat : flats) {
    // Loose faces of one plane may overlap or share edges, which the outlines of one list must not.
    flat.outlines = united_outlines(flat.outlines);
    flat.outlines = redraw(flat);
  }
  return form_of_flats(form, flats);
}

/// The frame of a window needs no general cut.
Outlines rectangle_with_hole(Outlines outer, const Outlines& inner) {
  if (!inner.empty()) outer[0].rings.emplace_back(inner[0].rings[0].rbegin(), inner[0].rings[0].rend());
  return outer;
}

}  // namespace

Form offset_form(const Form& form, double distance) {
  return redrawn(form, [&](const Flat& flat) { return offset_outlines(flat.outlines, distance); });
}

Form border_form(const Form& form, double distance) {
  const bool is_plain = !form.faces && std::abs(distance) > 1e-6 * glm::length(form.size);
  return redrawn(form, [&](const Flat& flat) {
    const Outlines moved = offset_outlines(flat.outlines, distance);
    const Outlines& outer = distance > 0 ? moved : flat.outlines;
    const Outlines& inner = distance > 0 ? flat.outlines : moved;
    return is_plain ? rectangle_with_hole(outer, inner) : outlines_without(outer, inner);
  });
}

Form banded_form(const Form& form, std::span<const Band> bands, const Streets& streets, Kept kept) {
  if (bands.size() == 1 && bands[0].side == Selector::All)
    return kept == Kept::Bands ? border_form(form, -bands[0].depth) : offset_form(form, -bands[0].depth);
  const Compass compass(form, streets);
  return redrawn(form, [&](const Flat& flat) {
    const Outlines covered = bands_along(flat.outlines, [&](const Vec2& direction) {
      const SelectorSet fitting = compass.of_border(flat.plane.axes * Vec3(direction, 0), flat.plane.axes[2]);
      double depth = 0;
      for (const Band& band : bands)
        if (fitting.has(band.side)) depth = std::max(depth, band.depth);
      return depth;
    });
    return kept == Kept::Bands ? outlines_within(flat.outlines, covered) : outlines_without(flat.outlines, covered);
  });
}

}  // namespace pfl
