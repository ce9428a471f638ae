#include "runtime/base/files.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/base/error.h"
#include "runtime/base/staged_files.h"
#include "runtime/base/temporary_files.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

[[noreturn]] void fail_with_errno(std::string_view action, const Path& path, int code = errno) {
  std::string reason = std::generic_category().message(code);
  if (code == ENOSPC) reason = "the disk is full (no space left on device)";
  if (reason[0] >= 'A' && reason[0] <= 'Z') reason[0] += 'a' - 'A';
  fail("cannot {} {}: {}", action, path.string(), reason);
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  int get() const { return number_; }
  /// Network file systems report a failed write only here.
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

 private:
  int number_;
};

void write_and_close(Descriptor& out, const OutputFile& file) {
  for (std::string_view piece : file.pieces) {
    while (!piece.empty()) {
      const ssize_t written = ::write(out.get(), piece.data(), piece.size());
      if (written < 0 && errno != EINTR) fail_with_errno("write", file.path);
      if (written > 0) piece.remove_prefix(static_cast<std::size_t>(written));
    }
  }
  if (!out.close()) fail_with_errno("write", file.path);
}

/// Files written beside their destinations. Unless `commit` finishes, the destructor undoes everything.
class Transaction {
 public:
  Transaction() = default;
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  ~Transaction() {
    // Backwards, as one path may have been replaced twice.
    for (std::size_t i = staged_.size(); i-- > 0;) {
      const Staged& file = staged_[i];
      if (!file.is_in_place) {
        ::unlink(file.temporary.c_str());
      } else if (!is_committed_) {
        file.backup.empty() ? ::unlink(file.path.c_str()) : ::rename(file.backup.c_str(), file.path.c_str());
      }
      if (!file.backup.empty()) ::unlink(file.backup.c_str());
    }
    if (is_committed_) return;
    for (std::size_t i = made_folders_.size(); i-- > 0;) ::rmdir(made_folders_[i].c_str());
  }

  void stage(const OutputFile& file) {
    struct stat old{};
    const bool exists = ::stat(file.path.c_str(), &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) fail("cannot write {}: it is not a regular file", file.path.string());
    make_folder(file.path.parent_path());
    remove_leftovers(file.path.parent_path());

    const Path temporary = unused_temporary_name(file.path.parent_path());
    Descriptor out(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (out.get() < 0) fail_with_errno("write", file.path);
    staged_.push_back({.path = file.path, .temporary = temporary, .replaces = exists});
    if (exists) ::fchmod(out.get(), old.st_mode & 0777U);
    write_and_close(out, file);
  }

  /// Adds to the file that was staged last.
  void extend(std::string_view bytes) {
    Descriptor out(::open(staged_.back().temporary.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (out.get() < 0) fail_with_errno("write", staged_.back().path);
    write_and_close(out, {staged_.back().path, {bytes}});
  }

  void commit() {
    // Or else the scene of one run could end up with the side files of another.
    if (staged_.size() > 1) turn_.emplace(staged_.back().path.parent_path());
    if (staged_.size() > 1 && std::ranges::any_of(staged_, &Staged::replaces)) replace_together();
    for (Staged& file : staged_) {
      if (file.is_in_place) continue;
      if (&file != &staged_.back() && file.backup.empty()) keep_backup(file);
      if (::rename(file.temporary.c_str(), file.path.c_str()) != 0) fail_with_errno("write", file.path);
      file.is_in_place = true;
    }
    is_committed_ = true;
    turn_.reset();
  }

 private:
  struct Staged {
    Path path, temporary, backup;
    bool replaces = false, is_in_place = false;
  };

  /// A kill between two renames would leave an old scene with new side files, so a child does them, in a session of
  /// its own that a signal to this process or its group does not reach. What it leaves undone still waits.
  void replace_together() {
    for (Staged& file : staged_) {
      if (::access(file.temporary.c_str(), F_OK) != 0) fail_with_errno("write", file.path);
      if (!file.replaces) continue;
      const Path backup = unused_temporary_name(file.path.parent_path());
      if (::link(file.path.c_str(), backup.c_str()) != 0) return;
      file.backup = backup;
    }
    rename_in_child();
    for (Staged& file : staged_) file.is_in_place = ::access(file.temporary.c_str(), F_OK) != 0;
  }

  // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork,bugprone-unsafe-functions): `fork`
  // would copy the page tables of a whole scene, and run the handlers of a host. The child only calls the system.
  void rename_in_child() const {
    sigset_t all;
    sigset_t blocked;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &blocked);
    const pid_t child = ::vfork();
    if (child == 0) {
      ::setsid();
      for (const Staged& file : staged_)
        if (::rename(file.temporary.c_str(), file.path.c_str()) != 0) break;
      ::_exit(0);
    }
    if (child > 0) ::waitpid(child, nullptr, 0);
    ::pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
  }
  // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork,bugprone-unsafe-functions)

  static void keep_backup(Staged& file) {
    const Path backup = unused_temporary_name(file.path.parent_path());
    // Where the file system has no hard links, the old file steps aside for a moment.
    if (::link(file.path.c_str(), backup.c_str()) == 0 || ::rename(file.path.c_str(), backup.c_str()) == 0)
      file.backup = backup;
  }

  void make_folder(const Path& folder) {
    if (folder.empty() || ::access(folder.c_str(), F_OK) == 0) return;
    make_folder(folder.parent_path());
    if (::mkdir(folder.c_str(), 0777) == 0) {
      made_folders_.push_back(folder);
    } else if (errno != EEXIST) {
      fail_with_errno("make the folder", folder);
    }
  }

  std::vector<Staged> staged_;
  std::vector<Path> made_folders_;
  std::optional<FolderLock> turn_;
  bool is_committed_ = false;
};

class DiskFiles final : public Files {
 public:
  std::string read(const Path& path, const Budget& budget) const override {
    // Without O_NONBLOCK, opening a named pipe waits for a writer.
    const Descriptor in(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (in.get() < 0 || ::fstat(in.get(), &status) != 0) fail_with_errno("read", path);
    if (S_ISDIR(status.st_mode)) fail("cannot read {}: it is a folder", path.string());
    if (!S_ISREG(status.st_mode)) fail("cannot read {}: it is not a regular file", path.string());

    const auto size = static_cast<std::size_t>(status.st_size);
    budget.check_room(size, 1, path.string());
    std::string bytes;
    bytes.reserve(size + read_padding);
    bytes.resize(size);
    for (std::size_t done = 0; done < bytes.size();) {
      const ssize_t count = ::read(in.get(), bytes.data() + done, size - done);
      if (count < 0 && errno != EINTR) fail_with_errno("read", path);
      if (count == 0) bytes.resize(done);
      if (count > 0) done += static_cast<std::size_t>(count);
    }
    return bytes;
  }

  bool is_file(const Path& path) const override {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
  }

  Path resolve(const Path& path) const override {
    std::error_code error;
    const Path absolute = std::filesystem::absolute(path.empty() ? "." : path, error);
    Path resolved = std::filesystem::weakly_canonical(absolute, error);
    return error ? absolute.lexically_normal() : resolved;
  }

  void write(std::span<const OutputFile> files) override {
    Transaction transaction;
    for (const OutputFile& file : files) transaction.stage(file);
    transaction.commit();
  }
};

class StagedDisk final : public StagedFiles {
 public:
  std::string read(const Path& path, const Budget& budget) const override { return disk_files().read(path, budget); }
  bool is_file(const Path& path) const override { return disk_files().is_file(path); }
  Path resolve(const Path& path) const override { return disk_files().resolve(path); }

  void write(std::span<const OutputFile> files) override {
    for (const OutputFile& file : files) transaction_.stage(file);
  }
  void commit() override { transaction_.commit(); }

 private:
  Transaction transaction_;
};

}  // namespace

std::string lower_extension(const Path& path) { return ascii_lower(path.extension().string()); }

struct GrowingFile::State {
  void flush() {
    transaction.extend(waiting);
    waiting.clear();
  }

  Transaction transaction;
  std::string waiting;
};

GrowingFile::GrowingFile(const Path& path) : state_(std::make_unique<State>()) { state_->transaction.stage({path}); }

GrowingFile::~GrowingFile() = default;

void GrowingFile::append(std::string_view bytes) {
  constexpr std::size_t most_waiting = 1U << 20U;
  state_->waiting += bytes;
  if (state_->waiting.size() > most_waiting) state_->flush();
}

void GrowingFile::commit() {
  state_->flush();
  state_->transaction.commit();
}

std::unique_ptr<StagedFiles> stage_files() { return std::make_unique<StagedDisk>(); }

Files& disk_files() {
  static DiskFiles files;
  return files;
}

}  // namespace pfl
