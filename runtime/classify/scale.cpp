// How many metres a unit is, by the votes of named things, and of shapes where those are too few.
#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/classify/assembly.h"
#include "runtime/classify/vote.h"
#include "runtime/math/median.h"
#include "runtime/scene/measures.h"

namespace pfl {
namespace classify {
namespace {

/// Stylised furniture is often twice its real size on purpose, but seldom half.
bool clearly_differs(double factor, double spread = 1) {
  return factor > std::max(1.8, spread) || 1 / factor > std::max(2.3, 1.25 * spread);
}

/// A plain cube or a flat shape, which was never meant to have the size of what it stands for.
bool is_placeholder(const Scene& scene, ObjectId id, const Vec3& size) {
  constexpr std::size_t of_a_box = 12;
  const auto [least, most] = std::minmax({size.x, size.y, size.z});
  if (least > 0.01 * most && least < 0.99 * most) return false;
  std::size_t triangles = 0;
  visit_meshes(scene, id, Mat4(1), [&](const Mesh& mesh, const Mat4&) { triangles += mesh.triangles.size(); });
  return triangles <= of_a_box;
}

std::vector<Vote> votes_by_name(const Scene& scene, const Naming& naming, const Classes& classes) {
  std::map<ClassId, std::vector<double>> sizes;
  std::vector<double> wall_heights;
  // Buildings and doors vary least in height. A thing may lack a part, as a bench does a back.
  const auto goes_by_height = [&](ClassId id) { return classes.use_of(id) != Use::Thing; };
  for (ObjectId id = 1; id < naming.claims.size(); ++id) {
    const Claim& claim = naming.claims[id];
    const std::optional<Vec3>& usual = classes.facts(claim.class_id).usual_size;
    // What a run has saved was made in metres, or is saved with its scale.
    const bool is_saved =
        claim.is_settled() && scene.findings.contains(id) && scene.findings.at(id).evidence == Evidence::Saved;
    if (claim.use == Use::Wall && !is_saved && !naming.bounds[id].is_empty())
      wall_heights.push_back(naming.bounds[id].size().y);
    const bool has_a_size = claim.use == Use::Thing || claim.use == Use::Whole || claim.use == Use::Door;
    if (!has_a_size || !usual || claim.is_plural || naming.bounds[id].is_empty() || is_saved || claim.confidence < 0.6)
      continue;
    const Vec3 size = naming.bounds[id].size();
    const double measure = goes_by_height(claim.class_id) ? size.y : largest(size);
    if (measure > 0 && !is_placeholder(scene, id, size)) sizes[claim.class_id].push_back(measure);
  }
  std::vector<Vote> votes;
  // A wall may be as low as it likes, but few are 100 m high.
  if (!wall_heights.empty() && median(wall_heights) > 100) votes.push_back(vote_by("Wall", wall_heights, "high", 3, 2));
  for (const auto& [id, measures] : sizes) {
    const ClassFacts& facts = classes.facts(id);
    const Vec3 usual = facts.usual_size.value_or(Vec3(1));
    const bool by_height = goes_by_height(id);
    votes.push_back(vote_by(name_for(scene, id), measures,
                            by_height || usual.y > std::max(usual.x, usual.z) ? "high" : "long",
                            by_height ? usual.y : largest(usual), std::max(facts.size_spread, 1.15)));
  }
  return votes;
}

/// To a unit that tools export in if one is near, and else to a coarse series, so that one more object seldom moves it.
double rounded(double factor, double spread) {
  const auto distance = [factor](double other) { return std::max(factor / other, other / factor); };
  // Centimetres are far more common than inches.
  const double unit = std::ranges::min({0.001, 0.01, 0.0254, 0.1, 0.3048, 10.0, 100.0, 1000.0}, {},
                                       [&](double one) { return distance(one) * (one == 0.0254 ? 1.5 : 1); });
  if (distance(unit) < (unit < 0.05 ? std::clamp(1.3 * spread, 1.3, 2.4) : 1.3)) return unit;
  const double exponent = std::floor(portable::log(factor) / portable::log(10));
  double best = 1;
  for (const std::string_view digits : {"1", "1.25", "1.6", "2", "2.5", "3.2", "4", "5", "6.3", "8", "10"})
    best = std::ranges::min({best, parse_float(fmt::format("{}e{}", digits, exponent)).value_or(1)}, {}, distance);
  return best;
}

std::optional<ScaleEstimate> decide(std::vector<Vote> votes) {
  std::erase_if(votes, [](const Vote& vote) { return !std::isnormal(vote.factor); });
  if (votes.empty()) return std::nullopt;
  std::ranges::stable_sort(votes, {}, &Vote::factor);
  double total = 0;
  double for_metres = 0;
  for (const Vote& vote : votes) {
    total += vote.weight();
    if (!clearly_differs(vote.factor, vote.spread)) for_metres += vote.weight();
  }
  if (for_metres > 0.3 * total) return std::nullopt;

  double passed = 0;
  const double middle =
      std::ranges::find_if(votes, [&](const Vote& vote) { return (passed += vote.weight()) >= total / 2; })->factor;
  std::erase_if(votes, [middle](const Vote& vote) {
    return std::max(vote.factor / middle, middle / vote.factor) > 1.5 * vote.spread;
  });
  std::ranges::stable_sort(votes, std::greater(), &Vote::weight);
  double agreeing = 0;
  double sum = 0;
  double deciding = 0;
  for (const Vote& vote : votes) {
    agreeing += vote.weight();
    // The vague ones only confirm, so that one house more or less does not move the result.
    if (vote.weight() < 0.4 * votes[0].weight()) continue;
    sum += vote.weight() * portable::log(vote.factor);
    deciding += vote.weight();
  }
  const double factor = portable::exp(sum / deciding);
  if ((for_metres > 0 && agreeing < 0.6 * total) || !clearly_differs(factor)) return std::nullopt;
  // One thing alone may be a toy, a sapling, or not what it is called.
  const bool is_lone = votes.size() == 1 && votes[0].count == 1;
  if (is_lone && std::max(factor, 1 / factor) < std::max(3.5, 1.7 * votes[0].spread)) return std::nullopt;
  return ScaleEstimate{rounded(factor, votes[0].spread),
                       votes[0].reason + (votes.size() > 1 ? ", and " + votes[1].reason : "")};
}

}  // namespace

Vote vote_by(std::string_view what, const std::vector<double>& sizes, std::string_view extent, double usual,
             double spread) {
  const double size = median(sizes);
  return {usual / size, spread, sizes.size(),
          fmt::format("the {}{} is {:.4g} units {}", sizes.size() == 1 ? "" : "typical ", what, size, extent)};
}

}  // namespace classify

std::optional<ScaleEstimate> estimate_scale(Scene& scene, const Catalog& catalog, const MaterialHints& hints) {
  using namespace classify;  // NOLINT(google-build-using-namespace)
  if (is_all_derived(scene)) return std::nullopt;
  const Classes classes(catalog, scene.vocabulary());
  const Naming naming = read_names(scene, classes, Lexicon(catalog, scene.vocabulary()), hints, Lengths::Unknown);
  std::vector<Vote> votes = votes_by_name(scene, naming, classes);
  const auto is_precise = [](const Vote& vote) { return vote.spread <= 1.6; };
  if (std::ranges::count_if(votes, is_precise) < 2)
    std::ranges::move(votes_by_shape(scene, naming, classes), std::back_inserter(votes));
  if (votes.empty())
    if (const auto vote = vote_by_whole_shape(scene, naming, classes)) votes.push_back(*vote);
  return decide(std::move(votes));
}

}  // namespace pfl
