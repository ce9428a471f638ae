#include "runtime/io/gltf/draft.h"

#include <algorithm>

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

Index Draft::add_accessor(PackedAccessor packed) {
  const Index view = add_view(keep(std::move(packed.bytes)));
  if (packed.target != 0) json.edit("bufferViews").items()[view].set("target", packed.target);
  packed.entry.set("bufferView", view);
  return add(Kind::Accessor, std::move(packed.entry));
}

void Draft::add_tangents(Json& primitive, std::optional<PackedAccessor> tangents) {
  if (tangents) primitive.edit("attributes").set("TANGENT", add_accessor(std::move(*tangents)));
}

Json Draft::add_primitive(PackedPrimitive packed) {
  Json primitive;
  for (auto& [name, accessor] : packed.attributes)
    primitive.edit("attributes").set(name, add_accessor(std::move(accessor)));
  if (packed.indices) primitive.set("indices", add_accessor(std::move(*packed.indices)));
  if (packed.mode != Mode::Triangles) primitive.set("mode", static_cast<int>(packed.mode));
  return primitive;
}

void Draft::set_nodes(std::span<const Json> entries) {
  nodes.assign(1, "");
  for (const Json& entry : entries) {
    entry.write(nodes[0]);
    nodes[0] += ',';
  }
}

Pieces Draft::node_pieces() const {
  Pieces pieces = {"["};
  for (const std::string& run : nodes)
    if (!run.empty()) pieces.emplace_back(run);
  if (pieces.size() > 1) pieces.back().remove_suffix(1);
  pieces.emplace_back("]");
  return pieces;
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
