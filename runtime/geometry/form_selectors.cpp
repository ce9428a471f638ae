#include "runtime/geometry/form_selectors.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pfl {
namespace {

/// A margin, so that rounding does not decide about what stands at exactly 45 degrees.
constexpr double tie = 1e-6;
constexpr double half_right_cosine = std::numbers::sqrt2 / 2 - tie;

}  // namespace

bool SelectorSet::has(Selector selector) const {
  if (selector == Selector::Side)
    return !has(Selector::Top) && !has(Selector::Bottom) && !has(Selector::Soffit) && !has(Selector::Fascia);
  return selector == Selector::All || bits_[static_cast<std::size_t>(selector)];
}

std::optional<std::size_t> SelectorSet::first_of(std::span<const Selector> selectors) const {
  for (std::size_t i = 0; i < selectors.size(); ++i)
    if (has(selectors[i])) return i;
  return std::nullopt;
}

Compass::Compass(const Form& form, const Streets& streets)
    : axes_(form.frame.axes), streets_(streets), up_(Vec3(0, 1, 0) * axes_) {
  if (!streets.front) return;
  const Vec3 front = *streets.front * axes_ * Vec3(1, 0, 1);
  if (glm::length(front) > level_sine) front_ = front / glm::length(front);
}

bool Compass::is_level(const Vec3& direction) const { return std::abs(glm::dot(direction, up_)) < level_sine; }

bool Compass::is_upright(const Vec3& direction) const { return glm::length(glm::cross(direction, up_)) < level_sine; }

bool Compass::is_roof_slope(const Vec3& normal) const {
  return glm::dot(normal, up_) >= level_sine && !is_upright(normal);
}

SelectorSet Compass::sides(const Vec3& outwards) const { return sides(outwards, front_); }

SelectorSet Compass::sides(const Vec3& outwards, const Vec3& front) const {
  SelectorSet set;
  if (std::abs(outwards.z) >= half_right_cosine) set.add(outwards.z > 0 ? Selector::Outer : Selector::Inner);
  if (std::abs(outwards.y) >= half_right_cosine) {
    set.add(outwards.y > 0 ? Selector::Top : Selector::Bottom);
    return set;
  }
  const double ahead = glm::dot(outwards, front);
  const double across = glm::dot(outwards, Vec3(-front.z, 0, front.x));
  if (std::abs(ahead) + tie >= std::abs(across)) {
    set.add(ahead > 0 ? Selector::Front : Selector::Back);
  } else {
    set.add(across > 0 ? Selector::Right : Selector::Left);
  }
  const Vec3 level = axes_ * outwards * Vec3(1, 0, 1);
  const auto faces = [&](const Vec3& street) {
    return glm::dot(level, street) > half_right_cosine * glm::length(level);
  };
  if (set.has(Selector::Front) || std::ranges::any_of(streets_.others, faces)) set.add(Selector::Street);
  return set;
}

SelectorSet Compass::of_face(const Vec3& normal, Trim trim) const {
  if (trim != Trim::None) return SelectorSet(trim == Trim::Soffit ? Selector::Soffit : Selector::Fascia);
  SelectorSet set = sides(normal);
  set.add(is_level(normal) ? Selector::Vertical : is_upright(normal) ? Selector::Horizontal : Selector::Sloped);
  return set;
}

SelectorSet Compass::of_line(const Vec3& direction) const {
  return SelectorSet(is_level(direction)     ? Selector::Horizontal
                     : is_upright(direction) ? Selector::Vertical
                                             : Selector::Sloped);
}

SelectorSet Compass::of_border(const Vec3& direction, const Vec3& normal) const {
  const Vec3 outwards = glm::cross(direction, normal);
  // The left and right of a wall or a slope are its own, wherever the street is.
  SelectorSet set = sides(outwards, std::abs(normal.y) >= half_right_cosine ? front_ : Vec3(0, 0, -1));
  set.add(of_line(direction));
  if (!is_roof_slope(normal)) return set;
  const bool is_upper = glm::dot(outwards, up_) > 0;
  if (is_level(direction)) {
    set.add(is_upper ? Selector::Ridge : Selector::Eave);
  } else {
    // A gable need not stand square to the eaves, whereas a hip runs at 45 degrees to them on a square corner.
    constexpr double rake_sine = 0.26;
    const Vec3 run = glm::normalize(direction - up_ * glm::dot(direction, up_));
    const bool is_rake = std::abs(glm::dot(run, glm::normalize(glm::cross(up_, normal)))) < rake_sine;
    set.add(is_rake ? Selector::Rake : is_upper ? Selector::Hip : Selector::Valley);
  }
  return set;
}

SelectorSet Compass::of_fold(const Vec3& direction, const Vec3& left_normal, const Vec3& right_normal) const {
  if (!is_roof_slope(left_normal) && is_roof_slope(right_normal)) return of_fold(-direction, right_normal, left_normal);
  SelectorSet set = of_line(direction);
  set.add(sides(left_normal));
  set.add(sides(right_normal));
  if (!is_roof_slope(left_normal)) return set;
  const Vec3 outwards = glm::cross(direction, left_normal);
  if (glm::dot(outwards, right_normal) < 0) {
    set.add(Selector::Valley);
  } else if (!is_level(direction)) {
    set.add(is_roof_slope(right_normal) ? Selector::Hip : Selector::Rake);
  } else {
    // The break of a mansard, where one slope runs on in another, is a ridge from either side.
    set.add(glm::dot(outwards, up_) > 0 || is_roof_slope(right_normal) ? Selector::Ridge : Selector::Eave);
  }
  return set;
}

}  // namespace pfl
