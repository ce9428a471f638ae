// What a run may change, and how strongly: a map's rows and `--only` and `--except`, resolved to objects.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/direction/mask.h"

namespace pfl {

enum class Access : std::uint8_t {
  Open,
  /// Left out by `--only`, but some of what it holds is not. That may inherit attributes from it.
  AboveChosen,
  /// Left out by `--only`.
  NotChosen,
  Locked,
};

/// How a strength gets into a filter.
enum class StrengthUse : std::uint8_t {
  /// Its moves and its changes to materials are scaled.
  Changes,
  /// Its parameter `amount` is multiplied.
  Amount,
  /// It calls `strength`.
  Asks,
};

struct DirectedFilter {
  std::string name;
  StrengthUse use = StrengthUse::Changes;
  /// Where it is declared.
  std::string file;
  std::size_t line = 0;
  std::unordered_map<ObjectId, double> strengths;
  std::unordered_map<ObjectId, std::uint64_t> seeds;
  /// Whether it can paint, scatter or ask for a mask. If not, the mean of an object's mask is a strength.
  bool takes_masks = false;
  std::unordered_map<ObjectId, std::shared_ptr<const MaskSource>> masks;
};

struct Directions {
  /// By id, or empty if all is open.
  std::vector<Access> access;
  /// Each filter that the program can call, by the `hash_text` of its name.
  std::unordered_map<std::uint64_t, DirectedFilter> filters;
};

}  // namespace pfl
