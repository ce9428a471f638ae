#include "runtime/scene/textures.h"

#include <algorithm>

#include "runtime/base/parallel.h"

namespace pfl {
namespace {

/// With room for mipmaps.
std::size_t bytes_within(std::span<const ImageSize> sizes, std::size_t longest_side) {
  std::size_t pixels = 0;
  for (ImageSize size : sizes) {
    while (std::max(size.width, size.height) > longest_side) size = {(size.width + 1) / 2, (size.height + 1) / 2};
    pixels += size.area();
  }
  return pixels * 16 / 3;
}

}  // namespace

void TextureSet::request(const TextureUse& use, Encoding encoding) {
  if (indices_.try_emplace({use.image.data(), encoding}, entries_.size()).second)
    entries_.push_back({use.image, use.name, encoding});
}

void TextureSet::decode(bool with_mipmaps) {
  constexpr std::size_t smallest_side = 64;
  std::vector<ImageSize> sizes;
  sizes.reserve(entries_.size());
  for (const Entry& entry : entries_) sizes.push_back(image_size(entry.bytes).value_or(ImageSize()));
  const std::size_t allowed = (budget_.limits().max_memory_mib << 20U) / 4;
  std::size_t longest_side = 16384;
  while (longest_side > smallest_side && bytes_within(sizes, longest_side) > allowed) longest_side /= 2;
  const std::size_t bytes = bytes_within(sizes, longest_side);
  budget_.charge(bytes, 1, "the textures");
  charged_ += bytes;

  parallel_for(budget_, entries_.size(), [&](std::size_t index) {
    Entry& entry = entries_[index];
    std::optional<Image8> image = decode_image(entry.bytes, budget_);
    if (!image) return;
    entry.texture.emplace(std::move(*image), entry.encoding, longest_side);
    if (with_mipmaps) entry.texture->add_mipmaps();
  });
}

const Texture* TextureSet::find(const TextureUse& use, Encoding encoding) const {
  const auto found = indices_.find({use.image.data(), encoding});
  return found != indices_.end() && entries_[found->second].texture ? &*entries_[found->second].texture : nullptr;
}

std::vector<std::string> TextureSet::failures() const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_)
    if (!entry.texture) names.push_back(entry.name);
  return names;
}

std::span<const glm::vec2> TextureSet::uvs(const Geometry& geometry, std::size_t set) const {
  if (set == 0) return geometry.mesh().uvs;
  const std::lock_guard lock(mutex_);
  const std::pair key(&geometry, set);
  auto found = further_uvs_.find(key);
  if (found == further_uvs_.end()) found = further_uvs_.emplace(key, further_uvs(geometry, set)).first;
  return found->second;
}

}  // namespace pfl
