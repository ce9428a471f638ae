#include "runtime/io/gltf/pack.h"

#include <algorithm>
#include <limits>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/gltf/accessors.h"
#include "runtime/io/uri.h"

namespace pfl::gltf {
namespace {

std::size_t total_size(const Pieces& pieces) {
  std::size_t size = 0;
  for (const std::string_view piece : pieces) size += piece.size();
  return size;
}

std::span<Json> edit_entries(Draft& draft, std::string_view array) {
  Json* found = draft.json.find(array);
  return found ? found->items() : std::span<Json>();
}

/// The nodes can be most of the file, so they are spliced in without a copy.
Pieces json_pieces(Draft& draft) {
  for (Buffer& buffer : draft.buffers) {
    if (buffer.has_bytes()) buffer.entry.set("byteLength", buffer.size());
    draft.json.edit("buffers").push(buffer.entry);
  }
  const std::string_view text = draft.keep(draft.json.to_text());
  if (std::ranges::all_of(draft.nodes, &std::string::empty)) return {text};
  Pieces pieces = draft.node_pieces();
  pieces.insert(pieces.begin(), {text.substr(0, text.size() - 1), ",\"nodes\":"});
  pieces.emplace_back("}");
  return pieces;
}

/// An image in a view must state its type, and a texture's `source` may state only PNG or JPEG. Some files put other
/// formats there and state none, which only a URI allows.
bool must_keep_uri(const Json& root, std::size_t image, const ImageFormat& format) {
  if (format.extension == ".png" || format.extension == ".jpg" || root["images"].items()[image].has("mimeType"))
    return false;
  return std::ranges::any_of(root["textures"].items(),
                             [&](const Json& texture) { return index_in(texture, "source") == image; });
}

void embed_images(Draft& draft) {
  std::map<const char*, Index> views;
  for (std::size_t i = 0; i < draft.images.size(); ++i) {
    if (draft.json["images"].items()[i].has("bufferView")) continue;
    const std::string_view bytes = draft.images[i].bytes;
    const auto format = image_format(bytes);
    if (format && must_keep_uri(draft.json, i, *format)) {
      edit_entries(draft, "images")[i].set("uri", encode_data_uri(format->media_type, bytes));
      continue;
    }
    if (!views.contains(bytes.data())) views[bytes.data()] = draft.add_view(bytes);
    Json& entry = edit_entries(draft, "images")[i];
    entry.erase("uri");
    entry.set("bufferView", views[bytes.data()]);
    if (format) entry.set("mimeType", format->media_type);
    if (!entry.has("mimeType")) entry.set("mimeType", "application/octet-stream");
  }
}

/// Whether merging it into another would lose something.
bool has_own_data(const Buffer& buffer) {
  const std::size_t meshopt_marks = meshopt_of(buffer.entry).is_null() ? 0 : 1;
  return buffer.entry.has("extras") || buffer.entry["extensions"].members().size() > meshopt_marks;
}

/// A GLB has one chunk of bytes, which is its first buffer.
void merge_buffers(Draft& draft) {
  if (std::ranges::none_of(draft.buffers, &Buffer::has_bytes)) return;
  std::vector<Buffer> merged(1);
  std::vector<std::pair<std::size_t, std::size_t>> places;
  for (const Buffer& buffer : draft.buffers) {
    if (!buffer.has_bytes() || (merged[0].has_bytes() && has_own_data(buffer))) {
      places.emplace_back(merged.size(), 0);
      merged.push_back(buffer);
      continue;
    }
    if (!merged[0].has_bytes()) merged[0].entry = buffer.entry;
    places.emplace_back(0, merged[0].append(buffer));
  }
  if (!meshopt_of(merged[0].entry).is_null()) merged[0].entry.erase("extensions");
  for (Json& view : edit_entries(draft, "bufferViews")) {
    for (Json* span : spans_of(view)) {
      const auto [buffer, offset] = places[span->size("buffer")];
      span->set("buffer", buffer);
      if (offset != 0) span->set("byteOffset", span->size("byteOffset", 0) + offset);
    }
  }
  draft.buffers = std::move(merged);
}

void append_word(std::string& out, std::size_t word) {
  for (unsigned shift = 0; shift < 32; shift += 8) out += static_cast<char>(word >> shift);
}

void append_chunk(Pieces& file, Draft& draft, std::string_view type, const Pieces& content, char padding) {
  const std::size_t size = total_size(content);
  const std::size_t padded = (size + 3) / 4 * 4;
  std::string header;
  append_word(header, padded);
  file.push_back(draft.keep(header.append(type)));
  file.insert(file.end(), content.begin(), content.end());
  file.push_back(draft.keep(std::string(padded - size, padding)));
}

}  // namespace

std::string joined(const Pieces& pieces) {
  std::string bytes;
  bytes.reserve(total_size(pieces));
  for (const std::string_view piece : pieces) bytes += piece;
  return bytes;
}

Pieces pack_glb(Draft& draft) {
  embed_images(draft);
  merge_buffers(draft);
  for (Buffer& buffer : draft.buffers) {
    buffer.entry.erase("uri");
    if (&buffer == draft.buffers.data() || !buffer.has_bytes()) continue;
    buffer.entry.set("uri", encode_data_uri("application/octet-stream", joined(buffer.pieces())));
  }

  Pieces file(1);
  append_chunk(file, draft, "JSON", json_pieces(draft), ' ');
  if (!draft.buffers.empty() && draft.buffers[0].has_bytes())
    append_chunk(file, draft, std::string_view("BIN\0", 4), draft.buffers[0].pieces(), '\0');
  constexpr std::size_t header_bytes = 12;
  const std::size_t length = header_bytes + total_size(file);
  if (length > std::numeric_limits<std::uint32_t>::max())
    throw Error("a .glb file cannot be larger than 4 GiB", "save the scene as .gltf");
  std::string header = "glTF";
  append_word(header, 2);
  append_word(header, length);
  file[0] = draft.keep(std::move(header));
  return file;
}

Pieces pack_gltf(Draft& draft, SideFiles& side_files) {
  for (std::size_t i = 0; i < draft.buffers.size(); ++i) {
    Buffer& buffer = draft.buffers[i];
    if (!buffer.has_bytes()) continue;
    buffer.entry.set("byteLength", buffer.size());
    buffer.entry.set("uri", percent_encode(side_files.add(i == 0 ? "" : std::to_string(i), ".bin", buffer.pieces())));
  }
  for (std::size_t i = 0; i < draft.images.size(); ++i) {
    Json& entry = edit_entries(draft, "images")[i];
    if (entry.has("bufferView") || is_data_uri(entry.text("uri", ""))) continue;
    entry.set("uri", percent_encode(side_files.add_image(draft.images[i].file_name, draft.images[i].bytes)));
  }
  Pieces file = json_pieces(draft);
  file.emplace_back("\n");
  return file;
}

}  // namespace pfl::gltf
