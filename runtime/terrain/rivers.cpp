// From the samples that drain enough to smooth, winding courses whose surface never climbs.
#include <algorithm>
#include <cmath>
#include <ranges>

#include "runtime/base/hash.h"
#include "runtime/image/sampling.h"
#include "runtime/math/planar.h"
#include "runtime/math/portable.h"
#include "runtime/terrain/waters.h"

namespace pfl {
namespace {

constexpr std::uint32_t no_node = no_sample;

struct Node {
  SampleIndex sample;
  Vec2 place;
  double width;
  /// In a lake or the sea.
  bool is_still;
  double surface;
  /// `source` is the largest of those that flow into it.
  std::uint32_t next = no_node, source = no_node;
};

class RiverNetwork {
 public:
  RiverNetwork(const Grid& heights, const WaterRules& rules, const Budget& budget)
      : heights_(heights), rules_(rules), budget_(budget) {}

  /// Each node comes before the next one downstream.
  void link(const Drainage& drainage, const Grid& lake_numbers) {
    const auto is_river = [&](SampleIndex sample) { return drainage.areas[sample] >= rules_.river_area; };
    const auto count = static_cast<std::size_t>(std::ranges::count_if(drainage.order, is_river));
    budget_.check_room(count, 4 * sizeof(Node), "the points of the rivers");
    nodes_.reserve(count);
    std::vector<std::uint32_t> node_of(drainage.order.size());
    for (const SampleIndex sample : drainage.order | std::views::filter(is_river)) {
      node_of[sample] = static_cast<std::uint32_t>(nodes_.size());
      const double width = std::max(rules_.river_width * std::sqrt(drainage.areas[sample]), 1.0);
      const bool is_still = lake_numbers.samples[sample] > 0 || heights_.samples[sample] < rules_.sea_level;
      const float surface = is_still ? std::max(drainage.levels[sample], rules_.sea_level) : heights_.samples[sample];
      nodes_.push_back({sample, place_of(heights_.size, sample), width, is_still, surface});
    }
    for (Node& node : nodes_) {
      if (drainage.is_outlet(node.sample)) continue;
      node.next = node_of[drainage.receivers[node.sample]];
      std::uint32_t& source = nodes_[node.next].source;
      if (source == no_node || drainage.areas[node.sample] > drainage.areas[nodes_[source].sample])
        source = node_of[node.sample];
    }
  }

  /// Tributaries follow the node that they flow into, so no junction comes apart.
  void smooth(int passes) {
    std::vector<Vec2> places(nodes_.size());
    for (int pass = 0; pass < passes; ++pass) {
      budget_.poll();
      std::ranges::transform(nodes_, places.begin(), &Node::place);
      for (Node& node : nodes_)
        if (can_move(node)) node.place = (places[node.source] + 2.0 * node.place + places[node.next]) / 4.0;
    }
  }

  /// Swings from side to side, as far as the valley's floor is level.
  void meander() {
    struct Swing {
      double phase = 0, room = 0;
      Vec2 offset{0};
    };
    std::vector<Swing> swings(nodes_.size());
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      const Node& node = nodes_[i];
      if (!can_move(node)) continue;
      const Node& next = nodes_[node.next];
      const Swing& below = swings[node.next];
      Swing& swing = swings[i];
      const double size = node.width + 1;
      // Each half of a wave has a length and a breadth of its own.
      const auto bend = static_cast<std::uint64_t>(below.phase / 180);
      const double luck = static_cast<double>(scramble(bend) % 256) / 256;
      const double start = can_move(next) ? below.phase : 180.0 * (node.sample % 4096);
      swing.phase = start + 360 * glm::distance(node.place, next.place) / (size * (7 + 14 * luck));
      const Vec2 along = heading(node, static_cast<int>(2 * size));
      const Vec2 aside = left_of(along) * size * (0.5 + 2 * luck);
      const double rise = std::max(height_at(node.place + aside), height_at(node.place - aside)) - node.surface;
      const double room = std::clamp(1.5 - std::abs(rise) / (2 * river_depth(size, rules_)), 0.0, 1.0);
      const double easing = 0.25 / size;
      swing.room = std::min(next.source == i ? below.room + easing : 0, room);
      swing.offset = aside * portable::sin(swing.phase);
    }
    const Vec2 corner(heights_.size.width - 1, heights_.size.height - 1);
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      Node& node = nodes_[i];
      if (!can_move(node)) continue;
      swings[i].room = std::min(swings[i].room, swings[node.source].room + 0.25 / (node.width + 1));
      node.place = glm::clamp(node.place + swings[i].offset * swings[i].room, Vec2(0), corner);
    }
  }

  /// The surface lies a little below the lowest ground so far, but never below the still water that it is bound for.
  void settle() {
    std::vector<double> floors(nodes_.size());
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      const Node& node = nodes_[i];
      const double further = node.next == no_node ? no_sea : floors[node.next];
      floors[i] = node.is_still ? node.surface : further;
    }
    // A river leaves a lake at its level, and sinks in by and by.
    std::vector<double> insets(nodes_.size(), 1);
    std::vector<double> ceilings(nodes_.size(), std::numeric_limits<double>::infinity());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      Node& node = nodes_[i];
      if (!node.is_still) {
        const double ground = std::min(node.surface, height_at(node.place));
        const double sunk = ground - insets[i] * river_depth(node.width, rules_) / 2;
        node.surface = std::max(std::min(sunk, ceilings[i]), floors[i]);
      }
      if (node.next == no_node) continue;
      ceilings[node.next] = std::min(ceilings[node.next], node.surface);
      insets[node.next] = std::min(insets[node.next], node.is_still ? 0 : insets[i] + 0.25 / node.width);
    }
  }

  /// Walks up from each mouth and each junction, along the largest source.
  std::vector<RiverCourse> courses() const {
    std::vector<RiverCourse> rivers;
    for (std::size_t last = nodes_.size(); last-- > 0;) {
      const Node& node = nodes_[last];
      const Node* mouth = node.next == no_node ? nullptr : &nodes_[node.next];
      if (node.is_still || (mouth != nullptr && !mouth->is_still && mouth->source == last)) continue;
      RiverCourse river;
      const auto add = [&](const Node& point, double width) {
        river.points.emplace_back(point.place.x, point.surface, point.place.y);
        river.widths.push_back(width);
      };
      if (mouth != nullptr) add(*mouth, node.width);
      for (std::size_t i = last; i != no_node; i = nodes_[i].is_still ? no_node : nodes_[i].source)
        add(nodes_[i], nodes_[i].width);
      std::ranges::reverse(river.points);
      std::ranges::reverse(river.widths);
      if (river.points.size() > 1) rivers.push_back(std::move(river));
    }
    return rivers;
  }

 private:
  static bool can_move(const Node& node) { return !node.is_still && node.source != no_node && node.next != no_node; }

  double height_at(Vec2 place) const {
    return sample(heights_, glm::clamp((place + 0.5) / extent_of(heights_.size), Vec2(0), Vec2(1)));
  }

  /// Over so many nodes to either side.
  Vec2 heading(const Node& node, int reach) const {
    const Node* above = &node;
    const Node* below = &node;
    for (int step = 0; step < std::min(reach, 64); ++step) {
      if (above->source != no_node) above = &nodes_[above->source];
      if (below->next != no_node) below = &nodes_[below->next];
    }
    return (below->place - above->place) / std::max(glm::distance(above->place, below->place), 1e-6);
  }

  const Grid& heights_;
  const WaterRules& rules_;
  const Budget& budget_;
  std::vector<Node> nodes_;
};

}  // namespace

std::vector<RiverCourse> trace_rivers(const Grid& heights, const Drainage& drainage, const Grid& lake_numbers,
                                      const WaterRules& rules, const Budget& budget) {
  RiverNetwork network(heights, rules, budget);
  network.link(drainage, lake_numbers);
  network.smooth(4);
  network.meander();
  network.smooth(4);
  network.settle();
  return network.courses();
}

}  // namespace pfl
