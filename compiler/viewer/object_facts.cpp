#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "compiler/viewer/exhibit.h"
#include "runtime/base/text.h"
#include "runtime/direction/census.h"
#include "runtime/io/change_list.h"
#include "runtime/math/transform.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/short_id.h"

namespace pfl::viewer {
namespace {

Json point(const Vec3& v) { return Json::Array{v.x, v.y, v.z}; }

Json mention(const Scene& scene, ObjectId id) {
  return Json::Object{{"id", short_id(scene, id)},
                      {"name", printable(scene[id].name)},
                      {"class", spelled_class(scene, scene[id].class_id)}};
}

/// The nearest first.
std::vector<ObjectId> holders_of(const Scene& scene, ObjectId id) {
  std::vector<ObjectId> holders;
  for (ObjectId at = id; at != no_id; at = scene[at].parent)
    for (ObjectId holder = at; holder != no_id; holder = scene[holder].group)
      if (holder != id && std::ranges::count(holders, holder) == 0) holders.push_back(holder);
  return holders;
}

std::string in_words(const Scene& scene, const Datum& value) {
  if (const auto* link = value.as<Datum::ObjectLink>()) return scene[link->id].name;
  if (const auto* real = value.as<double>()) return fmt::format("{:.6g}", *real);
  if (const auto* text = value.as<std::string>()) return *text;
  std::vector<std::string> parts;
  if (const auto* list = value.as<Datum::List>())
    for (const Datum& item : *list) parts.push_back(in_words(scene, item));
  if (const auto* record = value.as<Datum::Record>())
    for (const auto& [key, item] : *record) parts.push_back(key + ": " + in_words(scene, item));
  return parts.empty() ? Json::from_datum(value).to_text() : fmt::format("{}", fmt::join(parts, ", "));
}

Json attributes_of(const Scene& scene, ObjectId id, std::vector<ObjectId> holders) {
  constexpr std::size_t longest = 200;
  holders.insert(holders.begin(), id);
  std::set<AttributeId> seen;
  Json::Array all;
  for (const ObjectId holder : holders) {
    for (const auto& [attribute, value] : scene.own_attributes(holder)) {
      const std::string& name = scene.vocabulary().attribute_name(attribute);
      if (!seen.insert(attribute).second) continue;
      const std::string text = in_words(scene, value);
      all.emplace_back(Json::Object{
          {"name", printable(unqualified(name))},
          {"value", printable(fmt::format("{:.{}}{}", text, longest, count_characters(text) > longest ? "…" : ""))},
          {"is_inherited", holder != id}});
    }
  }
  return all;
}

/// Of the object, and the paint of all that belongs to it.
Json history_of(const Exhibit& exhibit, ObjectId id) {
  constexpr std::size_t most_of_a_kind = 40;
  Json::Array all;
  for (const Deed deed : {Deed::Added, Deed::Moved, Deed::Reshaped, Deed::Relabelled, Deed::Repainted}) {
    std::set<Authors> seen;
    for (const ObjectId piece : deed == Deed::Repainted ? contents_of(exhibit.scene, id) : std::vector{id})
      for (const Authors& authors : exhibit.history.authors_of(exhibit.scene, piece, deed))
        if (seen.size() < most_of_a_kind && seen.insert(authors).second)
          all.emplace_back(Json::Object{{"change", name_of(deed)}, {"by", authors_json(authors)}});
  }
  return all;
}

/// Three numbers for each corner, from `origin` and in the file's units. Empty if there are too many.
Json triangles_of(const Scene& scene, ObjectId id, const Vec3& origin) {
  constexpr std::size_t most_triangles = 20'000;
  Json::Array numbers;
  std::size_t count = 0;
  visit_meshes(scene, id, scene.world_transform(id), [&](const Mesh& mesh, const Mat4& frame) {
    count += mesh.triangles.size();
    for (const Triangle& triangle : count > most_triangles ? std::span<const Triangle>() : mesh.triangles) {
      for (const std::uint32_t vertex : triangle) {
        const Vec3 corner =
            glm::round((transform_point(frame, mesh.positions[vertex]) - origin) / scene.metres_per_unit() * 1e5) / 1e5;
        numbers.insert(numbers.end(), {corner.x, corner.y, corner.z});
      }
    }
  });
  return count > most_triangles ? Json::Array() : std::move(numbers);
}

}  // namespace

Json describe_object(const Exhibit& exhibit, ObjectId id) {
  const Scene& scene = exhibit.scene;
  const Finding finding = finding_of(scene, id);
  const Bounds bounds = world_bounds(scene, id);
  const std::vector<ObjectId> holders = holders_of(scene, id);
  const bool is_loaded = id < exhibit.loaded_count && id != Scene::root;
  Json facts = mention(scene, id);
  facts.set("is_loaded", is_loaded);
  const bool is_as_made = !is_loaded && (finding.evidence == Evidence::None || finding.evidence == Evidence::Saved);
  facts.set("reason", is_as_made ? "a script has made it so" : printable(finding.reason));
  facts.set("confidence", is_as_made ? Json() : Json(finding.confidence));
  facts.set("substance", finding.substances.empty() ? "" : spelled_class(scene, finding.substances[0].substance));
  facts.set("size", point(bounds.size()));
  facts.set("ancestry", Json::Array());
  for (ClassId kind = scene[id].class_id; kind != object_class;)
    facts.edit("ancestry").push(spelled_class(scene, kind = scene.vocabulary().parent(kind)));
  facts.set("holders", Json::Array());
  for (const ObjectId holder : holders)
    if (holder != Scene::root) facts.edit("holders").push(mention(scene, holder));
  facts.set("attributes", attributes_of(scene, id, holders));
  facts.set("history", history_of(exhibit, id));
  facts.set("outline", Json::Object{{"min", point(bounds.min / scene.metres_per_unit())},
                                    {"max", point(bounds.max / scene.metres_per_unit())},
                                    {"triangles", triangles_of(scene, id, bounds.min)}});
  return facts;
}

}  // namespace pfl::viewer
