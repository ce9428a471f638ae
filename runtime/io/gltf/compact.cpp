#include "runtime/io/gltf/compact.h"

#include <algorithm>

#include "runtime/io/gltf/accessors.h"

namespace pfl::gltf {
namespace {

/// Bytes that something reads. `holder` has their `byteOffset`.
struct Range {
  std::size_t start, end;
  Json* holder;
};

void set_offset(Json& holder, std::size_t offset) {
  if (offset != holder.size("byteOffset", 0)) holder.set("byteOffset", offset);
}

/// Ranges that overlap, as those of interleaved accessors do, move together. `place` is given each such stretch and
/// returns where it now starts.
template <typename Place>
void move_ranges(std::vector<Range>& ranges, const Place& place) {
  std::ranges::sort(ranges, {}, &Range::start);
  for (auto first = ranges.begin(); first != ranges.end();) {
    const std::size_t start = first->start;
    std::size_t end = first->end;
    auto last = std::next(first);
    for (; last != ranges.end() && last->start < end; ++last) end = std::max(end, last->end);
    const std::size_t new_start = place(start, end - start);
    for (; first != last; ++first) set_offset(*first->holder, new_start + first->start - start);
  }
}

/// By view: the ranges of its accessors, or none if anything else reads it too.
std::vector<std::vector<Range>> accessor_ranges(Json& root) {
  const auto views = root["bufferViews"].items();
  std::vector<std::size_t> uses(views.size());
  for (const Kind kind : {Kind::Mesh, Kind::Image, Kind::Accessor})
    for (const Json& entry : entries(root, kind))
      visit_references(entry, kind, [&](const Json& index, Kind named) {
        if (named == Kind::View) ++uses[*index.as_size()];
      });

  std::vector<std::vector<Range>> ranges(views.size());
  if (!root.has("accessors")) return ranges;
  for (Json& accessor : root.edit("accessors").items()) {
    if (!accessor.has("bufferView")) continue;
    const std::size_t view = accessor.size("bufferView");
    const Layout layout(accessor);
    const std::size_t start = accessor.size("byteOffset", 0);
    const std::size_t end = std::min(start + layout.count * layout.stride(views[view]), views[view].size("byteLength"));
    ranges[view].push_back({start, end, &accessor});
  }
  for (std::size_t view = 0; view < views.size(); ++view)
    if (ranges[view].size() != uses[view] || !meshopt_of(views[view]).is_null()) ranges[view].clear();
  return ranges;
}

/// Gives a view with unread bytes a copy of the others, at the end of its buffer.
void trim_view(Draft& draft, Json& view, std::vector<Range>& ranges) {
  Buffer& buffer = draft.buffers[view.size("buffer")];
  const std::string_view old_bytes = buffer.bytes_at(view.size("byteOffset", 0), view.size("byteLength"));
  std::string bytes;
  move_ranges(ranges, [&](std::size_t start, std::size_t length) {
    constexpr std::size_t alignment = 4;
    while (bytes.size() % alignment != start % alignment) bytes += '\0';
    return bytes.append(old_bytes.substr(start, length)).size() - length;
  });
  if (bytes == old_bytes) return;
  bytes.resize(std::max(bytes.size(), view.size("byteStride", 1)));
  view.set("byteLength", bytes.size());
  set_offset(view, buffer.append(draft.keep(std::move(bytes))));
}

}  // namespace

void compact_buffers(Draft& draft) {
  if (!draft.json.has("bufferViews")) return;
  const std::span<Json> views = draft.json.edit("bufferViews").items();
  std::vector<std::vector<Range>> read = accessor_ranges(draft.json);
  std::vector<std::vector<Range>> covered(draft.buffers.size());
  for (std::size_t view = 0; view < views.size(); ++view) {
    if (!read[view].empty()) trim_view(draft, views[view], read[view]);
    for (Json* span : spans_of(views[view])) {
      const std::size_t start = span->size("byteOffset", 0);
      covered[span->size("buffer")].push_back({start, start + span->size("byteLength"), span});
    }
  }
  for (std::size_t i = 0; i < draft.buffers.size(); ++i) {
    if (!draft.buffers[i].has_bytes()) continue;
    Buffer compact;
    compact.entry = draft.buffers[i].entry;
    move_ranges(covered[i], [&](std::size_t start, std::size_t length) {
      return compact.append(draft.buffers[i].bytes_at(start, length), start % 4);
    });
    draft.buffers[i] = std::move(compact);
  }
}

}  // namespace pfl::gltf
