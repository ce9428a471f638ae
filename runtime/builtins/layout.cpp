// Placing things by rules. Scripts use it through stdlib/layout.
#include "runtime/builtins/layout.h"

#include <cmath>

#include "runtime/base/hash.h"
#include "runtime/base/progress.h"
#include "runtime/builtins/topics.h"
#include "runtime/layout/moves.h"
#include "runtime/layout/solver.h"
#include "runtime/math/median.h"
#include "runtime/scene/assets.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/identity.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/mounts.h"

namespace pfl {
namespace {

using layout::Link;
using Terms = std::shared_ptr<const layout::Rule>;

/// A script's `fn(rule: int, position: vec3, front: vec3, support: Object) -> float`.
struct Judge {
  Callable callable;
};

struct ParentClass {
  const ClassInfo* info;
};

struct Placing {
  std::vector<Handle> placed;
  std::string obstacle;
};

}  // namespace

template <>
struct Marshal<Judge> {
  static const Type* type(TypeTable& types) {
    return types.function({types.basic(TypeKind::Int), types.vector(3), types.vector(3), types.any_object()},
                          types.basic(TypeKind::Float));
  }
  static Judge read(Context& context, const Type*, const Slot* slots) { return {{context, cell_in<Closure>(*slots)}}; }
};

template <>
struct Marshal<ParentClass> : Marshal<AnyClass> {
  static void write(Context&, const Type*, Slot* slots, ParentClass kind) { slots->integer = kind.info->index; }
};

template <>
struct Record<Placing> {
  static constexpr const char* name = "_Placing";
  static constexpr std::tuple members{Member{"placed", &Placing::placed}, Member{"obstacle", &Placing::obstacle}};
};

template <>
struct Enumeration<Link> {
  static constexpr const char* name = "_Link";
  static constexpr std::array cases{"On",      "HangingFrom", "Under",   "Against",  "Near",
                                    "FarFrom", "Facing",      "Around",  "Beside",   "Inside",
                                    "InRows",  "At",          "Heading", "AtHeight", "Scored"};
};

namespace {

SceneIndex& shared_index(RunContext& run) {
  run.index();
  return *run.shared.scene_index;
}

void check(const layout::Rule& rule) {
  if (rule.weight && (*rule.weight <= 0 || !std::isfinite(*rule.weight)))
    throw Error(fmt::format("the `weight` of a rule must be above 0, not {}", *rule.weight),
                "without one, the rule must hold");
  const layout::Partners& partners = rule.partners;
  if (partners.point && !is_finite(*partners.point))
    throw Error("the point of a rule is not finite", "look for a division by zero");
  if (rule.link == Link::Heading && glm::length(*partners.point * Vec3(1, 0, 1)) < 1e-9)
    fail("a `heading` must have a level part");
  const bool needs_partner = rule.link != Link::InRows && rule.link != Link::AtHeight && rule.link != Link::Scored;
  if (needs_partner && partners.classes.empty() && partners.objects.empty() && !partners.point)
    fail("this rule needs a class, and the list is empty");
}

layout::Request request_of(RunContext& run, ObjectId target, ClassId kind, const std::vector<Terms>& rules,
                           const Judge& judge, std::string_view name) {
  layout::Request request{.target = target, .kind = kind};
  std::uint64_t subject = hash_combine(run.scene[target].identity, hash_text(name));
  for (const Terms& terms : rules) {
    for (const ObjectId id : terms->partners.objects)
      if (run.scene[id].is_removed)
        fail("a rule is about {}, which has been removed from the scene", run.describe_object(id));
    request.rules.push_back(*terms);
    // So that what is put at one point does not depend on how much was put at others.
    if (terms->link == Link::At) subject = hash_roughly(subject, *terms->partners.point);
    for (const ObjectId id : terms->partners.objects) subject = hash_combine(subject, run.scene[id].identity);
    if (terms->link != Link::Scored) continue;
    request.rules.back().score = [&run, &judge,
                                  index = static_cast<Int>(request.rules.size()) - 1](const layout::Pose& pose) {
      std::array<Slot, 9> arguments{Slot{}, Slot{.integer = index}};
      Marshal<Vec3>::write(run, nullptr, &arguments[2], pose.frame[3]);
      Marshal<Vec3>::write(run, nullptr, &arguments[5], pose.frame[2]);
      arguments[8].integer = holder_of(run.scene, pose.support, {});
      const std::size_t object_count = run.scene.id_count();
      Slot score{};
      judge.callable(arguments.data(), &score);
      if (run.scene.id_count() != object_count) fail("a rule cannot add to the scene");
      return score.real;
    };
  }
  request.key = run.streams.new_key(subject);
  // Whoever chose a point has seen to the mask.
  const bool is_masked = std::ranges::count(request.rules, Link::At, &layout::Rule::link) == 0;
  request.openness = [&run, is_masked](ObjectId support, const Vec3& point) {
    if (!run.director.can_bear(support)) return 0.0;
    return is_masked ? run.director.masks(support).near(run.scene, support, point) : 1;
  };
  return request;
}

const layout::Bulk& bulk_of(LayoutStore& store, const Asset& asset, bool is_toppled = false, double size = 1) {
  if (const auto known = store.bulks.find({asset, is_toppled, size}); known != store.bulks.end()) return known->second;
  std::vector<Corners> triangles;
  for (ObjectId id = 0; id < asset->id_count(); ++id) {
    if (!is_drawn((*asset)[id].role)) continue;
    visit_own_meshes(*asset, id, scaling_matrix(Vec3(size)) * asset->world_transform(id),
                     [&](const Mesh& mesh, const Mat4& frame) {
                       for (std::size_t i = 0; i < mesh.triangles.size(); ++i)
                         if (const Corners t = placed_corners(mesh, frame, i); is_finite(t[0] + t[1] + t[2]))
                           triangles.push_back(t);
                     });
  }
  if (triangles.empty()) fail("one of the models has no triangles, so it cannot be placed");
  return store.bulks.try_emplace({asset, is_toppled, size}, triangles, is_toppled).first->second;
}

/// An asset that is just a mesh needs no node of its own.
void dress(Scene& scene, ObjectId id, const Scene& asset) {
  const bool is_one_mesh = asset.id_count() == 2 && asset[1].model != no_id && asset.world_transform(1) == Mat4(1) &&
                           asset.placements.empty() && asset.lights.empty();
  if (!is_one_mesh) {
    copy_asset(scene, id, asset);
    return;
  }
  Model model = asset.model(asset[1].model);
  for (Surface& surface : model.surfaces) surface.material = scene.intern(asset.material(surface.material));
  scene.set_model(id, scene.intern(model));
}

struct Order {
  std::size_t count;
  std::vector<Asset> models;
  double toppled, size;
  std::string_view name;
};

Placing place(RunContext& run, layout::Request request, Order order) {
  Scene& scene = run.scene;
  LayoutStore& store = layout_store(run);
  // A part that got a child would be cut out of its mesh.
  const ObjectId parent = holder_of(scene, request.target, {});
  const Mat4 inward = glm::inverse(scene.world_transform(parent));
  if (!is_finite(inward)) fail("`{}` is scaled to nothing, so nothing can be placed in it", scene[parent].name);
  scene.check_room(order.count);
  const ClassId kind = request.kind;
  const std::uint64_t key = request.key;
  layout::Solver solver(store.venue, std::move(request));
  Progress progress(run.budget(), "placing", order.count);
  Placing placing;
  while (placing.placed.size() < order.count && !order.models.empty()) {
    const std::uint64_t identity = hash_combine(key, placing.placed.size());
    layout::Dice dice(identity);
    const auto model =
        order.models.begin() + static_cast<std::ptrdiff_t>(dice.roll() * static_cast<double>(order.models.size()));
    const layout::Bulk& bulk = bulk_of(store, *model, dice.roll() < order.toppled, order.size);
    const std::optional<layout::Pose> pose = solver.find(bulk);
    if (!pose) {
      // Only a model that is smaller in some way has a better chance.
      std::erase_if(order.models, [&, failed = *model](const Asset& other) {
        return other == failed || largest(bulk_of(store, failed).size() - bulk_of(store, other).size() * 1.05) <= 0;
      });
      continue;
    }
    const ObjectId id =
        scene.add(parent, {.name = std::string(order.name),
                           .transform = inward * pose->frame * bulk.rest * scaling_matrix(Vec3(order.size)),
                           .identity = identity,
                           .class_id = kind,
                           .is_derived = true});
    dress(scene, id, **model);
    set_mount(scene, id, pose->is_hanging ? Mount::Hanging : Mount::Standing);
    run.director.note_put_on(id, pose->support);
    solver.note_placed(id);
    placing.placed.push_back({id});
    progress.advance();
  }
  if (placing.placed.size() < order.count) placing.obstacle = solver.obstacle();
  return placing;
}

bool relocate(RunContext& run, ObjectId id, layout::Request request, bool is_toppled) {
  layout::Venue& venue = layout_store(run).venue;
  request.absent = with_load(run, id);
  if (is_toppled && request.absent.size() > 1) return false;
  const Mat4 inward = glm::inverse(venue.stance_of(id).frame);
  std::vector<Corners> triangles;
  for (const ObjectId thing : request.absent)
    if (const Body body = venue.index().body_of(thing); !body.is_point())
      std::ranges::copy(layout::triangles_of(body, inward), std::back_inserter(triangles));
  if (triangles.empty()) fail("{} has no triangles, so it cannot be placed", run.describe_object(id));
  const layout::Bulk bulk(triangles, is_toppled);
  const std::vector<ObjectId> things = request.absent;
  const std::optional<layout::Pose> pose = layout::Solver(venue, std::move(request)).find(bulk);
  return pose && move_together(run, things, pose->frame * bulk.rest * inward);
}

/// Artists' files come in any unit.
Asset sized_for(RunContext& run, ClassId kind, const Asset& asset) {
  const ClassFacts& facts = layout_store(run).venue.facts_of(kind);
  const double size = largest(bulk_of(layout_store(run), asset).size());
  const double factor = facts.usual_size && size > 0 ? largest(*facts.usual_size) / size : 1;
  if (factor <= facts.size_spread && factor >= 1 / facts.size_spread) return asset;
  auto sized = std::make_shared<Scene>(run.budget());
  copy_asset(*sized, Scene::root, *asset, scaling_matrix(Vec3(factor)));
  return sized;
}

/// The median is little moved by one odd thing, and rounding hides most of the rest.
double prop_scale(RunContext& run, ObjectId target) {
  constexpr std::size_t fewest_things = 4;
  constexpr double least_oversize = 1.4;
  layout::Venue& venue = layout_store(run).venue;
  std::vector<double> ratios;
  for (const ObjectId id : contents_of(run.scene, target)) {
    const ClassId kind = run.scene[id].class_id;
    const std::optional<Vec3>& usual = venue.facts_of(kind).usual_size;
    if (usual && venue.traits_of(kind).is_loose && !mount_of(run.scene, id))
      ratios.push_back(largest(world_bounds(run.scene, id).size()) / largest(*usual));
  }
  if (ratios.size() < fewest_things) return 1;
  const double typical = median(std::move(ratios));
  return typical > least_oversize ? std::min(std::round(2 * typical) / 2, 3.0) : 1;
}

void add_models(Registry& registry) {
  registry.add(
      {"use_model(scene, class, asset, resize = true)",
       "From now on, what is placed of that class shows the asset in place of the library's props. Each call "
       "adds a variant. With `resize`, one whose size is unusual for the class gets the usual size.",
       R"(import std.layout; scene.use_model(Box, load("stool.obj")); print(models_for(Box)[0].size.y);)", "0.5"},
      [](RunContext& run, Target object, AnyClass kind, const Asset& asset, bool resizes) {
        if (object.id != Scene::root)
          throw Error("a model stands for its class in the whole scene", "write `scene.use_model(…)`");
        const ClassId id = run.scene_class(kind.info);
        layout_store(run).given_models[id].push_back(resizes ? sized_for(run, id, asset) : asset);
      });
  registry.add({"prop_scale(target)",
                "How much larger than life its furniture and props are modelled, in steps of a half from 1 to 3.",
                "for _ in 0..4 { scene.add(Can, cylinder(0.07, 0.24)); } print(scene.prop_scale());", "2"},
               [](RunContext& run, Target target) { return prop_scale(run, target.id); });
  registry.add({"_known_models(class)"}, [](RunContext& run, AnyClass kind) -> std::optional<std::vector<Asset>> {
    const LayoutStore& store = layout_store(run);
    for (const auto* models : {&store.given_models, &store.stock_models})
      if (const auto found = models->find(run.scene_class(kind.info)); found != models->end()) return found->second;
    return std::nullopt;
  });
  registry.add({"_keep_models(class, assets)"}, [](RunContext& run, AnyClass kind, const std::vector<Asset>& assets) {
    layout_store(run).stock_models[run.scene_class(kind.info)] = assets;
  });
  registry.add({"_parent_class(class)"}, [](Context&, AnyClass kind) {
    return kind.info.parent ? std::optional(ParentClass{kind.info.parent}) : std::nullopt;
  });
}

}  // namespace

LayoutStore::LayoutStore(RunContext& run) : venue(shared_index(run), run.scene, run.catalog()) {}

LayoutStore& layout_store(RunContext& run) {
  if (!run.shared.layout_store) run.shared.layout_store = std::make_shared<LayoutStore>(run);
  return *run.shared.layout_store;
}

void add_layout(Registry& registry) {
  registry.start_topic("Layout", Effects::ChangesScene);
  registry.add_type<Terms>("_Terms");
  registry.add_type<Link>("_Link");
  add_models(registry);
  add_layout_moves(registry);
  registry.add(
      {"_terms(link, classes, object, point, lengths, weight, name)"},
      [](RunContext& run, Link link, const std::vector<AnyClass>& classes, std::optional<Handle> object,
         const std::optional<Vec3>& point, const Vec2& lengths, std::optional<double> weight, std::string_view name) {
        layout::Rule rule{link, {.point = point}, lengths, weight, std::string(name)};
        for (const AnyClass& kind : classes) rule.partners.classes.push_back(run.scene_class(kind.info));
        if (object) rule.partners.objects.push_back(object->id);
        check(rule);
        return std::make_shared<const layout::Rule>(std::move(rule));
      });
  registry.add(
      {"_place(target, class, count, rules, judge, follows_class, models, toppled, size, name)"},
      [](RunContext& run, Target target, AnyClass kind, Int count, const std::vector<Terms>& rules, const Judge& judge,
         bool follows_class, const std::vector<Asset>& models, double toppled, double size, std::string_view name) {
        layout::Request request = request_of(run, target.id, run.scene_class(kind.info), rules, judge, name);
        request.follows_class = follows_class;
        return place(run, std::move(request), {static_cast<std::size_t>(count), models, toppled, size, name});
      });
  registry.add({"_relocate(object, rules, judge, follows_class, is_toppled)"},
               [](RunContext& run, Target object, const std::vector<Terms>& rules, const Judge& judge,
                  bool follows_class, bool is_toppled) {
                 if (object.id == Scene::root) fail("the scene as a whole cannot be given another place");
                 layout::Request request = request_of(run, Scene::root, object->class_id, rules, judge, object->name);
                 request.follows_class = follows_class;
                 return relocate(run, object.id, std::move(request), is_toppled);
               });
  registry.add({"_warn(message)"}, [](RunContext& run, std::string_view message) { run.warn_once(message); });
  registry.having(Effects::UsesScene, {".load", "prop_scale"});
  registry.needing(Insight::Classes,
                   {"_place", "_relocate", "prop_scale", ".load", "carry", "try_move", "layout_faults"});
}

}  // namespace pfl
