// From a point of a surface to a whole pose: which way the thing faces, and how it meets walls and ceilings.
#pragma once

#include "runtime/layout/proposals.h"

namespace pfl::layout {

struct Attempt {
  Pose pose;
  /// If it does not fit, it backs away by up to this much.
  Vec3 retreat{0};
};

struct Poser {
  const Hosts& hosts;
  std::span<const Rule> rules;
  const Traits& traits;
  const Bulk& bulk;
  Dice& dice;

  /// Nothing if the surface is too steep, or if it is a wall with no floor of the target before it.
  std::optional<Attempt> pose_at(Proposal proposal, bool may_slide) const;
  /// Puts it exactly on its support.
  Verdict settle(Pose& pose) const;

 private:
  const Rule* find(Link link) const;
  std::optional<Proposal> pushed_against(const Rule& rule, const Proposal& proposal) const;
  Vec3 front_at(const Proposal& proposal) const;
  std::optional<Attempt> hung(const Proposal& proposal) const;
};

}  // namespace pfl::layout
