// Finding places to stand in a room: above a floor, clear of everything, and with walls around.
#include <set>

#include "runtime/base/parallel.h"
#include "runtime/math/transform.h"
#include "runtime/render/lens.h"
#include "runtime/render/viewpoints.h"
#include "runtime/scene/measures.h"

namespace pfl::rendering {
namespace {

constexpr std::uint32_t columns = 1200, compass_points = 24, headings = 12;
constexpr std::size_t most_places = 96, most_rooms = 32, most_viewpoints = 12;
constexpr double eye_metres = 1.6;

struct Place {
  Vec3 eye{0};
  double eye_height = 0;
  /// 1 under a level ceiling, less under a sloping one, and 0 under the sky.
  double cover = 0;
  /// Of the scene's rooms, if it has any.
  std::size_t room = 0;
  double enclosure = 0;
  /// How much it is like a place that people stand in, and how much there is to see around it.
  double fitness = 0, variety = 0;
};

struct Candidate {
  const Place* place = nullptr;
  Viewpoint viewpoint;
  double score = 0;
};

bool is_double_sided(const Stage& stage, const Spot& spot) {
  return stage.pieces()[spot.hit.placement].coat->material->double_sided;
}

/// The boxes of the largest objects that are known to be rooms.
std::vector<Bounds> room_boxes(const Stage& stage) {
  const Scene& scene = stage.scene();
  const Vocabulary& vocabulary = scene.vocabulary();
  ClassId room = 0;
  while (room < vocabulary.class_count() && vocabulary.class_name(room) != "std.Room") ++room;
  std::vector<Bounds> boxes;
  visit_drawn(scene, [&](ObjectId id, const Mat4&) {
    if (room == vocabulary.class_count() || !vocabulary.descends_from(scene[id].class_id, room)) return;
    const Bounds box = world_bounds(scene, id);
    if (box.size().y > 0) boxes.push_back({stage.from_scene(box.min), stage.from_scene(box.max)});
  });
  std::ranges::stable_sort(boxes, std::greater(), [](const Bounds& box) { return box.size().x * box.size().z; });
  boxes.resize(std::min(boxes.size(), most_rooms));
  return boxes;
}

/// A place above each floor that a plumb line passes through. The bottom of the box is a floor too, for a set without.
void add_places_in_column(const Stage& stage, const Bounds& box, vec2 sample, std::size_t room,
                          std::vector<Place>& places) {
  const double skin = 1e-3 * box.size().y;
  Ray ray{.origin = box.min + box.size() * Vec3(sample.x, 1.01, sample.y), .far = 1.02 * box.size().y};
  double ceiling = 0;
  double cover = 0;
  const auto add = [&](double distance) {
    const double headroom = distance - ceiling;
    // Units may not be metres, so the height of a person counts only in a room of a likely height.
    const bool is_likely = headroom * stage.metres() > 2 && headroom * stage.metres() < 15;
    const double height = std::min(0.58 * headroom, is_likely ? eye_metres / stage.metres() : headroom);
    if (headroom > 30 * skin) places.push_back({ray.origin - Vec3(0, distance - height, 0), height, cover, room});
  };
  for (int layer = 0; layer < 64; ++layer) {
    const std::optional<RayHit> hit = stage.index().cast_roughly(ray);
    if (!hit) {
      if (places.empty() || cover > 0) add(1.01 * box.size().y);
      return;
    }
    const Spot spot = stage.spot(*hit, ray.direction);
    if (spot.face.y > 0.9F && (!spot.is_back || is_double_sided(stage, spot))) add(hit->distance);
    ceiling = hit->distance;
    cover = spot.face.y > 0.98F ? 1 : 0.7;
    ray.near = hit->distance + skin;
  }
}

/// A lamp or a beam overhead is no ceiling.
bool is_roofed(const Stage& stage, const Place& place) {
  return std::ranges::count_if(std::array{20.0, 110.0, 200.0, 290.0}, [&](double azimuth) {
           const Ray ray{place.eye, direction_of({azimuth, 62})};
           const std::optional<RayHit> hit = stage.index().cast_roughly(ray);
           return hit && !stage.pieces()[hit->placement].is_backdrop;
         }) >= 3;
}

/// Looks around, and leaves `fitness` at 0 if the place is cramped, in the open or inside something solid.
void survey(const Stage& stage, Place& place) {
  if (place.cover > 0 && !is_roofed(stage, place)) place.cover = 0;
  double walls = 0;
  double backs = 0;
  double space = 0;
  std::set<std::pair<std::uint32_t, std::uint32_t>> faces;
  for (std::uint32_t i = 0; i < compass_points; ++i) {
    const bool is_level = i % 2 == 0;
    const Ray ray{place.eye, direction_of({360.0 * i / compass_points + 3, is_level ? 0.0 : -15.0})};
    const std::optional<RayHit> hit = stage.index().cast_roughly(ray);
    if (!hit || stage.pieces()[hit->placement].is_backdrop) continue;
    if (hit->distance < 0.25 * place.eye_height) return;
    const Spot spot = stage.spot(*hit, ray.direction);
    walls += is_level ? 2 : 0;
    // A room may be a box seen from behind, if its material shows on both sides. More often that is a hollow.
    backs += !spot.is_back ? 0 : is_double_sided(stage, spot) ? 0.75 : 3;
    space += std::min(hit->distance / place.eye_height, 3.0);
    faces.emplace(hit->placement, hit->triangle);
  }
  if (walls < 0.3 * compass_points || backs > compass_points || space < 0.4 * compass_points) return;
  place.enclosure = walls / compass_points * (place.cover > 0 ? 1 : 0.6);
  place.fitness = place.enclosure * (1 - backs / compass_points) * (1 + place.cover);
  place.variety = static_cast<double>(faces.size());
}

/// A floor is a level that many places share, and most of them have its headroom. So the top of a table is none, and
/// nor is the gap under it.
void favour_floors(std::vector<Place>& places) {
  const auto floor_of = [](const Place& place) { return place.eye.y - place.eye_height; };
  std::ranges::stable_sort(places, {}, floor_of);
  std::vector<double> heights = {0};
  heights.reserve(places.size() + 1);
  for (const Place& place : places) heights.push_back(heights.back() + place.eye_height);
  std::vector<double> volumes;
  volumes.reserve(places.size());
  for (Place& place : places) {
    const auto first_above = [&](double share) {
      return std::ranges::lower_bound(places, floor_of(place) + share * place.eye_height, {}, floor_of) -
             places.begin();
    };
    const auto first = first_above(-0.1);
    const auto end = first_above(0.1);
    volumes.push_back(heights[end] - heights[first]);
    if (place.eye_height * static_cast<double>(end - first) < 0.55 * volumes.back()) place.fitness = 0;
  }
  // Only what is under a roof can be one room among larger ones.
  const double most = volumes.empty() ? 0 : std::ranges::max(volumes);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double share = std::min(volumes[i] / most * (places[i].cover > 0 ? 5 : 1.5), 1.0);
    places[i].fitness *= share * share;
  }
}

std::vector<Place> find_places(const Stage& stage, std::span<const Bounds> boxes) {
  std::vector<std::vector<Place>> found(columns);
  parallel_for(stage.budget(), columns, [&](std::size_t i) {
    const std::size_t room = i % boxes.size();
    add_places_in_column(stage, boxes[room], even_pair(i / boxes.size()), room, found[i]);
    for (Place& place : found[i]) survey(stage, place);
  });
  std::vector<Place> all;
  for (const std::vector<Place>& column : found) all.insert(all.end(), column.begin(), column.end());
  favour_floors(all);
  std::erase_if(all, [](const Place& place) { return !(place.fitness > 0); });
  std::ranges::stable_sort(all, std::greater(), [](const Place& place) { return place.fitness * place.variety; });

  std::vector<Place> places;
  for (const Place& place : all) {
    const auto is_near = [&](const Place& other) {
      return glm::distance(place.eye, other.eye) < 0.5 * other.eye_height;
    };
    if (places.size() < most_places && std::ranges::none_of(places, is_near)) places.push_back(place);
  }
  return places;
}

/// A good view has much to show, goes deep into the room, and has nothing right in front.
double score_of(const Showing& showing, const Place& place) {
  double close = 0;
  double sky = 0;
  double depth = 0;
  for (const float distance : showing.distances) {
    const double heights = distance / place.eye_height;
    close += std::max(1.2 - heights, 0.0);
    sky += std::isinf(heights) ? 1 : 0;
    depth += std::isinf(heights) ? 0 : std::min(heights, 3.5);
  }
  const auto count = static_cast<double>(showing.distances.size());
  return showing.detail * (depth / count) * (1 - sky / count) * std::max(1 - 5 * close / count, 0.02) * place.fitness;
}

/// Without objects that are rooms, that is two places under a roof that see each other.
bool share_a_room(const Stage& stage, const Place& a, const Place& b, bool has_rooms) {
  if (has_rooms) return a.room == b.room;
  const double apart = glm::distance(a.eye, b.eye);
  return a.cover > 0 && b.cover > 0 &&
         (apart == 0 || !stage.index().is_blocked_roughly({a.eye, (b.eye - a.eye) / apart, 0, apart}));
}

/// 1 if the two show the same, and 0 if they show different things.
double likeness(const Stage& stage, const Candidate& a, const Candidate& b, bool has_rooms) {
  const double apart = glm::distance(a.viewpoint.position, b.viewpoint.position) / a.place->eye_height;
  const double same_way = std::clamp(glm::dot(a.viewpoint.axes[2], b.viewpoint.axes[2]) + 0.4, 0.0, 1.0);
  return std::max(same_way * std::clamp(2 - apart / 2, 0.0, 1.0),
                  share_a_room(stage, *a.place, *b.place, has_rooms) ? 0.6 : 0);
}

}  // namespace

std::vector<Interior> find_interiors(const Stage& stage, double field_of_view, ImageSize rays, bool uses_classes,
                                     bool is_fast) {
  const std::vector<Bounds> rooms = uses_classes ? room_boxes(stage) : std::vector<Bounds>();
  std::vector<Place> places = rooms.empty() ? std::vector<Place>() : find_places(stage, rooms);
  const bool has_rooms = !places.empty();
  if (!has_rooms) places = find_places(stage, {&stage.subject().bounds, 1});
  if (is_fast) {
    // Every fourth, as the best for looking around are seldom the best for looking in one direction.
    for (std::size_t i = 0; 4 * i < places.size(); ++i) places[i] = places[4 * i];
    places.resize((places.size() + 3) / 4);
  }

  std::vector<Candidate> candidates(places.size() * headings);
  parallel_for(stage.budget(), candidates.size(), [&](std::size_t i) {
    const Place& place = places[i / headings];
    const Vec3 ahead =
        direction_of({360.0 * static_cast<double>(i % headings) / headings, place.cover > 0 ? -8.0 : -16.0});
    const Viewpoint viewpoint{place.eye, aiming_rotation(ahead), field_of_view};
    Showing showing = judge(stage, viewpoint, rays);
    // What is worth seeing belongs in the middle.
    showing.detail +=
        2 * judge(stage, {place.eye, viewpoint.axes, 0.6 * field_of_view}, {rays.width / 2, rays.height / 2}).detail;
    candidates[i] = {&place, viewpoint, score_of(showing, place)};
  });

  std::vector<Interior> interiors;
  while (!candidates.empty() && interiors.size() < most_viewpoints) {
    const Candidate best = std::ranges::max(candidates, {}, &Candidate::score);
    if (best.score <= 0) break;
    interiors.push_back({best.viewpoint, best.place->enclosure});
    for (Candidate& candidate : candidates) candidate.score *= 1 - likeness(stage, best, candidate, has_rooms);
  }
  return interiors;
}

}  // namespace pfl::rendering
