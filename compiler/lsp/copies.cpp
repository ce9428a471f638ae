#include "compiler/lsp/copies.h"

#include <algorithm>

#include <unistd.h>

#include "compiler/program/class_library.h"
#include "runtime/base/hash.h"
#include "runtime/io/package.h"

namespace pfl::lsp {
namespace {

bool is_within(const Path& path, const Path& folder) { return std::ranges::mismatch(folder, path).in1 == folder.end(); }

void write_read_only(const Path& path, const std::string& text) {
  Files& disk = disk_files();
  if (disk.is_file(path) && disk.read(path, Budget()) == text) return;
  const OutputFile file{path, {text}};
  disk.write({&file, 1});
  using std::filesystem::perms;
  std::error_code ignored;
  std::filesystem::permissions(path, perms::owner_read | perms::group_read | perms::others_read, ignored);
}

}  // namespace

Copies::Copies(const Path& cache_folder)
    : folder_(disk_files().resolve(cache_folder.empty() ? Path(P_tmpdir) / fmt::format("pfl-sources-{}", getuid())
                                                        : cache_folder / "sources")) {}

Path Copies::path_of(const SourceFile& file, assist::Analysis& analysis) const {
  std::vector<const SourceFile*> group = {&file};
  for (const tree::Module& module : analysis.session().symbols.modules())
    if (file.package && module.file().package == file.package && &module.file() != &file)
      group.push_back(&module.file());
  std::uint64_t hash = 0;
  for (const SourceFile* member : group) hash += hash_text(member->text());
  // The folder is named after the text, so that a copy which is open in an editor never changes.
  const Path folder = folder_ / fmt::format("{:016x}", hash);
  const auto copy_of = [&](const SourceFile* one) {
    if (!one->package) return folder / (one->name() + ".pfl");
    const Path root = one->package->root().lexically_normal();
    return (folder / root.filename() / Path(one->name()).lexically_normal().lexically_relative(root))
        .lexically_normal();
  };
  for (const SourceFile* member : group) {
    if (!is_within(copy_of(member), folder)) fail("{} cannot be copied under that name", member->name());
    write_read_only(copy_of(member), member->text());
  }
  return copy_of(&file);
}

bool Copies::holds(const Path& path) const { return is_within(disk_files().resolve(path), folder_); }

std::string Copies::library_module(const Path& path, std::string_view text) const {
  const std::string name = path.stem().string();
  if (!name.starts_with("std.") || !holds(path)) return {};
  const auto is_original = [&](const LibraryFile& file) { return file.source_name() == name && file.text == text; };
  const bool is_true =
      name == "std.classes" ? text == whole_class_module() : std::ranges::any_of(library_files(), is_original);
  return is_true ? name : "";
}

}  // namespace pfl::lsp
