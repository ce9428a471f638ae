#include "runtime/derive/grammar/split_layout.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/error.h"

namespace pfl {
namespace {

using Parts = std::span<const SplitPart>;

/// The sizes of one level of a split, added up. A repeat counts once.
struct Sums {
  double fixed = 0, floating = 0, repeated = 0;
  /// Whether anything can take up what is left.
  bool is_elastic = false;

  double period() const { return fixed + floating + repeated; }
  /// What a repetition can stretch: a repeat within it floats.
  double give() const { return floating + repeated; }
};

/// Calls `visit` with each part of the outermost level, and the parts within it.
void for_each_outermost(Parts parts, const auto& visit) {
  for (std::size_t i = 0; i < parts.size(); i += 1 + parts[i].inner_count)
    visit(parts[i], parts.subspan(i + 1, parts[i].inner_count));
}

class Layout {
 public:
  Layout(double length, double start, const Budget& budget, std::vector<Stretch>& stretches)
      : length_(length),
        tolerance_(std::min(length * 1e-6, 1e-4)),
        budget_(budget),
        stretches_(stretches),
        at_(start) {}

  /// Lays the parts out over `length` from the present place, and cuts them off at `limit`.
  void fill(Parts parts, double length, double limit) {
    const Sums sums = sum(parts);
    double left = length - sums.fixed;
    double weight = sums.floating;
    for_each_outermost(parts, [&](const SplitPart& part, Parts inner) {
      if (part.kind != SplitPart::Kind::Repeat) return;
      const Sums one = sum(inner);
      const double count = repetitions(one, sums, length);
      left -= count * one.fixed;
      weight += count * one.give();
    });
    if (left < tolerance_) left = 0;

    for_each_outermost(parts, [&](const SplitPart& part, Parts inner) {
      const auto stretched = [&](double size) { return size > 0 ? left * (size / weight) : 0; };
      if (part.kind != SplitPart::Kind::Repeat) {
        add(part, part.kind == SplitPart::Kind::Floating ? stretched(part.size) : metres(part), limit);
        return;
      }
      const Sums one = sum(inner);
      // With nothing to take up the rest, a repeat fills its room, and its last piece is clipped.
      const double end = sums.is_elastic ? limit : end_within(at_ + room_for(one, sums, length), limit, one.period());
      repeat(inner, repetitions(one, sums, length), one.fixed + stretched(one.give()), end);
    });
  }

 private:
  double metres(const SplitPart& part) const {
    return part.kind == SplitPart::Kind::Fraction ? part.size * length_ : part.size;
  }

  Sums sum(Parts parts) const {
    Sums sums;
    for_each_outermost(parts, [&](const SplitPart& part, Parts inner) {
      if (part.kind != SplitPart::Kind::Repeat) {
        (part.kind == SplitPart::Kind::Floating ? sums.floating : sums.fixed) += metres(part);
        return;
      }
      const Sums one = sum(inner);
      if (one.period() == 0)
        throw Error("the sizes in this repeat add up to 0, so it would never end", "give a part a size above 0");
      sums.repeated += one.period();
      sums.is_elastic |= one.give() > 0;
    });
    if (!std::isfinite(sums.period())) fail("the sizes of this split are too large to add up");
    sums.is_elastic |= sums.floating > 0;
    return sums;
  }

  /// Repeats side by side share the room so that they come equally often.
  static double room_for(const Sums& repeat, const Sums& level, double length) {
    return std::max(0.0, length - level.fixed - level.floating) * (repeat.period() / level.repeated);
  }

  double repetitions(const Sums& repeat, const Sums& level, double length) const {
    const double exact = room_for(repeat, level, length) / repeat.period();
    const double slack = std::min(tolerance_ / repeat.period(), 1e-3);
    if (exact > 1000) check_count(exact);
    if (repeat.give() > 0) return std::max(1.0, std::floor(exact + 0.5 + slack));
    if (!level.is_elastic) return std::ceil(exact - slack);
    const bool fits_once = level.repeated <= length - level.fixed + tolerance_;
    return std::max(fits_once ? 1.0 : 0.0, std::floor(exact + slack));
  }

  void check_count(double count) const {
    const std::size_t most = budget_.limits().max_symbols;
    if (count > static_cast<double>(most))
      throw Error(fmt::format("this repeat would make more than {} pieces (--max-symbols)", most),
                  "look for a size that is far too small, or raise --max-symbols");
  }

  void repeat(Parts parts, double count, double period, double limit) {
    const double start = at_;
    for (double done = 0; done < count && at_ < limit; ++done) {
      budget_.poll();
      // From the start each time, so that rounding does not add up.
      fill(parts, period, end_within(start + (done + 1) * period, limit, period));
    }
  }

  /// `place`, unless that is beyond the limit, or so near it that what ends there would leave a sliver.
  double end_within(double place, double limit, double size) const {
    return limit - place < std::min(tolerance_, size / 2) ? limit : place;
  }

  void add(const SplitPart& part, double size, double limit) {
    const double to = end_within(at_ + size, limit, size);
    if (to <= at_) return;
    if (stretches_.size() == stretches_.capacity())
      budget_.check_room(stretches_.size(), 3 * sizeof(Stretch), "the pieces of this split");
    stretches_.push_back({at_, to, part.number});
    at_ = to;
  }

  /// Lengths that differ by less than the tolerance are the same: it covers what a 32-bit file does to a wall.
  double length_, tolerance_;
  const Budget& budget_;
  std::vector<Stretch>& stretches_;
  double at_;
};

}  // namespace

double checked_split_size(double size) {
  if (!std::isfinite(size) || size < -1e-9)
    throw Error(fmt::format("a size in a split must be finite and 0 or more, but this is {}", size),
                size < 0 ? "`max(0, size)` drops the part where there is no room" : "look for a division by zero");
  return std::max(size, 0.0);
}

void lay_out(std::span<const SplitPart> parts, double length, Section section, const Budget& budget,
             std::vector<Stretch>& stretches) {
  if (section.to > section.from)
    Layout(length, section.from, budget, stretches).fill(parts, section.to - section.from, section.to);
}

}  // namespace pfl
