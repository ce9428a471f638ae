#include "runtime/base/temporary_files.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <set>
#include <thread>

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Whether a process of another machine lives cannot be asked, but none keeps a file waiting for so long.
constexpr std::chrono::weeks longest_wait(1);

Path or_here(const Path& folder) { return folder.empty() ? "." : folder; }

/// The same for all processes that can see each other by their ids.
const std::string& start_of_own_names() {
  static const std::string start = [] {
    std::array<char, 256> host{};
    ::gethostname(host.data(), host.size() - 1);
    std::error_code ignored;
    const std::string machine = host.data() + fs::read_symlink("/proc/self/ns/pid", ignored).string();
    return fmt::format(".pfl-{:08x}-", hash_text(machine) >> 32U);
  }();
  return start;
}

bool is_temporary(std::string_view name) { return name.starts_with(".pfl-") && name.ends_with(".tmp"); }

/// Nothing for a file of another machine.
std::optional<bool> has_living_owner(std::string_view name) {
  if (!name.starts_with(start_of_own_names())) return std::nullopt;
  name.remove_prefix(start_of_own_names().size());
  const std::optional<std::int64_t> process = parse_int(name.substr(0, name.find('-')));
  if (!process || *process <= 0) return std::nullopt;
  return ::kill(static_cast<pid_t>(*process), 0) == 0 || errno != ESRCH;
}

bool is_abandoned(const Path& path) {
  if (const std::optional<bool> lives = has_living_owner(path.filename().native())) return !*lives;
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(path, error);
  return !error && written < fs::file_time_type::clock::now() - longest_wait;
}

bool is_first_visit(const Path& folder) {
  static std::mutex mutex;
  static std::set<Path> visited;
  const std::lock_guard lock(mutex);
  return visited.insert(folder).second;
}

}  // namespace

Path unused_temporary_name(const Path& folder) {
  static std::atomic<unsigned> counter;
  Path name;
  do {
    name = folder / fmt::format("{}{}-{}.tmp", start_of_own_names(), ::getpid(), counter++);
  } while (::access(name.c_str(), F_OK) == 0);
  return name;
}

bool is_leftover(const Path& path) {
  const std::string name = path.filename().string();
  return is_temporary(name) && !has_living_owner(name).value_or(false);
}

void remove_leftovers(const Path& folder) {
  if (!is_first_visit(folder)) return;
  std::vector<Path> abandoned;
  if (DIR* listing = ::opendir(or_here(folder).c_str())) {
    while (const dirent* entry = ::readdir(listing))
      if (is_temporary(entry->d_name) && is_abandoned(folder / entry->d_name))
        abandoned.push_back(folder / entry->d_name);
    ::closedir(listing);
  }
  if (abandoned.empty()) return;
  // The files of a killed process may still be on their way into place.
  const FolderLock lock(folder);
  for (const Path& path : abandoned) ::unlink(path.c_str());
}

FolderLock::FolderLock(const Path& folder)
    : descriptor_(::open(or_here(folder).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  while (::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
         std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(1ms);
}

FolderLock::~FolderLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

}  // namespace pfl
