#include "runtime/io/gltf/prune.h"

#include <algorithm>
#include <set>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/gltf/animation.h"
#include "runtime/io/gltf/appearance.h"
#include "runtime/io/gltf/compact.h"
#include "runtime/io/gltf/pack.h"
#include "runtime/io/gltf/tags.h"

namespace pfl::gltf {
namespace {

/// A number that could be an index, or a JSON pointer.
bool may_hold_index(const Json& value) {
  if (const auto* text = value.as<std::string>()) return text->starts_with('/');
  return value.as_size() || std::ranges::any_of(value.items(), may_hold_index) ||
         std::ranges::any_of(value.members(), may_hold_index, &Json::Member::second);
}

std::vector<std::string> unknown_extensions(const Json& root) {
  std::set<std::string> names;
  visit_extensions(root, [&](std::string_view name, const Json& content) {
    if (!is_known_extension(name) && may_hold_index(content)) names.insert(printable(name));
  });
  return {names.begin(), names.end()};
}

std::span<Json> edit_entries(Json& root, Kind kind) {
  if (entries(root, kind).empty()) return {};
  return edit_array_holder(root, kind).edit(array_name(kind)).items();
}

/// The entry that a channel of KHR_animation_pointer animates.
std::optional<std::pair<Kind, Index>> pointee(const Json& root, const Json& channel) {
  const auto pointer = pointer_of(channel);
  if (!pointer) return {};
  for (const Kind kind : all_kinds) {
    const std::string holder = kind == Kind::Light ? "/extensions/" + std::string(lights_extension) : "";
    if (pointer->array == holder + '/' + std::string(array_name(kind)) && pointer->index < entries(root, kind).size())
      return std::pair(kind, pointer->index);
  }
  return {};
}

void drop_unused_samplers(Json& animation) {
  if (animation["channels"].items().empty()) return;
  std::map<std::size_t, Index> renumbered;
  for (const Json& channel : animation["channels"].items()) renumbered[channel.size("sampler")] = 0;
  Json samplers;
  for (auto& [old, index] : renumbered) index = samplers.push(animation["samplers"].items()[old]);
  for (Json& channel : animation.edit("channels").items()) channel.set("sampler", renumbered[channel.size("sampler")]);
  animation.set("samplers", std::move(samplers));
}

/// Mark and sweep over the table of references.
class Pruner {
 public:
  explicit Pruner(Json& root) : root_(root) {
    for (const Kind kind : all_kinds) indices(kind).assign(entries(root, kind).size(), no_id);
  }

  void mark_used() {
    // A file without scenes is a library of its nodes.
    mark_all(indices(Kind::Scene).empty() ? Kind::Node : Kind::Scene);
    const std::vector<Index>& nodes = indices(Kind::Node);
    erase_channels(root_,
                   [&](const Target& target) { return target.node >= nodes.size() || nodes[target.node] == no_id; });
    indices(Kind::Animation).resize(entries(root_, Kind::Animation).size());
    for (Json& animation : edit_entries(root_, Kind::Animation)) {
      drop_unused_samplers(animation);
      for (const Json& channel : animation["channels"].items())
        if (const auto target = pointee(root_, channel)) mark(target->first, target->second);
    }
    mark_all(Kind::Animation);
  }

  void sweep() {
    for (const Kind kind : all_kinds) {
      Index count = 0;
      for (Index& index : indices(kind))
        if (index != no_id) index = count++;
    }
    for (Json& animation : edit_entries(root_, Kind::Animation))
      for (Json& channel : animation.edit("channels").items())
        if (const auto target = pointee(root_, channel)) retarget(channel, indices(target->first)[target->second]);
    for (const Kind kind : all_kinds) sweep(kind);
    if (entries(root_, Kind::Light).empty()) erase_extension(root_, lights_extension);
  }

  /// For each old entry, its new index or `no_id`.
  std::vector<Index>& indices(Kind kind) { return indices_[static_cast<std::size_t>(kind)]; }

 private:
  void mark_all(Kind kind) {
    for (Index index = 0; index < indices(kind).size(); ++index) mark(kind, index);
  }

  void mark(Kind first_kind, Index first) {
    std::vector<std::pair<Kind, std::size_t>> pending = {{first_kind, first}};
    while (!pending.empty()) {
      const auto [kind, index] = pending.back();
      pending.pop_back();
      if (std::exchange(indices(kind)[index], 0) != no_id) continue;
      visit_references(entries(root_, kind)[index], kind,
                       [&](const Json& value, Kind named) { pending.emplace_back(named, *value.as_size()); });
    }
  }

  void sweep(Kind kind) {
    const std::span<Json> all = edit_entries(root_, kind);
    if (all.empty()) return;
    Json::Array kept;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (indices(kind)[i] == no_id) continue;
      edit_references(all[i], kind, [&](Json& value, Kind named) { value = indices(named)[*value.as_size()]; });
      if (kind == Kind::Node || kind == Kind::Scene) renumber_links(all[i], indices(Kind::Node));
      kept.push_back(std::move(all[i]));
    }
    edit_array_holder(root_, kind).set_list(array_name(kind), std::move(kept));
  }

  Json& root_;
  std::array<std::vector<Index>, kind_count> indices_;
};

template <typename T>
void keep_only(std::vector<T>& items, std::span<const Index> indices) {
  std::vector<T> kept;
  for (std::size_t i = 0; i < items.size(); ++i)
    if (indices[i] != no_id) kept.push_back(std::move(items[i]));
  items = std::move(kept);
}

std::set<std::string, std::less<>> extensions_in(const Json& root) {
  std::set<std::string, std::less<>> names;
  visit_extensions(root, [&](std::string_view name, const Json&) { names.emplace(name); });
  return names;
}

/// Some extensions have no JSON of their own, so only those that had some are known to be gone.
void undeclare_dropped_extensions(Json& root, const std::set<std::string, std::less<>>& before) {
  const auto after = extensions_in(root);
  for (const std::string_view key : {"extensionsUsed", "extensionsRequired"}) {
    Json::Array kept;
    for (const Json& name : root[key].items())
      if (after.contains(*name.as<std::string>()) || !before.contains(*name.as<std::string>())) kept.push_back(name);
    root.set_list(key, std::move(kept));
  }
}

}  // namespace

void prune(Draft& draft, const Path& path, Warnings& warnings) {
  Json& root = draft.json;
  root.set("nodes", Json::parse(joined(draft.node_pieces()), path.string()));
  for (const Buffer& buffer : draft.buffers)
    root.edit("buffers").push(buffer.entry.is_object() ? buffer.entry : Json::Object());

  if (const std::vector<std::string> unknown = unknown_extensions(root); !unknown.empty()) {
    warnings.push_back(
        fmt::format("{}: nothing was pruned, because renumbering could break {}, which PFL does not know",
                    path.string(), list_in_words(unknown, "and")));
  } else {
    const auto extensions = extensions_in(root);
    Pruner pruner(root);
    pruner.mark_used();
    pruner.sweep();
    keep_only(draft.images, pruner.indices(Kind::Image));
    keep_only(draft.buffers, pruner.indices(Kind::Buffer));
    undeclare_dropped_extensions(root, extensions);
    compact_buffers(draft);
    draft.set_nodes(root["nodes"].items());
  }
  root.erase("nodes");
  root.erase("buffers");
}

}  // namespace pfl::gltf
