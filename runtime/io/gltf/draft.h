// A glTF file on its way out: a copy of the input's JSON to patch and append to, and the bytes that go with it.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "runtime/io/gltf/file.h"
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

/// The `target` of a buffer view.
constexpr int vertex_target = 34962, index_target = 34963;

/// What an accessor is for.
enum class Use : std::uint8_t { Positions, Vertices, Instances, Times, Keys };

class Draft {
 public:
  /// Starts as `source`, but for the nodes, or as an empty file. The source must outlive the draft.
  explicit Draft(const File* source);

  /// Without `nodes` and `buffers`.
  Json json;
  /// The text of the nodes, with commas between them.
  std::string nodes;
  std::vector<Buffer> buffers;
  /// One for each entry of `images`.
  std::vector<Image> images;

  /// Appends an entry, and declares the extensions in it.
  Index add(Kind kind, Json entry);
  Index add_image(Json entry, Image image);
  Index add_view(std::string_view bytes);
  /// Stores elements of `width` numbers as 32-bit floats. Throws if one does not fit.
  Index add_accessor(std::span<const double> numbers, std::size_t width, Use use);
  Index add_indices(std::span<const Index> indices);
  void declare_extension(std::string_view name, bool is_required = false);
  std::string_view keep(std::string bytes) { return storage_.emplace_back(std::move(bytes)); }

 private:
  template <typename Stored, typename T>
  Index add_view_of(std::span<const T> numbers, int target);

  std::deque<std::string> storage_;
};

/// The parts of a view that name a buffer: the view, and its compression if it has any.
std::vector<Json*> spans_of(Json& view);

}  // namespace pfl::gltf
