#include "runtime/direction/map_fitting.h"

#include <algorithm>

#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/direction/census.h"
#include "runtime/io/gltf/maps_writer.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/engine_names.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/roles.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

bool shows_baked_paint(const Scene& scene, ObjectId id) {
  const auto is_baked = [&](const Surface& surface) { return gltf::was_baked(scene.material(surface.material)); };
  return scene[id].model != no_id && std::ranges::any_of(scene.model(scene[id].model).surfaces, is_baked);
}

/// Such a row is about triangles rather than objects, and inference makes parts of them.
bool gives_only_material(const RowSelector& selector) {
  return !selector.material.empty() && selector.id.empty() && selector.name.empty() && !selector.box;
}

/// `House*` means the house, and not its collider as well. `House*-col` means that.
bool may_mean_collider(const RowSelector& selector) {
  return !selector.id.empty() ||
         (!selector.name.empty() && (!has_wildcard(selector.name) || read_engine_name(selector.name)));
}

bool has_tags(const MapRow& row) { return !row.class_name.empty() || !row.substance.empty(); }

std::string describe(const RowSelector& selector) {
  std::vector<std::string> parts;
  if (!selector.id.empty()) parts.push_back(fmt::format("has the id `{}`", selector.id));
  if (!selector.name.empty()) parts.push_back(fmt::format("is called `{}`", selector.name));
  if (!selector.material.empty()) parts.push_back(fmt::format("has the material `{}`", selector.material));
  if (selector.box) parts.emplace_back("lies wholly in its box");
  return list_in_words(parts, "and");
}

bool is_below_any(const Scene& scene, ObjectId id, const std::vector<ObjectId>& ascending) {
  for (id = scene[id].parent; id != no_id && id >= ascending.front(); id = scene[id].parent)
    if (std::ranges::binary_search(ascending, id)) return true;
  return false;
}

bool is_lost_on_colliders(const Scene& scene, const MapRow& row, const std::vector<ObjectId>& objects) {
  if (row.class_name.empty() || gives_only_material(row.selector) || may_mean_collider(row.selector)) return false;
  return std::ranges::none_of(objects, [&](ObjectId id) {
    return scene[id].role == Role::Visible || scene.vocabulary().class_name(scene[id].class_id) == row.class_name;
  });
}

void set_substance(Scene& scene, ObjectId id, const std::string& substance) {
  scene.findings[id].substances = {{scene.vocabulary().class_named(substance), 1}};
  // The map overrules what an earlier run saved.
  const AttributeId assigned = scene.vocabulary().attribute_named(substance_attribute);
  if (std::ranges::count(scene.own_attributes(id), assigned, &Attributes::value_type::first) > 0)
    scene.set_attribute(id, assigned, {substance});
}

void set_strength_and_seed(DirectedFilter& filter, const MapRow& row, ObjectId id) {
  if (row.strength) filter.strengths[id] = *row.strength;
  if (row.seed) filter.seeds[id] = *row.seed;
}

}  // namespace

MaterialHints MapFitting::material_hints() {
  MaterialHints hints;
  const Selection selection(scene_);
  for (const MapRow& row : map_.rows) {
    if (!has_tags(row) || !gives_only_material(row.selector)) continue;
    for (const MaterialId id : selection.materials_named(row.selector.material)) {
      MaterialHint& hint = hints[id];
      if (!row.class_name.empty()) hint.class_id = scene_.vocabulary().class_named(row.class_name);
      if (!row.substance.empty()) hint.substance = scene_.vocabulary().class_named(row.substance);
      if (hint.reason.empty() || !row.class_name.empty()) hint.reason = map_.place_of(row) + " says so";
    }
  }
  return hints;
}

void MapFitting::find_anchored_objects() {
  if (std::exchange(anchored_among_, scene_.id_count()) == scene_.id_count()) return;
  std::map<std::string, Anchor> by_id;
  for (const MapRow& row : map_.rows)
    if (row.anchor) by_id.emplace(row.selector.id, *row.anchor);
  if (by_id.empty()) return;
  std::vector<Anchor> old;
  old.reserve(by_id.size());
  for (const auto& [id, anchor] : by_id) old.push_back(anchor);
  const std::vector<ObjectId> found = find_again(old, make_anchors(scene_), scene_.budget());
  for (std::size_t i = 0; const auto& [id, anchor] : by_id) anchored_[id] = found[i++];
}

std::vector<ObjectId> MapFitting::objects_of(const MapRow& row, Selection& selection) const {
  std::vector<ObjectId> with_id;
  if (const auto anchored = anchored_.find(row.selector.id); anchored != anchored_.end()) {
    if (anchored->second != no_id && !scene_[anchored->second].is_removed) with_id = {anchored->second};
  } else if (!row.selector.id.empty()) {
    with_id = selection.with_id(row.selector.id);
  }
  return selection.matching(row.selector, std::move(with_id));
}

bool MapFitting::tag(const MapRow& row, const std::vector<ObjectId>& objects) {
  if (!has_tags(row) || gives_only_material(row.selector)) return false;
  const bool is_exact = may_mean_collider(row.selector);
  bool has_new_class = false;
  for (const ObjectId id : objects) {
    if (id == Scene::root || (!is_exact && scene_[id].role != Role::Visible)) continue;
    if (!row.class_name.empty() && (!row.selector.material.empty() || !is_below_any(scene_, id, objects))) {
      const ClassId class_id = scene_.vocabulary().class_named(row.class_name);
      has_new_class |= class_id != scene_[id].class_id;
      if (class_id != scene_[id].class_id && scene_[id].role != Role::Visible) clear_roles(scene_, id);
      scene_.set_class(id, class_id);
      Finding& finding = scene_.findings[id];
      finding.evidence = Evidence::Map;
      finding.confidence = 1;
      finding.reason = map_.place_of(row) + " says so";
    }
    if (row.substance.empty()) continue;
    for (const ObjectId within : row.selector.material.empty() ? contents_of(scene_, id) : std::vector{id})
      if (within == id || (has_own_mesh(scene_, within) && is_drawn(scene_[within].role)))
        set_substance(scene_, within, row.substance);
  }
  return has_new_class;
}

void MapFitting::tag_objects(bool knows_scale) {
  if (std::ranges::none_of(map_.rows, has_tags)) return;
  find_anchored_objects();
  Selection selection(scene_);
  bool has_new_class = false;
  // With a material, a row may turn out to mean only a part.
  for (const MapRow& row : map_.rows)
    if (has_tags(row) && row.selector.material.empty() && (knows_scale || !row.selector.box))
      has_new_class |= tag(row, objects_of(row, selection));
  if (has_new_class) assign_roles(scene_);
}

void MapFitting::set_attributes(const MapRow& row, const std::vector<ObjectId>& objects, Diagnostics& diagnostics) {
  for (const AttributeSetting& setting : row.attributes) {
    bool is_set = false;
    for (const ObjectId id : objects) {
      if (!is_drawn(scene_[id].role) && objects.size() > 1) continue;
      for (const AttributeFacts& attribute : catalog_.facts_of(scene_.vocabulary(), scene_[id].class_id).attributes) {
        const auto value = setting.values.find(attribute.saved_name);
        if (value == setting.values.end()) continue;
        scene_.set_attribute(id, scene_.vocabulary().attribute_named(attribute.saved_name), value->second);
        is_set = true;
      }
    }
    if (is_set) continue;
    const Object& first = scene_[objects[0]];
    std::vector<std::string> names;
    for (const AttributeFacts& attribute : catalog_.facts_of(scene_.vocabulary(), first.class_id).attributes)
      names.push_back(attribute.name);
    const bool has_name = std::ranges::any_of(names, [&](const auto& name) { return same_name(name, setting.name); });
    diagnostics.error({},
                      fmt::format("{}: `{}` is of the class `{}`, {} `{}`", map_.place_of(row), first.name,
                                  spelled_class(scene_, first.class_id),
                                  has_name ? "and the value does not fit its" : "which has no attribute", setting.name),
                      "it has " + list_in_words(names, "and") + "; the column `class` gives it another class");
  }
}

std::shared_ptr<const MaskSource> MapFitting::mask_of(const MapRow& row, const std::vector<ObjectId>& objects,
                                                      const Files& files) const {
  Bounds extent = row.selector.box.value_or(Bounds());
  for (const ObjectId id : objects)
    if (!row.selector.box && !is_below_any(scene_, id, objects)) extent.include(world_bounds(scene_, id));
  try {
    return read_mask(row.mask, files, Path(map_.sheet.file_name).parent_path(), extent, scene_.budget());
  } catch (const Error& error) {
    throw Error(fmt::format("{}: in `mask`, {}", map_.place_of(row), error.what()), error.hint());
  }
}

void MapFitting::direct(const MapRow& row, const std::vector<ObjectId>& objects, const Files& files,
                        Directions& directions, Diagnostics& diagnostics) const {
  const auto filter = directions.filters.find(hash_text(row.filter));
  const bool directs_filter = filter != directions.filters.end();
  if (!row.is_locked && !directs_filter) return;
  if (row.is_locked) directions.access.resize(scene_.id_count(), Access::Open);
  const auto mask = directs_filter && !row.mask.empty() ? mask_of(row, objects, files) : nullptr;
  ObjectId baked = no_id;
  for (const ObjectId top : objects) {
    if (row.selector.material.empty() && is_below_any(scene_, top, objects)) continue;
    for (const ObjectId id : row.selector.material.empty() ? contents_of(scene_, top) : std::vector{top}) {
      if (row.is_locked) directions.access[id] = *row.is_locked ? Access::Locked : Access::Open;
      if (directs_filter) set_strength_and_seed(filter->second, row, id);
      if (mask) filter->second.masks[id] = mask;
      if (mask && baked == no_id && shows_baked_paint(scene_, id)) baked = id;
    }
  }
  if (baked != no_id && reads_surface(*mask))
    diagnostics.warning({},
                        fmt::format("{}: the mask cannot fit `{}`, as an earlier bake took its vertex colours and UVs",
                                    map_.place_of(row), scene_[baked].name),
                        "apply all the filters to the original in one run, or use a mask from above");
}

void MapFitting::warn_of_no_match(const MapRow& row, Selection& selection, Diagnostics& diagnostics) const {
  const RowSelector& selector = row.selector;
  std::string hint;
  if (!selector.name.empty() && selection.with_name(selector.name).empty())
    hint = suggest(selector.name, selection.names(false));
  if (!selector.material.empty() && selection.materials_named(selector.material).empty())
    hint = suggest(selector.material, selection.names(true));
  diagnostics.warning({}, fmt::format("{} matches nothing: no object {}", map_.place_of(row), describe(selector)),
                      hint.empty() ? "`pfl inspect` lists the objects" : hint);
}

void MapFitting::finish(const Files& files, Directions& directions, Diagnostics& diagnostics) {
  find_anchored_objects();
  Selection selection(scene_);
  std::vector<std::pair<const MapRow*, std::vector<ObjectId>>> matches;
  for (const MapRow& row : map_.rows) {
    if (!row.says_anything()) continue;
    std::vector<ObjectId> objects = objects_of(row, selection);
    scene_.budget().charge(objects.size(), sizeof(ObjectId), "the map");
    if (objects.empty()) {
      warn_of_no_match(row, selection, diagnostics);
    } else {
      if (is_lost_on_colliders(scene_, row, objects))
        diagnostics.warning({},
                            fmt::format("{} matches only colliders and helpers, such as `{}`, so it gives no class",
                                        map_.place_of(row), scene_[objects[0]].name),
                            "to change theirs, give an id, a whole name, or a pattern with their mark, as `Wall*-col`");
      tag(row, objects);
      matches.emplace_back(&row, std::move(objects));
    }
  }
  // Only now is each object's class final, and with that its attributes.
  for (const auto& [row, objects] : matches) {
    set_attributes(*row, objects, diagnostics);
    direct(*row, objects, files, directions, diagnostics);
  }
  for (auto& [name, filter] : directions.filters) {
    if (filter.takes_masks) continue;
    for (const auto& [id, mask] : std::exchange(filter.masks, {}))
      filter.strengths.try_emplace(id, 1).first->second *= Masks{{mask}}.mean(scene_, id);
  }
}

std::vector<CorrectedRow> MapFitting::corrected_rows() const {
  std::vector<CorrectedRow> corrected;
  for (const MapRow& row : map_.rows) {
    const SheetRow& written = map_.sheet.rows[row.index];
    if (corrections_in(written).empty()) continue;
    const auto anchored = anchored_.find(row.selector.id);
    corrected.emplace_back(written, anchored == anchored_.end() ? no_id : anchored->second);
  }
  return corrected;
}

}  // namespace pfl
