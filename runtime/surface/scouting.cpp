#include "runtime/surface/scouting.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/progress.h"

namespace pfl::baking {
namespace {

constexpr std::size_t spots_at_once = 4096;
constexpr double texels_for_a_spot = 16;

double texels_of(const Chart& chart, double density) {
  return std::max(chart.area() * density * density, std::max(chart.size.x, chart.size.y) * density * 2);
}

/// Most patches that have paint show it at once.
std::size_t first_count(const Patch& patch) {
  const double texels = texels_of(patch.chart, patch.density);
  return static_cast<std::size_t>(std::max(texels / 512, std::clamp(texels / 8, 1.0, 6.0)));
}

std::size_t full_count(const Patch& patch) {
  const double texels = texels_of(patch.chart, patch.density);
  return static_cast<std::size_t>(std::max(texels / texels_for_a_spot, std::clamp(texels / 3, 2.0, 24.0)));
}

/// For a run of patches of one canvas.
class Scout {
 public:
  Scout(std::span<const Patch> patches, std::span<Sighting> sightings, const Brush& brush, Worker& worker)
      : patches_(patches), sightings_(sightings), canvas_(*patches[0].canvas), brush_(brush), worker_(worker) {}

  void run() {
    for (std::size_t i = 0; i < patches_.size(); ++i) look(i, patches_[i].chart, first_count(patches_[i]));
    double densest = 0;
    for (const Canvas::Coating& coating : canvas_.coatings) {
      const Layer& layer = brush_.layers()[coating.layer];
      if (layer.within) look_within(layer);
      if (!layer.within) densest = std::max(densest, layer.density);
    }
    flush();
    for (std::size_t i = 0; i < patches_.size(); ++i) {
      const Sighting& seen = sightings_[i];
      if (!seen.has_paint || (may_have_opacity_ && !seen.has_opacity) || seen.density < densest)
        look(i, patches_[i].chart, full_count(patches_[i]));
    }
    flush();
  }

 private:
  void look_within(const Layer& layer) {
    for (std::size_t i = 0; i < patches_.size(); ++i) {
      const Chart part = part_within(patches_[i], *layer.within);
      if (part.facets.empty()) continue;
      const double texels = texels_of(part, std::max(patches_[i].wanted, layer.density));
      look(i, part, static_cast<std::size_t>(std::clamp(texels / texels_for_a_spot, 16.0, double{spots_at_once})));
    }
  }

  void look(std::size_t patch, const Chart& chart, std::size_t count) {
    if (patches_[patch].density != density_) flush();
    density_ = patches_[patch].density;
    spread_over(chart, count, [&](const Facet& facet, const Vec2& own) {
      const Vec2 weights = facet.weights_at(own);
      spots_.push_back({facet.triangle, weights, point_at(canvas_.place.corners(facet.triangle), weights)});
      owners_.push_back(patch);
      if (spots_.size() == spots_at_once) flush();
    });
  }

  void flush() {
    if (spots_.empty()) return;
    worker_.context.budget().poll();
    const Brushwork work = brush_.paint(canvas_, spots_, {1 / density_, 1 / density_, false}, worker_);
    may_have_opacity_ = may_have_opacity_ || work.may_have_opacity;
    for (std::size_t i = 0; i < spots_.size(); ++i) {
      const PaintedSpot& spot = work.spots[i];
      Sighting& seen = sightings_[owners_[i]];
      seen.has_paint = seen.has_paint || spot.cover > least_cover;
      seen.has_opacity = seen.has_opacity || spot.has_opacity;
      seen.density = std::max(seen.density, double{spot.density});
      ++seen.spots;
      if (spot.is_shut_in) ++seen.shut_in;
    }
    spots_.clear();
    owners_.clear();
  }

  std::span<const Patch> patches_;
  std::span<Sighting> sightings_;
  const Canvas& canvas_;
  const Brush& brush_;
  Worker& worker_;
  bool may_have_opacity_ = false;

  /// Waiting to be painted, each with its patch. Those have one density.
  std::vector<Spot> spots_;
  std::vector<std::size_t> owners_;
  double density_ = 0;
};

}  // namespace

std::vector<Sighting> scout(std::span<const Patch> patches, const Brush& brush, Worker& worker) {
  std::vector<Sighting> sightings(patches.size());
  const std::vector<std::size_t> starts =
      runs_of(patches, spots_at_once, [](const Patch& patch) { return static_cast<double>(full_count(patch)); });
  Progress progress(worker.context.budget(), "looking for paint", starts.size() - 1);
  worker.share(starts.size() - 1, [&](std::size_t run, Worker& own) {
    const std::size_t count = starts[run + 1] - starts[run];
    Scout(patches.subspan(starts[run], count), std::span(sightings).subspan(starts[run], count), brush, own).run();
    progress.advance();
  });
  return sightings;
}

void spread_over(const Chart& chart, std::size_t count, const std::function<void(const Facet&, const Vec2&)>& visit) {
  // Roberts's sequence, from the plastic number.
  constexpr Vec2 stride(0.7548776662466927, 0.5698402909980532);
  const double area_of_each = chart.area() / static_cast<double>(count);
  double area = 0;
  std::size_t done = 0;
  for (const Facet& facet : chart.facets) {
    area += facet.area();
    for (; done < count && (static_cast<double>(done) + 0.5) * area_of_each <= area; ++done) {
      const Vec2 weights = glm::fract(stride * static_cast<double>(done + count) + 0.58);
      visit(facet, weights.x + weights.y > 1 ? 1.0 - weights : weights);
    }
  }
}

}  // namespace pfl::baking
