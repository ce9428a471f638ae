#include "compiler/repl/values.h"

#include "runtime/base/text.h"
#include "runtime/builtins/picture_marshal.h"
#include "runtime/builtins/scene_marshal.h"
#include "runtime/value/formatting.h"

namespace pfl::repl {
namespace {

std::string details_of(const Geometry& shape) {
  const Mesh& mesh = shape.mesh();
  if (mesh.triangles.empty()) return "no triangles";
  const Vec3 size = mesh_bounds(mesh).size();
  return fmt::format("{}, {:.4g} × {:.4g} × {:.4g} m", counted(mesh.triangles.size(), "triangle"), size.x, size.y,
                     size.z);
}

std::string details_of(const Scene& asset) { return counted(asset.id_count() - 1, "object"); }

std::string details_of(const Raster<float>& picture) {
  return fmt::format("{} × {}", picture.size.width, picture.size.height);
}

template <typename Content>
std::optional<std::string> describe_if(Context& context, const Type* type, const Slot* value) {
  if (!type->is(TypeKind::Opaque) || type->name != OpaqueContent<Content>::name) return std::nullopt;
  const auto content = Marshal<std::shared_ptr<const Content>>::read(context, type, value);
  return fmt::format("<{}: {}>", type->name, details_of(*content));
}

}  // namespace

std::string shown_value(Context& context, const Type* type, const Slot* value) {
  for (const auto describe : {describe_if<Geometry>, describe_if<Scene>, describe_if<Picture>, describe_if<Grid>})
    if (auto text = describe(context, type, value)) return *std::move(text);
  return describe_value(context, type, value);
}

}  // namespace pfl::repl
