// One function for each file of builtins.
#pragma once

#include "runtime/builtins/registry.h"

namespace pfl {

void add_basics(Registry& registry);
void add_prompt(Registry& registry);
void add_snapshots(Registry& registry);
void add_numbers(Registry& registry);
void add_vectors(Registry& registry);
void add_colors(Registry& registry);
void add_grids(Registry& registry);
void add_images(Registry& registry);
void add_image_drawing(Registry& registry);
void add_image_files(Registry& registry);
void add_strings(Registry& registry);
void add_collections(Registry& registry);
void add_tables(Registry& registry);
void add_randomness(Registry& registry);
void add_objects(Registry& registry);
void add_classes(Registry& registry);
void add_facts(Registry& registry);
void add_direction(Registry& registry);
void add_shapes(Registry& registry);
void add_materials(Registry& registry);
void add_painting(Registry& registry);
void add_assets(Registry& registry);
void add_lighting(Registry& registry);
void add_spatial(Registry& registry);
void add_scatter(Registry& registry);
void add_seasons(Registry& registry);
void add_layout(Registry& registry);
void add_patches(Registry& registry);
void add_destruction(Registry& registry);
void add_generators(Registry& registry);
void add_spawning(Registry& registry);
void add_successors(Registry& registry);
void add_operations(Registry& registry);
void add_roofs(Registry& registry);
void add_neighbours(Registry& registry);
void add_figures(Registry& registry);
void add_erosion(Registry& registry);
void add_terrain(Registry& registry);
void add_volumes(Registry& registry);
void add_tiling(Registry& registry);
void add_automata(Registry& registry);
void add_masonry(Registry& registry);
void add_motion(Registry& registry);
void add_sequences(Registry& registry);
void add_melodies(Registry& registry);
void add_geography(Registry& registry);
void add_regions(Registry& registry);
void add_world_tiles(Registry& registry);
void add_recording(Registry& registry);

}  // namespace pfl
