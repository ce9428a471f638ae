// What animation channels act on, whether they name a node or use KHR_animation_pointer.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/io/gltf/file.h"

namespace pfl::gltf {

struct Target {
  /// `no_id` if the channel animates something other than a node.
  Index node = no_id;
  std::string_view property;

  bool is_transform() const { return property == "translation" || property == "rotation" || property == "scale"; }
};

/// A JSON pointer into an array, as `/materials` + 3 + `/emissiveFactor`.
struct Pointer {
  std::string_view array;
  Index index = 0;
  std::string_view rest;
};

std::optional<Pointer> pointer_of(const Json& channel);
Target target_of(const Json& channel);
/// Makes the channel act on another item of the same array.
void retarget(Json& channel, Index index);

/// An animation that loses all its channels is erased too.
void erase_channels(Json& root, const std::function<bool(const Target&)>& is_unwanted);

}  // namespace pfl::gltf
