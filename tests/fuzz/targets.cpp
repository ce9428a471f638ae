#include "tests/fuzz/targets.h"

#include <map>

#include "runtime/base/error.h"

namespace pfl::fuzz {

Target find_target(std::string_view name) {
  static const std::map<std::string_view, Target> all = {
      {"source", read_source}, {"gltf", read_gltf},     {"obj", read_obj},      {"geojson", read_geojson},
      {"table", read_table},   {"module", read_module}, {"lsp", read_messages},
  };
  const auto found = all.find(name);
  if (found == all.end()) fail("there is no fuzz target `{}`", name);
  return found->second;
}

}  // namespace pfl::fuzz
