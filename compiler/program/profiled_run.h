// Times the filters, generators and rules of one run.
//
// The code is the same as without a profile, on both engines. The run only gets other tables, in which the builtins
// that open filters and derivations note that, and an engine that notes the calls of rules.
#pragma once

#include "compiler/lower/lower.h"
#include "compiler/program/profile.h"
#include "runtime/builtins/profiler.h"
#include "runtime/builtins/run_context.h"

namespace pfl {

/// The numbers of what a program can spend time in.
struct ProfileSites {
  struct Rule {
    Profiler::Site site;
    /// A production's guard and its successor are one site, and the last of them counts.
    bool counts_as_call;
  };

  explicit ProfileSites(const LoweredProgram& program);

  /// The first is the script.
  std::vector<Profile::Row> rows;
  /// By the builtin call with which a filter starts, by generator, and by function.
  std::vector<std::optional<Profiler::Site>> filters;
  std::vector<Profiler::Site> generators;
  std::vector<std::optional<Rule>> rules;
};

class ProfiledRun final : public Engine, public Profiler {
 public:
  ProfiledRun(const LoweredProgram& program, ProfileSites program_sites);

  /// For the context of the run, whose `SharedState::profiler` must be this.
  const Tables& tables() const { return tables_; }
  /// Puts itself between the context and its present engine.
  void wrap_engine(RunContext& context) { engine_ = std::exchange(context.engine, this); }

  /// Of all that has run.
  std::vector<Profile::Row> rows() const;

  bool call(Context& context, std::uint32_t function, const Slot* arguments, Slot* results) const override;
  bool call_batch(Context& context, Closure* closure, BatchWidths widths, std::size_t count, const Slot* arguments,
                  Slot* results) const override;

  const LoweredProgram& lowered;
  const ProfileSites sites;

 private:
  Tables tables_;
  const Engine* engine_ = nullptr;
};

}  // namespace pfl
