#include "runtime/derive/figures/figure.h"

#include <numeric>
#include <tuple>

#include "runtime/base/error.h"

namespace pfl::figures {
namespace {

Bounds bounds_of(const std::vector<Element>& elements) {
  Bounds bounds;
  for (const Element& element : elements) bounds.include(element.box());
  return bounds;
}

BoxIndex index_of(const std::vector<Element>& elements) {
  std::vector<BoxIndex::Entry> entries;
  entries.reserve(elements.size());
  for (const Element& element : elements)
    entries.push_back({element.box(), static_cast<std::uint32_t>(entries.size())});
  return BoxIndex(std::move(entries));
}

/// Makes `whole` cover `part` too, if one element can.
bool absorb(Element& whole, const Element& part, double tolerance) {
  if (!whole.is_kind_of(part)) return false;
  if (whole.is_point) return glm::distance(whole.from, part.from) <= tolerance;
  if (!are_collinear(whole, part, tolerance)) return false;
  const Vec2 direction = whole.direction();
  const bool runs_along = glm::dot(part.to - part.from, direction) > 0;
  const Vec2& first = runs_along ? part.from : part.to;
  const Vec2& last = runs_along ? part.to : part.from;
  if (glm::dot(first - whole.to, direction) > tolerance || glm::dot(whole.from - last, direction) > tolerance)
    return false;
  if (glm::dot(whole.from - first, direction) > tolerance) whole.from = first;
  if (glm::dot(last - whole.to, direction) > tolerance) whole.to = last;
  return true;
}

/// Each line is tested against all that has been merged so far, so that a fine curve does not become its chord.
std::vector<Element> maximal(std::vector<Element> elements, double tolerance, const Budget& budget) {
  std::erase_if(elements, [&](const Element& one) { return !one.is_point && one.length() <= tolerance; });
  for (Element& one : elements)
    if (std::tie(one.to.x, one.to.y) < std::tie(one.from.x, one.from.y)) std::swap(one.from, one.to);
  std::ranges::sort(elements, {}, [](const Element& one) {
    return std::tuple(-one.length(), one.from.x, one.from.y, one.to.x, one.to.y);
  });
  const BoxIndex index = index_of(elements);
  std::vector<bool> is_taken(elements.size());
  std::vector<Element> merged;
  std::vector<std::size_t> to_search;
  for (std::size_t first = 0; first < elements.size(); ++first) {
    if (is_taken[first]) continue;
    is_taken[first] = true;
    Element& whole = merged.emplace_back(elements[first]);
    for (to_search = {first}; !to_search.empty();) {
      budget.poll();
      const Bounds box = grown(elements[to_search.back()].box(), tolerance);
      to_search.pop_back();
      for (const std::uint32_t other : index.touching(box)) {
        const double length = whole.length();
        if (is_taken[other] || !absorb(whole, elements[other], tolerance)) continue;
        is_taken[other] = true;
        if (whole.length() > length) to_search.push_back(other);
      }
    }
  }
  return merged;
}

void append_rest(const Element& line, const Figure& taken, double tolerance, std::vector<Element>& rest) {
  const Vec2 direction = line.direction();
  const auto along = [&](const Vec2& point) { return glm::dot(point - line.from, direction); };
  std::vector<std::pair<Vec2, Vec2>> gaps;
  for (const std::uint32_t index : taken.near(line.box(), tolerance)) {
    const Element& other = taken.elements()[index];
    if (other.is_kind_of(line) && are_collinear(line, other, tolerance))
      gaps.push_back(along(other.from) < along(other.to) ? std::pair(other.from, other.to)
                                                         : std::pair(other.to, other.from));
  }
  std::ranges::stable_sort(gaps, {}, [&](const auto& gap) { return along(gap.first); });
  Vec2 start = line.from;
  for (const auto& [first, last] : gaps) {
    if (along(first) >= along(line.to) - tolerance) break;
    if (along(first) > along(start) + tolerance) rest.push_back({start, first, line.label});
    if (along(last) > along(start) + tolerance) start = last;
  }
  if (along(line.to) > along(start) + tolerance) rest.push_back({start, line.to, line.label});
}

}  // namespace

void check_point(const Vec2& point) {
  if (const bool is_near = std::abs(point.x) <= farthest && std::abs(point.y) <= farthest; !is_near)
    fail("a figure cannot have the point ({}, {}), which is not finite or is too far out", point.x, point.y);
}

Figure::Figure(std::vector<Element> maximal) : bounds_(bounds_of(maximal)), grain_(bounds_) {
  std::vector<std::pair<GridCell, GridCell>> cells;
  cells.reserve(maximal.size());
  for (Element& element : maximal) {
    auto& [from, to] = cells.emplace_back(grain_.cell_of(element.from), grain_.cell_of(element.to));
    if (to >= from) continue;
    std::swap(from, to);
    std::swap(element.from, element.to);
  }
  std::vector<std::size_t> order(maximal.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return std::tie(cells[i], maximal[i].label); });
  elements_.reserve(maximal.size());
  for (const std::size_t i : order) elements_.push_back(std::move(maximal[i]));
}

std::size_t Figure::byte_size() const {
  std::size_t bytes = sizeof(Figure);
  for (const Element& element : elements_) bytes += 2 * sizeof(Element) + element.label.size();
  return bytes;
}

std::vector<std::uint32_t> Figure::near(const Bounds& box, double margin) const {
  std::call_once(is_indexed_, [this] { index_ = index_of(elements_); });
  return index_.touching(grown(box, margin));
}

bool Figure::covers(const Element& kind, const Vec2& from, const Vec2& to, double tolerance) const {
  const Vec2 middle = (from + to) / 2.0;
  return std::ranges::any_of(near(box_around(middle, middle), tolerance), [&](std::uint32_t index) {
    const Element& element = elements_[index];
    return element.is_kind_of(kind) && element.distance_to(from) <= tolerance && element.distance_to(to) <= tolerance;
  });
}

SharedFigure make_figure(std::vector<Element> elements, const Budget& budget) {
  budget.check_room(elements.size(), working_bytes_per_element, "this figure");
  for (const Element& element : elements) {
    check_point(element.from);
    check_point(element.to);
  }
  const double tolerance = Grain(bounds_of(elements)).tolerance();
  return std::make_shared<const Figure>(maximal(std::move(elements), tolerance, budget));
}

SharedFigure sum(std::span<const SharedFigure> parts, const Budget& budget) {
  if (parts.empty()) return make_figure({}, budget);
  const auto size_of = [](const SharedFigure& part) { return part->elements().size(); };
  std::size_t count = 0;
  for (const SharedFigure& part : parts) count += size_of(part);
  budget.check_room(count, working_bytes_per_element, "this figure");

  // A rule adds little to much, and what is out of its reach is maximal already.
  const SharedFigure& largest = *std::ranges::max_element(parts, {}, size_of);
  std::vector<Element> open;
  for (const SharedFigure& part : parts)
    if (&part != &largest) open.insert(open.end(), part->elements().begin(), part->elements().end());
  if (open.empty()) return largest;
  const Bounds added = bounds_of(open);
  Bounds all = largest->bounds();
  all.include(added);
  const double tolerance = Grain(all).tolerance();
  const Bounds reach = grown(added, tolerance);
  std::vector<Element> settled;
  settled.reserve(count);
  for (const Element& element : largest->elements())
    (touches(element.box(), reach) ? open : settled).push_back(element);
  std::ranges::move(maximal(std::move(open), tolerance, budget), std::back_inserter(settled));
  return std::make_shared<const Figure>(std::move(settled));
}

SharedFigure difference(const Figure& whole, const Figure& taken, const Budget& budget) {
  budget.check_room(whole.elements().size() + taken.elements().size(), working_bytes_per_element, "this figure");
  const double tolerance = std::max(whole.tolerance(), taken.tolerance());
  const Bounds reach = grown(taken.bounds(), tolerance);
  std::vector<Element> rest;
  rest.reserve(whole.elements().size());
  for (const Element& element : whole.elements()) {
    budget.poll();
    const bool is_in_reach = touches(element.box(), reach);
    if (is_in_reach && !element.is_point) {
      append_rest(element, taken, tolerance, rest);
    } else if (!is_in_reach || !taken.covers(element, element.from, element.to, tolerance)) {
      rest.push_back(element);
    }
  }
  return std::make_shared<const Figure>(std::move(rest));
}

bool is_part(const Figure& part, const Figure& whole) {
  const double tolerance = std::max(part.tolerance(), whole.tolerance());
  return std::ranges::all_of(part.elements(),
                             [&](const Element& one) { return whole.covers(one, one.from, one.to, tolerance); });
}

SharedFigure transformed(const Figure& figure, const Mat4& transform, const Budget& budget) {
  std::vector<Element> elements = figure.elements();
  for (Element& element : elements) {
    for (Vec2* point : {&element.from, &element.to}) {
      const Vec4 moved = transform * Vec4(point->x, 0, point->y, 1);
      *point = {moved.x, moved.z};
    }
  }
  return make_figure(std::move(elements), budget);
}

}  // namespace pfl::figures
