#include "compiler/cli/signals.h"

#include <algorithm>
#include <cmath>
#include <csignal>

#include <unistd.h>

#include "compiler/cli/console.h"

namespace pfl::cli {
namespace {

constexpr unsigned seconds_of_grace = 1;

std::atomic<Budget*> run_budget;
std::atomic<bool> is_saving;

void interrupt(int) {
  run_budget.load()->request_stop(StopReason::Interrupted);
  ::alarm(seconds_of_grace);
}

void give_up(int) {
  if (is_saving) return;
  const std::string_view message = run_budget.load()->stop_flag() == StopReason::Interrupted
                                       ? "pfl: error: interrupted\n"
                                       : "pfl: error: the run took too long (--max-seconds)\n";
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
  ::_exit(exit_failure);
}

}  // namespace

void handle_interrupts(Budget& budget) {
  run_budget = &budget;
  std::signal(SIGINT, [](int) { run_budget.load()->request_stop(StopReason::Interrupted); });
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

void handle_signals(Budget& budget) {
  run_budget = &budget;
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, interrupt);
  std::signal(SIGALRM, give_up);
  // A closed pipe and a file that is too large then show as failed writes.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  if (const auto seconds = budget.limits().max_seconds)
    ::alarm(static_cast<unsigned>(std::min(std::ceil(*seconds), 1e9)) + seconds_of_grace);
}

void quit_when_cancelled() {
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int number) { is_saving ? interrupt(number) : ::_exit(exit_failure); });
  sigset_t none;
  ::sigemptyset(&none);
  ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
}

void protect_saving() { is_saving = true; }

}  // namespace pfl::cli
