// Classes by name. A saved name is qualified, as `std.Wall` is, so that the library's cannot collide with a user's.
#pragma once

#include <initializer_list>
#include <string_view>

#include "runtime/scene/scene.h"

namespace pfl {

/// As scripts spell it, which is without `std.`.
std::string_view spelled_class(std::string_view saved_name);
std::string_view spelled_class(const Scene& scene, ClassId id);
/// The last part of the saved name of a class or an attribute.
std::string_view unqualified(std::string_view saved_name);

/// Whether the object's class is one of these standard classes, or descends from one.
bool is_standard(const Scene& scene, ObjectId id, std::initializer_list<std::string_view> names);

}  // namespace pfl
