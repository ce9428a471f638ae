#include "runtime/scene/class_names.h"

#include <algorithm>

namespace pfl {
namespace {

constexpr std::string_view standard_prefix = "std.";

}  // namespace

std::string_view spelled_class(std::string_view saved_name) {
  return saved_name.substr(saved_name.starts_with(standard_prefix) ? standard_prefix.size() : 0);
}

std::string_view spelled_class(const Scene& scene, ClassId id) {
  return spelled_class(scene.vocabulary().class_name(id));
}

std::string_view unqualified(std::string_view saved_name) { return saved_name.substr(saved_name.rfind('.') + 1); }

bool is_standard(const Scene& scene, ObjectId id, std::initializer_list<std::string_view> names) {
  for (ClassId kind = scene[id].class_id; kind != object_class; kind = scene.vocabulary().parent(kind)) {
    const std::string_view name = scene.vocabulary().class_name(kind);
    if (name.starts_with(standard_prefix) && std::ranges::count(names, name.substr(standard_prefix.size())) > 0)
      return true;
  }
  return false;
}

}  // namespace pfl
