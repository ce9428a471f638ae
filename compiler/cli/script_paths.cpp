#include "compiler/cli/script_paths.h"

#include <algorithm>
#include <set>

#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

namespace fs = std::filesystem;

void search_folder(const Path& folder, std::vector<Path>& found, Diagnostics& diagnostics) {
  std::error_code error;
  std::set<fs::directory_entry> entries;
  for (fs::directory_iterator next(folder, error); !error && next != fs::directory_iterator(); next.increment(error))
    entries.insert(*next);
  if (error) diagnostics.error({}, fmt::format("cannot read {}: {}", folder.string(), ascii_lower(error.message())));
  for (const fs::directory_entry& entry : entries) {
    const Path name = entry.path().filename();
    if (name.string().starts_with('.')) continue;
    const Path path = folder == "." ? name : entry.path();
    if (entry.is_directory(error)) {
      if (!entry.is_symlink(error)) search_folder(path, found, diagnostics);
    } else if (lower_extension(name) == ".pfl") {
      found.push_back(path);
    }
  }
}

}  // namespace

std::vector<Path> find_scripts(std::span<const std::string> paths, Diagnostics& diagnostics) {
  std::vector<Path> found;
  for (const std::string& path : paths) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
      search_folder(path, found, diagnostics);
    } else {
      found.emplace_back(path);
    }
  }
  std::set<Path> seen;
  std::erase_if(found, [&](const Path& path) { return !seen.insert(disk_files().resolve(path)).second; });
  return found;
}

}  // namespace pfl::cli
