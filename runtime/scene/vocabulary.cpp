#include "runtime/scene/vocabulary.h"

namespace pfl {

Vocabulary::Vocabulary() { class_named("std.Object"); }

std::uint32_t Vocabulary::Names::intern(std::string_view name) {
  if (const auto known = ids.find(name); known != ids.end()) return known->second;
  const auto id = static_cast<std::uint32_t>(names.size());
  ids.emplace(names.emplace_back(name), id);
  return id;
}

ClassId Vocabulary::class_named(std::string_view name) {
  const ClassId id = classes_.intern(name);
  parents_.resize(classes_.names.size(), object_class);
  return id;
}

void Vocabulary::set_parent(ClassId child, ClassId parent) {
  if (child == object_class || child == parent) return;
  if (descends_from(parent, child)) parents_[parent] = object_class;
  parents_[child] = parent;
}

bool Vocabulary::descends_from(ClassId id, ClassId ancestor) const {
  while (id != ancestor && id != object_class) id = parents_[id];
  return id == ancestor;
}

}  // namespace pfl
