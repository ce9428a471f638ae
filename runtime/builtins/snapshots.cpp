// All that can change about objects, as text to compare. `std.testing` makes its snapshots of it.
#include <cmath>

#include <fmt/ranges.h>

#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/builtins/painting.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/io/json.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/motion.h"

namespace pfl {
namespace {

struct Aspect {
  std::string name, value;
  /// Whether the value means anything to a reader.
  bool is_readable = false;
};

struct State {
  Int id;
  std::string label;
  std::vector<Aspect> aspects;
};

}  // namespace

template <>
struct Record<Aspect> {
  static constexpr const char* name = "_Aspect";
  static constexpr std::tuple members{Member{"name", &Aspect::name}, Member{"value", &Aspect::value},
                                      Member{"is_readable", &Aspect::is_readable}};
};

template <>
struct Record<State> {
  static constexpr const char* name = "_State";
  static constexpr std::tuple members{Member{"id", &State::id}, Member{"label", &State::label},
                                      Member{"aspects", &State::aspects}};
};

namespace {

/// To a millionth, so that a move there and back is no change.
std::string rounded(const Vec3& v) {
  const auto part = [](double x) { return format_float(std::round(x * 1e6) / 1e6 + 0.0); };
  return fmt::format("vec3({}, {}, {})", part(v.x), part(v.y), part(v.z));
}

std::string axes_of(const Mat4& frame) {
  return rounded(Vec3(frame[0])) + rounded(Vec3(frame[1])) + rounded(Vec3(frame[2]));
}

class Surveyor {
 public:
  explicit Surveyor(const RunContext& run) : run_(run), scene_(run.scene), coats_(count_coats(run)) {
    // Models are never dropped, so these numbers hold from one snapshot to the next.
    for (ModelId model = 0; model < scene_.model_count(); ++model)
      for (const Surface& surface : scene_.model(model).surfaces)
        geometry_numbers_.emplace(surface.geometry.get(), geometry_numbers_.size());
  }

  State state_of(ObjectId id) const {
    const Object& object = scene_[id];
    const Mat4 frame = scene_.world_transform(id);
    State state{id, run_.describe_object(id)};
    state.aspects = {{"name", to_json({object.name}), true},
                     {"class", std::string(script_name(scene_.vocabulary(), object.class_id)), true},
                     {"position", rounded(Vec3(frame[3])), true},
                     {"rotation or scale", axes_of(frame)},
                     {"role", std::to_string(static_cast<int>(object.role))}};
    add_looks(id, state.aspects);
    if (const std::size_t count = tracks_of(scene_, id).size() + bends_of(scene_, id).size(); count > 0)
      state.aspects.push_back({"motion", std::to_string(count)});
    for (const auto& [attribute, value] : scene_.own_attributes(id)) {
      const std::string& name = scene_.vocabulary().attribute_name(attribute);
      state.aspects.push_back({fmt::format("`{}`", unqualified(name)), to_json(value), true});
    }
    return state;
  }

 private:
  void add_looks(ObjectId id, std::vector<Aspect>& aspects) const {
    if (const ModelId model = scene_[id].model; model != no_id) {
      std::vector<std::size_t> meshes;
      std::vector<MaterialId> materials;
      for (const Surface& surface : scene_.model(model).surfaces) {
        meshes.push_back(geometry_numbers_.at(surface.geometry.get()));
        materials.push_back(surface.material);
      }
      aspects.push_back({"mesh", fmt::format("{}", meshes)});
      aspects.push_back({"material", fmt::format("{}", materials)});
    }
    if (const auto coats = coats_.find(id); coats != coats_.end())
      aspects.push_back({"paint", std::to_string(coats->second)});
    if (const auto copies = scene_.placements.find(id); copies != scene_.placements.end()) {
      std::uint64_t hash = 0;
      for (const Mat4& copy : copies->second)
        hash = hash_combine(hash, hash_text(axes_of(copy) + rounded(Vec3(copy[3]))));
      aspects.push_back({"copies", std::to_string(hash)});
    }
    if (const auto found = scene_.lights.find(id); found != scene_.lights.end()) {
      const Light& light = found->second;
      aspects.push_back({"light", fmt::format("{} {} {} {} {} {} {} {}", static_cast<int>(light.kind), light.color.r,
                                              light.color.g, light.color.b, light.intensity, light.range.value_or(0),
                                              light.inner_angle, light.outer_angle)});
    }
    if (const auto found = scene_.cameras.find(id); found != scene_.cameras.end()) {
      const Camera& camera = found->second;
      aspects.push_back({"camera", fmt::format("{} {} {}", camera.field_of_view, camera.near, camera.far.value_or(0))});
    }
  }

  const RunContext& run_;
  const Scene& scene_;
  std::map<ObjectId, std::size_t> coats_;
  std::map<const Geometry*, std::size_t> geometry_numbers_;
};

}  // namespace

void add_snapshots(Registry& registry) {
  registry.start_topic("Testing");
  registry.add_type<Aspect>("_Aspect");
  registry.add_type<State>("_State");
  registry.add({"_states(target)"}, [](RunContext& run, Handle target) {
    std::vector<State> states;
    if (run.scene[target.id].is_removed) return states;
    const Surveyor surveyor(run);
    for (const ObjectId id : contents_of(run.scene, target.id)) {
      run.budget().poll();
      states.push_back(surveyor.state_of(id));
    }
    return states;
  });
  registry.add({"_contents(target)"}, [](Target target) { return handles_of(contents_of(target.scene, target.id)); });
  registry.needing(Insight::Classes, {"_contents"});
  registry.needing(Insight::Scale, {"_states"});
}

}  // namespace pfl
