#include "runtime/io/gltf/animation.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl::gltf {
namespace {

constexpr std::string_view pointer_extension = "KHR_animation_pointer";

}  // namespace

std::optional<Pointer> pointer_of(const Json& channel) {
  const std::string_view text = channel["target"]["extensions"][pointer_extension].text("pointer", "");
  for (std::size_t slash = text.find('/'); slash != std::string_view::npos;) {
    const std::size_t end = text.find('/', slash + 1);
    const auto index = parse_int(text.substr(slash + 1, end - slash - 1));
    if (index && *index >= 0 && *index < no_id && end != std::string_view::npos)
      return Pointer{text.substr(0, slash), static_cast<Index>(*index), text.substr(end)};
    slash = end;
  }
  return {};
}

Target target_of(const Json& channel) {
  const auto pointer = pointer_of(channel);
  if (!pointer) return {index_in(channel["target"], "node"), channel["target"].text("path", "")};
  return pointer->array == "/nodes" ? Target{pointer->index, pointer->rest.substr(1)} : Target{};
}

void retarget(Json& channel, Index index) {
  if (const auto pointer = pointer_of(channel)) {
    std::string text = fmt::format("{}/{}{}", pointer->array, index, pointer->rest);
    channel.edit("target").edit("extensions").edit(pointer_extension).set("pointer", std::move(text));
  } else {
    channel.edit("target").set("node", index);
  }
}

void erase_channels(Json& root, const std::function<bool(const Target&)>& is_unwanted) {
  if (root["animations"].items().empty()) return;
  Json::Array animations;
  for (Json& animation : root.edit("animations").items()) {
    Json::Array kept;
    for (const Json& channel : animation["channels"].items())
      if (const Target target = target_of(channel); target.node == no_id || !is_unwanted(target))
        kept.push_back(channel);
    if (kept.size() != animation["channels"].items().size()) {
      if (kept.empty()) continue;
      animation.set("channels", std::move(kept));
    }
    animations.push_back(std::move(animation));
  }
  root.set_list("animations", std::move(animations));
}

}  // namespace pfl::gltf
