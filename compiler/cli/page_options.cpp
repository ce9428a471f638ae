#include "compiler/cli/page_options.h"

#include <array>
#include <cstdio>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pfl::cli {
namespace {

bool open_in_browser(std::string address) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  // In a session of its own, the browser outlives a Ctrl-C.
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  std::string program = "xdg-open";
  const std::array<char*, 3> words{program.data(), address.data(), nullptr};
  pid_t child = 0;
  const bool has_started = ::posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environ) == 0;
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (has_started) std::thread([child] { ::waitpid(child, nullptr, 0); }).detach();
  return has_started;
}

}  // namespace

void PageOptions::declare(Options& options) {
  constexpr std::int64_t highest_port = 65535;
  options.add("--port", "N", "Where on this machine to listen (default 0: any port that is free)",
              [this](const std::string& text) { port = static_cast<int>(whole_number(text, 0, highest_port)); });
  options.add_flag("--no-open", "Only print the address, and open no browser", keeps_browser_closed);
}

void PageOptions::announce(const viewer::Viewer& viewer, Console& console) const {
  console.print(viewer.address() + "\n");
  Console::flush();
  if (!keeps_browser_closed && !open_in_browser(viewer.address()))
    std::fputs("pfl: there is no xdg-open to start a browser; open the address yourself\n", stderr);
}

}  // namespace pfl::cli
