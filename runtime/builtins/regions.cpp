// Polygons with holes on the ground: grown, shrunk and cut out of each other.
#include "runtime/builtins/region_marshal.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/geometry/outline_algebra.h"
#include "runtime/geometry/outline_rings.h"
#include "runtime/scene/footprints.h"

namespace pfl {
namespace {

using Regions = std::vector<RegionValue>;

Outline outline_of(const RegionValue& region) { return figures::checked_outline(region.corners, region.holes); }

Outlines union_of(const Regions& regions) {
  Outlines outlines(regions.size());
  std::ranges::transform(regions, outlines.begin(), outline_of);
  return united_outlines(outlines);
}

Regions values_of(const Outlines& outlines) { return region_values(figures::tidied(outlines)); }

Regions set_back(const RegionValue& region, std::vector<double> depths) {
  const Outline outline = outline_of(region);
  if (depths.size() != point_count(outline))
    fail("`depths` needs one for each of the region's {} sides, but has {}", point_count(outline), depths.size());
  for (const double depth : depths)
    if (!(depth >= 0)) fail("a side cannot be set back by {}", depth);
  // A ring that the script has made may have been turned round.
  auto first = depths.begin();
  for (std::size_t i = 0; i < outline.rings.size(); ++i) {
    const auto end = first + std::ssize(outline.rings[i]);
    if (outline.rings[i] != (i == 0 ? region.corners : region.holes[i - 1])) std::reverse(first, end - 1);
    first = end;
  }
  return values_of(outlines_without({&outline, 1}, bands_along(outline, depths)));
}

void add_making(Registry& registry) {
  registry.add({"enclosed_by(points)", "The regions that a ring of points goes round: one, unless it crosses itself.",
                "enclosed_by([vec2(0), vec2(4, 0), vec2(0, 3)])[0].area", "6"},
               [](const Ring& points) { return region_values(figures::enclosed_by(points)); });
  registry.add({".footprint(object)",
                "What its own mesh covers, or without one all that it holds, seen from above in the world.",
                "scene.add(Shed, box(2, 9, 3)).footprint[0].area", "6"},
               [](Target object) { return values_of(footprint_of(object.scene, object.id)); });
  registry.add({"_footprint_heights(object)"},
               [](Target object) { return heights_of_footprint(object.scene, object.id); });
  registry.needing(Insight::Scale, {".footprint"});
  registry.add({"slab(region, height = 0)", "A polygon on the ground that faces up, or with a height a solid on it.",
                "rectangle(vec2(0), vec2(2)).regions()[0].slab(3).volume", "12"},
               [](const RegionValue& region, double height) {
                 return shape_of(figures::slab_mesh(outline_of(region), height));
               });
  registry.add({"contains(region, point)", "Whether the point is inside it, or on a side.",
                "rectangle(vec2(0), vec2(2)).regions()[0].contains(vec2(1))", "true"},
               [](const RegionValue& region, const Vec2& point) {
                 Outline outline{{region.corners}};
                 outline.rings.insert(outline.rings.end(), region.holes.begin(), region.holes.end());
                 return outline_contains(outline, point, 1e-9);
               });
}

void add_algebra(Registry& registry) {
  registry.add({"inset(region, distance)", "What is left when its sides move inwards: no region, one or several.",
                "rectangle(vec2(0), vec2(4)).regions()[0].inset(1)[0].area", "4"},
               [](const RegionValue& region, double distance) {
                 return region_values(figures::inset(outline_of(region), distance));
               });
  registry.add({"set_back(region, depths)",
                "The same with a depth for each side: that from the first corner to the second, and so on, and then "
                "those of the holes.",
                "rectangle(vec2(0), vec2(20, 30)).regions()[0].set_back([5, 2, 7, 2])[0].area", "288"},
               [](const RegionValue& region, const std::vector<double>& depths) { return set_back(region, depths); });
  registry.add({"united(regions)", "With those that overlap or share a side made one, and without marks.",
                "len(united((rectangle(vec2(0), vec2(2)) + rectangle(vec2(1), vec2(3))).regions())[0].corners)", "8"},
               [](const Regions& regions) { return values_of(union_of(regions)); });
  registry.add({"without(regions, taken)", "What they cover and the others do not.",
                "rectangle(vec2(0), vec2(3)).regions().without(rectangle(vec2(1), vec2(2)).regions())[0].area", "8"},
               [](const Regions& regions, const Regions& taken) {
                 return values_of(outlines_without(union_of(regions), union_of(taken)));
               });
  registry.add({"overlap(regions, others)", "What both lists cover.",
                "rectangle(vec2(0), vec2(3)).regions().overlap(rectangle(vec2(1), vec2(5)).regions())[0].area", "4"},
               [](const Regions& regions, const Regions& others) {
                 return values_of(outlines_within(union_of(regions), union_of(others)));
               });
}

}  // namespace

Regions region_values(const std::vector<figures::Region>& regions) {
  Regions values;
  for (const auto& [outline, marks, area, center] : regions) {
    values.push_back({outline.rings[0], {outline.rings.begin() + 1, outline.rings.end()}, {}, area, center});
    for (const figures::Element* mark : marks) values.back().marks.push_back({mark->from, mark->label});
  }
  return values;
}

void add_regions(Registry& registry) {
  registry.start_topic("Regions");
  add_making(registry);
  add_algebra(registry);
}

}  // namespace pfl
