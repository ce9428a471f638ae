// Moving things with their load, and checking a layout.
#include <cmath>

#include "runtime/builtins/layout.h"
#include "runtime/layout/faults.h"
#include "runtime/layout/moves.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/movement.h"

namespace pfl {
namespace {

using FaultKind = layout::Fault::Kind;

/// The language's `LayoutFault`.
struct FaultValue {
  FaultKind kind;
  Handle object;
  std::optional<Handle> other;
  std::string message;
};

}  // namespace

template <>
struct Enumeration<FaultKind> {
  static constexpr const char* name = "LayoutFaultKind";
  static constexpr std::array cases{"Floats", "Intersects", "Unreachable"};
};

template <>
struct Record<FaultValue> {
  using F = FaultValue;
  static constexpr const char* name = "LayoutFault";
  static constexpr std::tuple members{Member{"kind", &F::kind}, Member{"object", &F::object},
                                      Member{"other", &F::other}, Member{"message", &F::message}};
};

namespace {

/// About the upright through its middle, as exporters often leave the origin far from the mesh.
Mat4 motion_of(RunContext& run, ObjectId id, const Vec3& offset, double degrees) {
  if (!is_finite(offset) || !std::isfinite(degrees))
    throw Error("this move is not finite", "look for a division by zero");
  const double factor = run.director.change_factor(id);
  const Vec3 pivot = world_bounds(run.scene, id).center();
  return translation_matrix(pivot + offset * factor) * Mat4(axis_rotation(upwards, degrees * factor)) *
         translation_matrix(-pivot);
}

std::vector<FaultValue> faults(RunContext& run, ObjectId target, bool checks_all) {
  std::vector<FaultValue> values;
  for (const auto& [kind, id, other] : layout::faults_of(layout_store(run).venue, target, checks_all)) {
    const Vec3 at = glm::round(world_bounds(run.scene, id).center() * 100.0) / 100.0 + 0.0;
    const std::string what = kind == FaultKind::Floats        ? "floats"
                             : kind == FaultKind::Unreachable ? "cannot be reached"
                                                              : "cuts into " + run.describe_object(other);
    values.push_back({kind,
                      {id},
                      handle_of(other),
                      fmt::format("{} at {}, {}, {} {}", run.describe_object(id), at.x, at.y, at.z, what)});
  }
  return values;
}

}  // namespace

std::vector<ObjectId> with_load(RunContext& run, ObjectId id) {
  std::vector<ObjectId> things = layout::load_of(layout_store(run).venue, id);
  things.insert(things.begin(), id);
  return things;
}

bool move_together(RunContext& run, std::span<const ObjectId> things, const Mat4& motion) {
  if (!std::ranges::all_of(things, [&](ObjectId id) { return run.director.allows_attempt(Change::Move, id); }))
    return false;
  for (const ObjectId id : things) {
    run.director.move(id, [&] {
      const Vec3 position = motion * run.scene.world_transform(id)[3];
      deform_object(run.scene, id, motion);
      place_object(run.scene, id, position);
    });
  }
  return true;
}

void add_layout_moves(Registry& registry) {
  registry.add_type<FaultValue>("LayoutFault");
  registry.add_type<FaultKind>("LayoutFaultKind");
  registry.add(
      {".load(object)", "The things that stand on it or on each other, wherever they hang in the tree.",
       "let desk = scene.add(Desk, box(2, 1, 1)); scene.add(Cup, cylinder(0.04, 0.1), at = vec3(1, 1, 0.5)); "
       "print(desk.load);",
       R"([Cup "Cup"])"},
      [](RunContext& run, Target object) { return handles_of(layout::load_of(layout_store(run).venue, object.id)); });
  registry.add({"carry(object, offset, degrees = 0)",
                "Turns it about the upright through its middle and moves it, together with its `load`.",
                "let desk = scene.add(Desk, box(2, 1, 1)); let cup = scene.add(Cup, cylinder(0.04, 0.1), at = vec3(1, "
                "1, 0.5)); desk.carry(vec3(3, 0, 0)); print(cup.position.x);",
                "4"},
               [](RunContext& run, Target object, const Vec3& offset, double degrees) {
                 if (offset != Vec3(0) || degrees != 0)
                   move_together(run, with_load(run, object.id), motion_of(run, object.id, offset, degrees));
               });
  registry.add({"try_move(object, offset, degrees = 0)",
                "The same, unless it would lose its footing, cut into anything or block a door. Gives whether it did.",
                "scene.add(Wall, box(1, 1, 1), at = vec3(2, 0, 0)); print(scene.add(Box, box(1, 1, "
                "1)).try_move(vec3(1.5, 0, 0)));",
                "false"},
               [](RunContext& run, Target object, const Vec3& offset, double degrees) {
                 if (offset == Vec3(0) && degrees == 0) return true;
                 const Mat4 motion = motion_of(run, object.id, offset, degrees);
                 if (!run.director.allows(Change::Move, object.id)) return false;
                 const std::vector<ObjectId> things = with_load(run, object.id);
                 return layout::can_move(layout_store(run).venue, things, motion) && move_together(run, things, motion);
               });
  registry.add({"layout_faults(target, all = false)",
                "What scripts have added and floats or cuts into something by over 1 cm, and the doors that cannot be "
                "reached. Each `LayoutFault` has a `kind`, an `object`, perhaps an `other`, and a `message`. With "
                "`all`, an artist's things are checked too.",
                "scene.add(Cup, box(1, 1, 1)); print(scene.layout_faults()[0].kind);", "Floats"},
               [](RunContext& run, Target target, bool checks_all) { return faults(run, target.id, checks_all); });
}

}  // namespace pfl
