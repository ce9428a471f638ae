// Shapes can only be read at about the right scale, so this guesses one, and measures what it then finds.
#include "runtime/base/error.h"
#include "runtime/classify/assembly.h"
#include "runtime/classify/vote.h"
#include "runtime/scene/measures.h"

namespace pfl::classify {
namespace {

/// The bulkiest object and what is around it. The largest objects of a town may be all walls and no windows.
Sample neighbourhood(const Scene& scene, const Naming& naming) {
  Sample sample{shown_by_size(scene, naming), 60'000};
  if (sample.objects.empty()) return sample;
  const auto bulk = [&](ObjectId id) {
    const Vec3 size = naming.own_bounds[id].size();
    const Use use = naming.owners_claim(id).use;
    return use == Use::Thing || use == Use::Land ? 0 : size.y * std::min({size.x, size.y, size.z});
  };
  const Bounds& middle = naming.own_bounds[*std::ranges::max_element(sample.objects, {}, bulk)];
  std::ranges::stable_sort(sample.objects, {}, [&](ObjectId id) {
    const Bounds& own = naming.own_bounds[id];
    return own.is_empty() ? 0 : box_distance(own, middle);
  });
  return sample;
}

/// A first guess, good enough to find walls by: that the usual upright face is a storey high.
std::optional<double> trial_scale(const Scene& scene, const Naming& naming, const Sample& sample) {
  std::vector<std::pair<double, double>> faces;
  std::size_t triangles = 0;
  double total = 0;
  const std::vector<Mat4> worlds = world_transforms(scene);
  for (const ObjectId id : sample.objects) {
    const Use use = naming.owners_claim(id).use;
    if (use == Use::Thing || use == Use::Component || use == Use::Land) continue;
    visit_own_meshes(scene, id, worlds[id], [&](const Mesh& mesh, const Mat4& frame) {
      if (triangles > sample.most_triangles) return;
      triangles += mesh.triangles.size();
      for (const Triangle& corners : mesh.triangles) {
        const Vec3 a = Mat3(frame) * (mesh.positions[corners[1]] - mesh.positions[corners[0]]);
        const Vec3 b = Mat3(frame) * (mesh.positions[corners[2]] - mesh.positions[corners[0]]);
        const double area = glm::length(glm::cross(a, b));
        const double height = std::max({a.y, b.y, 0.0}) - std::min({a.y, b.y, 0.0});
        // The long, low edges of a base plate are upright too.
        if (std::abs(glm::cross(a, b).y) >= 0.2 * area || area > 8 * height * height) continue;
        faces.emplace_back(height, area);
        total += area;
      }
    });
  }

  std::ranges::sort(faces);
  double passed = 0;
  for (const auto& [height, area] : faces) {
    passed += area;
    if (passed >= 0.7 * total) return 3.2 / height;
  }
  return std::nullopt;
}

/// Of one structure.
struct Measures {
  std::vector<double> windows, doors;
  Bounds roof;
  /// The area in plan of the roof over its upper half.
  double cover = 0;
  /// A bit for each of two opposite ways that the roof falls.
  unsigned slopes = 0;
  bool has_room = false, has_broad_wall = false;

  void add(const Reading& reading, const Element& element, const Indices& patches) {
    const Bounds bounds = reading.survey.bounds_of(patches);
    const bool has_sill = bounds.min.y > reading.structures[element.structure].bounds.min.y + 0.4;
    if (element.claim.use == Use::Window && has_sill) windows.push_back(bounds.size().y);
    if (element.claim.use == Use::Door) doors.push_back(bounds.size().y);
    has_room |= element.is_indoors;
    has_broad_wall |= element.claim.use == Use::Wall &&
                      std::ranges::any_of(patches, [&](Index id) { return reading[id].breadth > 1.2; });
    if (element.claim.use != Use::Roof) return;
    roof.include(bounds);
    for (const Index id : patches)
      if (reading[id].point.y > reading.structures[element.structure].bounds.center().y)
        cover += reading[id].area * reading[id].normal.y;
    for (const Index id : patches)
      if (const Vec3& normal = reading[id].normal; normal.y < 0.95 && reading[id].breadth > 1)
        slopes |= normal.x + (0.7 * normal.z) > 0 ? 1U : 2U;
  }
};

/// Two or three walls around a floor that many things stand on. A crate has four, and a sofa has legs.
bool is_furnished_corner(const Reading& reading, const Structure& structure) {
  const Vec3 middle(structure.bounds.center().x, structure.bounds.max.y - 0.3, structure.bounds.center().z);
  const auto floor = reading.survey.cast({middle, -up}, reading.only(Use::Floor));
  if (!floor) return false;
  const double level = middle.y - floor->distance;
  const auto walled = std::ranges::count_if(compass, [&](const Vec3& way) {
    return reading.survey.cast({middle, way}, reading.only(Use::Wall)).has_value();
  });
  int standing = 0;
  for (const Piece& piece : reading.survey.pieces) {
    if (piece.bounds.min.y < level - 0.7) return false;
    if (std::abs(piece.bounds.min.y - level) < 0.05 && piece.size.y < 0.8 * (middle.y - level) &&
        reading.is_free(piece.patches[0]))
      ++standing;
  }
  return walled >= 3 && walled <= 6 && standing >= 5;
}

std::vector<Vote> votes_at_scale(const Scene& scene, const Naming& naming, const Classes& classes, const Sample& sample,
                                 double trial) {
  Survey survey(scene, naming, classes, trial, sample);
  look_around(survey);
  Reading reading(survey, naming, classes);
  read_structure(reading);

  std::vector<Measures> by_structure(reading.structures.size());
  const std::vector<Indices> patches = reading.patches_of_elements();
  for (Index id = 0; id < patches.size(); ++id)
    if (const Index structure = reading.elements[id].structure; structure != no_id && !patches[id].empty())
      by_structure[structure].add(reading, reading.elements[id], patches[id]);

  std::map<std::string_view, std::vector<double>> heights;
  const auto add = [&](std::string_view what, const std::vector<double>& found) {
    for (const double height : found) heights[what].push_back(height / trial);
  };
  // A fridge looks like a house once it is scaled up, but not beside the walls of its kitchen.
  double tallest = 0;
  for (const Structure& structure : reading.structures)
    tallest = std::max(tallest, structure.has_roof ? 0 : structure.bounds.size().y);
  // No cupboard is 16 m high.
  const bool is_huge = trial < 0.2;
  for (Index id = 0; id < by_structure.size(); ++id) {
    const Structure& structure = reading.structures[id];
    const Measures& own = by_structure[id];
    if (structure.walls.empty() || (structure.bounds.size().y < 0.9 * tallest && !structure.is_named)) continue;
    const bool is_roofed = own.cover > 0.3 * structure.bounds.size().x * structure.bounds.size().z;
    const bool has_eaves = is_roofed && own.has_broad_wall && own.slopes == 3 &&
                           covers_in_plan(grown(own.roof, 0.3), structure.bounds) &&
                           plan_length(own.roof) > plan_length(structure.bounds) + 0.1;
    // Drawers and oven doors are also panels in an upright face.
    const bool is_roomy = std::min(structure.bounds.size().x, structure.bounds.size().z) > 2 || !structure.has_roof;
    if (structure.is_named || (is_huge && is_roomy && (own.has_room || !own.windows.empty())) || has_eaves ||
        (is_roofed && own.windows.size() >= 3)) {
      add("window", own.windows);
      add("door", own.doors);
    }
    if (has_eaves) add("house", {own.roof.max.y - structure.bounds.min.y});
    if (own.has_room && !structure.has_roof && (is_huge || is_furnished_corner(reading, structure)))
      add("room", {structure.bounds.size().y});
  }
  // That has its vote already.
  const bool has_named_door =
      std::ranges::any_of(naming.claims, [](const Claim& claim) { return claim.use == Use::Door && !claim.is_plural; });
  constexpr std::tuple<std::string_view, double, double> usual[] = {
      {"window", 1.45, 1.5}, {"door", 2.15, 1.25}, {"house", 7.5, 1.8}, {"room", 2.8, 1.6}};
  std::vector<Vote> votes;
  for (const auto& [what, height, spread] : usual)
    if (heights.contains(what) && !(what == "door" && has_named_door))
      votes.push_back(vote_by(what, heights[what], "high", height, spread));
  return votes;
}

}  // namespace

std::vector<Vote> votes_by_shape(const Scene& scene, const Naming& naming, const Classes& classes) {
  const Sample sample = neighbourhood(scene, naming);
  const std::optional<double> trial = trial_scale(scene, naming, sample);
  if (!trial || !std::isnormal(*trial) || (*trial > 0.6 && *trial < 1.3)) return {};
  // Faces may be cut into strips, or be as high as several storeys.
  for (const double attempt : {*trial, *trial * 1.6, *trial * 0.6}) {
    if (attempt > 0.6 && attempt < 1.6) continue;
    if (std::vector<Vote> votes = votes_at_scale(scene, naming, classes, sample, attempt); !votes.empty()) return votes;
  }
  return {};
}

std::optional<Vote> vote_by_whole_shape(const Scene& scene, const Naming& naming, const Classes& classes) {
  const Vec3 size = naming.bounds[Scene::root].size();
  if (naming.bounds[Scene::root].is_empty() || size.y < 40 || size.y < 0.2 * std::max(size.x, size.z) ||
      scene.id_count() > 100)
    return std::nullopt;
  const double longest = largest(size);
  for (const double unit : {0.01, 0.001, 0.0254}) {
    if (longest * unit < 0.5 || longest * unit > 40) continue;
    Survey survey(scene, naming, classes, unit, neighbourhood(scene, naming));
    if (survey.patches.empty()) break;
    look_around(survey);
    Reading reading(survey, naming, classes);
    find_sheets(reading);
    const std::optional<Claim> claim = guess_thing(reading, indices_below(survey.patches.size()));
    if (claim)
      return Vote{
          unit, 1.5, 1,
          fmt::format("it has the shape of a {}, and is {:.4g} units high", name_for(scene, claim->class_id), size.y)};
  }
  return std::nullopt;
}

}  // namespace pfl::classify
