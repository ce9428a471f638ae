#include "compiler/module/file_patterns.h"

#include <set>

#include "compiler/module/container.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

namespace fs = std::filesystem;

std::vector<fs::directory_entry> visible_entries(const Path& folder, const Budget& budget) {
  std::vector<fs::directory_entry> entries;
  std::error_code error;
  for (fs::directory_iterator next(folder.empty() ? "." : folder, error), end; !error && next != end;
       next.increment(error)) {
    budget.poll();
    // The module of an earlier build must not end up in this one.
    if (!next->path().filename().native().starts_with('.') && !has_module_extension(next->path()))
      entries.push_back(*next);
  }
  return entries;
}

void add_all_below(const Path& folder, const Path& path, std::set<Path>& found, const Budget& budget) {
  found.insert(path);
  std::error_code ignored;
  for (const fs::directory_entry& entry : visible_entries(folder / path, budget)) {
    found.insert(path / entry.path().filename());
    // Links can go round in a circle.
    if (!entry.is_symlink(ignored) && entry.is_directory(ignored))
      add_all_below(folder, path / entry.path().filename(), found, budget);
  }
}

}  // namespace

std::vector<Path> find_matching_files(const Path& folder, const Path& pattern, const Budget& budget) {
  std::set<Path> found{Path()};
  for (const Path& part : pattern) {
    for (const Path& path : std::exchange(found, {})) {
      if (part == "**") {
        add_all_below(folder, path, found, budget);
      } else if (part.native().find_first_of("*?") == std::string::npos) {
        found.insert(part.empty() ? path : path / part);
      } else {
        for (const fs::directory_entry& entry : visible_entries(folder / path, budget))
          if (matches_pattern(entry.path().filename().native(), part.native()))
            found.insert(path / entry.path().filename());
      }
    }
  }
  if (pattern.filename().native().find_first_of("*?") == std::string::npos)
    for (const Path& path : std::exchange(found, {})) add_all_below(folder, path, found, budget);
  std::erase_if(found, [&](const Path& path) { return !disk_files().is_file(folder / path); });
  return {found.begin(), found.end()};
}

}  // namespace pfl
