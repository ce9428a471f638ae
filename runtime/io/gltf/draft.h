// A glTF file on its way out: a copy of the input's JSON to patch and append to, and the bytes that go with it.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "runtime/io/gltf/file.h"
#include "runtime/io/gltf/packed.h"
#include "runtime/io/gltf/references.h"
#include "runtime/io/side_files.h"

namespace pfl::gltf {

/// Bytes that lie elsewhere, each run at its offset, with zeros between them.
class Buffer {
 public:
  Json entry;

  /// Only the fallback of compressed views is empty.
  bool has_bytes() const { return !runs_.empty(); }
  std::size_t size() const { return runs_.empty() ? 0 : runs_.back().first + runs_.back().second.size(); }
  /// Returns the offset: the first that is `remainder` past a multiple of `alignment`.
  std::size_t append(std::string_view bytes, std::size_t remainder = 0);
  std::size_t append(const Buffer& other);
  /// The range must lie within one run, as every view does.
  std::string_view bytes_at(std::size_t offset, std::size_t length) const;
  Pieces pieces() const;

  /// Enough for the 64-bit numbers of metadata extensions.
  static constexpr std::size_t alignment = 8;

 private:
  std::vector<std::pair<std::size_t, std::string_view>> runs_;
};

class Draft {
 public:
  /// Starts as `source`, but for the nodes, or as an empty file. The source must outlive the draft.
  explicit Draft(const File* source);

  /// Without `nodes` and `buffers`.
  Json json;
  /// The text of the nodes, in runs of whole ones. A comma follows each node.
  std::vector<std::string> nodes;
  std::vector<Buffer> buffers;
  /// One for each entry of `images`.
  std::vector<Image> images;

  /// Appends an entry, and declares the extensions in it.
  Index add(Kind kind, Json entry);
  Index add_image(Json entry, Image image);
  Index add_view(std::string_view bytes);
  Index add_accessor(PackedAccessor packed);
  /// Stores elements of `width` numbers as 32-bit floats. Throws if one does not fit.
  Index add_accessor(std::span<const double> numbers, std::size_t width, Use use) {
    return add_accessor(pack_numbers(numbers, width, use));
  }
  Index add_uvs(std::span<const glm::vec2> uvs) { return add_accessor(pack_vectors(uvs, Use::Vertices)); }
  void add_tangents(Json& primitive, std::optional<PackedAccessor> tangents);
  /// Adds the accessors, and gives the primitive's entry.
  Json add_primitive(PackedPrimitive packed);
  void set_nodes(std::span<const Json> entries);
  /// The text of the array of nodes.
  Pieces node_pieces() const;
  void declare_extension(std::string_view name, bool is_required = false);
  std::string_view keep(std::string bytes) { return storage_.emplace_back(std::move(bytes)); }

 private:
  std::deque<std::string> storage_;
};

/// The parts of a view that name a buffer: the view, and its compression if it has any.
std::vector<Json*> spans_of(Json& view);

}  // namespace pfl::gltf
