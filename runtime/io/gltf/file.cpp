#include "runtime/io/gltf/file.h"

#include <cstring>

#include "runtime/base/text.h"
#include "runtime/io/context.h"
#include "runtime/io/gltf/accessors.h"
#include "runtime/io/gltf/appearance.h"
#include "runtime/io/gltf/check.h"
#include "runtime/io/gltf/node_reader.h"
#include "runtime/io/uri.h"

namespace pfl::gltf {
namespace {

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

Chunks split_glb(std::string_view bytes) {
  constexpr std::size_t file_header = 12;
  constexpr std::size_t chunk_header = 8;
  if (bytes.size() < file_header + chunk_header) fail("the file is truncated: it has only {} bytes", bytes.size());
  if (word_at(bytes, 4) != 2) fail("this is GLB version {}, and only version 2 is read", word_at(bytes, 4));
  const std::size_t length = word_at(bytes, 8);
  if (length > bytes.size()) fail("the file is truncated: it has {} of its {} bytes", bytes.size(), length);
  if (length < file_header + chunk_header || bytes.substr(16, 4) != "JSON") fail("its first chunk is not JSON");

  Chunks chunks;
  for (std::size_t at = file_header; at + chunk_header <= length;) {
    const std::size_t size = word_at(bytes, at);
    if (size > length - at - chunk_header) fail("the file is truncated: a chunk of {} bytes runs past its end", size);
    const std::string_view data = bytes.substr(at + chunk_header, size);
    // Some exporters pad the JSON with zeros instead of spaces.
    if (at == file_header) chunks.json = data.substr(0, data.find_last_not_of('\0') + 1);
    if (!chunks.binary && bytes.substr(at + 4, 4) == std::string_view("BIN\0", 4)) chunks.binary = data;
    at += chunk_header + size;
  }
  return chunks;
}

std::optional<std::string_view> read_buffer(File& file, const Json& buffer, std::optional<std::string_view> bytes,
                                            LinkedFiles& links) {
  const std::size_t length = buffer.size("byteLength");
  if (buffer.has("uri")) {
    const std::string_view uri = buffer.text("uri");
    bytes = is_data_uri(uri) ? file.keep(decode_data_uri(uri))
                             : *file.storage.emplace_back(links.read_buffer(links.locate(uri), length));
  }
  if (!bytes) return {};
  if (bytes->size() < length) fail("the data is truncated: it has {} of its {} bytes", bytes->size(), length);
  return bytes->substr(0, length);
}

Image read_image(File& file, const Json& image, LinkedFiles& links) {
  image.text("mimeType", "");
  if (image.has("bufferView")) return {view_bytes(file, image.size("bufferView"))};
  const std::string_view uri = image.text("uri");
  Image read;
  if (is_data_uri(uri)) {
    read.bytes = file.keep(decode_data_uri(uri));
  } else {
    const Path path = links.locate(uri);
    read = {*file.storage.emplace_back(links.read_image(path)), path.filename().string()};
  }
  if (read.bytes.empty()) fail("the image {} is empty", printable(read.file_name));
  return read;
}

}  // namespace

const Json& Node::others() const {
  static const Json none;
  return other_members ? *other_members : none;
}

Index Node::skin() const { return other_members ? index_in(*other_members, "skin") : no_id; }

std::string_view File::keep(std::string bytes) {
  budget->charge(bytes.size(), 1, name);
  return *storage.emplace_back(std::make_shared<const std::string>(std::move(bytes)));
}

std::shared_ptr<const File> read_file(std::string bytes, LinkedFiles& links, double metres_per_unit) {
  auto file = std::make_shared<File>();
  file->name = links.scene().string();
  file->metres_per_unit = metres_per_unit;
  file->budget = &links.budget();

  bytes.reserve(bytes.size() + Files::read_padding);
  const std::string_view whole = file->keep(std::move(bytes));
  const Chunks chunks =
      whole.starts_with("glTF") ? within(file->name, [&] { return split_glb(whole); }) : Chunks{whole};
  parse_with_nodes(*file, chunks.json);

  within(file->name, [&] {
    check_structure(*file);
    link_nodes(*file);
    for (const Json& buffer : file->json["buffers"].items()) {
      const std::size_t index = file->buffers.size();
      file->buffers.push_back(within("buffers", index, [&] {
        return read_buffer(*file, buffer, index == 0 ? chunks.binary : std::nullopt, links);
      }));
    }
    check_data(*file);
    for (const Json& image : file->json["images"].items())
      file->images.push_back(within("images", file->images.size(), [&] { return read_image(*file, image, links); }));
    read_appearance(*file);
  });
  file->paths = links.paths();
  return file;
}

}  // namespace pfl::gltf
