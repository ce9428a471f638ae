#include "compiler/jit/object_cache.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/BLAKE3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compiler/jit/backend.h"
#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl::jit {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t largest_cache_bytes = 256U << 20U;
constexpr std::string_view extension = ".pflo";
constexpr std::size_t checksum_size = 32;

class Hasher {
 public:
  void add(std::uint64_t number) { bytes_.append(reinterpret_cast<const char*>(&number), sizeof number); }
  void add(const ir::Register& reg) {
    add(static_cast<std::uint64_t>(reg.kind) * 2 + reg.constant.has_value());
    add(static_cast<std::uint64_t>(reg.constant.value_or(0)));
  }
  void add(SlotKind kind) { add(static_cast<std::uint64_t>(kind)); }
  void add(const ir::Instruction& one) {
    for (const std::uint32_t number : {static_cast<std::uint32_t>(one.op), one.index, one.extra, one.place})
      add(number);
    for (const auto* numbers : {&one.results, &one.operands, &one.targets}) add(*numbers);
  }
  void add(const ir::Block& block) { add(block.instructions); }
  void add(const ir::Function& function) {
    add(function.registers);
    add(function.parameter_count);
    add(function.results);
    add(function.blocks);
    add(function.rules);
    add(static_cast<std::uint64_t>(function.batching) * 2 + function.is_repeatable);
  }
  template <typename T>
  void add(const std::vector<T>& items) {
    add(items.size());
    for (const T& item : items) add(item);
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

std::string digest(std::string_view first, std::string_view second) {
  llvm::BLAKE3 hasher;
  hasher.update(first);
  hasher.update(second);
  return llvm::toHex(hasher.final<checksum_size / 2>(), true);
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
    if (entry.path().extension() == extension)
      files.emplace_back(entry.last_write_time(), entry.file_size(), entry.path());
  std::ranges::sort(files, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [time, size, path] : files) {
    total += size;
    if (total > largest_cache_bytes) fs::remove(path);
  }
}

}  // namespace

CacheEntry::CacheEntry(const Path& folder, const ir::Module& module, const std::vector<ir::FunctionId>& entries) {
  if (folder.empty() || !make_private_folder(folder)) return;
  Hasher code;
  code.add(entries);
  code.add(module.functions.size());
  for (const ir::FunctionId id : ir::reachable_from(module, entries)) code.add(module.functions[id]);
  path_ = folder /
          (digest(PFL_GENERATOR_HASH LLVM_VERSION_STRING + describe_host(), code.bytes()) + std::string(extension));
}

// A file is a checksum, and then each object after a line with its size.
std::vector<std::string> CacheEntry::load() const {
  if (path_.empty() || !disk_files().is_file(path_)) return {};
  std::string file;
  try {
    file = disk_files().read(path_, Budget());
  } catch (const Error&) {
    return {};
  }
  std::string_view rest = std::string_view(file).substr(std::min(checksum_size, file.size()));
  // The name is in the checksum, so that a file under another's name is damage too.
  if (!file.starts_with(digest(path_.filename().string(), rest))) return {};
  std::vector<std::string> objects;
  while (!rest.empty()) {
    const std::size_t start = rest.find('\n') + 1;
    objects.emplace_back(rest.substr(start, static_cast<std::size_t>(parse_int(rest.substr(0, start)).value())));
    rest.remove_prefix(start + objects.back().size());
  }
  return objects;
}

void CacheEntry::store(const std::vector<std::string>& objects) const {
  if (path_.empty()) return;
  std::string content;
  for (const std::string& object : objects) content += fmt::format("{}\n{}", object.size(), object);
  const std::string checksum = digest(path_.filename().string(), content);
  try {
    disk_files().write(std::vector<OutputFile>{{path_, {checksum, content}}});
    // One store in sixteen, as listing a full cache takes longer than compiling a small script.
    if (checksum.starts_with('0')) drop_oldest_if_full(path_.parent_path());
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a full or read-only cache only costs time.
  }
}

}  // namespace pfl::jit
