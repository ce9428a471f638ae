// A table from a file, within the memory limit and without its row of totals.
#pragma once

#include "runtime/base/files.h"
#include "runtime/io/table.h"

namespace pfl {

/// A last row that is called "Total" or the like, and only sums up the others, is left out with a warning.
Table read_table(const Files& files, const Path& path, const Budget& budget, std::vector<std::string>& warnings);

}  // namespace pfl
