#include "runtime/geometry/packing.h"

#include <algorithm>
#include <set>

namespace pfl {
namespace {

/// The height negated, and the index: the tallest come first.
using Waiting = std::set<std::pair<int, std::size_t>>;

struct Gap {
  glm::ivec2 corner, size;
};

int page_width(std::span<const glm::ivec2> sizes, const Waiting& waiting, int longest_side) {
  std::int64_t area = 0;
  int widest = 0;
  for (const auto& [height, index] : waiting) {
    area += std::int64_t{sizes[index].x} * sizes[index].y;
    widest = std::max(widest, sizes[index].x);
  }
  int width = 4;
  while (width < longest_side && (width < widest || std::int64_t{width} * width * 3 < area * 2)) width *= 2;
  return width;
}

Waiting::iterator tallest_that_fits(std::span<const glm::ivec2> sizes, const Waiting& waiting, const glm::ivec2& room) {
  constexpr int most_tries = 48;
  auto next = waiting.lower_bound({-room.y, 0});
  for (int tries = 0; next != waiting.end() && tries < most_tries; ++next, ++tries)
    if (sizes[next->second].x <= room.x) return next;
  return waiting.end();
}

/// Each rectangle starts a shelf in its gap. What is left beside it is filled first, and then what is left below.
void fill_page(std::span<const glm::ivec2> sizes, Waiting& waiting, int longest_side, Packing& packing) {
  glm::ivec2 page(page_width(sizes, waiting, longest_side), 0);
  std::vector<Gap> gaps{{{0, 0}, {page.x, longest_side}}};
  while (!gaps.empty()) {
    const Gap gap = gaps.back();
    gaps.pop_back();
    const auto chosen = tallest_that_fits(sizes, waiting, gap.size);
    if (chosen == waiting.end()) continue;
    const glm::ivec2 size = sizes[chosen->second];
    packing.places[chosen->second] = {packing.pages.size(), gap.corner};
    waiting.erase(chosen);
    page.y = std::max(page.y, gap.corner.y + size.y);
    gaps.push_back({gap.corner + glm::ivec2(0, size.y), {gap.size.x, gap.size.y - size.y}});
    gaps.push_back({gap.corner + glm::ivec2(size.x, 0), {gap.size.x - size.x, size.y}});
  }
  // The block compression of engines needs whole blocks, in the first mipmaps too.
  constexpr int block = 16;
  page.y = std::min((page.y + block - 1) / block * block, longest_side);
  packing.pages.push_back(page);
}

}  // namespace

Packing pack(std::span<const glm::ivec2> sizes, int longest_side) {
  Waiting waiting;
  for (std::size_t i = 0; i < sizes.size(); ++i) waiting.emplace(-sizes[i].y, i);
  Packing packing{.places = std::vector<Packing::Place>(sizes.size())};
  while (!waiting.empty()) fill_page(sizes, waiting, longest_side, packing);
  return packing;
}

}  // namespace pfl
