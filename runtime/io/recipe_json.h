// How files say what made them. docs/changes.md has the format.
#pragma once

#include "runtime/io/json_tree.h"
#include "runtime/scene/recipe.h"

namespace pfl {

class Scene;

/// Of this program, as `0.1.0`.
std::string_view pfl_version();

Json recipe_json(const Recipe& recipe);
/// Adds it to those in a glTF file's `asset.extras.pfl.made`.
void add_recipe(Json& root, const Recipe& recipe);
/// Those of the file that the scene was loaded from, the oldest first.
std::span<const Json> saved_recipes(const Scene& scene);

}  // namespace pfl
