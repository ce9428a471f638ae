// Derives generators, and those that they hand over to, in phases and on all threads.
#pragma once

#include "runtime/derive/grammar/transcript.h"
#include "runtime/derive/worker.h"

namespace pfl {

struct Seed {
  Generator generator;
  /// Each seed has a site of its own, and all sites have the same space.
  Piece piece;
  std::uint64_t key;
};

/// Writes a root for each seed. The first line of one whose generator has a class is the object of that class.
/// What it points to lasts as long as the workers.
void derive(Worker& worker, std::span<const Seed> seeds, Transcript& transcript);

}  // namespace pfl
