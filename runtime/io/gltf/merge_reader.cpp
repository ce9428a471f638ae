#include "runtime/io/gltf/merge_reader.h"

#include <algorithm>
#include <numeric>

#include "runtime/io/context.h"
#include "runtime/io/gltf/part_list.h"
#include "runtime/io/gltf/tags.h"
#include "runtime/math/transform.h"
#include "runtime/scene/subset.h"

namespace pfl::gltf {
namespace {

/// A part's kind, parent and position come before its ranges.
constexpr std::size_t range_start = 5;

class ListReader {
 public:
  ListReader(Scene& scene, const Model& whole, double metres_per_unit)
      : scene_(scene), whole_(whole), metres_per_unit_(metres_per_unit), ranges_(whole) {}

  MergedMesh read(const Json& list) && {
    const std::span<const Json> kinds = list.list("kinds");
    const std::span<const Json> rows = list.list("parts");
    constexpr std::size_t bytes_of_a_row = 400;
    scene_.budget().charge(rows.size() + kinds.size(), bytes_of_a_row, "its parts");
    mesh_.own = within("own", [&] { return model_of(ranges_.read_surfaces(list.list("own")), Mat4(1)); });
    for (std::size_t i = 0; i < kinds.size(); ++i) within("kinds", i, [&] { read_kind(kinds[i]); });
    first_ranges_.resize(kinds.size());
    for (std::size_t i = 0; i < rows.size(); ++i) within("parts", i, [&] { read_part(rows[i].items()); });
    if (!ranges_.has_read_all()) fail("`own` and `parts` leave out some triangles of the mesh");
    for (std::size_t i = 0; i < kinds.size(); ++i) mesh_.kinds[i].model = mesh_.kinds[originals_[i]].model;
    return std::move(mesh_);
  }

 private:
  void read_kind(const Json& entry) {
    if (!entry.is_object()) fail("it must be an object");
    Vocabulary& vocabulary = scene_.vocabulary();
    const std::size_t like = entry.size("like", mesh_.kinds.size());
    if (entry.has("like") && like >= mesh_.kinds.size()) fail("`like` must name an earlier kind");
    MergedMesh::Kind kind;
    if (entry.has("like")) {
      const MergedMesh::Kind& other = mesh_.kinds[like];
      kind = {.name = other.name, .class_id = other.class_id, .axes = other.axes};
    } else {
      kind.name = entry.text("name", "");
      if (entry.has("class")) kind.class_id = vocabulary.class_named(entry.text("class"));
      const std::vector<double> axes = entry.numbers("axes", 9);
      for (int i = 0; i < 9 && !axes.empty(); ++i) kind.axes[i / 3][i % 3] = axes[i];
    }
    const auto refuse_link = [](const Json&) -> ObjectId { fail("an attribute of a kind cannot link to an object"); };
    for (const auto& [name, value] : entry.object("attributes").members())
      kind.attributes.emplace_back(vocabulary.attribute_named(name), decode_attribute(value, refuse_link));
    originals_.push_back(entry.has("like") ? originals_[like] : like);
    mesh_.kinds.push_back(std::move(kind));
  }

  void read_part(std::span<const Json> row) {
    scene_.budget().poll();
    if (row.size() < range_start || !std::ranges::all_of(row, [](const Json& item) { return !!item.as_number(); }))
      fail("it must be a list of numbers: a kind, a parent, a position and ranges of triangles");
    const std::optional<std::size_t> kind = row[0].as_size();
    if (!kind || *kind >= mesh_.kinds.size()) fail("its kind does not exist");
    const std::optional<std::size_t> parent = row[1].as_size();
    if (parent ? *parent >= mesh_.parts.size() : row[1].as_number() != -1)
      fail("its parent must be an earlier part, or -1 for the node");
    const Vec3 position(*row[2].as_number(), *row[3].as_number(), *row[4].as_number());
    const MergedPart& part = mesh_.parts.emplace_back(MergedPart{
        static_cast<Index>(*kind), parent ? static_cast<Index>(*parent) : no_id, position * metres_per_unit_});

    const Mat4 transform = part.transform(mesh_.kinds[*kind].axes);
    frames_.push_back(parent ? frames_[*parent] * transform : transform);
    if (!is_finite(frames_.back())) fail("its transform is not finite");
    std::vector<SurfaceRange> ranges = ranges_.read_surfaces(row.subspan(range_start));
    std::optional<std::vector<SurfaceRange>>& first = first_ranges_[originals_[*kind]];
    if (!first) {
      mesh_.kinds[originals_[*kind]].model = model_of(ranges, glm::inverse(frames_.back()));
      first = std::move(ranges);
    } else if (!std::ranges::equal(ranges, *first, [](const SurfaceRange& a, const SurfaceRange& b) {
                 return a.surface == b.surface && a.count == b.count;
               })) {
      fail("its triangles are not like those of the first part of its kind");
    }
  }

  ModelId model_of(std::span<const SurfaceRange> ranges, const Mat4& host_to_part) {
    if (ranges.empty()) return no_id;
    if (!is_finite(host_to_part)) fail("its axes are scaled to nothing");
    Model model;
    for (const SurfaceRange& range : ranges) {
      const Surface& source = whole_.surfaces[range.surface];
      Subset subset{source.geometry, std::vector<std::uint32_t>(range.count), host_to_part};
      std::iota(subset.triangles.begin(), subset.triangles.end(), range.first);
      model.surfaces.push_back({scene_.intern(std::move(subset)), source.material});
    }
    return scene_.intern(model);
  }

  Scene& scene_;
  const Model& whole_;
  double metres_per_unit_;
  RangeReader ranges_;
  MergedMesh mesh_;
  std::vector<Mat4> frames_;
  /// Both are by kind. Its original is the one that it is `like`, or else itself.
  std::vector<std::size_t> originals_;
  std::vector<std::optional<std::vector<SurfaceRange>>> first_ranges_;
};

}  // namespace

std::vector<Mat4> MergedMesh::frames() const {
  std::vector<Mat4> all;
  all.reserve(parts.size());
  for (const MergedPart& part : parts) {
    const Mat4 transform = part.transform(kinds[part.kind].axes);
    all.push_back(part.parent == no_id ? transform : all[part.parent] * transform);
  }
  return all;
}

void MergedMesh::add_parts(Scene& scene, ObjectId host, std::size_t count, std::vector<ObjectId>& objects) const {
  while (objects.size() < count) {
    scene.budget().poll();
    const MergedPart& part = parts[objects.size()];
    const Kind& kind = kinds[part.kind];
    objects.push_back(
        scene.add(part.parent == no_id ? host : objects[part.parent], {.name = std::string(kind.name),
                                                                       .transform = part.transform(kind.axes),
                                                                       .class_id = kind.class_id,
                                                                       .model = kind.model,
                                                                       .is_derived = true}));
    for (const auto& [attribute, value] : kind.attributes) scene.set_attribute(objects.back(), attribute, value);
  }
}

const MergedMesh* MergeReader::read(Index mesh, ModelId whole) {
  if (mesh == no_id) return nullptr;
  const Model& model = scene_.model(whole);
  if (std::ranges::any_of(model.surfaces, [](const Surface& surface) { return surface.geometry->can_bend(); }))
    return nullptr;
  const auto [entry, is_new] = meshes_.try_emplace(mesh);
  const Json& list = tags_of(file_.entry("meshes", mesh));
  if (is_new && list.has("parts") && list["mesh_hash"] == hash_triangles(model, file_.metres_per_unit, scene_.budget()))
    entry->second = within(fmt::format("meshes[{}]: extras.pfl", mesh),
                           [&] { return ListReader(scene_, model, file_.metres_per_unit).read(list); });
  return entry->second ? &*entry->second : nullptr;
}

}  // namespace pfl::gltf
