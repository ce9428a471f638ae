#include "runtime/io/gltf/merge_writer.h"

#include <cmath>
#include <tuple>

#include "runtime/base/parallel.h"
#include "runtime/io/gltf/part_list.h"
#include "runtime/io/gltf/tags.h"

namespace pfl::gltf {
namespace {

/// Rough sizes of their JSON in memory.
constexpr std::size_t bytes_of_a_part = 100, bytes_of_a_kind = 600, bytes_of_a_primitive = 6000;
constexpr std::string_view charged_as = "the merged meshes";

/// Most numbers of a list are whole, and are shorter without a fraction.
Json short_number(double number) {
  return std::abs(number) < 1e15 && number == std::floor(number) ? Json(static_cast<std::int64_t>(number))
                                                                 : Json(number);
}

/// Joins models into one mesh for each material, and notes where the triangles of each went.
class Joiner {
 public:
  explicit Joiner(const Scene& scene) : scene_(scene) {}

  /// Gives how many surfaces have been added so far.
  std::size_t add(ModelId model, const Mat4& frame) {
    if (model == no_id) return ranges_.size();
    for (const Surface& surface : scene_.model(model).surfaces) {
      const Mesh& mesh = surface.geometry->mesh();
      if (mesh.triangles.empty()) continue;
      // Filling in normals would shade flat faces smoothly, so meshes with other channels are kept apart.
      const auto [entry, is_new] = places_.try_emplace(
          {surface.material, mesh.normals.empty(), mesh.uvs.empty(), mesh.colors.empty()}, meshes_.size());
      if (is_new) meshes_.emplace_back(Mesh(), surface.material);
      Mesh& whole = meshes_[entry->second].first;
      scene_.budget().charge(1, mesh.byte_size() + (is_new ? bytes_of_a_primitive : 0), charged_as);
      ranges_.push_back({entry->second, whole.triangles.size(), mesh.triangles.size()});
      append_mesh(whole, mesh, frame);
    }
    return ranges_.size();
  }

  /// For each surface that was added, its first triangle and count, numbered through all the meshes.
  std::vector<std::pair<std::size_t, std::size_t>> ranges() const {
    std::vector<std::size_t> starts = {0};
    for (const auto& entry : meshes_) starts.push_back(starts.back() + entry.first.triangles.size());
    std::vector<std::pair<std::size_t, std::size_t>> all;
    all.reserve(ranges_.size());
    for (const Range& range : ranges_) all.emplace_back(starts[range.mesh] + range.first, range.count);
    return all;
  }

  Model model() && {
    Model joined;
    for (auto& [mesh, material] : meshes_)
      joined.surfaces.push_back({std::make_shared<const MadeGeometry>(std::move(mesh)), material});
    return joined;
  }

 private:
  struct Range {
    std::size_t mesh, first, count;
  };

  const Scene& scene_;
  std::map<std::tuple<MaterialId, bool, bool, bool>, std::size_t> places_;
  std::vector<std::pair<Mesh, MaterialId>> meshes_;
  std::vector<Range> ranges_;
};

}  // namespace

void MergeWriter::Joined::append_ranges(std::size_t owner, Json::Array& numbers) const {
  numbers.reserve(numbers.size() + 2 * (starts[owner + 1] - starts[owner]));
  for (std::size_t i = starts[owner]; i < starts[owner + 1]; ++i) {
    numbers.emplace_back(ranges[i].first);
    numbers.emplace_back(ranges[i].second);
  }
}

bool MergeWriter::write_mesh(Json& node, ObjectId id) {
  const MergePlan::Host* host = plan_.host(id);
  if (!host) {
    erase_tags(node, {"merged"});
    if (!scene_[id].is_derived) erase_tags(node, {"derived"});
    return false;
  }
  if (host->content == no_id) return true;
  Index& mesh = written_[host->content];
  if (mesh == no_id) mesh = write_content(host->content);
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

MergeWriter::Joined MergeWriter::join(const MergePlan::Content& content) const {
  Joiner joiner(scene_);
  Joined joined{.starts = {0, joiner.add(content.own_shape, Mat4(1))}};
  std::vector<Mat4> frames;
  frames.reserve(content.parts.size());
  for (const MergedPart& part : content.parts) {
    scene_.budget().poll();
    const KindTable::Kind& kind = plan_.kinds()[part.kind];
    const Mat4 transform = part.transform(kind.axes);
    frames.push_back(part.parent == no_id ? transform : frames[part.parent] * transform);
    joined.starts.push_back(joiner.add(kind.shape, frames.back()));
  }
  joined.ranges = joiner.ranges();
  const Model model = std::move(joiner).model();
  joined.hash = hash_triangles(model, scene_.metres_per_unit(), scene_.budget());
  for (const Surface& surface : model.surfaces) joined.surfaces.push_back(meshes_.pack(surface));
  return joined;
}

MergeWriter::Listing MergeWriter::list(const MergePlan::Content& content) const {
  scene_.budget().charge(content.parts.size(), bytes_of_a_part, charged_as);
  const Joined& joined = joined_.at(content.twin);
  Listing listing;
  std::string& text = listing.rows.text;
  // Both give a place in `kinds`: that of a kind, and the first for a plain kind.
  std::unordered_map<Index, Index> places;
  std::unordered_map<Index, Index> firsts;
  for (std::size_t owner = 1; const MergedPart& part : content.parts) {
    const auto [place, is_new] = places.try_emplace(part.kind, static_cast<Index>(listing.kinds.size()));
    if (is_new) {
      const auto [first, is_first] = firsts.try_emplace(plan_.kinds()[part.kind].plain, place->second);
      listing.kinds.emplace_back(part.kind, is_first ? no_id : first->second);
    }
    const Vec3 at = part.position / scene_.metres_per_unit();
    Json::Array row{place->second, part.parent == no_id ? -1 : std::int64_t{part.parent}, short_number(at.x),
                    short_number(at.y), short_number(at.z)};
    joined.append_ranges(owner++, row);
    text += text.empty() ? '[' : ',';
    Json(std::move(row)).write(text);
  }
  text += ']';
  return listing;
}

void MergeWriter::prepare_from(Index first) {
  // Enough to share among threads, and few enough to stay in their caches.
  constexpr std::size_t most_parts = 20'000;
  std::vector<std::pair<const MergePlan::Content*, Joined*>> joins;
  std::vector<std::pair<const MergePlan::Content*, Listing*>> lists;
  std::size_t part_count = 0;
  for (Index id = first; id < written_.size() && part_count <= most_parts; ++id) {
    if (written_[id] != no_id || listings_.contains(id)) continue;
    const MergePlan::Content& content = plan_.contents()[id];
    if (!joined_.contains(content.twin)) joins.emplace_back(&content, &joined_[content.twin]);
    lists.emplace_back(&content, &listings_[id]);
    part_count += content.parts.size();
  }
  parallel_for(scene_.budget(), joins.size(), [&](std::size_t i) { *joins[i].second = join(*joins[i].first); });
  parallel_for(scene_.budget(), lists.size(), [&](std::size_t i) { *lists[i].second = list(*lists[i].first); });
}

Index MergeWriter::write_content(Index id) {
  const MergePlan::Content& content = plan_.contents()[id];
  if (!listings_.contains(id)) prepare_from(id);
  Listing listing = std::move(listings_.extract(id).mapped());
  Joined& joined = joined_.at(content.twin);
  if (joined.primitives.is_null()) joined.primitives = meshes_.primitives_of(std::move(joined.surfaces));

  Json::Array own;
  joined.append_ranges(0, own);
  Json::Array kinds;
  for (const auto& [kind, like] : listing.kinds) kinds.push_back(kind_entry(kind, like));

  Json entry;
  if (const std::string& name = scene_[content.example].name; !name.empty()) entry.set("name", name);
  entry.set("primitives", joined.primitives);
  Json& tags = edit_tags(entry);
  tags.set("mesh_hash", joined.hash);
  tags.set_list("own", std::move(own));
  tags.set("kinds", std::move(kinds));
  tags.set("parts", std::move(listing.rows));
  return draft_.add(Kind::Mesh, std::move(entry));
}

Json MergeWriter::kind_entry(Index id, Index like) {
  scene_.budget().charge(1, bytes_of_a_kind, charged_as);
  const KindTable::Kind& kind = plan_.kinds()[id];
  Json entry = Json::Object();
  if (like != no_id) {
    entry.set("like", like);
  } else {
    if (const std::string& name = scene_[kind.example].name; !name.empty()) entry.set("name", name);
    tags_.write_class(entry, kind.example);
    for (int i = 0; i < 9 && kind.axes != Mat3(1); ++i) entry.edit("axes").push(short_number(kind.axes[i / 3][i % 3]));
  }
  if (id != kind.plain) tags_.write_attributes(entry, kind.example);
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
