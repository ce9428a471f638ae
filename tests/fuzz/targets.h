// Each kind of input that PFL reads, as a function that takes any bytes.
#pragma once

#include <stdexcept>
#include <string_view>

namespace pfl::fuzz {

/// Refusing the input is no fault. Anything that a target throws is one.
using Target = void (*)(std::string_view input);

/// Throws if there is none of that name.
Target find_target(std::string_view name);

/// Formats, checks and interprets a script, and saves its scene.
void read_source(std::string_view input);
/// These load a scene, change it, save it in each format, and load that again.
void read_gltf(std::string_view input);
void read_obj(std::string_view input);
void read_geojson(std::string_view input);
/// As a map of a small scene, and as a table that a script reads.
void read_table(std::string_view input);
/// As it is, and with its sizes and checksum made right, which chance would never do.
void read_module(std::string_view input);
/// A message on each line. One that starts with `!` is sent without a header.
void read_messages(std::string_view input);

}  // namespace pfl::fuzz
