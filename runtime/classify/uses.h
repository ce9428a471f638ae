// The few kinds of class that inference treats differently. A user's class has the use of its ancestors.
#pragma once

#include <string_view>

#include "runtime/scene/catalog.h"

namespace pfl::classify {

// clang-format off
enum class Use : std::uint8_t {
  None,
  Wall, Roof, Window, Door, Floor, Ceiling, Land,
  /// Any other part of a building, such as a chimney.
  Fitting,
  /// What stands in a scene by itself, and a piece of such a thing.
  Thing, Component,
  /// Buildings, storeys, facades and rooms, which are made of the above.
  Whole,
  /// What no ray should see: skies, colliders and helpers.
  Unseen,
};
// clang-format on

/// Whether the faces of a mesh can be told to have this use from their shape and place.
constexpr bool is_structural(Use use) { return use >= Use::Wall && use <= Use::Land; }
constexpr bool is_opening(Use use) { return use == Use::Window || use == Use::Door; }

class Classes {
 public:
  Classes(const Catalog& catalog, Vocabulary& vocabulary) : catalog_(catalog), vocabulary_(vocabulary) {
    catalog.teach(vocabulary);
    for (ClassId id = 0; id < vocabulary.class_count(); ++id) uses_.push_back(find_use(id));
  }

  /// A class of the library.
  ClassId operator[](std::string_view name) const { return vocabulary_.class_named("std." + std::string(name)); }
  bool is(ClassId id, ClassId ancestor) const { return vocabulary_.descends_from(id, ancestor); }
  bool is(ClassId id, std::string_view ancestor) const { return is(id, (*this)[ancestor]); }
  bool are_kin(ClassId a, ClassId b) const { return is(a, b) || is(b, a); }
  Use use_of(ClassId id) const { return uses_[id]; }
  const ClassFacts& facts(ClassId id) const { return catalog_.facts_of(vocabulary_, id); }

 private:
  Use find_use(ClassId id) const {
    constexpr std::pair<std::string_view, Use> uses[] = {
        {"Wall", Use::Wall},      {"Roof", Use::Roof},          {"Window", Use::Window},
        {"Door", Use::Door},      {"Floor", Use::Floor},        {"Ceiling", Use::Ceiling},
        {"Land", Use::Land},      {"Building", Use::Whole},     {"Storey", Use::Whole},
        {"Facade", Use::Whole},   {"Room", Use::Whole},         {"BuildingPart", Use::Fitting},
        {"Sky", Use::Unseen},     {"Helper", Use::Unseen},      {"Collider", Use::Unseen},
        {"Substance", Use::None}, {"Component", Use::Component}};
    for (const auto& [name, use] : uses)
      if (is(id, name)) return use;
    return id == object_class ? Use::None : Use::Thing;
  }

  const Catalog& catalog_;
  Vocabulary& vocabulary_;
  std::vector<Use> uses_;
};

}  // namespace pfl::classify
