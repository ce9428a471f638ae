#include "runtime/io/package.h"

#include "runtime/base/error.h"

namespace pfl {

Package::Package(Path root, Path resolved_root, std::span<const PackedFile> files)
    : root_(std::move(root)), resolved_root_(std::move(resolved_root)) {
  for (const PackedFile& file : files)
    for (const std::string& path : file.paths) by_path_.emplace(path, &file);
}

std::string Package::inner_path(const Path& path) const {
  // The root is taken off first, as a `..` must not cancel a part of it.
  const std::string start = root_.native() + '/';
  return path.native().starts_with(start) ? Path(path.native().substr(start.size())).lexically_normal().string() : "";
}

const PackedFile* Package::find(const Path& path) const {
  const auto found = by_path_.find(inner_path(path));
  return found == by_path_.end() ? nullptr : found->second;
}

std::vector<std::string> Package::names_in(const Path& folder) const {
  std::string start = inner_path(folder / "*");
  if (start.empty()) return {};
  start.pop_back();
  std::vector<std::string> names;
  for (auto next = by_path_.lower_bound(start); next != by_path_.end() && next->first.starts_with(start); ++next) {
    const std::string_view below = next->first.substr(start.size());
    names.emplace_back(below.substr(0, below.find('/')));
  }
  return names;
}

std::string Package::read(const Path& path, const Budget& budget) const {
  const PackedFile* file = find(path);
  if (!file) fail("cannot read {}: it is not packed in the module {}", path.string(), root_.string());
  budget.check_room(file->bytes.size(), 1, path.string());
  std::string bytes;
  bytes.reserve(file->bytes.size() + read_padding);
  bytes = file->bytes;
  return bytes;
}

Path Package::resolve(const Path& path) const {
  const PackedFile* file = find(path);
  const std::string inner = file ? file->paths.front() : inner_path(path);
  return inner.empty() ? resolved_root_ : Path(resolved_root_.native() + '/' + inner);
}

void Package::write(std::span<const OutputFile>) { throw InternalError("a module is never written to"); }

}  // namespace pfl
