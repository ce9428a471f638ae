#include "runtime/base/files.h"

#include <catch2/catch.hpp>
#include <sys/stat.h>

#include "tests/unit/scratch_folder.h"

namespace pfl {
namespace {

using Catch::Contains;

std::ptrdiff_t count_entries(const Path& folder) {
  return std::distance(std::filesystem::recursive_directory_iterator(folder), {});
}

TEST_CASE("files are written together or not at all") {
  const test::ScratchFolder folder;
  const Budget budget;
  folder.write("a.bin", "old");
  folder.write("taken/inside", "");
  std::vector<OutputFile> files = {{folder / "a.bin", {"n", "ew"}}, {folder / "new/b.png", {"b"}}};

  SECTION("all") {
    disk_files().write(files);
    CHECK(disk_files().read(folder / "a.bin", budget) == "new");
    CHECK(count_entries(folder.path()) == 5);
  }
  SECTION("none") {
    files.push_back({folder / "taken", {"c"}});
    CHECK_THROWS_WITH(disk_files().write(files), Contains("taken"));
    CHECK(disk_files().read(folder / "a.bin", budget) == "old");
    CHECK(count_entries(folder.path()) == 3);
  }
}

TEST_CASE("a link is replaced, not written through") {
  const test::ScratchFolder folder;
  std::filesystem::create_symlink(folder.write("elsewhere/precious", "kept"), folder / "out.bin");
  disk_files().write(std::vector<OutputFile>{{folder / "out.bin", {"new"}}});
  CHECK(disk_files().read(folder / "elsewhere/precious", Budget()) == "kept");
}

TEST_CASE("only a regular file that fits the budget is read") {
  const test::ScratchFolder folder;
  const Budget budget({.max_memory_mib = 1});
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  CHECK_THROWS_WITH(disk_files().read(folder / "pipe", budget), Contains("not a regular file"));
  CHECK_THROWS_WITH(disk_files().read(folder / "absent", budget), Contains("absent: no such file"));
  CHECK(disk_files().read(folder.write("fits", std::string(1U << 20U, 'x')), budget).size() == 1U << 20U);
  CHECK_THROWS_WITH(disk_files().read(folder.write("large", std::string((1U << 20U) + 1, 'x')), budget),
                    Contains("--max-memory"));
}

}  // namespace
}  // namespace pfl
