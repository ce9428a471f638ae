// The faces of walls, and stones cut to fit them. The patterns, and the order in which they are laid, are in
// stdlib/masonry.
#include <algorithm>

#include "runtime/builtins/scene_marshal.h"
#include "runtime/builtins/topics.h"
#include "runtime/geometry/masonry/stones.h"
#include "runtime/geometry/mesh_builder.h"
#include "runtime/scene/measures.h"
#include "runtime/spatial/queries.h"

namespace pfl {
namespace {

using FaceHandle = std::shared_ptr<const masonry::Face>;

/// The language's `MasonryEdge`.
struct EdgeValue {
  Vec2 from, to;
};

/// The language's `MasonryFace`.
struct FaceValue {
  Handle object;
  Vec3 origin, right, up, normal;
  Vec2 low, high, span;
  Int run;
  bool is_top;
  double width;
  std::vector<EdgeValue> corners, edges;
  std::vector<masonry::Opening> openings;
  FaceHandle face;
};

/// The language's `MasonryPiece`.
struct PieceValue {
  Int cell;
  std::vector<Ring> rings;
  double depth;
};

}  // namespace

template <>
struct OpaqueContent<masonry::Face> {
  static constexpr const char* name = "SurveyedFace";
  static std::size_t byte_size(const masonry::Face& face) { return sizeof face; }
};

template <>
struct Record<EdgeValue> {
  static constexpr const char* name = "MasonryEdge";
  static constexpr std::tuple members{Member{"from", &EdgeValue::from}, Member{"to", &EdgeValue::to}};
};

template <>
struct Record<masonry::Opening> {
  using O = masonry::Opening;
  static constexpr const char* name = "MasonryOpening";
  static constexpr std::tuple members{Member{"low", &O::low}, Member{"high", &O::high}, Member{"rise", &O::rise}};
};

template <>
struct Record<FaceValue> {
  using F = FaceValue;
  static constexpr const char* name = "MasonryFace";
  static constexpr std::tuple members{
      Member{"object", &F::object}, Member{"origin", &F::origin},     Member{"right", &F::right},
      Member{"up", &F::up},         Member{"normal", &F::normal},     Member{"low", &F::low},
      Member{"high", &F::high},     Member{"span", &F::span},         Member{"run", &F::run},
      Member{"is_top", &F::is_top}, Member{"width", &F::width},       Member{"corners", &F::corners},
      Member{"edges", &F::edges},   Member{"openings", &F::openings}, Member{"$face", &F::face}};
};

template <>
struct Record<PieceValue> {
  using P = PieceValue;
  static constexpr const char* name = "MasonryPiece";
  static constexpr std::tuple members{Member{"cell", &P::cell}, Member{"rings", &P::rings}, Member{"depth", &P::depth}};
};

namespace {

Mesh world_mesh(const Scene& scene, ObjectId id, decltype(visit_meshes)& visit) {
  Mesh whole;
  visit(scene, id, scene.world_transform(id), [&](const Mesh& mesh, const Mat4& frame) {
    scene.budget().check_room(whole.byte_size() + mesh.byte_size(), 8, "these walls");
    append_mesh(whole, mesh, frame);
  });
  return whole;
}

FaceValue value_of(masonry::Face face, Handle object) {
  FaceValue value{object,
                  face.origin,
                  face.right,
                  face.up,
                  face.normal,
                  face.extent.min,
                  face.extent.max,
                  face.run_span,
                  static_cast<Int>(face.run),
                  face.is_top(),
                  masonry::strip_width(face),
                  {},
                  {},
                  face.openings,
                  {}};
  for (const masonry::Seam& fold : face.folds)
    if (!face.is_top() && fold.agreement < masonry::corner_agreement) value.corners.push_back({fold.from, fold.to});
  masonry::for_each_edge(face.region, [&](const Vec2& from, const Vec2& to) {
    if (!masonry::fold_along(face, from, to)) value.edges.push_back({from, to});
  });
  value.face = std::make_shared<const masonry::Face>(std::move(face));
  return value;
}

std::vector<FaceValue> faces_of(RunContext& run, const std::vector<Handle>& walls, const std::vector<Handle>& fittings,
                                double overhang, bool also_inside) {
  // Less than this comes in through windows and doors.
  constexpr double least_sky = 0.04;
  const SceneIndex& index = run.index();
  masonry::Site site{.overhang = overhang};
  for (const Handle wall : walls) site.walls.push_back(world_mesh(run.scene, wall.id, visit_own_meshes));
  for (const Handle fitting : fittings)
    site.fittings.push_back(world_mesh(run.scene, fitting.id, visit_meshes).positions);
  site.is_exposed = [&](const masonry::Face& face, const Vec3& point) {
    if (face.is_top()) return open_share(index, index.body_at(point)) > 0;
    return also_inside || sky_view(index, index.body_at(point)) > least_sky;
  };
  std::vector<FaceValue> values;
  for (masonry::Face& face : masonry::survey_faces(site, run.budget())) {
    const Handle object = walls[face.owner];
    values.push_back(value_of(std::move(face), object));
  }
  return values;
}

std::vector<PieceValue> fit_cells(Context& context, const FaceValue& face, const std::vector<Ring>& outlines,
                                  const std::vector<double>& depths, Int first_to_join, double joint) {
  constexpr ArgumentChecks check("a cell of masonry");
  std::vector<masonry::Cell> cells;
  for (const Ring& outline : outlines) {
    check.enough_points("outline", outline.size(), 3);
    check.coordinates("outline", outline);
    check.positive("depth", depths.at(cells.size()));
    cells.push_back({outline, depths[cells.size()], std::ssize(cells) >= first_to_join});
  }
  std::vector<PieceValue> pieces;
  for (masonry::Stone& stone : masonry::fit_cells(*face.face, cells, joint, context.budget()))
    pieces.push_back({static_cast<Int>(stone.cell), std::move(stone.outline.rings), stone.depth});
  return pieces;
}

Shape stones_shape(Context& context, const FaceValue& face, const std::vector<PieceValue>& pieces,
                   const std::vector<Color>& colors, double base, double bevel) {
  Mesh mesh;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    context.budget().poll();
    const Color& color = colors.at(i);
    // From the colour, so that the grain differs from stone to stone, but not between the halves of one.
    const Vec2 uv_offset = glm::fract(Vec2(color.r, color.g) * 997.0);
    masonry::add_stone(mesh, *face.face, {0, {pieces[i].rings}, pieces[i].depth},
                       {base, bevel, glm::clamp(Vec4(color.r, color.g, color.b, 1), 0.0, 1.0), uv_offset});
  }
  return shape_of(std::move(mesh));
}

}  // namespace

void add_masonry(Registry& registry) {
  registry.start_topic("Masonry");
  registry.add_type<FaceValue>("MasonryFace");
  registry.add_type<EdgeValue>("MasonryEdge");
  registry.add_type<masonry::Opening>("MasonryOpening");
  registry.add_type<PieceValue>("MasonryPiece");
  registry.add({"_masonry_faces(walls, fittings, overhang, also_inside)"},
               [](RunContext& run, const std::vector<Handle>& walls, const std::vector<Handle>& fittings,
                  double overhang, bool also_inside) { return faces_of(run, walls, fittings, overhang, also_inside); });
  registry.add({"_check_room_for_stones(count)"}, [](Context& context, double count) {
    constexpr std::size_t bytes_for_each = 3000;
    context.budget().check_room(static_cast<std::size_t>(std::min(1e15, count)), bytes_for_each,
                                fmt::format("masonry of about {:.2g} stones", count));
  });
  registry.add(
      {"_fit_cells(face, outlines, depths, first_to_join, joint)"},
      [](Context& c, const FaceValue& face, const std::vector<Ring>& outlines, const std::vector<double>& depths,
         Int first_to_join, double joint) { return fit_cells(c, face, outlines, depths, first_to_join, joint); });
  registry.add(
      {"_stones_shape(face, pieces, colors, base, bevel)"},
      [](Context& c, const FaceValue& face, const std::vector<PieceValue>& pieces, const std::vector<Color>& colors,
         double base, double bevel) { return stones_shape(c, face, pieces, colors, base, bevel); });
  registry.add({"_mortar_shape(face, depth)"},
               [](const FaceValue& face, double depth) { return shape_of(masonry::mortar_mesh(*face.face, depth)); });
  registry.needing(Insight::Classes, {"_masonry_faces"});
}

}  // namespace pfl
