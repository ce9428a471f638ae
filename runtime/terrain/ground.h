// A height field as objects of a scene: chunks of mesh, each in one or more levels of detail.
#pragma once

#include "runtime/image/pictures.h"
#include "runtime/scene/scene.h"

namespace pfl {

struct Chunking {
  /// The most cells along a side of a chunk.
  std::size_t cells = 128;
  /// Each has a quarter of the triangles of the one before, but for its border.
  std::size_t levels = 1;
};

/// Hangs the chunks from `ground`, at whose origin the first sample lies. Their UVs are metres from there. Every level
/// keeps all samples of its border, so any two levels of neighbours meet exactly, as do terrains that share a row.
void add_chunks(Scene& scene, ObjectId ground, const Grid& heights, double cell, const Chunking& chunking,
                MaterialId material);

}  // namespace pfl
