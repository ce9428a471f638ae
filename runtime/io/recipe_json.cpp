#include "runtime/io/recipe_json.h"

#include "runtime/io/gltf/tags.h"

namespace pfl {
namespace {

/// A param may hold a whole table.
Json short_values(const Datum::Record& values) {
  constexpr std::size_t most_bytes = 4096;
  Json::Object kept;
  for (const auto& [name, datum] : values)
    if (Json value = Json::from_datum(datum); value.to_text().size() <= most_bytes)
      kept.emplace_back(name, std::move(value));
  return kept;
}

}  // namespace

std::string_view pfl_version() { return PFL_VERSION; }

Json recipe_json(const Recipe& recipe) {
  Json::Array filters;
  for (const auto& [filter, arguments] : recipe.calls)
    filters.emplace_back(Json::Object{{"name", filter}, {"arguments", short_values(arguments)}});
  Json made = Json::Object{{"pfl", pfl_version()},
                           {"seed", static_cast<std::int64_t>(recipe.seed)},
                           {"parameters", short_values(recipe.parameters)},
                           {"filters", std::move(filters)}};
  if (recipe.call_count > recipe.calls.size()) made.set("further_calls", recipe.call_count - recipe.calls.size());
  if (!recipe.values.empty()) made.set("values", short_values(recipe.values));
  return made;
}

void add_recipe(Json& root, const Recipe& recipe) {
  Json& tags = gltf::edit_tags(root.edit("asset"));
  if (!tags.has("version")) tags.set("version", gltf::first_tag_version);
  tags.edit("made").push(recipe_json(recipe));
}

std::span<const Json> saved_recipes(const Scene& scene) {
  const auto* file = static_cast<const gltf::File*>(scene.document().get());
  return file ? gltf::tags_of(file->json["asset"])["made"].items() : std::span<const Json>();
}

}  // namespace pfl
