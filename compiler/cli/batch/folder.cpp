#include "compiler/cli/batch/folder.h"

#include <algorithm>

#include "runtime/base/temporary_files.h"

namespace pfl::cli {
namespace {

std::string stamp_text(std::uint64_t stamp) { return fmt::format("{:016x}", stamp); }

/// A record is a file that anyone can edit.
bool is_file_of(const Item& item, const Path& name) {
  return name.native().starts_with(item.name) && std::ranges::count(name, Path("..")) == 0;
}

}  // namespace

std::optional<Json> BatchFolder::read_record(const Item& item) const {
  const Path path = path_ / record_name(item);
  if (!disk_files().is_file(path)) return std::nullopt;
  try {
    return Json::parse(disk_files().read(path, Budget()), path.string());
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<Json> BatchFolder::record(const Item& item, std::uint64_t stamp) const {
  std::optional<Json> found = read_record(item);
  if (!found || (*found)["made_with"] != stamp_text(stamp)) return std::nullopt;
  const auto is_whole = [&](const Json::Member& file) {
    std::error_code ignored;
    return std::filesystem::file_size(path_ / file.first, ignored) == file.second.as_size();
  };
  return std::ranges::all_of((*found)["files"].members(), is_whole) ? found : std::nullopt;
}

void BatchFolder::clear(const Item& item, std::uint64_t stamp) const {
  if (!disk_files().is_file(path_ / record_name(item))) return;
  // Or else the old record could lead this process to files that another has just made.
  const FolderLock lock(path_);
  const std::optional<Json> old = read_record(item);
  if (!old || !old->has("made_with") || record(item, stamp)) return;
  std::error_code ignored;
  std::filesystem::remove(path_ / record_name(item), ignored);
  for (const auto& [name, size] : (*old)["files"].members())
    if (is_file_of(item, name)) std::filesystem::remove(path_ / name, ignored);
}

void BatchFolder::write_record(const Item& item, std::uint64_t stamp, Json record, std::span<const Path> files) const {
  record.set("files", Json::Object());
  for (const Path& file : files)
    record.edit("files").set(file.lexically_relative(path_).string(), std::filesystem::file_size(file));
  record.set("made_with", stamp_text(stamp));
  const std::string text = record.to_text();
  disk_files().write(std::vector<OutputFile>{{path_ / record_name(item), {text, "\n"}}});
}

void BatchFolder::tidy() const {
  std::error_code ignored;
  std::vector<Path> leftovers;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path_, ignored))
    if (is_leftover(entry.path())) leftovers.push_back(entry.path());
  for (const Path& path : leftovers) std::filesystem::remove(path, ignored);
}

}  // namespace pfl::cli
