// What the builtins of the layout solver share.
#pragma once

#include "runtime/builtins/scene_marshal.h"
#include "runtime/layout/rules.h"

namespace pfl {

template <>
struct OpaqueContent<layout::Rule> {
  static constexpr const char* name = "_Terms";
  static std::size_t byte_size(const layout::Rule&) { return sizeof(layout::Rule); }
};

struct LayoutStore {
  explicit LayoutStore(RunContext& run);

  layout::Venue venue;
  /// By class: those that a user has given, and those that the library has made.
  std::map<ClassId, std::vector<Asset>> given_models, stock_models;
  /// By asset, which is kept alive, and by whether it is toppled and by its scale.
  std::map<std::tuple<Asset, bool, double>, layout::Bulk> bulks;
};

LayoutStore& layout_store(RunContext& run);
/// Moves the things together in world space. Unless all of them may be moved, none is.
bool move_together(RunContext& run, std::span<const ObjectId> things, const Mat4& motion);
/// The object, and then its load.
std::vector<ObjectId> with_load(RunContext& run, ObjectId id);

void add_layout_moves(Registry& registry);

}  // namespace pfl
