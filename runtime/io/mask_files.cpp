#include "runtime/io/mask_files.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "runtime/base/text.h"
#include "runtime/scene/maps.h"

namespace pfl {
namespace {

/// An input chooses the names of its materials, and must not choose where a file goes.
std::string safe_name(std::string_view name, std::string_view fallback) {
  constexpr std::size_t longest = 80;
  std::string safe(name.empty() ? fallback : name.substr(0, longest));
  const auto is_unsafe = [](char c) {
    return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') && c != '-';
  };
  std::ranges::replace_if(safe, is_unsafe, '_');
  return safe;
}

class MaskLister {
 public:
  void add(const Material& material, std::string_view variant = "") {
    if (!material.maps) return;
    for (const Variant& one : material.maps->variants) add(one.material, one.name);
    if (!material.maps->variants.empty()) return;
    const std::string suffix = variant.empty() ? "" : '.' + safe_name(variant, "");
    for (const std::shared_ptr<const StoredImage>& mask : material.maps->masks) {
      const std::string stem = safe_name(material.name, "material") + '.' + safe_name(mask->name, "paint") + suffix;
      if (!listed_.emplace(stem, mask.get()).second) continue;
      std::string name = stem + ".png";
      for (int number = 2; !taken_.insert(ascii_lower(name)).second; ++number)
        name = fmt::format("{}.{}.png", stem, number);
      files.push_back({name, mask->bytes});
    }
  }

  std::vector<MaskFile> files;

 private:
  std::set<std::pair<std::string, const StoredImage*>> listed_;
  std::set<std::string> taken_;
};

}  // namespace

std::vector<MaskFile> mask_files(const Scene& scene) {
  std::set<MaterialId> worn;
  for (ObjectId id = Scene::root; id != no_id; id = scene.next_in(Scene::root, id))
    if (scene[id].model != no_id)
      for (const Surface& surface : scene.model(scene[id].model).surfaces) worn.insert(surface.material);
  MaskLister lister;
  for (const MaterialId id : worn) lister.add(scene.material(id));
  return std::move(lister.files);
}

}  // namespace pfl
