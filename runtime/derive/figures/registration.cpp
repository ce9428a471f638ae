#include "runtime/derive/figures/registration.h"

#include <map>

#include "runtime/base/error.h"

namespace pfl::figures {
namespace {

/// Equations that differ by less say the same, but for rounding.
constexpr double least_independence = 1e-6;
/// An anchor that is shorter, or adds less, magnifies rounding and is a last resort.
constexpr double good_quality = 1e-2;
/// Only weeds out partners early: each match is checked exactly afterwards.
constexpr double loose_sine = 1e-3;

const Element& origin() {
  static const Element point{Vec2(0), Vec2(0), {}, true};
  return point;
}

Vec2 normal_of(const Element& line) { return turned(line.direction(), {0, 1}); }

/// Calls `visit` with each direction in which the element holds its partner.
void for_each_normal(const Element& element, const auto& visit) {
  if (!element.is_point) return visit(normal_of(element));
  visit(Vec2(1, 0));
  visit(Vec2(0, 1));
}

[[noreturn]] void refuse(const Figure& left, bool could_turn) {
  const std::string_view why = left.elements().empty() ? "is empty"
                               : could_turn            ? "can be turned freely about its one point"
                                                       : "can slide or grow along the lines that it matches";
  throw Error(fmt::format("the left side {}, so it would match in endlessly many ways", why),
              "it needs two distinct points that are labelled, or where its lines or their extensions cross; "
              "or else forbid something, as with `scale = false`");
}

}  // namespace

Mat4 Similarity::matrix() const {
  const Vec2 x = oriented({scale, 0});
  const Vec2 y = oriented({0, scale});
  // Adding 0 turns -0 into 0.
  return Mat4(Vec4(x.x, 0, x.y, 0), Vec4(0, scale, 0, 0), Vec4(y.x, 0, y.y, 0), Vec4(shift.x, 0, shift.y, 1)) + 0.0;
}

struct Registration::Knowledge {
  /// Orthonormal, spanning the equations' coefficients.
  std::vector<Vec3> basis;
  std::vector<std::size_t> independent;
  std::size_t equations = 0;
  std::optional<Vec2> first_point;
  bool has_turn = false;
  /// How firmly the last element added what it did. 0 if it added nothing.
  double quality = 0;

  bool is_complete() const { return has_turn && basis.size() == 3; }

  void note(double firmness) { quality = quality > 0 ? std::min(quality, firmness) : firmness; }

  Vec3 news_in(Vec3 coefficients) const {
    for (const Vec3& axis : basis) coefficients -= axis * glm::dot(axis, coefficients);
    return coefficients;
  }

  /// Of a point's two equations, the one that adds more goes first.
  void add(const std::vector<Vec3>& rows) {
    const bool is_swapped = glm::length(news_in(rows.back())) > glm::length(news_in(rows.front()));
    for (std::size_t i = 0; i < rows.size() && basis.size() < 3; ++i) {
      const std::size_t row = is_swapped ? 1 - i : i;
      const Vec3 news = news_in(rows[row]);
      if (glm::length(news) <= least_independence) continue;
      basis.push_back(glm::normalize(news));
      independent.push_back(equations + row);
      note(glm::length(news));
    }
    equations += rows.size();
  }
};

Registration::Registration(const Figure& left, const Figure& figure, const Freedoms& freedoms)
    : left_(left), freedoms_(freedoms) {
  if (left.elements().empty()) refuse(left, false);
  Bounds bounds = left.bounds();
  if (!freedoms.translate) bounds.include(Vec3(0));
  center_ = Vec2(bounds.center());
  if (const double size = glm::length(bounds.size()); size > left.tolerance()) size_ = size;

  Knowledge known{.has_turn = !freedoms.rotate};
  if (!freedoms.scale) known.add({Vec3(1, 0, 0)});
  if (!freedoms.translate) known = knowing(known, origin());
  while (!known.is_complete()) {
    const std::optional<Anchor> anchor = next_anchor(known, figure);
    if (!anchor) refuse(left, !known.has_turn);
    anchors_.push_back(*anchor);
    known = knowing(known, *anchor->element);
  }
  solved_ = known.independent;
}

Registration::Knowledge Registration::knowing(Knowledge before, const Element& element) const {
  Knowledge known = std::move(before);
  known.quality = 0;
  const Vec2 offset = (element.from - center_) / size_;
  if (element.is_point && !known.first_point) known.first_point = element.from;
  const double lever = (element.is_point ? glm::distance(element.from, *known.first_point) : element.length()) / size_;
  if (!known.has_turn && lever > least_independence) {
    known.has_turn = true;
    known.note(lever);
  }
  std::vector<Vec3> rows;
  for_each_normal(element, [&](const Vec2& normal) { rows.emplace_back(glm::dot(normal, offset), normal); });
  known.add(rows);
  if (!element.is_point && known.quality > 0) known.note(lever);
  return known;
}

std::optional<Registration::Anchor> Registration::next_anchor(const Knowledge& known, const Figure& figure) const {
  std::map<std::pair<bool, std::string_view>, std::size_t> counts;
  for (const Element& element : figure.elements()) ++counts[{element.is_point, element.label}];
  std::optional<Anchor> best;
  std::tuple<bool, std::size_t, double> best_cost;
  for (const Element& element : left_.elements()) {
    const double quality = knowing(known, element).quality;
    if (quality == 0) continue;
    Anchor anchor{&element, std::nullopt};
    // A point meets fewer elements than a line does.
    for (std::size_t i = 0; i < anchors_.size(); ++i)
      if ((!anchor.meets || anchors_[i].element->is_point) && meets(element, *anchors_[i].element, left_.tolerance()))
        anchor.meets = i;
    constexpr std::size_t usual_neighbours = 4;
    const std::size_t count = counts[{element.is_point, element.label}];
    const std::tuple cost(quality < good_quality, anchor.meets ? std::min(count, usual_neighbours) : count, -quality);
    if (best && cost >= best_cost) continue;
    best = anchor;
    best_cost = cost;
  }
  return best;
}

std::optional<Vec2> Registration::turn_for(std::span<const Element* const> partners, bool is_mirrored) const {
  const Similarity mirror{is_mirrored};
  std::optional<Vec2> turn;
  if (!freedoms_.rotate) turn = Vec2(1, 0);
  std::optional<std::pair<Vec2, Vec2>> first_point;
  if (!freedoms_.translate) first_point.emplace(Vec2(0), Vec2(0));
  for (std::size_t i = 0; i < anchors_.size(); ++i) {
    const Element& anchor = *anchors_[i].element;
    if (anchor.is_point && !first_point) first_point.emplace(anchor.from, partners[i]->from);
    const Vec2 from = mirror.oriented(anchor.to - (anchor.is_point ? first_point->first : anchor.from));
    const Vec2 to = partners[i]->to - (anchor.is_point ? first_point->second : partners[i]->from);
    if (glm::length(from) <= least_independence * size_) continue;
    if (to == Vec2(0)) return std::nullopt;
    const Vec2 its_turn = glm::normalize(Vec2(glm::dot(from, to), wedge(from, to)));
    if (turn && std::abs(wedge(*turn, its_turn)) > loose_sine) return std::nullopt;
    if (!turn) turn = its_turn;
  }
  return turn;
}

Similarity Registration::placed(Similarity similarity, std::span<const Element* const> partners) const {
  // The unknowns are the image's size and where its centre is, seen from `base`.
  const Vec2 base = partners.empty() ? Vec2(0) : partners[0]->from;
  Mat3 rows(0);
  Vec3 values(0);
  std::size_t equation = 0;
  int row = 0;
  const auto add = [&](const Vec3& coefficients, double value) {
    if (std::ranges::count(solved_, equation++) == 0) return;
    rows[row] = coefficients;
    values[row++] = value;
  };
  const auto pair = [&](const Element& anchor, const Element& partner) {
    const Vec2 offset = similarity.oriented(anchor.from - center_) / size_;
    for_each_normal(partner, [&](const Vec2& own) {
      const Vec2 normal = partner.is_point ? similarity.oriented(own) : own;
      add({glm::dot(normal, offset), normal.x, normal.y}, glm::dot(normal, partner.from - base));
    });
  };
  if (!freedoms_.scale) add({1, 0, 0}, size_);
  if (!freedoms_.translate) pair(origin(), origin());
  for (std::size_t i = 0; i < anchors_.size(); ++i) pair(*anchors_[i].element, *partners[i]);
  const Vec3 solution = values * glm::inverse(rows);
  similarity.scale = freedoms_.scale ? solution.x / size_ : 1;
  if (freedoms_.translate) similarity.shift = base + Vec2(solution.y, solution.z) - similarity(center_);
  return similarity;
}

void Registration::solve(std::span<const Element* const> partners, std::vector<Similarity>& found) const {
  for (const bool is_mirrored : {false, true}) {
    if (is_mirrored && !freedoms_.reflect) break;
    const std::optional<Vec2> turn = turn_for(partners, is_mirrored);
    if (!turn) continue;
    // A line does not tell which way along it the match runs.
    for (const double sign : {1.0, -1.0}) {
      if (sign < 0 && !freedoms_.rotate) break;
      const Similarity similarity = placed({is_mirrored, *turn * sign}, partners);
      if (similarity.scale > 0 && std::isfinite(similarity.scale)) found.push_back(similarity);
    }
  }
}

}  // namespace pfl::figures
