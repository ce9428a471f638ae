#include "compiler/cli/watch.h"

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/cli/signals.h"
#include "runtime/base/deadline.h"
#include "runtime/base/file_stamp.h"
#include "runtime/base/text.h"
#include "runtime/value/context.h"

namespace pfl::cli {
namespace {

constexpr int poll_milliseconds = 50;

/// From a run to its watcher. The path follows it.
struct Notice {
  enum class Kind : std::uint8_t { Reads, Writes, HasWritten };

  Kind kind;
  Stamp stamp;
  std::size_t path_bytes;
};

[[noreturn]] void fail_to_start() {
  fail("cannot start a run: {}", ascii_lower(std::generic_category().message(errno)));
}

/// The disk, which tells the watcher of each use before it happens.
class RecordingFiles final : public ForwardingFiles {
 public:
  explicit RecordingFiles(int pipe) : pipe_(pipe) {}

  std::string read(const Path& path, const Budget& budget) const override {
    send(Notice::Kind::Reads, path);
    return disk_files().read(path, budget);
  }
  bool is_file(const Path& path) const override {
    send(Notice::Kind::Reads, path);
    return disk_files().is_file(path);
  }

  void write(std::span<const OutputFile> files) override {
    for (const OutputFile& file : files) send(Notice::Kind::Writes, file.path);
    disk_files().write(files);
    for (const OutputFile& file : files) send(Notice::Kind::HasWritten, file.path);
  }

 private:
  void send(Notice::Kind kind, const Path& path) const {
    const Notice notice{kind, stamp_of(path), path.native().size()};
    std::string bytes(sizeof notice, '\0');
    std::memcpy(bytes.data(), &notice, sizeof notice);
    bytes += path.native();
    const std::lock_guard lock(mutex_);
    for (std::string_view rest = bytes; !rest.empty();) {
      const ssize_t written = ::write(pipe_, rest.data(), rest.size());
      if (written < 0 && errno != EINTR) return;
      if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
    }
  }

  int pipe_;
  mutable std::mutex mutex_;
};

[[noreturn]] void run_in_child(const Command& command, const WatchedJob& job, int pipe) {
  int status = exit_failure;
  try {
    static Budget budget(command.limits);
    handle_signals(budget);
    quit_when_cancelled();
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    Console console(command.as_json);
    Diagnostics diagnostics;
    try {
      const Deadline deadline(budget);
      RecordingFiles files(pipe);
      job({budget, console, diagnostics}, files);
    } catch (const std::exception&) {
      diagnostics.error({}, as_error(std::current_exception()));
    }
    if (budget.stop_flag() != StopReason::Interrupted) status = console.finish(diagnostics);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pfl: error: %s\n", error.what());
  }
  ::_exit(status);
}

std::atomic<bool> is_asked_to_end;

/// One run, and the files that it depends on.
class Run {
 public:
  Run(const Command& command, const WatchedJob& job) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start();
    // A request to end must not reach the child while it still has the watcher's handlers.
    const HeldSignals held;
    child_ = ::fork();
    if (child_ < 0) fail_to_start();
    ::close(ends[child_ == 0 ? 0 : 1]);
    if (child_ == 0) run_in_child(command, job, ends[1]);
    pipe_ = ends[0];
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run() { cancel(); }

  bool is_running() const { return pipe_ >= 0; }

  /// Waits a moment for notices. Gives the run's status, as `waitpid` does, if it has ended in that time.
  std::optional<int> listen(int milliseconds) {
    pollfd waiting{pipe_, POLLIN, 0};
    for (int wait = milliseconds; ::poll(&waiting, 1, wait) > 0; wait = 0) {
      std::array<char, 1U << 16U> buffer{};
      const ssize_t count = ::read(pipe_, buffer.data(), buffer.size());
      if (count == 0) return reap();
      if (count > 0) take_notices({buffer.data(), static_cast<std::size_t>(count)});
    }
    return std::nullopt;
  }

  /// A run that has begun to save is let finish.
  void cancel() {
    if (is_running()) ::kill(child_, SIGTERM);
    while (is_running()) listen(poll_milliseconds);
  }

  std::size_t file_count() const { return inputs_.size(); }

  /// The files that are not as the run found or left them, with what they are now.
  std::map<Path, Stamp> changes() const {
    std::map<Path, Stamp> changed;
    for (const auto& [path, known] : inputs_)
      if (const Stamp now = stamp_of(path); known && now != *known) changed.emplace(path, now);
    return changed;
  }

 private:
  struct HeldSignals {
    HeldSignals() {
      sigset_t all;
      ::sigfillset(&all);
      ::pthread_sigmask(SIG_BLOCK, &all, &before);
    }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() { ::pthread_sigmask(SIG_SETMASK, &before, nullptr); }

    sigset_t before{};
  };

  void take_notices(std::string_view bytes) {
    unread_ += bytes;
    for (Notice notice{}; unread_.size() >= sizeof notice;) {
      std::memcpy(&notice, unread_.data(), sizeof notice);
      if (unread_.size() < sizeof notice + notice.path_bytes) return;
      take(notice, unread_.substr(sizeof notice, notice.path_bytes));
      unread_.erase(0, sizeof notice + notice.path_bytes);
    }
  }

  void take(const Notice& notice, const Path& path) {
    if (notice.kind == Notice::Kind::Reads) {
      inputs_.try_emplace(path, notice.stamp);
      return;
    }
    const Path written = disk_files().resolve(path);
    for (auto& [input, known] : inputs_)
      if (disk_files().resolve(input) == written)
        known = notice.kind == Notice::Kind::HasWritten ? std::optional(notice.stamp) : std::nullopt;
  }

  int reap() {
    ::close(std::exchange(pipe_, -1));
    int status = 0;
    while (::waitpid(child_, &status, 0) < 0 && errno == EINTR) continue;
    for (auto& [path, known] : inputs_)
      if (!known) known = stamp_of(path);
    return status;
  }

  pid_t child_ = -1;
  int pipe_ = -1;
  std::string unread_;
  /// Without a stamp while the run itself is writing the file.
  std::map<Path, std::optional<Stamp>> inputs_;
};

void say(const std::string& text) {
  // The progress line of a cancelled run may still be there.
  std::fprintf(stderr, "%spfl: %s\n", ProgressLine::has_terminal() ? "\r\x1b[K" : "", printable(text).c_str());
}

std::string outcome(int status, std::chrono::duration<double> time) {
  if (WIFSIGNALED(status)) return fmt::format("the run was ended by signal {}", WTERMSIG(status));
  return WEXITSTATUS(status) == exit_success ? fmt::format("done in {:.1f} s", time.count()) : "failed";
}

/// Until files have changed and come to rest, as an editor may save in several steps. Gives the first of them.
std::optional<Path> wait_for_change(Run& run) {
  const auto start = std::chrono::steady_clock::now();
  for (std::map<Path, Stamp> before; !is_asked_to_end;) {
    const std::optional<int> status = run.listen(poll_milliseconds);
    if (status && !is_asked_to_end)
      say(fmt::format("{}; watching {}", outcome(*status, std::chrono::steady_clock::now() - start),
                      counted(run.file_count(), "file")));
    // Of a change that is the run's own, the notice has come by the second look.
    std::map<Path, Stamp> changed = run.changes();
    if (!changed.empty() && changed == before) return changed.begin()->first;
    before = std::move(changed);
  }
  return std::nullopt;
}

}  // namespace

void watch(const Command& command, const WatchedJob& job) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { is_asked_to_end = true; });
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  while (!is_asked_to_end) {
    Run run(command, job);
    const std::optional<Path> changed = wait_for_change(run);
    const bool was_running = run.is_running();
    run.cancel();
    if (changed) say(fmt::format("{} has changed; {} again", changed->string(), was_running ? "starting" : "running"));
  }
}

}  // namespace pfl::cli
