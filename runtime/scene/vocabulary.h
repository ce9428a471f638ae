// The classes and attributes that a scene knows, by the names they are saved under. A file can bring some that the
// running script has never heard of; they are kept, and such a class still counts as its ancestors.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pfl {

using ClassId = std::uint32_t;
using AttributeId = std::uint32_t;

constexpr ClassId object_class = 0;

class Vocabulary {
 public:
  /// Starts with `std.Object`.
  Vocabulary();

  /// A new class descends from `std.Object`.
  ClassId class_named(std::string_view name);
  /// Overrules what was known. Should `parent` have descended from `child`, it no longer does.
  void set_parent(ClassId child, ClassId parent);
  const std::string& class_name(ClassId id) const { return classes_.names[id]; }
  ClassId parent(ClassId id) const { return parents_[id]; }
  bool descends_from(ClassId id, ClassId ancestor) const;
  std::size_t class_count() const { return parents_.size(); }

  /// An attribute is named with the class that declares it, as `std.Object.age`.
  AttributeId attribute_named(std::string_view name) { return attributes_.intern(name); }
  const std::string& attribute_name(AttributeId id) const { return attributes_.names[id]; }

 private:
  struct Names {
    std::uint32_t intern(std::string_view name);

    std::vector<std::string> names;
    std::map<std::string, std::uint32_t, std::less<>> ids;
  };

  Names classes_, attributes_;
  std::vector<ClassId> parents_;
};

}  // namespace pfl
