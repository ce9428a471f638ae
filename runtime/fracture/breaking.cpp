#include "runtime/fracture/breaking.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/fracture/cutting.h"
#include "runtime/fracture/meshing.h"
#include "runtime/fracture/shards.h"
#include "runtime/fracture/solids.h"
#include "runtime/fracture/support.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/identity.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/overlay.h"
#include "runtime/spatial/queries.h"

namespace pfl::fracture {
namespace {

/// These are in cells. What reaches further than the first from all that is lost is taken to be held there.
constexpr double surroundings = 8, contact_gap = 0.08, disturbance = 0.7, largest_shard = 3.5, smallest_shard = 0.2;

ObjectId holder_among(const Scene& scene, ObjectId id, std::initializer_list<std::string_view> classes) {
  return find_holder(scene, id, [&](ObjectId holder) { return is_standard(scene, holder, classes); });
}

/// Not a part of a building that stands on it.
bool is_land(const Scene& scene, ObjectId id) {
  const ObjectId holder = holder_among(scene, id, {"Land", "Building"});
  return holder != no_id && is_standard(scene, holder, {"Land"});
}

class Demolition {
 public:
  Demolition(Scene& scene, const SceneIndex& index, const Makeups& makeups, const Blow& blow)
      : scene_(scene),
        index_(index),
        makeups_(makeups),
        blow_(blow),
        cell_(largest(blow.cell_size)),
        voronoi_(blow.cell_size, blow.seed) {}

  Aftermath run() && {
    std::vector<Solid> solids = solids_of(index_, makeups_);
    const std::vector<ModelId> before = models();
    for (Solid& solid : solids) cut(std::move(solid));
    has_asked_ = true;
    if (models() != before) fail("the function that gives the damage has changed what is being broken");
    if (losses_.empty() && !blow_.always_lines) return {};
    if (!losses_.empty()) {
      add_bystanders();
      const LumpIndex faces(lumps_);
      const SupportRules rules{contact_gap * cell_, disturbance * cell_,
                               std::bind_front(&Demolition::is_anchored, this)};
      for (const Indices& fallen : let_fall(lumps_, faces, losses_, rules, scene_.budget())) break_up(fallen);
      trim_followers(faces);
    }
    for (auto& [cell, pieces] : pieces_)
      for (const Faces& cluster : clustered(std::move(pieces), contact_gap * cell_ / 8)) add_shard(cluster);
    std::ranges::sort(result_.shards, {}, [](const Shard& shard) { return std::pair(shard.center.y, shard.key); });
    revise_objects();
    return std::move(result_);
  }

 private:
  std::vector<ModelId> models() const {
    std::vector<ModelId> found;
    for (const auto& [id, makeup] : makeups_) found.push_back(scene_[id].is_removed ? no_id : scene_[id].model);
    return found;
  }

  CellTest test_for(ObjectId id) {
    return [this, toughness = makeups_.at(id).toughness](CellId cell) {
      const auto [known, is_new] = damages_.try_emplace(cell, -unlimited);
      if (is_new && !has_asked_)
        if (const Vec3 site = voronoi_.site(cell); touches(blow_.within, {site, site}))
          known->second = blow_.damage(site);
      return known->second > toughness;
    };
  }

  void note_removed(const Faces& faces) {
    for (const Face& face : faces)
      if (face.kind == FaceKind::Whole) revisions_[face.object].removed.emplace(face.surface, face.triangle);
  }

  void keep_pieces(Cut& cut) {
    for (const CellId cell : cut.cells())
      if (unit_draw(hash_combine(~blow_.seed, cell)) < blow_.debris)
        std::ranges::move(connected_sets(cut.piece(cell)), std::back_inserter(pieces_[cell]));
  }

  void add_lump(Solid solid, bool is_changed) {
    const Bounds box = bounds_of(solid.faces);
    lumps_.push_back({std::move(solid), box, is_changed});
  }

  void cut(Solid solid) {
    const Bounds box = bounds_of(solid.faces);
    lowest_ = std::min(lowest_, box.min.y);
    if (box_distance(box, blow_.within) > 2 * cell_) {
      add_lump(std::move(solid), false);
      return;
    }
    Cut cut(solid, voronoi_, test_for(solid.faces[0].object), blow_.within, scene_.budget());
    const std::vector<CellId> cells = cut.cells();
    if (cells.empty()) {
      add_lump(std::move(solid), false);
      return;
    }
    for (const CellId cell : cells)
      if (lost_cells_.insert(cell).second) losses_.push_back(voronoi_.cell(cell).box);
    keep_pieces(cut);
    note_removed(solid.faces);
    for (Faces& faces : connected_sets(cut.remainder())) add_lump({std::move(faces), solid.is_closed}, true);
    cut_lumps_.push_back({std::move(solid), box});
  }

  /// What is not cut itself, but may hang on what is.
  void add_bystanders() {
    for (const Bounds& loss : losses_) around_.include(grown(loss, surroundings * cell_));
    for (const Lump& lump : lumps_) around_.include(lump.box);
    std::set<ObjectId> near;
    index_.around(around_, 0, [&](const Patch& patch) {
      if (!patch.is_point && !makeups_.contains(patch.object)) near.insert(patch.object);
      return 0.0;
    });
    for (const ObjectId id : near) {
      if (holder_among(scene_, id, {"Tree", "Sky", "Cloud"}) != no_id) continue;
      if (!can_be_cut(scene_, id) || !blow_.may_change(id) || is_land(scene_, id)) {
        fixed_.insert(id);
        continue;
      }
      Faces faces = faces_of(scene_, id);
      std::erase_if(faces, [&](const Face& face) { return !touches(corner_bounds(face.corners), around_); });
      for (Faces& set : connected_sets(std::move(faces))) add_lump({std::move(set)}, false);
    }
  }

  /// The level that the object's building stands on, or else the whole scene, even if there is no ground.
  double base_of(ObjectId id) {
    const ObjectId building = holder_among(scene_, id, {"Building"});
    const double own = makeups_.contains(id) ? lowest_ : -unlimited;
    if (building == no_id && makeups_.contains(id)) return own;
    const auto [known, is_new] = bases_.try_emplace(building == no_id ? Scene::root : building);
    if (is_new) known->second = index_.body_of(known->first).tight_bounds().min.y;
    return std::max(known->second, own);
  }

  bool is_anchored(const Lump& lump, double gap) {
    if (!encloses(around_, lump.box) || lump.box.min.y <= base_of(lump.solid.faces[0].object) + gap) return true;
    bool is_held = false;
    const double radius = glm::length(lump.box.size()) / 2 + gap;
    index_.around(lump.box, gap, [&](const Patch& patch) {
      if (is_held || !fixed_.contains(patch.object)) return gap;
      patch.around(lump.box.center(), radius, [&](std::uint32_t triangle) {
        const Corners corners = patch.corners(triangle);
        is_held = is_held || (box_distance(corner_bounds(corners), lump.box) <= gap &&
                              are_in_contact(lump.solid.faces, {{corners}}, gap));
        return is_held ? stop_searching : radius;
      });
      return gap;
    });
    return is_held;
  }

  void add_shard(const Faces& faces) {
    const Bounds box = bounds_of(faces);
    if (largest(box.size()) < smallest_shard * cell_) return;
    Shard shard = shard_of(scene_, faces, hash_roughly(blow_.seed, box.center()), makeups_);
    if (!shard.model.surfaces.empty()) result_.shards.push_back(std::move(shard));
  }

  /// What is small falls in one piece.
  void break_up(const Indices& fallen) {
    Faces all;
    for (const std::uint32_t lump : fallen) std::ranges::copy(lumps_[lump].solid.faces, std::back_inserter(all));
    const Bounds box = bounds_of(all);
    losses_.push_back(box);
    note_removed(all);
    if (largest(box.size()) <= largest_shard * cell_) {
      if (unit_draw(hash_roughly(~blow_.seed, box.center())) < blow_.debris) add_shard(all);
      return;
    }
    for (const std::uint32_t lump : fallen) {
      Cut cut(lumps_[lump].solid, voronoi_, [](CellId) { return true; }, grown(box, 2 * cell_), scene_.budget());
      keep_pieces(cut);
    }
  }

  /// Overlays of paint, lower levels of detail and colliders lose what the faces that are nearest to them lose.
  void trim_followers(const LumpIndex& remains) {
    constexpr double overlay_reach = 0.03;
    Bounds lost;
    for (const Bounds& loss : losses_) lost.include(grown(loss, cell_));
    std::optional<LumpIndex> originals;
    for (ObjectId id = 1; id < scene_.id_count(); ++id) {
      const Object& object = scene_[id];
      if (object.is_removed || object.model == no_id) continue;
      const std::vector<Surface>& surfaces = scene_.model(object.model).surfaces;
      for (std::uint32_t surface = 0; surface < surfaces.size(); ++surface) {
        const bool is_shown = is_drawn(object.role);
        if ((is_shown && !is_overlay(surfaces[surface])) || !blow_.may_change(id) || !can_be_cut(scene_, id)) continue;
        if (!touches(mesh_bounds(shown_by(*surfaces[surface].geometry).mesh(), scene_.world_transform(id)), lost))
          continue;
        if (!originals) originals.emplace(cut_lumps_);
        for (const Face& face : faces_of(scene_, id, surface))
          if (touches(corner_bounds(face.corners), lost))
            trim(face, *originals, remains, is_shown ? overlay_reach : cell_);
      }
    }
  }

  void trim(const Face& face, const LumpIndex& originals, const LumpIndex& remains, double reach) {
    const auto middle = [](const Face& one) { return point_at(one.corners, Vec2(1.0 / 3)); };
    const Solid sheet{{face}};
    Faces rest = sheet.faces;
    if (const auto original = originals.nearest(middle(face), reach))
      rest = Cut(sheet, voronoi_, test_for(original->face->object), blow_.within, scene_.budget()).remainder();
    std::erase_if(rest, [&](const Face& one) {
      const auto nearest = remains.nearest(middle(one), reach);
      return nearest && lumps_[nearest->lump].has_fallen;
    });
    if (rest.size() == 1 && rest[0].kind == FaceKind::Whole) return;
    note_removed(sheet.faces);
    std::ranges::copy(rest, std::back_inserter(revisions_[face.object].added));
  }

  void revise_objects() {
    for (const Lump& lump : lumps_) {
      if (lump.has_fallen) continue;
      for (const Face& face : lump.solid.faces) {
        if (face.kind == FaceKind::Covered) continue;
        if (face.kind != FaceKind::Whole) {
          revisions_[face.object].added.push_back(face);
        } else if (lump.is_changed) {
          revisions_[face.object].removed.erase({face.surface, face.triangle});
        }
      }
    }
    for (const auto& [id, revision] : revisions_) {
      if (revision.removed.empty() && revision.added.empty()) continue;
      scene_.budget().poll();
      revise(scene_, id, revision, makeups_);
      result_.changed.push_back(id);
    }
  }

  Scene& scene_;
  const SceneIndex& index_;
  const Makeups& makeups_;
  const Blow& blow_;
  double cell_;
  Voronoi voronoi_;
  std::unordered_map<CellId, double> damages_;
  /// The script's function is not called once the scene is being read, as it could change that.
  bool has_asked_ = false;

  /// What is left, and the solids that were cut as they were before.
  std::vector<Lump> lumps_, cut_lumps_;
  std::set<CellId> lost_cells_;
  std::vector<Bounds> losses_;
  std::map<CellId, std::vector<Faces>> pieces_;

  Bounds around_;
  /// What holds all that touches it.
  std::set<ObjectId> fixed_;
  double lowest_ = unlimited;
  std::map<ObjectId, double> bases_;

  std::map<ObjectId, Revision> revisions_;
  Aftermath result_;
};

}  // namespace

Aftermath cut_away(Scene& scene, const SceneIndex& index, const Makeups& makeups, const Blow& blow) {
  return Demolition(scene, index, makeups, blow).run();
}

}  // namespace pfl::fracture
