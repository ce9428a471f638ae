#include "runtime/io/gltf/draft.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/gltf/accessors.h"

namespace pfl::gltf {

std::size_t Buffer::append(std::string_view bytes, std::size_t remainder) {
  const std::size_t offset = size() + (remainder % alignment + alignment - size() % alignment) % alignment;
  runs_.emplace_back(offset, bytes);
  return offset;
}

std::size_t Buffer::append(const Buffer& other) {
  const std::size_t start = (size() + alignment - 1) / alignment * alignment;
  for (const auto& [offset, bytes] : other.runs_) runs_.emplace_back(start + offset, bytes);
  return start;
}

std::string_view Buffer::bytes_at(std::size_t offset, std::size_t length) const {
  const auto& run = *std::prev(std::ranges::upper_bound(runs_, offset, {}, &decltype(runs_)::value_type::first));
  return run.second.substr(offset - run.first, length);
}

Pieces Buffer::pieces() const {
  static constexpr std::array<char, 2 * alignment> zeros{};
  Pieces all;
  std::size_t end = 0;
  for (const auto& [offset, bytes] : runs_) {
    if (offset > end) all.emplace_back(zeros.data(), offset - end);
    all.push_back(bytes);
    end = offset + bytes.size();
  }
  return all;
}

Draft::Draft(const File* source) {
  if (!source) {
    json.set("asset", Json::Object{{"version", "2.0"}, {"generator", "PFL"}});
    return;
  }
  json = source->json;
  json.erase("buffers");
  json.erase("nodes");
  images = source->images;
  for (std::size_t i = 0; i < source->buffers.size(); ++i) {
    buffers.emplace_back().entry = source->entry("buffers", i);
    if (source->buffers[i]) buffers.back().append(*source->buffers[i]);
  }
}

Index Draft::add(Kind kind, Json entry) {
  visit_extensions(entry, [&](std::string_view name, const Json&) { declare_extension(name); });
  if (kind == Kind::Light) declare_extension(lights_extension);
  return edit_array_holder(json, kind).edit(array_name(kind)).push(std::move(entry));
}

Index Draft::add_image(Json entry, Image image) {
  images.push_back(std::move(image));
  return add(Kind::Image, std::move(entry));
}

Index Draft::add_view(std::string_view bytes) {
  // A buffer that is marked as a fallback may hold nothing else.
  auto buffer =
      std::ranges::find_if(buffers, [](const Buffer& b) { return b.has_bytes() && meshopt_of(b.entry).is_null(); });
  if (buffer == buffers.end()) buffer = buffers.emplace(buffer);
  return add(Kind::View, Json::Object{{"buffer", buffer - buffers.begin()},
                                      {"byteOffset", buffer->append(bytes)},
                                      {"byteLength", bytes.size()}});
}

template <typename Stored, typename T>
Index Draft::add_view_of(std::span<const T> numbers, int target) {
  std::string bytes(numbers.size() * sizeof(Stored), '\0');
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto stored = static_cast<Stored>(numbers[i]);
    std::memcpy(&bytes[i * sizeof stored], &stored, sizeof stored);
  }
  const Index view = add_view(keep(std::move(bytes)));
  if (target != 0) json.edit("bufferViews").items()[view].set("target", target);
  return view;
}

Index Draft::add_accessor(std::span<const double> numbers, std::size_t width, Use use) {
  for (const double number : numbers)
    if (std::isnan(number) || std::abs(number) > std::numeric_limits<float>::max())
      fail("a mesh holds the number {}, which a file cannot", format_float(number));
  const int target = use == Use::Positions || use == Use::Vertices ? vertex_target : 0;
  Json accessor = Json::Object{{"bufferView", add_view_of<float>(numbers, target)},
                               {"componentType", static_cast<int>(Component::F32)},
                               {"count", numbers.size() / width},
                               {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)}};
  for (std::size_t axis = 0; (use == Use::Positions || use == Use::Times) && axis < width; ++axis) {
    auto low = static_cast<float>(numbers[axis]);
    float high = low;
    for (std::size_t i = axis; i < numbers.size(); i += width) {
      low = std::min(low, static_cast<float>(numbers[i]));
      high = std::max(high, static_cast<float>(numbers[i]));
    }
    accessor.edit("min").push(low);
    accessor.edit("max").push(high);
  }
  return add(Kind::Accessor, std::move(accessor));
}

Index Draft::add_indices(std::span<const Index> indices) {
  // The largest value of each type restarts a strip, and is no index.
  const bool is_short = std::ranges::max(indices) < std::numeric_limits<std::uint16_t>::max();
  const Index view =
      is_short ? add_view_of<std::uint16_t>(indices, index_target) : add_view_of<std::uint32_t>(indices, index_target);
  return add(Kind::Accessor,
             Json::Object{{"bufferView", view},
                          {"componentType", static_cast<int>(is_short ? Component::U16 : Component::U32)},
                          {"count", indices.size()},
                          {"type", "SCALAR"}});
}

void Draft::declare_extension(std::string_view name, bool is_required) {
  const auto list_in = [&](std::string_view key) {
    if (std::ranges::count(json[key].items(), Json(name)) == 0) json.edit(key).push(name);
  };
  list_in("extensionsUsed");
  if (is_required) list_in("extensionsRequired");
}

std::vector<Json*> spans_of(Json& view) {
  std::vector<Json*> spans = {&view};
  if (Json* extensions = view.find("extensions"))
    for (auto& [name, content] : extensions->members())
      if (name.ends_with("_meshopt_compression") && content.has("buffer")) spans.push_back(&content);
  return spans;
}

}  // namespace pfl::gltf
