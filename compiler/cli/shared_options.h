// The options that several commands take.
#pragma once

#include "compiler/cli/command.h"
#include "compiler/program/program.h"
#include "runtime/io/scene_file.h"

namespace pfl::cli {

/// `--module-path` and `--allow-read`.
void declare_modules(Options& declared, ModuleOptions& modules);

void declare_engine(Options& declared, EngineKind& engine);
void declare_seed(Options& declared, std::uint64_t& seed);
/// `--set`.
void declare_settings(Options& declared, RunOptions& run);
/// `--only`, `--except`, and how finely paint is baked.
void declare_reach(Options& declared, RunOptions& run);
/// `--prune` and `--merge`.
void declare_saving(Options& declared, SaveOptions& saving);
/// `--scale`, `--map`, the sizes of a heightmap and the projection of GeoJSON.
void declare_guidance(Options& declared, Guidance& guidance, LoadOptions& loading);
/// `--tile-size`, with that help.
void declare_tile_size(Options& declared, std::string help, double& metres);

}  // namespace pfl::cli
