// Walks a turtle along a word, through the productions of `interpret`.
#pragma once

#include "runtime/derive/lsystem/organism.h"
#include "runtime/derive/lsystem/turtle.h"
#include "runtime/value/word.h"

namespace pfl {

Drawing draw_word(Worker& worker, const Organism& organism, const Word& word);

/// The turtle as it reaches each symbol whose productions ask for it.
class Poses {
 public:
  Poses(Worker& worker, const Organism& organism, const Word& word);

  /// Null for any other symbol.
  const Pose* at(std::size_t place) const {
    return indices_[place] < poses_.size() ? &poses_[indices_[place]] : nullptr;
  }

 private:
  Buffer<std::uint32_t> indices_;
  Buffer<Pose> poses_;
};

}  // namespace pfl
