#include "runtime/direction/anchor.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/direction/census.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/short_id.h"

namespace pfl {
namespace {

constexpr std::string_view format_mark = "a1";

/// Costs, in diagonals of the object. One that has the id costs no more than `same_id` however far it has moved, so it
/// loses only to a namesake close to the old place: that is how two copies look after swapping their numbers.
constexpr double same_place = 0.01, same_id = 0.3, reach = 0.5, same_name = 0.6, renamed = 0.7;
/// Settles a tie between objects in one place.
constexpr double id_bonus = 0.02;

char kind_of(const Scene& scene, ObjectId id) {
  if (scene[id].kind != ObjectKind::Node) return scene[id].kind == ObjectKind::Part ? 'p' : 'g';
  return has_own_mesh(scene, id) ? 'm' : 'n';
}

Digest stem_of(std::string name) {
  std::erase_if(name,
                [](char c) { return is_digit(c) || std::string_view("._- ()").find(c) != std::string_view::npos; });
  return digest(ascii_lower(name));
}

/// Of a node without any mesh, one unit.
double diagonal(const Anchor& anchor) { return anchor.size == Vec3(0) ? 1 : glm::length(anchor.size); }

double difference(const Anchor& old, const Anchor& now) {
  // The size counts less, as a turn changes it too.
  return (glm::distance(old.centre, now.centre) + glm::distance(old.size, now.size) / 4) / diagonal(old);
}

/// Along no axis and no diagonal, so that the objects of a grid are spread out along it.
double sweep_position(const Anchor& anchor) { return glm::dot(anchor.centre, Vec3(0.7385, 0.3311, 0.5873)); }

class Matcher {
 public:
  Matcher(std::span<const Anchor> old, std::span<const Anchor> present)
      : old_(old), present_(present), found_(old.size(), no_id), is_taken_(present.size()) {
    for (ObjectId id = 1; id < present.size(); ++id) {
      by_id_.emplace(present[id].id, id);
      if (present[id].unique_name) by_name_.emplace(present[id].unique_name, id);
    }
  }

  std::vector<ObjectId> run(const Budget& budget) {
    for (std::size_t index = 0; index < old_.size(); ++index)
      for (auto [next, end] = by_id_.equal_range(old_[index].id); next != end; ++next)
        if (difference(old_[index], present_[next->second]) < same_place) take(index, next->second);

    for (ObjectId id = 1; id < present_.size(); ++id)
      if (!is_taken_[id]) by_position_.emplace_back(sweep_position(present_[id]), id);
    std::ranges::sort(by_position_);
    for (std::size_t index = 0; index < old_.size(); ++index) {
      budget.poll();
      if (found_[index] == no_id) add_offers(index);
    }
    std::ranges::sort(offers_);
    for (const auto& [cost, index, id] : offers_) take(index, id);
    return found_;
  }

 private:
  using Offer = std::tuple<double, std::size_t, ObjectId>;

  void take(std::size_t index, ObjectId id) {
    if (found_[index] != no_id || is_taken_[id]) return;
    found_[index] = id;
    is_taken_[id] = true;
  }

  void add_offers(std::size_t index) {
    constexpr std::size_t most_offers = 8;
    const Anchor& old = old_[index];
    std::vector<Offer> offers;
    for (auto [next, end] = by_id_.equal_range(old.id); next != end; ++next)
      if (present_[next->second].stem == old.stem)
        offers.emplace_back(std::min(difference(old, present_[next->second]) - id_bonus, same_id), index, next->second);
    if (const auto named = by_name_.find(old.unique_name); named != by_name_.end())
      if (present_[named->second].stem == old.stem) offers.emplace_back(same_name, index, named->second);

    const double middle = sweep_position(old);
    const double radius = reach * diagonal(old);
    for (auto next = std::ranges::lower_bound(by_position_, std::pair(middle - radius, ObjectId{0}));
         next != by_position_.end() && next->first <= middle + radius; ++next) {
      const Anchor& now = present_[next->second];
      const double cost = difference(old, now);
      if (now.kind != old.kind || cost > reach) continue;
      if (now.stem == old.stem) {
        offers.emplace_back(cost, index, next->second);
      } else if (cost < same_place && old.size != Vec3(0)) {
        offers.emplace_back(renamed + cost, index, next->second);
      }
    }
    std::ranges::sort(offers);
    offers.resize(std::min(offers.size(), most_offers));
    offers_.insert(offers_.end(), offers.begin(), offers.end());
  }

  std::span<const Anchor> old_, present_;
  std::vector<ObjectId> found_;
  std::vector<bool> is_taken_;
  std::multimap<Digest, ObjectId> by_id_;
  std::unordered_map<Digest, ObjectId> by_name_;
  std::vector<std::pair<double, ObjectId>> by_position_;
  std::vector<Offer> offers_;
};

}  // namespace

Digest digest(std::string_view text) { return static_cast<Digest>(hash_text(text)) | 1U; }

std::string Anchor::text() const {
  return fmt::format("{}{}/{:.7g}/{:.7g}/{:.7g}/{:.4g}/{:.4g}/{:.4g}/{:x}/{:x}/{:x}/{:x}/{:x}", format_mark, kind,
                     centre.x, centre.y, centre.z, size.x, size.y, size.z, id, stem, unique_name, written_class,
                     written_substance);
}

std::optional<Anchor> Anchor::parse(std::string_view text) {
  const auto take_field = [&text] {
    const std::string_view field = text.substr(0, text.find('/'));
    text.remove_prefix(std::min(text.size(), field.size() + 1));
    return field;
  };
  const std::string head = ascii_lower(take_field());
  if (head.size() != format_mark.size() + 1 || !head.starts_with(format_mark)) return std::nullopt;
  Anchor anchor{.kind = head.back()};
  for (Vec3* vector : {&anchor.centre, &anchor.size}) {
    for (int axis = 0; axis < 3; ++axis) {
      const auto number = parse_float(take_field());
      if (!number || !std::isfinite(*number)) return std::nullopt;
      (*vector)[axis] = *number;
    }
  }
  for (Digest* field :
       {&anchor.id, &anchor.stem, &anchor.unique_name, &anchor.written_class, &anchor.written_substance}) {
    const auto number = parse_int(take_field(), 16);
    if (!number) return std::nullopt;
    *field = static_cast<Digest>(*number);
  }
  return text.empty() ? std::optional(anchor) : std::nullopt;
}

std::vector<Anchor> make_anchors(const Scene& scene) {
  const std::vector<Bounds> bounds = all_world_bounds(scene);
  const std::vector<Mat4> worlds = world_transforms(scene);
  std::unordered_map<std::string_view, std::size_t> name_counts;
  for (ObjectId id = 1; id < scene.id_count(); ++id)
    if (scene[id].kind == ObjectKind::Node) ++name_counts[scene[id].name];

  std::vector<Anchor> anchors(scene.id_count());
  for (ObjectId id = 1; id < scene.id_count(); ++id) {
    const std::string& name = scene[id].name;
    const bool has_mesh = !bounds[id].is_empty();
    const bool is_unique = scene[id].kind == ObjectKind::Node && !name.empty() && name_counts[name] == 1;
    anchors[id] = {.kind = kind_of(scene, id),
                   .centre = (has_mesh ? bounds[id].center() : Vec3(worlds[id][3])) / scene.metres_per_unit(),
                   .size = has_mesh ? bounds[id].size() / scene.metres_per_unit() : Vec3(0),
                   .id = digest(short_id(scene, id)),
                   .stem = stem_of(name),
                   .unique_name = is_unique ? digest(name) : 0};
  }
  return anchors;
}

std::vector<ObjectId> find_again(std::span<const Anchor> old, std::span<const Anchor> present, const Budget& budget) {
  return Matcher(old, present).run(budget);
}

}  // namespace pfl
