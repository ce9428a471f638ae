// Puts the measures together.
#pragma once

#include <deque>

#include "runtime/surface/survey.h"
#include "runtime/surface/survey/exposure.h"
#include "runtime/surface/survey/ground.h"
#include "runtime/surface/survey/shelter.h"
#include "runtime/surface/survey/sources.h"

namespace pfl::surveying {

/// What all threads share. Each field is worked out where it is asked about.
struct Fields {
  explicit Fields(const Scene& scene);

  Budget& budget;
  World world;
  GroundMap ground;
  DistanceField distances{world};
  ExposureField exposure{world};
  ShelterMap shelter{world};
  EdgeMap edges{world};
  StreakMap streaks;
  std::deque<Sources> sources;
  /// By piece and triangle.
  Memo<bool> is_turned;
  /// By piece.
  Memo<std::shared_ptr<const std::vector<float>>, 16> curvatures;
};

void measure_piece(const Fields& fields, std::uint32_t piece, const Survey::Request& request,
                   std::span<const Probe> probes, std::span<Surroundings> results);

}  // namespace pfl::surveying
