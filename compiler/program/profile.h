// Where the time of a job went. All times are in seconds.
#pragma once

#include <array>
#include <chrono>
#include <string>
#include <vector>

#include "compiler/jit/jit.h"

namespace pfl {

struct Profile {
  enum class Phase : std::uint8_t { Load, Compile, Inference, Script, Bake, Render, Save };
  static constexpr std::array phase_names = {"load", "compile", "inference", "script", "bake", "render", "save"};

  struct Row {
    /// "script", "filter", "lsystem", "grammar" or "rule".
    std::string_view kind;
    std::string name, file;
    std::size_t line = 0;
    std::size_t calls = 0;
    /// Summed over the threads. `paint` is of the bake, for what was painted during `total`.
    double own = 0, total = 0, paint = 0;
  };

  /// By the clock on the wall.
  std::array<double, phase_names.size()> phases{};
  /// What has run, the dearest first.
  std::vector<Row> rows;
  CodeCounts code;
};

/// Gives what `work` gives, and adds its time to that phase if there is a profile.
template <typename Work>
auto timed(Profile* profile, Profile::Phase phase, const Work& work) {
  using Clock = std::chrono::steady_clock;
  if (!profile) return work();
  const struct Stopwatch {
    double& seconds;
    Clock::time_point start = Clock::now();
    ~Stopwatch() { seconds += std::chrono::duration<double>(Clock::now() - start).count(); }
  } stopwatch{profile->phases[static_cast<std::size_t>(phase)]};
  return work();
}

}  // namespace pfl
