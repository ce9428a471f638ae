// Rays, distances and other questions about space.
#include <cmath>

#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/spatial/queries.h"

namespace pfl {
namespace {

/// The language's `Hit`.
struct Hit {
  Handle object;
  Vec3 point, normal;
  double distance;
  /// What owns the triangle, which may be a part of `object`.
  Handle owner;
};

}  // namespace

template <>
struct Record<Hit> {
  static constexpr const char* name = "Hit";
  static constexpr std::tuple members{Member{"object", &Hit::object}, Member{"point", &Hit::point},
                                      Member{"normal", &Hit::normal}, Member{"distance", &Hit::distance},
                                      Member{"$owner", &Hit::owner}};
};

namespace {

using Limit = std::optional<double>;

Vec3 finite(const Vec3& v, std::string_view name) {
  if (!is_finite(v)) throw Error(fmt::format("`{}` is not finite", name), "look for a division by zero");
  return v;
}

double length_of(const Limit& length, std::string_view name) {
  if (length && (std::isnan(*length) || *length < 0)) fail("`{}` must be 0 or more, not {}", name, *length);
  return length.value_or(unlimited);
}

ObjectId id_of(Target object) { return object.id; }
ObjectId id_of(const Vec3&) { return no_id; }

Body body_of(RunContext& run, Target object, ObjectId except = no_id) { return run.index().body_of(object.id, except); }
Body body_of(RunContext& run, const Vec3& point, ObjectId = no_id) {
  return run.index().body_at(finite(point, "point"));
}

/// Of two things of which one holds the other, the outer is taken without the inner.
template <typename First, typename Second>
std::pair<Body, Body> bodies_of(RunContext& run, const First& first, const Second& second) {
  return {body_of(run, first, id_of(second)), body_of(run, second, id_of(first))};
}

ClassTest test_for(const RunContext& run, ClassValue kind) {
  if (kind.info.parent == nullptr) return {};
  return [&run, kind](ObjectId id) { return run.known_class(id).descends_from(&kind.info); };
}

std::optional<Instance> found(ObjectId id) { return id == no_id ? std::nullopt : std::optional(Instance{id}); }

std::vector<Instance> found(const std::vector<ObjectId>& ids) {
  std::vector<Instance> objects;
  objects.reserve(ids.size());
  for (const ObjectId id : ids) objects.push_back({id});
  return objects;
}

struct Shot {
  Vec3 origin, direction;
  Limit within;
  std::optional<Handle> ignored;
  bool passes_glass;
};

std::optional<Hit> cast_ray(RunContext& run, Target target, const ClassTest& test, const Shot& shot) {
  const double size = largest(glm::abs(finite(shot.direction, "direction")));
  if (size == 0) fail("a ray needs a direction, and this one is vec3(0, 0, 0)");
  const Ray ray{finite(shot.origin, "origin"), glm::normalize(shot.direction / size), -hair,
                length_of(shot.within, "within")};
  const Scene& scene = run.scene;
  const auto counts = [&](const Patch& patch) {
    return (!patch.is_glass || !shot.passes_glass) && belongs_to(scene, patch.object, target.id) &&
           (!shot.ignored || !belongs_to(scene, patch.object, shot.ignored->id)) &&
           holder_of(scene, patch.object, test) != no_id;
  };
  // A ray that starts on a surface meets it only by going in.
  const auto is_met = [&](const PatchHit& hit) {
    return hit.distance > hair || glm::dot(hit.normal(), ray.direction) < 0;
  };
  const SceneIndex& index = run.index();
  const std::optional<PatchHit> hit =
      is_drawn(target->role)
          ? index.cast(ray, counts, is_met)
          : index.body_of(target.id).cast(ray, [&](const PatchHit& met) { return counts(*met.patch) && is_met(met); });
  if (!hit) return std::nullopt;
  const ObjectId owner = hit->patch->object;
  const ObjectId holder = holder_of(scene, owner, test);
  const Vec3 normal = hit->normal();
  const Vec3 reached = ray.origin + ray.direction * hit->distance;
  return Hit{.object = {test || belongs_to(scene, holder, target.id) ? holder : owner},
             // Put back on the plane, so that a level floor gives its own height to the last digit.
             .point = reached - normal * glm::dot(reached - hit->patch->corners(hit->triangle)[0], normal),
             .normal = (glm::dot(normal, ray.direction) > 0 ? -normal : normal) + 0.0,
             .distance = hit->distance > 0 ? hit->distance : 0,
             .owner = {owner}};
}

void add_rays(Registry& registry) {
  registry.add_type<Hit>("Hit");
  registry.add(
      {"cast_ray(target, origin, direction, within = none, ignore = none, through_glass = false)",
       "The first surface of `target` that a ray meets, as a `Hit` with `object`, `point`, `normal` and `distance`.",
       "scene.add(Table, box(2, 1, 2)); "
       "if let hit = scene.cast_ray(vec3(1, 5, 1), vec3(0, -1, 0)) { print(hit.point); };",
       "vec3(1, 1, 1)"},
      [](RunContext& run, Target target, const Vec3& origin, const Vec3& direction, Limit within,
         std::optional<Handle> ignore,
         bool through_glass) { return cast_ray(run, target, {}, {origin, direction, within, ignore, through_glass}); });
  registry.add(
      {"cast_ray_at(target, class, origin, direction, within = none, ignore = none, through_glass = false)",
       "The same, but it passes through all that is not of that class.",
       "scene.add(Table, box(2, 1, 2)); print(scene.cast_ray_at(Floor, vec3(1, 5, 1), vec3(0, -1, 0)));", "none"},
      [](RunContext& run, Target target, ClassValue kind, const Vec3& origin, const Vec3& direction, Limit within,
         std::optional<Handle> ignore, bool through_glass) {
        return cast_ray(run, target, test_for(run, kind), {origin, direction, within, ignore, through_glass});
      });
  registry.add(
      {"as_a(hit, class)", "The object of that class that the surface belongs to, which may be a part of a mesh.",
       "scene.add(Desk, box(2, 1, 2)); "
       "if let hit = scene.cast_ray(vec3(1, 5, 1), vec3(0, -1, 0)) { print(hit.as_a(Table)); };",
       R"(Desk "Desk")"},
      [](RunContext& run, const Hit& hit, ClassValue kind) {
        if (run.scene[hit.owner.id].is_removed) return found(no_id);
        return found(holder_of(run.scene, hit.owner.id, test_for(run, kind)));
      });
}

// Each of these takes an object or a point.

template <typename Other>
constexpr auto distance_to = [](RunContext& run, Target object, Other other) {
  const auto [a, b] = bodies_of(run, object, other);
  return distance_between(a, b);
};

template <typename Other>
constexpr auto is_near = [](RunContext& run, Target object, Other other, double within) {
  const auto [a, b] = bodies_of(run, object, other);
  return distance_between(a, b, length_of(within, "within") + hair) < unlimited && a.object != b.object;
};

template <typename Subject>
constexpr auto nearest = [](RunContext& run, Subject subject, ClassValue kind, Limit within) {
  return found(
      nearest_object(run.index(), body_of(run, subject), test_for(run, kind), length_of(within, "within") + hair));
};

template <typename Subject>
constexpr auto nearby = [](RunContext& run, Subject subject, ClassValue kind, double within) {
  return found(
      objects_within(run.index(), body_of(run, subject), test_for(run, kind), length_of(within, "within") + hair));
};

template <typename Subject>
constexpr auto inside = [](RunContext& run, Subject subject, Target container) {
  const auto [inner, outer] = bodies_of(run, subject, container);
  return inner.object != outer.object && is_inside(run.scene, inner, outer);
};

template <typename Other>
constexpr auto facing = [](RunContext& run, Target object, Other other, double degrees) {
  if (std::isnan(degrees) || degrees < 0 || degrees > 180) fail("`degrees` must be from 0 to 180, not {}", degrees);
  const auto [a, b] = bodies_of(run, object, other);
  return a.object != b.object && is_facing(run.index(), a, b, degrees);
};

template <typename Subject, typename Viewer>
constexpr auto visible = [](RunContext& run, Subject subject, Viewer viewer) {
  const auto [body, eye] = bodies_of(run, subject, viewer);
  return visible_share(run.index(), body, eye);
};

template <typename Subject, typename Viewer>
constexpr auto is_visible =
    [](RunContext& run, Subject subject, Viewer viewer) { return visible<Subject, Viewer>(run, subject, viewer) > 0; };

template <typename Subject>
constexpr auto open = [](RunContext& run, Subject subject) { return open_share(run.index(), body_of(run, subject)); };

template <typename Subject>
constexpr auto sky = [](RunContext& run, Subject subject) { return sky_view(run.index(), body_of(run, subject)); };

void add_distances(Registry& registry) {
  registry.add({"distance_to(object, other)", "From its surface to that of another object, or to a point.",
                "scene.add(Prop, box(1, 1, 1)).distance_to(vec3(4, 0, 0))", "3"},
               distance_to<Target>);
  registry.add({"distance_to(object, point)"}, distance_to<Vec3>);
  registry.add({"is_near(object, other, within)", "Whether that distance is at most `within`.",
                "scene.add(Prop, box(1, 1, 1)).is_near(vec3(4, 0, 0), 2)", "false"},
               is_near<Target>);
  registry.add({"is_near(object, point, within)"}, is_near<Vec3>);
  registry.add({"closest_point(object, point)", "The point of its surface that is closest.",
                "scene.add(Prop, box(1, 1, 1)).closest_point(vec3(4, 5, 0))", "vec3(1, 1, 0)"},
               [](RunContext& run, Target object, const Vec3& point) {
                 return closest_point_on(body_of(run, object), finite(point, "point"));
               });
  registry.add({"nearest(object, class, within = none)", "The nearest other object of that class.",
                "scene.add(Desk, box(1, 1, 1)); print(vec3(9, 0, 0).nearest(Table));", R"(Desk "Desk")"},
               nearest<Target>);
  registry.add({"nearest(point, class, within = none)"}, nearest<Vec3>);
  registry.add(
      {"nearby(object, class, within)", "The other objects of that class within a distance, the nearest first.",
       "scene.add(Desk, box(1, 1, 1)); print(len(vec3(2, 0, 0).nearby(Table, 1.5)));", "1"},
      nearby<Target>);
  registry.add({"nearby(point, class, within)"}, nearby<Vec3>);
}

void add_contacts(Registry& registry) {
  registry.add(
      {"overlaps(object, other, tolerance = 0.001)", "Whether one reaches into the other. Touching is not enough.",
       "scene.add(Prop, box(1, 1, 1)).overlaps(scene.add(Prop, sphere(0.5)))", "true"},
      [](RunContext& run, Target object, Target other, double tolerance) {
        const auto [a, b] = bodies_of(run, object, other);
        return object.id != other.id && bodies_overlap(a, b, length_of(tolerance, "tolerance"));
      });
  registry.add(
      {"overlapping(object, class, tolerance = 0.001)", "The other objects of that class that it overlaps.",
       "scene.add(Wall, box(1, 1, 1)); print(scene.add(Prop, sphere(0.5)).overlapping(Object));", R"([Wall "Wall"])"},
      [](RunContext& run, Target object, ClassValue kind, double tolerance) {
        return found(objects_overlapping(run.index(), body_of(run, object), test_for(run, kind),
                                         length_of(tolerance, "tolerance")));
      });
  registry.add(
      {"is_inside(object, container)", "Whether most of it is in a solid, or enclosed as by a room or building.",
       "vec3(0.9, 0.9, 0).is_inside(scene.add(Prop, sphere(1)))", "false"},
      inside<Target>);
  registry.add({"is_inside(point, container)"}, inside<Vec3>);
  registry.add({"is_on(object, other, gap = 0.02)", "Whether it rests on the other, or is at most `gap` above it.",
                "scene.add(Prop, box(1, 1, 1)).is_on(scene.add(Floor, rect(4, 4)))", "true"},
               [](RunContext& run, Target object, Target other, double gap) {
                 const auto [upper, lower] = bodies_of(run, object, other);
                 return object.id != other.id && rests_on(upper, lower, length_of(gap, "gap"));
               });
  registry.add(
      {"standing_on(object, class, gap = 0.02)", "The object of that class that carries most of it.",
       "scene.add(Floor, rect(4, 4)); print(scene.add(Prop, box(1, 1, 1)).standing_on(Object));", R"(Floor "Floor")"},
      [](RunContext& run, Target object, ClassValue kind, double gap) {
        return found(support_of(run.index(), body_of(run, object), test_for(run, kind), length_of(gap, "gap")));
      });
}

void add_views(Registry& registry) {
  registry.add({"front(object)", "The way it faces, in world space: by its shape if that tells, and else its +z.",
                "scene.add(Prop).front()", "vec3(0, 0, 1)"},
               [](RunContext& run, Target object) { return front_of(run.index(), body_of(run, object)) + 0.0; });
  registry.add({"is_facing(object, other, degrees = 45)", "Whether the other lies within that angle of its front.",
                "scene.add(Prop).is_facing(vec3(1, 0, 3))", "true"},
               facing<Target>);
  registry.add({"is_facing(object, point, degrees = 45)"}, facing<Vec3>);
  registry.add(
      {"visible_share(object, viewer)", "How much of it, from 0 to 1, nothing else hides from an object or point.",
       "scene.add(Prop, box(1, 1, 1)).visible_share(vec3(0, 2, 9))", "1"},
      visible<Target, Target>);
  registry.add({"visible_share(object, eye)"}, visible<Target, Vec3>);
  registry.add(
      {"is_visible_from(object, viewer)", "Whether any of an object or point can be seen. Glass hides nothing.",
       "scene.add(Prop, box(1, 1, 1)); print(vec3(0.5, 0.5, -1).is_visible_from(vec3(0.5, 0.5, 9)));", "false"},
      is_visible<Target, Target>);
  registry.add({"is_visible_from(object, eye)"}, is_visible<Target, Vec3>);
  registry.add({"is_visible_from(point, viewer)"}, is_visible<Vec3, Target>);
  registry.add({"is_visible_from(point, eye)"}, is_visible<Vec3, Vec3>);
  registry.add({"open_share(object)", "How much of it, from 0 to 1, has nothing straight above: where rain falls.",
                "scene.add(Roof, rect(4, 4), at = vec3(0, 3, 0)); print(vec3(1, 0, 1).open_share());", "0"},
               open<Target>);
  registry.add({"open_share(point)"}, open<Vec3>);
  registry.add({"sky_view(object)", "How much of the sky, from 0 to 1, it sees in all directions.",
                "scene.add(Prop, box(1, 1, 1)).sky_view()", "1"},
               sky<Target>);
  registry.add({"sky_view(point)"}, sky<Vec3>);
}

}  // namespace

void add_spatial(Registry& registry) {
  registry.start_topic("Space");
  add_rays(registry);
  add_distances(registry);
  add_contacts(registry);
  add_views(registry);
  registry.needing(Insight::Scale, {"cast_ray", "distance_to", "is_near", "closest_point", "overlaps", "is_on",
                                    "visible_share", "is_visible_from"});
  registry.needing(Insight::Classes, {"cast_ray_at", "as_a", "nearest", "nearby", "overlapping", "standing_on",
                                      "is_inside", "front", "is_facing", "open_share", "sky_view"});
}

}  // namespace pfl
