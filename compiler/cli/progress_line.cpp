#include "compiler/cli/progress_line.h"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <fmt/core.h>
#include <unistd.h>

#include "runtime/base/progress.h"

namespace pfl::cli {
namespace {

constexpr std::chrono::milliseconds first_wait(1000), later_wait(200);
constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

bool ProgressLine::has_terminal() {
  const char* kind = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) && (!kind || std::string_view(kind) != "dumb");
}

ProgressLine::ProgressLine() {
  if (has_terminal()) thread_ = std::jthread([this](const std::stop_token& token) { keep_showing(token); });
}

ProgressLine::~ProgressLine() {
  thread_ = {};
  hide();
}

std::unique_lock<std::mutex> ProgressLine::hide() {
  std::unique_lock lock(mutex_);
  if (std::exchange(is_shown_, false)) std::fputs(erase_line, stderr);
  return lock;
}

void ProgressLine::keep_showing(const std::stop_token& token) {
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  std::condition_variable_any never_notified;
  for (auto wait = first_wait; !never_notified.wait_for(lock, token, wait, [&] { return token.stop_requested(); });
       wait = later_wait) {
    const std::string task = Progress::describe_latest();
    const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(std::chrono::steady_clock::now() - start);
    std::fputs(fmt::format("{}{}, {} s", erase_line, task.empty() ? "working" : task, seconds.count()).c_str(), stderr);
    is_shown_ = true;
  }
}

}  // namespace pfl::cli
