#include "runtime/builtins/registry.h"

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/builtins/topics.h"

namespace pfl {

std::vector<BuiltinParameter> Builtin::parameters() const {
  std::vector<BuiltinParameter> result;
  for (std::string_view rest = signature.substr(name().size() + 1); rest.size() > 1;) {
    const std::string_view one = rest.substr(0, rest.find_first_of(",)"));
    const std::size_t equals = one.find('=');
    result.push_back({trim(one.substr(0, equals))});
    if (equals != std::string_view::npos) result.back().default_text = trim(one.substr(equals + 1));
    rest.remove_prefix(one.size() + 1);
  }
  return result;
}

Registry::Registry(const Registry& other) : builtins_(other.builtins_), types_(other.types_) {
  for (Builtin& builtin : builtins_) by_name_.emplace(builtin.name(), &builtin);
}

Builtin& Registry::add_entry(const Entry& entry) {
  Builtin& builtin = builtins_.emplace_back(Builtin{entry, topic_});
  by_name_.emplace(builtin.name(), &builtin);
  return builtin;
}

std::vector<Builtin*> Registry::needing_run(std::string_view name) {
  if (!by_name_.contains(name)) throw InternalError(fmt::format("there is no builtin `{}`", name));
  std::vector<Builtin*> found;
  // Overloads for shapes and assets have nothing to do with the scene.
  for (auto [next, end] = by_name_.equal_range(name); next != end; ++next)
    if (next->second->needs_run) found.push_back(next->second);
  return found;
}

void Registry::needing(Insight insight, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names)
    for (Builtin* builtin : needing_run(name))
      if (builtin->topic == topic_) builtin->needs = insight;
}

void Registry::having(Effects effects, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names)
    for (Builtin* builtin : needing_run(name))
      if (builtin->topic == topic_) builtin->effects = effects;
}

std::vector<const Builtin*> Registry::find(std::string_view name) const {
  std::vector<const Builtin*> found;
  for (auto [next, end] = by_name_.equal_range(name); next != end; ++next) found.push_back(next->second);
  return found;
}

const Registry& standard_registry() {
  static const Registry registry = [] {
    Registry made;
    for (const auto add_topic :
         {add_basics,     add_numbers,       add_vectors,     add_colors,      add_strings,    add_collections,
          add_tables,     add_randomness,    add_objects,     add_classes,     add_facts,      add_shapes,
          add_materials,  add_painting,      add_assets,      add_lighting,    add_spatial,    add_scatter,
          add_seasons,    add_patches,       add_layout,      add_direction,   add_generators, add_spawning,
          add_successors, add_operations,    add_roofs,       add_neighbours,  add_figures,    add_grids,
          add_images,     add_image_drawing, add_image_files, add_destruction, add_prompt,     add_snapshots,
          add_sequences,  add_melodies,      add_erosion,     add_terrain,     add_volumes,    add_masonry,
          add_tiling,     add_automata,      add_motion,      add_regions,     add_geography,  add_world_tiles,
          add_recording})
      add_topic(made);
    return made;
  }();
  return registry;
}

}  // namespace pfl
