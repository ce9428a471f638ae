// replay FOLDER: gives each file in FOLDER/TARGET to that target, and fails if one meets a fault.
#include <algorithm>
#include <iostream>

#include "runtime/base/files.h"
#include "tests/fuzz/targets.h"

int main(int count, char** arguments) try {
  namespace fs = std::filesystem;
  if (count != 2) throw std::invalid_argument("usage: replay FOLDER");
  std::vector<fs::path> inputs;
  for (const auto& entry : fs::recursive_directory_iterator(arguments[1]))
    if (entry.is_regular_file()) inputs.push_back(entry.path());
  std::ranges::sort(inputs);
  for (const fs::path& path : inputs) {
    std::cout << path.string() << '\n' << std::flush;
    pfl::fuzz::find_target(path.parent_path().filename().string())(pfl::disk_files().read(path, pfl::Budget()));
  }
  return inputs.empty() ? 1 : 0;
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
