#include "runtime/scene/curve.h"

#include <algorithm>
#include <cmath>

namespace pfl {

void Curve::add_key(double time, std::span<const double> numbers) {
  time = static_cast<float>(time);
  if (!times.empty() && time <= times.back()) return;
  times.push_back(time);
  values.insert(values.end(), numbers.begin(), numbers.end());
}

std::vector<double> Curve::at(double time) const {
  const auto next = static_cast<std::size_t>(std::ranges::upper_bound(times, time) - times.begin());
  const std::span<const double> before = key(next == 0 ? 0 : next - 1);
  std::vector<double> numbers(before.begin(), before.end());
  if (next == 0 || next == times.size()) return numbers;
  const double share = (time - times[next - 1]) / (times[next] - times[next - 1]);
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] += (key(next)[i] - before[i]) * share;
  return numbers;
}

Curve fitted(const Curve& curve, double length, const Budget& budget) {
  const double own = curve.times.back();
  // A file may hold what never changes as one key, which has no length to stretch.
  if (own <= 0) return {{0.0}, curve.at(0), curve.repeats};
  const auto count = static_cast<std::size_t>(curve.repeats ? std::clamp(std::round(length / own), 1.0, 1e9) : 1);
  budget.check_room(count, (curve.times.size() + curve.values.size()) * sizeof(double), "the repeats of a motion");
  const double period = curve.repeats ? length / static_cast<double>(count) : std::min(own, length);
  Curve played{.repeats = curve.repeats};
  for (std::size_t turn = 0; turn < count; ++turn) {
    budget.poll();
    for (std::size_t i = 0; i < curve.times.size(); ++i)
      played.add_key((static_cast<double>(turn) + curve.times[i] / own) * period, curve.key(i));
  }
  return played;
}

Curve without_pauses(const Curve& curve) {
  Curve kept{.repeats = curve.repeats};
  const auto is_as_next = [&](std::size_t i) { return std::ranges::equal(curve.key(i), curve.key(i + 1)); };
  for (std::size_t i = 0; i < curve.times.size(); ++i)
    if (i == 0 || i + 1 == curve.times.size() || !is_as_next(i - 1) || !is_as_next(i))
      kept.add_key(curve.times[i], curve.key(i));
  return kept;
}

Curve side_by_side(std::span<const Curve> curves, const Budget& budget) {
  Curve all;
  std::size_t width = 0;
  for (const Curve& curve : curves) {
    all.times.insert(all.times.end(), curve.times.begin(), curve.times.end());
    width += curve.width();
  }
  std::ranges::sort(all.times);
  // Keys of one moment may differ by their rounding.
  const auto is_same = [](double a, double b) { return b - a < 1e-6 * b || a == b; };
  all.times.erase(std::ranges::unique(all.times, is_same).begin(), all.times.end());
  budget.check_room(all.times.size(), width * sizeof(double), "the keys of a motion");
  for (const double time : all.times) {
    budget.poll();
    for (const Curve& curve : curves) std::ranges::copy(curve.at(time), std::back_inserter(all.values));
  }
  return all;
}

}  // namespace pfl
