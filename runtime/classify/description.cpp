// What objects are made of, and from where they can be seen.
#include <algorithm>

#include "runtime/classify/assembly.h"

namespace pfl::classify {
namespace {

Exposure combined(Exposure a, Exposure b) {
  if (a == b || b == Exposure::Unknown) return a;
  if (a == Exposure::Unknown || a == Exposure::Hidden) return b;
  return b == Exposure::Hidden ? a : Exposure::Both;
}

Exposure exposure_of(const Reading& reading, Indices patches) {
  const auto seen_area = [&](Index id) { return reading[id].area * reading[id].open; };
  std::ranges::stable_sort(patches, std::greater(), seen_area);
  constexpr std::size_t most_looks = 6;
  Exposure exposure = Exposure::Hidden;
  for (const Index id : std::span(patches).first(std::min(patches.size(), most_looks))) {
    const Patch& patch = reading[id];
    if (patch.open <= Patch::only_abutted || seen_area(id) < 0.3 * seen_area(patches[0])) break;
    const bool is_inside = reading.is_indoors(patch.point + patch.normal * 0.25);
    if (is_inside || patch.normal.y > -0.2 || exposure == Exposure::Hidden)
      exposure = combined(
          exposure, is_inside || (patch.sky == 0 && patch.normal.y > -0.2) ? Exposure::Inside : Exposure::Outside);
  }
  return exposure;
}

void find_exposures(Scene& scene, const Reading& reading, const ElementObjects& objects) {
  const std::vector<Indices> patches = reading.patches_of_elements();
  for (Index element = 0; element < patches.size(); ++element) {
    const Exposure exposure = exposure_of(reading, patches[element]);
    for (const ObjectId id : objects[element])
      scene.findings[id].exposure = combined(scene.findings[id].exposure, exposure);
  }
  const bool has_rooms = std::ranges::any_of(reading.elements, &Element::is_indoors);
  for (ObjectId id = 1; id < scene.id_count(); ++id) {
    const auto finding = scene.findings.find(id);
    if (finding == scene.findings.end() || finding->second.exposure != Exposure::Unknown || !is_drawn(scene[id].role))
      continue;
    Exposure& exposure = finding->second.exposure;
    if (reading.classes.is(scene[id].class_id, "Room")) {
      exposure = Exposure::Inside;
    } else if (reading.classes.use_of(scene[id].class_id) == Use::Whole) {
      exposure = Exposure::Outside;
    } else if (scene[id].group != no_id && reading.classes.use_of(scene[id].class_id) == Use::Component) {
      exposure = scene.findings[scene[id].group].exposure;
    } else if (id < reading.naming.bounds.size() && !reading.naming.bounds[id].is_empty()) {
      exposure =
          has_rooms && reading.is_indoors(reading.naming.bounds[id].center()) ? Exposure::Inside : Exposure::Outside;
    }
  }
}

/// By the name of its material, or else of its object, or because one can see through it.
std::optional<ClassId> substance_of(const Scene& scene, const Reading& reading, ObjectId node, MaterialId id) {
  if (const auto& named = reading.naming.materials[id].substance) return named;
  const Material& material = scene.material(id);
  if (material.color.a < 0.9 || opacity_of(material) == Opacity::Transmissive) return reading.classes["Glass"];
  return reading.naming.substances[node];
}

void find_substances(Scene& scene, const Reading& reading) {
  std::map<const Mesh*, double> mesh_areas;
  for (ObjectId id = 1; id < scene.id_count(); ++id) {
    if (scene[id].model == no_id || !is_open_to_inference(scene[id])) continue;
    const ObjectId node = scene[id].kind == ObjectKind::Part ? scene[id].parent : id;
    const std::vector<Surface>& surfaces = scene.model(scene[id].model).surfaces;
    std::map<ClassId, double> areas;
    double all = 0;
    for (const Surface& surface : surfaces) {
      double area = 1;
      if (surfaces.size() > 1) {
        const auto [entry, is_new] = mesh_areas.try_emplace(&surface.geometry->mesh());
        area = is_new ? entry->second = mesh_area(*entry->first) : entry->second;
      }
      all += area;
      if (const auto substance = substance_of(scene, reading, node, surface.material); substance && area > 0)
        areas[*substance] += area;
    }
    const bool has_pane =
        reading.classes.is(scene[id].class_id, "Window") || reading.classes.is(scene[id].class_id, "Pane");
    if (has_pane && !areas.empty() && !areas.contains(reading.classes["Glass"]) && scene[id].kind == ObjectKind::Part &&
        reading.naming.substances[node] == areas.begin()->first)
      areas.clear();
    if (areas.empty()) continue;
    std::vector<SubstanceShare>& shares = scene.findings[id].substances;
    if (!shares.empty()) continue;
    for (const auto& [substance, area] : areas) shares.push_back({substance, area / all});
    std::ranges::stable_sort(shares, std::greater(), &SubstanceShare::share);
  }
}

}  // namespace

void describe_objects(Scene& scene, const Reading& reading, const ElementObjects& objects) {
  find_exposures(scene, reading, objects);
  find_substances(scene, reading);
}

}  // namespace pfl::classify
