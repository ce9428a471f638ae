#include "compiler/jit/disk_cache.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <set>

#include <llvm/Config/llvm-config.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/jit/backend.h"
#include "runtime/base/error.h"

namespace pfl::jit {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_cache_bytes = 256U << 20U;
/// Beyond those of the program that wrote it last.
constexpr std::size_t most_old_entries = 4096;
constexpr const char* pack_extension = ".pflo";
constexpr const char* index_extension = ".pfli";

/// In the name of each file, so that other versions and other CPUs can share a folder.
const std::string& maker() {
  static const std::string text = PFL_GENERATOR_HASH LLVM_VERSION_STRING + describe_host() + '\n';
  return text;
}

/// Code from a folder that others can write to would run as this user.
bool make_private_folder(const Path& folder) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  ::mkdir(folder.c_str(), 0700);
  struct stat status{};
  return ::stat(folder.c_str(), &status) == 0 && status.st_uid == ::geteuid() &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

void drop_oldest_if_full(const Path& folder) {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, Path>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    if (entry.path().extension() == pack_extension || entry.path().extension() == index_extension)
      files.emplace_back(entry.last_write_time(), entry.file_size(), entry.path());
  std::ranges::sort(files, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [time, size, path] : files) {
    total += size;
    if (total > largest_cache_bytes) fs::remove(path);
  }
}

/// A file starts with this. The name is in it, so that a file under another's name is damage too.
std::string checksum(const Path& path, std::string_view content) {
  return in_hex(digest(path.filename().string(), content));
}

/// Empty for a file that is missing or damaged.
std::string read_checked(const Path& path) {
  constexpr std::size_t checksum_size = 2 * sizeof(Digest);
  if (!disk_files().is_file(path)) return {};
  try {
    const std::string file = disk_files().read(path, Budget());
    std::string content = file.substr(std::min(checksum_size, file.size()));
    return file.starts_with(checksum(path, content)) ? content : "";
  } catch (const Error&) {
    return {};
  }
}

template <typename T>
void write_list(std::string& bytes, const std::vector<T>& items) {
  append_bytes(bytes, items.size());
  for (const T& item : items) append_bytes(bytes, item);
}

template <typename T>
std::vector<T> take_list(std::string_view& bytes) {
  std::size_t count = 0;
  if (bytes.size() < sizeof count) return {};
  std::memcpy(&count, bytes.data(), sizeof count);
  bytes.remove_prefix(sizeof count);
  std::vector<T> items(std::min(count, bytes.size() / sizeof(T)));
  bytes.copy(reinterpret_cast<char*>(items.data()), items.size() * sizeof(T));
  bytes.remove_prefix(items.size() * sizeof(T));
  return items;
}

std::string pack_content(const Pack& pack) {
  std::string bytes;
  write_list(bytes, pack.units);
  write_list(bytes, pack.tables);
  return bytes + pack.object_file;
}

std::shared_ptr<const Pack> read_pack(const Path& path) {
  const std::string content = read_checked(path);
  if (content.empty()) return nullptr;
  std::string_view rest = content;
  return std::make_shared<const Pack>(Pack{take_list<Digest>(rest), take_list<Pack::Table>(rest), std::string(rest)});
}

}  // namespace

DiskCache::DiskCache(const Path& folder) {
  if (!folder.empty() && make_private_folder(folder)) folder_ = folder;
}

Path DiskCache::index_path(const std::string& source) const {
  return folder_ / (in_hex(digest(maker(), source)) + index_extension);
}

Path DiskCache::pack_path(const Digest& name) const { return folder_ / (in_hex(name) + pack_extension); }

DiskCache::Index DiskCache::read_index(const std::string& source) const {
  const std::string content = read_checked(index_path(source));
  std::string_view rest = content;
  Index index{take_list<Entry>(rest)};
  for (const auto& [unit, pack] : index.entries) index.packs.emplace(unit, pack);
  return index;
}

std::shared_ptr<const Pack> DiskCache::load(const std::string& source, const Digest& unit) {
  if (folder_.empty()) return nullptr;
  if (!indices_.contains(source)) indices_[source] = read_index(source);
  const std::map<Digest, Digest>& packs = indices_[source].packs;
  const auto found = packs.find(unit);
  if (found == packs.end()) return nullptr;
  const auto [entry, is_new] = loaded_.try_emplace(found->second);
  if (is_new) entry->second = read_pack(pack_path(found->second));
  return entry->second;
}

void DiskCache::add(const Pack& pack, const std::vector<std::string>& sources) {
  if (folder_.empty()) return;
  std::string keys;
  write_list(keys, pack.units);
  const Digest name = digest(maker(), keys);
  added_[name] = &pack;
  for (std::size_t i = 0; i < sources.size(); ++i) changes_[sources[i]].added.push_back({pack.units[i], name});
}

void DiskCache::note_use(const std::string& source, const Digest& unit) { changes_[source].used.push_back(unit); }

std::string DiskCache::changed_index(const std::string& source, const Changes& changes) const {
  // It is read anew, as another process may have added to it while this one compiled.
  const Index old = read_index(source);
  std::vector<Entry> entries = changes.added;
  for (const Digest& unit : changes.used)
    if (const auto found = old.packs.find(unit); found != old.packs.end()) entries.push_back({unit, found->second});
  std::set<Digest> listed;
  for (const Entry& entry : entries) listed.insert(entry.unit);
  for (const Entry& entry : old.entries | std::views::take(most_old_entries))
    if (!listed.contains(entry.unit)) entries.push_back(entry);
  std::string bytes;
  write_list(bytes, entries);
  return bytes;
}

void DiskCache::save() {
  if (added_.empty()) return;
  const auto write = [](const Path& path, const std::string& content) {
    const std::string sum = checksum(path, content);
    disk_files().write(std::vector<OutputFile>{{path, {sum, content}}});
  };
  try {
    for (const auto& [name, pack] : added_) write(pack_path(name), pack_content(*pack));
    for (const auto& [source, changes] : changes_)
      if (!changes.added.empty()) write(index_path(source), changed_index(source, changes));
    // For one pack in sixteen, as listing a full cache takes longer than compiling a small script.
    if (in_hex(added_.begin()->first).starts_with('0')) drop_oldest_if_full(folder_);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a full or read-only cache only costs time.
  }
}

}  // namespace pfl::jit
