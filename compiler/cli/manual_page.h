// pfl(1), made from the commands' own options.
#pragma once

#include <string>

namespace pfl::cli {

/// In roff, with the `man` macros.
std::string manual_page();

}  // namespace pfl::cli
