// Shape grammars in the classic sense: figures, their matches and their regions. The rules are in stdlib/prelude.
#include "runtime/builtins/region_marshal.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/derive/figures/matching.h"
#include "runtime/derive/figures/regions.h"
#include "runtime/math/portable.h"

namespace pfl {
namespace {

using figures::Element;
using Figure = figures::SharedFigure;

struct SegmentValue {
  Vec2 from, to;
  std::string label;
};

struct MatchValue {
  Mat4 transform;
  Vec2 position;
  double scale, angle;
  bool is_mirrored;
  Int place;
  Figure figure;
};

}  // namespace

template <>
struct OpaqueContent<figures::Figure> {
  static constexpr const char* name = "Figure";
  static std::size_t byte_size(const figures::Figure& figure) { return figure.byte_size(); }
};

template <>
struct Record<SegmentValue> {
  using S = SegmentValue;
  static constexpr const char* name = "Segment";
  static constexpr std::tuple members{Member{"from", &S::from}, Member{"to", &S::to}, Member{"label", &S::label}};
};

template <>
struct Record<MatchValue> {
  using M = MatchValue;
  static constexpr const char* name = "Match";
  static constexpr std::tuple members{
      Member{"transform", &M::transform}, Member{"position", &M::position},       Member{"scale", &M::scale},
      Member{"angle", &M::angle},         Member{"is_mirrored", &M::is_mirrored}, Member{"place", &M::place},
      Member{"figure", &M::figure}};
};

namespace {

std::vector<MatchValue> values_of(const std::vector<figures::Match>& matches, const Figure& figure) {
  std::vector<MatchValue> values;
  values.reserve(matches.size());
  for (const auto& [how, place] : matches)
    values.push_back({how.matrix(), how.shift + 0.0, how.scale, portable::atan2(how.turn.y + 0.0, how.turn.x),
                      how.is_mirrored, place, figure});
  return values;
}

/// Names the rule in an error of `work`.
auto in_rule(std::string_view rule, const auto& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("in the rule `{}`, {}", rule, error.what()), error.hint());
  }
}

void check_growth(const Budget& budget, std::string_view rule, std::size_t elements, std::size_t written) {
  const std::size_t limit = budget.limits().max_symbols;
  if (std::max(elements, written) > limit)
    throw Error(fmt::format("the rule `{}` still applies at the limit of {} symbols (--max-symbols)", rule, limit),
                "give it a condition or a label that it uses up, give `rewrite` fewer `steps`, or raise --max-symbols");
  // A quarter more than the step will ask for, so that this message comes first.
  budget.check_room(elements + elements / 4, figures::working_bytes_per_element,
                    fmt::format("the figure that the rule `{}` derives", rule));
}

bool are_equal(const Figure& a, const Figure& b) { return is_part(*a, *b) && is_part(*b, *a); }

void add_making(Registry& registry) {
  registry.add({"Figure()", "Lines and labelled points on the ground, where (x, y) is (x, 0, y): none, or a sum.",
                R"(len(Figure([mark(vec2(0), "a"), mark(vec2(0), "a"), Figure()])))", "1"},
               [](Context& c) { return figures::make_figure({}, c.budget()); });
  registry.add({"Figure(parts)"}, [](Context& c, const std::vector<Figure>& parts) { return sum(parts, c.budget()); });
  registry.add({"polyline(points, closed = false, label = \"\")", "The lines from each point to the next.",
                "len(polyline([vec2(0, 0), vec2(1, 0), vec2(2, 0), vec2(2, 1)], closed = true))", "3"},
               [](Context& c, const std::vector<Vec2>& points, bool closed, const std::string& label) {
                 c.budget().check_room(points.size(), sizeof(Element) + label.size(), "this figure");
                 std::vector<Element> lines;
                 for (std::size_t i = closed ? 0 : 1; i < points.size(); ++i)
                   lines.push_back({i == 0 ? points.back() : points[i - 1], points[i], label});
                 return figures::make_figure(std::move(lines), c.budget());
               });
  registry.add({"mark(at, label)", "A labelled point.", R"(mark(vec2(1, 2), "tree").marks[0].at)", "vec2(1, 2)"},
               [](Context& c, const Vec2& at, const std::string& label) {
                 return figures::make_figure({{at, at, label, true}}, c.budget());
               });
}

void add_algebra(Registry& registry) {
  registry.add({"+(a, b)", "The sum, in which lines that continue each other are one; the difference; what both have.",
                "len(segment(vec2(0), vec2(3)) - segment(vec2(1), vec2(2)))", "2"},
               [](Context& c, const Figure& a, const Figure& b) { return sum(std::array{a, b}, c.budget()); });
  registry.add({"-(a, b)"},
               [](Context& c, const Figure& a, const Figure& b) { return difference(*a, *b, c.budget()); });
  registry.add({"*(a, b)"}, [](Context& c, const Figure& a, const Figure& b) {
    return difference(*a, *difference(*a, *b, c.budget()), c.budget());
  });
  registry.add({"<=(part, whole)", "Whether it is part of the other, or the same, but for rounding.",
                "segment(vec2(1), vec2(2)) <= segment(vec2(0), vec2(3))", "true"},
               [](const Figure& part, const Figure& whole) { return is_part(*part, *whole); });
  registry.add({"==(a, b)"}, [](const Figure& a, const Figure& b) { return are_equal(a, b); });
  registry.add({"!=(a, b)"}, [](const Figure& a, const Figure& b) { return !are_equal(a, b); });
  registry.add({"*(transform, figure)", "A transformed copy, seen from above.",
                "(translation(vec3(1, 0, 2)) * segment(vec2(0), vec2(1))).segments[0].to", "vec2(2, 3)"},
               [](Context& c, const Mat4& transform, const Figure& figure) {
                 return transformed(*figure, transform, c.budget());
               });
}

void add_reading(Registry& registry) {
  registry.add({"len(figure)", "How many maximal lines and marks it has.", "len(polyline(circle(1, 5), true))", "5"},
               [](const Figure& figure) { return static_cast<Int>(figure->elements().size()); });
  registry.add({".segments(figure)", "Its maximal lines, each with `from`, `to` and `label`, by rising x and then y.",
                "segment(vec2(2), vec2(1)).segments[0].from", "vec2(1, 1)"},
               [](const Figure& figure) {
                 std::vector<SegmentValue> lines;
                 for (const Element& one : figure->elements())
                   if (!one.is_point) lines.push_back({one.from, one.to, one.label});
                 return lines;
               });
  registry.add({".marks(figure)", "Its labelled points, each with `at` and `label`, in that order too.",
                R"(mark(vec2(0), "pool").marks[0].label)", "pool"},
               [](const Figure& figure) {
                 std::vector<MarkValue> marks;
                 for (const Element& one : figure->elements())
                   if (one.is_point) marks.push_back({one.from, one.label});
                 return marks;
               });
}

void add_faces(Registry& registry) {
  registry.add({"regions(figure)",
                "The faces that its lines enclose, each with `corners`, `holes`, `area`, the `marks` in it, and a "
                "`center` that is inside.",
                "len((polyline(circle(1, 4), true) + segment(vec2(-1), vec2(1))).regions())", "2"},
               [](Context& c, const Figure& figure) { return region_values(regions_of(*figure, c.budget())); });
  registry.add({"widened(figure, width)", "The regions that its lines cover at that width, with mitred corners.",
                "segment(vec2(0), vec2(3, 0)).widened(2)[0].area", "6"},
               [](Context& c, const Figure& figure, double width) {
                 return region_values(widened(*figure, width, c.budget()));
               });
}

void add_matching(Registry& registry) {
  registry.add(
      {"matches(figure, part, translate = true, rotate = true, reflect = true, scale = true)",
       "Each place where a similar copy of `part` is part of the figure, once.",
       "len(rectangle(vec2(0), vec2(5)).matches(polyline(circle(1, 4), true)))", "1"},
      [](Context& c, const Figure& figure, const Figure& part, bool translate, bool rotate, bool reflect, bool scale) {
        const figures::Freedoms freedoms{translate, rotate, reflect, scale};
        return values_of(find_matches(*figure, *part, part.get(), freedoms, c.budget()), figure);
      });
  registry.add({"_rule_matches(rule, figure, left, right, translate, rotate, reflect, scale)"},
               [](Context& c, std::string_view rule, const Figure& figure, const Figure& left,
                  const std::optional<Figure>& right, bool translate, bool rotate, bool reflect, bool scale) {
                 const figures::Freedoms freedoms{translate, rotate, reflect, scale};
                 const figures::Figure* kept = right ? right->get() : nullptr;
                 return in_rule(
                     rule, [&] { return values_of(find_matches(*figure, *left, kept, freedoms, c.budget()), figure); });
               });
  registry.add({"_rule_regions(rule, figure)"}, [](Context& c, std::string_view rule, const Figure& figure) {
    return in_rule(rule, [&] { return region_values(regions_of(*figure, c.budget())); });
  });
  registry.add({"_rule_placed(rule, transform, side)"},
               [](Context& c, std::string_view rule, const Mat4& transform, const Figure& side) {
                 return in_rule(rule, [&] { return transformed(*side, transform, c.budget()); });
               });
  registry.add({"_check_growth(rule, elements, written)"},
               [](Context& c, std::string_view rule, Int elements, Int written) {
                 check_growth(c.budget(), rule, static_cast<std::size_t>(elements), static_cast<std::size_t>(written));
               });
}

}  // namespace

void add_figures(Registry& registry) {
  registry.start_topic("Figures", Effects::None);
  registry.add_type<Figure>("Figure");
  registry.add_type<SegmentValue>("Segment");
  registry.add_type<MarkValue>("Mark");
  registry.add_type<MatchValue>("Match");
  registry.add_type<RegionValue>("Region");
  add_making(registry);
  add_algebra(registry);
  add_reading(registry);
  add_faces(registry);
  add_matching(registry);
}

}  // namespace pfl
