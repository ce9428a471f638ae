#include "runtime/io/gltf/merge_writer.h"

#include <cmath>
#include <tuple>

#include "runtime/io/gltf/part_list.h"
#include "runtime/io/gltf/tags.h"

namespace pfl::gltf {
namespace {

/// Most numbers of a list are whole, and are shorter without a fraction.
Json short_number(double number) {
  return std::abs(number) < 1e15 && number == std::floor(number) ? Json(static_cast<std::int64_t>(number))
                                                                 : Json(number);
}

/// Joins models into one mesh for each material, and notes where the triangles of each went.
class Joiner {
 public:
  explicit Joiner(const Scene& scene) : scene_(scene) {}

  void add(ModelId model, const Mat4& frame) {
    if (model != no_id) {
      for (const Surface& surface : scene_.model(model).surfaces) {
        const Mesh& mesh = surface.geometry->mesh();
        if (mesh.triangles.empty()) continue;
        // Filling in normals would shade flat faces smoothly, so meshes with other channels are kept apart.
        const auto [entry, is_new] = places_.try_emplace(
            {surface.material, mesh.normals.empty(), mesh.uvs.empty(), mesh.colors.empty()}, meshes_.size());
        if (is_new) meshes_.emplace_back(Mesh(), surface.material);
        Mesh& whole = meshes_[entry->second].first;
        scene_.budget().charge(1, mesh.byte_size(), "the merged meshes");
        ranges_.push_back({entry->second, whole.triangles.size(), mesh.triangles.size()});
        append_mesh(whole, mesh, frame);
      }
    }
    ends_.push_back(ranges_.size());
  }

  /// Call once, after all are added.
  Model finish() {
    Model model;
    for (auto& [mesh, material] : meshes_) {
      starts_.push_back(starts_.back() + mesh.triangles.size());
      model.surfaces.push_back({std::make_shared<const MadeGeometry>(std::move(mesh)), material});
    }
    return model;
  }

  /// A first triangle and a count for each surface of the model that was added as this one.
  void append_ranges(std::size_t added, Json::Array& numbers) const {
    numbers.reserve(numbers.size() + 2 * (ends_[added + 1] - ends_[added]));
    for (std::size_t i = ends_[added]; i < ends_[added + 1]; ++i) {
      numbers.emplace_back(starts_[ranges_[i].mesh] + ranges_[i].first);
      numbers.emplace_back(ranges_[i].count);
    }
  }

 private:
  struct Range {
    std::size_t mesh, first, count;
  };

  const Scene& scene_;
  std::map<std::tuple<MaterialId, bool, bool, bool>, std::size_t> places_;
  std::vector<std::pair<Mesh, MaterialId>> meshes_;
  std::vector<Range> ranges_;
  std::vector<std::size_t> ends_ = {0}, starts_ = {0};
};

}  // namespace

bool MergeWriter::write_mesh(Json& node, ObjectId id) {
  const MergePlan::Host* host = plan_.host(id);
  if (!host) {
    erase_tags(node, {"merged"});
    if (!scene_[id].is_derived) erase_tags(node, {"derived"});
    return false;
  }
  if (host->content == no_id) return true;
  Index& mesh = written_[host->content];
  if (mesh == no_id) mesh = write_content(plan_.contents()[host->content]);
  node.set("mesh", mesh);
  edit_tags(node).set("merged", true);
  return true;
}

void MergeWriter::write_seat(Json& node, ObjectId id) const {
  if (plan_.is_unseated(id)) erase_tags(node, {"in_part", "before_part"});
  const MergePlan::Seat* seat = plan_.seat(id);
  if (!seat) return;
  if (seat->in_part != no_id) edit_tags(node).set("in_part", seat->in_part);
  if (seat->before_part < plan_.host(seat->host)->members.size()) edit_tags(node).set("before_part", seat->before_part);
}

Index MergeWriter::write_content(const MergePlan::Content& content) {
  constexpr std::size_t bytes_of_a_part = 400;
  scene_.budget().charge(content.parts.size(), bytes_of_a_part, "the merged meshes");
  Joiner joiner(scene_);
  joiner.add(content.own_shape, Mat4(1));
  std::vector<Mat4> frames;
  frames.reserve(content.parts.size());
  for (const MergedPart& part : content.parts) {
    scene_.budget().poll();
    const KindTable::Kind& kind = plan_.kinds()[part.kind];
    frames.push_back(part.parent == no_id ? part.transform(kind.axes)
                                          : frames[part.parent] * part.transform(kind.axes));
    joiner.add(kind.shape, frames.back());
  }
  const Model model = joiner.finish();

  Json::Array own;
  joiner.append_ranges(0, own);
  Json::Array kinds;
  Json::Array rows;
  rows.reserve(content.parts.size());
  std::map<Index, std::size_t> kind_places;
  for (const MergedPart& part : content.parts) {
    const auto [place, is_new] = kind_places.try_emplace(part.kind, kinds.size());
    if (is_new) kinds.push_back(kind_entry(plan_.kinds()[part.kind]));
    const Vec3 at = part.position / scene_.metres_per_unit();
    Json::Array row{place->second, part.parent == no_id ? -1 : std::int64_t{part.parent}, short_number(at.x),
                    short_number(at.y), short_number(at.z)};
    joiner.append_ranges(rows.size() + 1, row);
    rows.emplace_back(std::move(row));
  }

  Json entry;
  if (const std::string& name = scene_[content.example].name; !name.empty()) entry.set("name", name);
  for (const Surface& surface : model.surfaces)
    entry.edit("primitives").push(meshes_.primitive_of(surface.geometry->mesh(), surface.material));
  Json& list = edit_tags(entry);
  list.set("mesh_hash", hash_triangles(model, scene_.metres_per_unit(), scene_.budget()));
  list.set_list("own", std::move(own));
  list.set("kinds", std::move(kinds));
  list.set("parts", std::move(rows));
  return draft_.add(Kind::Mesh, std::move(entry));
}

Json MergeWriter::kind_entry(const KindTable::Kind& kind) {
  constexpr std::size_t bytes_of_a_kind = 800;
  scene_.budget().charge(1, bytes_of_a_kind, "the merged meshes");
  Json entry = Json::Object();
  if (const std::string& name = scene_[kind.example].name; !name.empty()) entry.set("name", name);
  tags_.write_object(entry, kind.example);
  if (kind.axes != Mat3(1))
    for (int i = 0; i < 9; ++i) entry.edit("axes").push(short_number(kind.axes[i / 3][i % 3]));
  return entry;
}

bool MergeWriter::finish(const File& file, std::span<const ObjectId> objects, std::span<const Fate> fates) {
  std::set<Index> left;
  std::set<Index> used;
  for (const Index index : file.nodes_with_others) {
    if (!is_merged_host(file.nodes[index].others()) || file.nodes[index].mesh == no_id) continue;
    const bool has_left = fates[index].is_emptied || (objects[index] != no_id && plan_.is_rewritten(objects[index]));
    (has_left ? left : used).insert(file.nodes[index].mesh);
  }
  for (const Index mesh : left)
    if (!used.contains(mesh))
      erase_tags(draft_.json.edit("meshes").items()[mesh], {"mesh_hash", "own", "kinds", "parts"});
  return !written_.empty() || !used.empty();
}

}  // namespace pfl::gltf
