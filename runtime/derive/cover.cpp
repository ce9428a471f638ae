#include "runtime/derive/cover.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <tuple>

namespace pfl {

/// Goes from left to right, through strips in which no edge starts, ends or crosses another.
class Cover::Sweep {
 public:
  Sweep(const Cover& cover, const Budget& budget, const std::function<bool(const Vec2&)>& is_hidden)
      : cover_(cover), budget_(budget), is_hidden_(is_hidden), is_in_(cover.region_count_) {}

  Occlusion run() {
    const std::vector<Edge>& edges = cover_.edges_;
    std::size_t next = 0;
    for (double from = cover_.low_.x; from < cover_.high_.x && found_ != Occlusion::Part;) {
      budget_.poll();
      for (; next < edges.size() && edges[next].left.x <= from; ++next) active_.push_back(&edges[next]);
      std::erase_if(active_, [&](const Edge* edge) { return edge->right.x <= from; });
      double to = next < edges.size() ? std::min(edges[next].left.x, cover_.high_.x) : cover_.high_.x;
      for (const Edge* edge : active_) to = std::min(to, edge->right.x);
      while (to - from > cover_.sliver_) {
        const std::optional<double> crossing = sort_and_find_crossing(from, to);
        if (!crossing) {
          look_through((from + to) / 2);
          break;
        }
        to = *crossing;
      }
      from = to;
    }
    return found_.value_or(Occlusion::None);
  }

 private:
  /// If any two edges cross in the strip, then two that are neighbours in its middle do.
  std::optional<double> sort_and_find_crossing(double from, double to) {
    const double middle = (from + to) / 2;
    std::ranges::sort(active_, {}, [&](const Edge* edge) { return edge->y_at(middle); });
    const double margin = cover_.sliver_ / 2;
    for (std::size_t i = 1; i < active_.size(); ++i) {
      const double before = active_[i]->y_at(from + margin) - active_[i - 1]->y_at(from + margin);
      const double after = active_[i]->y_at(to - margin) - active_[i - 1]->y_at(to - margin);
      if (std::min(before, after) < -margin && std::max(before, after) > 0)
        return from + margin + (to - from - 2 * margin) * before / (before - after);
    }
    return std::nullopt;
  }

  void look_through(double x) {
    int cover_count = 0;
    for (std::size_t i = 0; i + 1 < active_.size() && found_ != Occlusion::Part; ++i) {
      const Region region = active_[i]->region;
      is_in_[region].flip();
      if (region != subject && region != window) cover_count += is_in_[region] ? 1 : -1;
      const double bottom = active_[i]->y_at(x);
      const double top = active_[i + 1]->y_at(x);
      if (!is_in_[subject] || !is_in_[window] || top - bottom <= cover_.sliver_) continue;
      const bool is_hidden = cover_count > 0 || (is_hidden_ && is_hidden_({x, (bottom + top) / 2}));
      const Occlusion here = is_hidden ? Occlusion::Full : Occlusion::None;
      found_ = together(found_.value_or(here), here);
    }
    for (const Edge* edge : active_) is_in_[edge->region] = false;
  }

  const Cover& cover_;
  const Budget& budget_;
  const std::function<bool(const Vec2&)>& is_hidden_;
  std::vector<const Edge*> active_;
  std::vector<bool> is_in_;
  std::optional<Occlusion> found_;
};

Cover::Cover(const Vec2& low, const Vec2& high, double sliver) : low_(low), high_(high), sliver_(sliver) {
  add_edge(window, low, {high.x, low.y});
  add_edge(window, {low.x, high.y}, high);
}

void Cover::add_edge(Region region, Vec2 from, Vec2 to) {
  if (from.x > to.x) std::swap(from, to);
  const bool matters = to.x > low_.x && from.x < high_.x && std::min(from.y, to.y) <= high_.y + sliver_;
  if (matters && std::isfinite(glm::distance(from, to))) edges_.push_back({from, to, region});
}

void Cover::add_ring(Region region, std::span<const Vec3> ring) {
  for (std::size_t i = 0; i < ring.size(); ++i) add_edge(region, ring[i], ring[(i + 1) % ring.size()]);
}

void Cover::add_line(const Vec2& from, const Vec2& to) {
  if (from == to) return;
  const Vec3 aside(glm::normalize(Vec2(from.y - to.y, to.x - from.x)) * sliver_, 0);
  const Vec3 start(from, 0);
  const Vec3 end(to, 0);
  add_ring(new_region(), std::array{start - aside, end - aside, end + aside, start + aside});
}

Occlusion Cover::measure(const Budget& budget, const std::function<bool(const Vec2&)>& is_hidden) {
  std::ranges::sort(edges_, {},
                    [](const Edge& edge) { return std::tie(edge.left.x, edge.left.y, edge.right.x, edge.right.y); });
  return Sweep(*this, budget, is_hidden).run();
}

}  // namespace pfl
