// What a shape can ask about others, and the planes that it can leave for them.
#include <cmath>

#include "runtime/builtins/generator_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/derive/grammar/successor.h"
#include "runtime/derive/occlusion.h"
#include "runtime/derive/snap_planes.h"
#include "runtime/derive/streets.h"

namespace pfl {

template <>
struct Enumeration<Occlusion> {
  static constexpr const char* name = "Occlusion";
  static constexpr auto cases = std::to_array<std::string_view>({"None", "Part", "Full"});
};

namespace {

/// As in the signature of `rows_of`.
constexpr double usual_row_range = 0.6;

double checked_length(double length, std::string_view name) {
  constexpr double longest = 1e9;
  if (std::isnan(length) || length < 0 || length > longest)
    fail("`{}` must be from 0 to {}, not {}", name, longest, length);
  return length;
}

int single_axis(Axes axes) {
  if (const std::optional<int> axis = sole_axis(axes)) return *axis;
  throw Error(fmt::format("`{}` is not one axis", Enumeration<Axes>::cases[static_cast<std::size_t>(axes)]),
              "give `x`, `y` or `z`");
}

Occlusion occlusion(SeenScope scope, double margin, std::optional<double> distance) {
  if (distance) checked_length(*distance, "distance");
  return occlusion_of(scope.worker, scope.piece, {checked_length(margin, "margin"), distance});
}

void emit(const EditedScope& scope, std::vector<SnapPlane> planes) {
  for (SnapPlane& plane : planes) scope.worker.focus.successor->add_plane(std::move(plane));
}

void emit_at(EditedScope scope, Axes axis, std::string_view label, double place, double range) {
  if (!std::isfinite(place)) fail("the place of a snap line must be finite, not {}", place);
  emit(scope, {plane_across(scope.piece.form, single_axis(axis), place, label, checked_length(range, "range"))});
}

std::vector<Vec2> rows_of(RunContext& run, SeenScope scope, ClassValue kind, Axes axes, double range) {
  const int axis = single_axis(axes);
  checked_length(range, "range");
  const auto test = [&](ObjectId id) { return run.known_class(id).descends_from(&kind.info); };
  std::vector<Vec2> rows;
  scope.worker.with_index([&](const SceneIndex& index) {
    for (const Row& row : rows_of_objects(index, scope.piece, axis, range, test)) rows.emplace_back(row.from, row.to);
  });
  return rows;
}

void add_occlusion(Registry& registry) {
  registry.add_type<Occlusion>("Occlusion");
  registry.add({".occlusion(scope)",
                "How much of the shape lies in or against another mass: `Occlusion.None`, `Part` or `Full`.",
                "grammar G() { A : scope.occlusion == Occlusion.Full -> Wall; } "
                "scene.add(Shed, box(9, 9, 9)); print(scene.spawn(G(), on = box(1, 1, 1), at = vec3(4, 4, 4)).area);",
                "6"},
               [](SeenScope scope) { return occlusion_of(scope.worker, scope.piece); });
  registry.add({"occlusion(scope, margin = 0, distance = none)",
                "The same, but it is also `Part` if a mass is within `margin` of the scope's rim. With `distance`, all "
                "that is that near before a flat shape hides it.",
                "grammar G() { A : scope.occlusion(margin = 2) == Occlusion.Part -> Wall; A -> nil; } "
                "scene.add(Shed, box(9, 9, 9)); print(scene.spawn(G(), on = box(1, 1, 1), at = vec3(10, 1, 1)).area);",
                "6"},
               [](SeenScope scope, double margin, std::optional<double> distance) {
                 return occlusion(scope, margin, distance);
               });
  registry.add({"is_clear(scope, margin = 0, distance = none)", "Whether that is `Occlusion.None`.",
                "grammar G() { A : scope.is_clear(0.2) -> Window; A -> Wall; } "
                "print(select w: Window in scene.spawn(G(), on = rect(1, 1)));",
                R"([Window "Window"])"},
               [](SeenScope scope, double margin, std::optional<double> distance) {
                 return occlusion(scope, margin, distance) == Occlusion::None;
               });
}

void add_streets(Registry& registry) {
  registry.add({".faces_street(scope)", "Whether a flat shape looks towards a street, to within 45 degrees.",
                "grammar G() { A -> comp(faces) { side: B }; B : scope.faces_street -> Door; B -> nil; } "
                "print(scene.spawn(G(), on = box(2, 3, 5)).area);",
                "6"},
               [](SeenScope scope) { return faces_street(scope.piece); });
  registry.add({".sees_street(scope)", "Whether nothing lies on the way from the middle of the shape to a street.",
                "grammar G() { A -> comp(faces) { side: B }; B : scope.sees_street -> Wall; B -> nil; } "
                "print(scene.spawn(G(), on = box(2, 3, 5)).area);",
                "36"},
               [](SeenScope scope) { return sees_street(scope.worker, scope.piece); });
}

void add_snapping(Registry& registry) {
  registry.add(
      {"snap_line(scope, axis, label, range = 1)",
       "Emits the planes across an axis at both ends of the scope. Later splits with `snap = label` move their "
       "cuts onto them, if their shape is within `range`.",
       R"(grammar G() { A -> [ split(x) { 4: snap_line(x, "joint") nil } ] B; priority 1; )"
       R"(B -> split(x, snap = "joint", reach = 1) { 3.5: Floor }; } )"
       "print(scene.spawn(G(), on = rect(9, 1)).area);",
       "4"},
      [](EditedScope scope, Axes axis, std::string_view label, double range) {
        emit(scope, planes_at_ends(scope.piece.form, single_axis(axis), label, checked_length(range, "range")));
      });
  registry.add({"snap_line_at(scope, axis, label, place, range = 1)", "Emits one, so far from the scope's origin.",
                R"(grammar G() { A -> snap_line_at(x, "joint", 4) B; priority 1; )"
                R"(B -> split(x, snap = "joint", reach = 1) { 3.5: Floor }; } )"
                "print(scene.spawn(G(), on = rect(9, 1)).area);",
                "4"},
               [](EditedScope scope, Axes axis, std::string_view label, double place, double range) {
                 emit_at(scope, axis, label, place, range);
               });
  registry.add({"snap_faces(scope, label, range = 1)", "Emits the plane of each face of the shape.",
                R"(grammar G() { A -> [ split(x) { 4: extrude(3) snap_faces("walls") nil } ] B; priority 1; )"
                R"(B -> split(x, snap = "walls", reach = 1) { 3.5: Floor }; } )"
                "print(scene.spawn(G(), on = rect(9, 1)).area);",
                "4"},
               [](EditedScope scope, std::string_view label, double range) {
                 emit(scope, planes_of_faces(scope.piece.form, label, checked_length(range, "range")));
               });
  registry.add(
      {"snap_rows(scope, class, axis, label, offset = 0, range = 1)",
       "Emits one where each of the `rows_of` that class starts, such as at the sills of each storey, moved by "
       "`offset`.",
       R"(grammar G() { A -> snap_rows(Window, y, "sills") B; B -> split(y, snap = "sills") { 3: Wall }; } )"
       "scene.add(Window, box(1, 2, 1), at = vec3(0, 4, 0)); "
       "print(scene.spawn(G(), on = box(1, 9, 1)).size.y);",
       "4"},
      [](RunContext& run, EditedScope scope, ClassValue kind, Axes axis, std::string_view label, double offset,
         double range) {
        for (const Vec2& row : rows_of(run, {scope.worker, scope.piece}, kind, axis, usual_row_range))
          emit_at(scope, axis, label, row.x + offset, range);
      });
  registry.add({"snap_places(scope, axis, label)",
                "Where planes of that label cross an axis of the scope, between its ends and in ascending order.",
                R"(fn show(s: Scope) { print(s.snap_places(Axes.x, "joint")); } )"
                R"(grammar G() { A -> snap_line_at(x, "joint", 4) B; B -> show() nil; } )"
                "scene.spawn(G(), on = rect(9, 1));",
                "[4]"},
               [](SeenScope scope, Axes axis, std::string_view label) {
                 return scope.worker.focus.neighbours->planes_across(scope.piece, single_axis(axis), label);
               });
  registry.add(
      {"rows_of(scope, class, axis, range = 0.6)",
       "Where the rows of the scene's objects of a class start and end along an axis of the scope, such as the "
       "sills and lintels of each storey. Objects count if their middle is within `range` of the scope.",
       "fn show(s: Scope) { print(s.rows_of(Window, Axes.y)); } grammar G() { A -> show() nil; } "
       "scene.add(Window, box(1, 2, 0.1), at = vec3(1, 4, 0)); scene.spawn(G(), on = box(9, 9, 1));",
       "[vec2(4, 6)]"},
      [](RunContext& run, SeenScope scope, ClassValue kind, Axes axis, double range) {
        return rows_of(run, scope, kind, axis, range);
      });
}

}  // namespace

void add_neighbours(Registry& registry) {
  registry.start_topic("Neighbours", Effects::None);
  add_occlusion(registry);
  add_streets(registry);
  add_snapping(registry);
  registry.having(Effects::AsksNeighbours, {".occlusion", "occlusion", "is_clear", ".sees_street", "snap_places"});
  registry.needing(Insight::Classes, {".occlusion", "occlusion", "is_clear", ".sees_street", "rows_of", "snap_rows"});
}

}  // namespace pfl
