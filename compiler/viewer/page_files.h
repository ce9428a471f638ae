// The files of the page, which the build embeds.
#pragma once

#include <span>
#include <string_view>

namespace pfl::viewer {

struct PageFile {
  std::string_view name, bytes;
};

std::span<const PageFile> page_files();

}  // namespace pfl::viewer
