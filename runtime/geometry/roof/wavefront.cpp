// Every event is handled in one way: all the corners that are at its place end in one node, and the edges that arrive
// there are paired afresh with those that leave. Edges that have met along their length are closed like a zip, by a
// corner that slides in no time. Each corner's track is given to the facets on both sides, so the surface has no gap
// whatever rounding does.
#include "runtime/geometry/roof/wavefront.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "runtime/math/planar.h"
#include "runtime/math/portable.h"

namespace pfl::roof {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr std::size_t nobody = std::numeric_limits<std::size_t>::max();
/// The sine of an angle that is no more than rounding.
constexpr double parallel_sine = 1e-8;
/// Edges that seem to have passed through each other by less than this sine have just met.
constexpr double overshoot_sine = 1e-3;

struct Edge {
  Vec2 direction;
  double speed;
  std::size_t facet;
  std::size_t gable;
};

/// A vertex of the front, with the edge that leaves it.
struct Corner {
  Edge edge;
  NodeId birth;
  double birth_time = 0;
  Vec2 place{0}, velocity{0};
  std::size_t previous = nobody, next = nobody;
  /// The neighbour that it joins at once, if its edges are parallel and give it no velocity.
  std::size_t slides_to = nobody;
  /// The corner whose edge it runs into.
  std::size_t target = nobody;
  /// Counted from now, so that very fast corners are timed as finely as they need.
  double until_collapse = never, until_hit = never;
  bool is_reflex = false, has_ended = false;

  double wait() const { return slides_to != nobody ? -1 : std::min(until_collapse, until_hit); }
};

class Wavefront {
 public:
  Wavefront(const Front& front, const Motion& motion, Surface& surface) : motion_(motion), surface_(surface) {
    for (const std::vector<FrontEdge>& ring : front) add_ring(ring);
    base_height_ = surface.nodes[corners_.front().birth].z;
    part_touching_rings();
    for (const std::size_t id : live_) launch(id);
  }

  std::optional<Front> run(const Budget& budget) {
    for (const std::size_t id : live_) {
      budget.poll();
      time_collapse(id);
      find_target(id);
    }
    // A skeleton has fewer nodes than twice its edges, and a zip may visit each again.
    for (std::size_t events_left = 8 * corners_.size(); !live_.empty(); --events_left) {
      budget.poll();
      const std::size_t first =
          *std::ranges::min_element(live_, {}, [&](std::size_t id) { return corners_[id].wait(); });
      const double wait = std::max(corners_[first].wait(), 0.0);
      if (wait > 0 && time_ + wait > motion_.duration + motion_.tolerance) return stop();
      if (wait == never || events_left == 0) return std::nullopt;
      advance(wait);
      handle_event(first);
    }
    return Front{};
  }

 private:
  void add_ring(const std::vector<FrontEdge>& ring) {
    const std::size_t first = corners_.size();
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const FrontEdge& edge = ring[i];
      const double speed = edge.gable != 0 ? motion_.gable_speed : motion_.eave_speed;
      const std::size_t next = (i + 1) % ring.size();
      corners_.push_back({.edge = {edge.direction, speed, surface_.facets.size(), edge.gable},
                          .birth = edge.start,
                          .place = surface_.plan(edge.start),
                          .previous = first + (i + ring.size() - 1) % ring.size(),
                          .next = first + next});
      live_.push_back(first + i);
      const Vec3 normal = glm::normalize(Vec3(-left_of(edge.direction) * motion_.rise, speed));
      surface_.facets.push_back({.normal = normal, .arcs = {{edge.start, ring[next].start}}});
    }
  }

  void part_touching_rings() {
    std::vector<std::size_t> by_node = live_;
    std::ranges::sort(by_node, {}, [&](std::size_t id) { return std::pair(corners_[id].birth, id); });
    for (auto first = by_node.begin(); first != by_node.end();) {
      const auto end = std::find_if(first, by_node.end(),
                                    [&](std::size_t id) { return corners_[id].birth != corners_[*first].birth; });
      if (end - first > 1) {
        std::vector<std::size_t> arriving;
        for (auto id = first; id != end; ++id) arriving.push_back(corners_[*id].previous);
        pair_edges(arriving, {first, end});
      }
      first = end;
    }
  }

  void link(std::size_t from, std::size_t to) {
    corners_[from].next = to;
    corners_[to].previous = from;
  }

  /// Whether the edge from `before` and the one that leaves `id` have met along their length. Edges that have passed
  /// through each other look like a slit, but a real slit is wider than the tolerance.
  bool is_shut(std::size_t before, std::size_t id) const {
    const Vec2& in = corners_[before].edge.direction;
    const Vec2& out = corners_[id].edge.direction;
    const double sine = wedge(in, out);
    return glm::dot(in, out) < 0 && sine < parallel_sine && sine > -overshoot_sine &&
           -sine * std::min(distance(id, before), distance(id, corners_[id].next)) < 4 * motion_.tolerance;
  }

  double distance(std::size_t a, std::size_t b) const { return glm::distance(corners_[a].place, corners_[b].place); }

  /// Each edge that leaves a point goes with the nearest that arrives on its left.
  void pair_edges(std::vector<std::size_t> arriving, const std::vector<std::size_t>& leaving) {
    for (const std::size_t id : leaving) {
      const auto opening = [&](std::size_t other) {
        const Vec2& out = corners_[id].edge.direction;
        const Vec2 back = -corners_[other].edge.direction;
        const double angle = portable::atan2(wedge(out, back), glm::dot(out, back));
        return angle < 0 && !is_shut(other, id) ? angle + 360 : angle;
      };
      const auto nearest = std::ranges::min_element(arriving, {}, opening);
      link(*nearest, id);
      arriving.erase(nearest);
    }
  }

  /// Gives a new corner the motion that keeps it on both its edges.
  void launch(std::size_t id) {
    Corner& corner = corners_[id];
    const Edge in = corners_[corner.previous].edge;
    const Edge out = corner.edge;
    const double sine = wedge(in.direction, out.direction);
    const double cosine = glm::dot(in.direction, out.direction);
    if (is_shut(corner.previous, id) || corner.previous == corner.next) {
      corner.slides_to = distance(id, corner.previous) < distance(id, corner.next) ? corner.previous : corner.next;
    } else if (cosine > 0 && in.speed == out.speed) {
      corner.velocity = left_of(in.direction + out.direction) * (in.speed / (1 + cosine));
      if (std::abs(sine) < parallel_sine && in.gable == out.gable) join_facets(in.facet, out.facet);
    } else if (std::abs(sine) < parallel_sine) {
      // Of two edges in one line, the faster takes over the other.
      corner.slides_to = in.speed > out.speed ? corner.next : corner.previous;
    } else {
      corner.velocity = (out.direction * in.speed - in.direction * out.speed) / sine;
    }
    corner.is_reflex = corner.slides_to == nobody && sine < parallel_sine;
  }

  void join_facets(std::size_t kept, std::size_t other) {
    if (kept == other) return;
    std::vector<Arc>& arcs = surface_.facets[other].arcs;
    surface_.facets[kept].arcs.insert(surface_.facets[kept].arcs.end(), arcs.begin(), arcs.end());
    arcs.clear();
    for (Corner& corner : corners_)
      if (corner.edge.facet == other) corner.edge.facet = kept;
  }

  void time_collapse(std::size_t id) {
    Corner& start = corners_[id];
    const Corner& end = corners_[start.next];
    const double length = glm::dot(end.place - start.place, start.edge.direction);
    const double shrinking = glm::dot(start.velocity - end.velocity, start.edge.direction);
    start.until_collapse = shrinking > parallel_sine ? std::max(length, 0.0) / shrinking : never;
  }

  /// Makes the edge that leaves `other` the corner's target, if it is met before the present one.
  void consider_target(std::size_t id, std::size_t other) {
    Corner& corner = corners_[id];
    const Corner& start = corners_[other];
    const Vec2& along = start.edge.direction;
    const double gap = wedge(along, corner.place - start.place);
    const double closing = start.edge.speed - wedge(along, corner.velocity);
    if (closing < parallel_sine || gap < -motion_.tolerance || gap >= corner.until_hit * closing) return;
    const Corner& end = corners_[start.next];
    // What set out from one point has met already.
    if (start.birth == corner.birth || end.birth == corner.birth) return;
    const double wait = std::max(gap, 0.0) / closing;
    const auto past = [&](const Corner& mark) {
      return glm::dot(corner.place - mark.place + (corner.velocity - mark.velocity) * wait, along);
    };
    if (past(start) < -motion_.tolerance || past(end) > motion_.tolerance) return;
    corner.until_hit = wait;
    corner.target = other;
  }

  void find_target(std::size_t id) {
    corners_[id].until_hit = never;
    corners_[id].target = nobody;
    if (!corners_[id].is_reflex) return;
    for (const std::size_t other : live_) consider_target(id, other);
  }

  void advance(double wait) {
    time_ += wait;
    for (const std::size_t id : live_) {
      Corner& corner = corners_[id];
      corner.place += corner.velocity * wait;
      corner.until_collapse -= wait;
      corner.until_hit -= wait;
    }
  }

  bool is_at(std::size_t id, const Vec2& place) const {
    const Vec2 offset = corners_[id].place - place;
    return glm::dot(offset, offset) <= 4 * motion_.tolerance * motion_.tolerance;
  }

  void handle_event(std::size_t id) {
    const Corner corner = corners_[id];
    if (corner.slides_to != nobody) {
      meet({corner.slides_to, id}, nobody);
    } else if (corner.until_collapse <= corner.until_hit) {
      // The slower corner knows its place better.
      const bool is_slower = glm::length(corner.velocity) <= glm::length(corners_[corner.next].velocity);
      meet({is_slower ? id : corner.next, is_slower ? corner.next : id}, nobody);
    } else {
      std::vector<std::size_t> group{id};
      for (const std::size_t other : live_) {
        const bool ends_target = other == corner.target || other == corners_[corner.target].next;
        if (other != id && (ends_target || corners_[other].is_reflex) && is_at(other, corner.place))
          group.push_back(other);
      }
      meet(std::move(group), corner.target);
    }
  }

  /// Marks the group as ended, after adding the neighbours that are at the place of its first.
  void gather(std::vector<std::size_t>& group) {
    for (const std::size_t id : group) corners_[id].has_ended = true;
    for (std::size_t i = 0; i < group.size(); ++i)
      for (const std::size_t other : {corners_[group[i]].previous, corners_[group[i]].next})
        if (!corners_[other].has_ended && is_at(other, corners_[group[0]].place)) {
          corners_[other].has_ended = true;
          group.push_back(other);
        }
  }

  /// The node at the place of the first of the group: a new one, unless one of them has only just left it.
  NodeId node_for(std::span<const std::size_t> group) {
    for (const std::size_t id : group)
      if (time_ - corners_[id].birth_time <= 2 * motion_.tolerance &&
          is_at(group[0], surface_.plan(corners_[id].birth)))
        return corners_[id].birth;
    return surface_.add_node(Vec3(corners_[group[0]].place, base_height_ + time_ * motion_.rise));
  }

  void end_track(const Corner& corner, NodeId node) {
    surface_.facets[corners_[corner.previous].edge.facet].arcs.push_back({corner.birth, node});
    surface_.facets[corner.edge.facet].arcs.push_back({node, corner.birth});
  }

  /// Ends a group of corners at the place of the first, where they may also cut the edge that leaves `struck`.
  void meet(std::vector<std::size_t> group, std::size_t struck) {
    gather(group);
    const NodeId node = node_for(group);
    const Vec2 place = corners_[group[0]].place;
    std::vector<std::size_t> arriving;
    std::vector<std::size_t> leaving;
    const auto resume_edge = [&](std::size_t id) {
      leaving.push_back(corners_.size());
      corners_.push_back({.edge = corners_[id].edge, .birth = node, .birth_time = time_, .place = place});
      link(leaving.back(), corners_[id].next);
    };
    for (const std::size_t id : group) {
      end_track(corners_[id], node);
      if (!corners_[corners_[id].previous].has_ended) arriving.push_back(corners_[id].previous);
      if (!corners_[corners_[id].next].has_ended) resume_edge(id);
    }
    if (struck != nobody && !corners_[struck].has_ended && !corners_[corners_[struck].next].has_ended) {
      arriving.push_back(struck);
      resume_edge(struck);
    }
    pair_edges(std::move(arriving), leaving);
    std::erase_if(live_, [&](std::size_t id) { return corners_[id].has_ended; });
    live_.insert(live_.end(), leaving.begin(), leaving.end());
    reschedule(leaving);
  }

  void reschedule(const std::vector<std::size_t>& born) {
    std::vector<std::size_t> changed_edges = born;
    for (const std::size_t id : born) {
      launch(id);
      changed_edges.push_back(corners_[id].previous);
      for (const std::size_t neighbour : {corners_[id].previous, corners_[id].next})
        if (std::exchange(corners_[neighbour].slides_to, nobody) != nobody) launch(neighbour);
    }
    for (const std::size_t id : changed_edges) time_collapse(id);
    for (const std::size_t id : live_) {
      if (!corners_[id].is_reflex) continue;
      const std::size_t target = corners_[id].target;
      const bool is_stale =
          target != nobody && (corners_[target].has_ended || std::ranges::count(changed_edges, target));
      if (is_stale || std::ranges::count(born, id))
        find_target(id);
      else
        for (const std::size_t edge : changed_edges) consider_target(id, edge);
    }
  }

  Front stop() {
    advance(std::max(motion_.duration - time_, 0.0));
    Front front;
    // Corners that stand still may touch as they did at the start.
    std::map<std::pair<double, double>, NodeId> nodes;
    for (const std::size_t first : live_) {
      if (corners_[first].has_ended) continue;
      std::vector<FrontEdge>& ring = front.emplace_back();
      for (std::size_t id = first; !corners_[id].has_ended; id = corners_[id].next) {
        const auto [entry, is_new] = nodes.try_emplace({corners_[id].place.x, corners_[id].place.y});
        if (is_new) entry->second = node_for({&id, 1});
        ring.push_back({entry->second, corners_[id].edge.direction, corners_[id].edge.gable});
        end_track(corners_[id], ring.back().start);
        corners_[id].has_ended = true;
      }
      for (std::size_t i = 0, id = first; i < ring.size(); ++i, id = corners_[id].next)
        surface_.facets[corners_[id].edge.facet].arcs.push_back({ring[(i + 1) % ring.size()].start, ring[i].start});
    }
    return front;
  }

  const Motion& motion_;
  Surface& surface_;
  std::vector<Corner> corners_;
  std::vector<std::size_t> live_;
  double time_ = 0, base_height_ = 0;
};

}  // namespace

std::optional<Front> sweep(const Front& front, const Motion& motion, Surface& surface, const Budget& budget) {
  return front.empty() ? front : Wavefront(front, motion, surface).run(budget);
}

std::vector<Arc> arcs_of(const Front& front) {
  std::vector<Arc> arcs;
  for (const std::vector<FrontEdge>& ring : front)
    for (std::size_t i = 0; i < ring.size(); ++i) arcs.push_back({ring[i].start, ring[(i + 1) % ring.size()].start});
  return arcs;
}

Front reversed(const Front& front) {
  Front result;
  for (const std::vector<FrontEdge>& ring : front) {
    std::vector<FrontEdge>& back = result.emplace_back();
    for (std::size_t i = ring.size(); i-- > 0;)
      back.push_back({ring[(i + 1) % ring.size()].start, -ring[i].direction, ring[i].gable});
  }
  return result;
}

}  // namespace pfl::roof
