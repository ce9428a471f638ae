// Shows on a terminal what a command is busy with, once it has taken a second.
#pragma once

#include <mutex>
#include <thread>

namespace pfl::cli {

class ProgressLine {
 public:
  /// Does nothing unless standard error is a terminal.
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Whether standard error is a terminal that can erase a line.
  static bool has_terminal();

  /// Takes the line off the terminal, and keeps it off while the result lasts.
  std::unique_lock<std::mutex> hide();

 private:
  void keep_showing(const std::stop_token& token);

  std::mutex mutex_;
  bool is_shown_ = false;
  std::jthread thread_;
};

}  // namespace pfl::cli
