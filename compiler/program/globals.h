// Gives constants, parameters and defaults their values, each after those that it needs.
#pragma once

#include "compiler/lower/lower.h"
#include "runtime/base/datum.h"
#include "runtime/value/context.h"

namespace pfl {

/// `--set NAME=VALUE`.
using Setting = std::pair<std::string, std::string>;

class GlobalPlan {
 public:
  /// Reports a value that needs itself, and a `const` that needs a run.
  GlobalPlan(const LoweredProgram& program, Diagnostics& diagnostics);

  /// Both compute values with the context's engine and freeze them, and return false after reporting a failure.
  bool compute_constants(Context& context, Diagnostics& diagnostics) const;
  bool compute_for_run(Context& context, std::span<const Setting> settings, Diagnostics& diagnostics) const;

  /// The script's own params, and those that its imports export under other names.
  std::vector<const Initializer*> settable() const;
  /// Of those that are plain data, after `compute_for_run`.
  Datum::Record parameter_values(Context& context) const;

  /// Whether `compute_constants` gives it its value.
  bool is_constant(const tree::Global& global) const { return !run_reasons_[global.index]; }
  /// The slots that `compute_constants` has filled with numbers.
  std::map<std::uint32_t, std::int64_t> constant_slots(const Context& context) const;
  /// The functions of closures and generators that globals may hold, and the variables of a prompt.
  const std::vector<ir::FunctionId>& closures() const { return closures_; }

 private:
  /// What a piece of code needs before it can run.
  struct Needs {
    /// Indices of initializers.
    std::vector<std::size_t> globals;
    /// Why it cannot run at compile time.
    std::optional<Note> run_reason;
  };
  struct Step {
    const Initializer* initializer;
    bool is_validation, needs_run;
  };
  using Assigned = std::map<const Initializer*, const Setting*>;
  enum class Visit : std::uint8_t { New, Open, Done };

  Needs find_needs(ir::FunctionId root);
  void add_needs_of_native(const ir::Function& caller, const ir::Instruction& call, Needs& needs) const;
  void plan(std::size_t index, Diagnostics& diagnostics);
  bool inherit_reason(Needs& needs) const;
  static bool perform(Context& context, const Step& step, const Assigned& settings, Diagnostics& diagnostics);

  const LoweredProgram& program_;
  /// From a slot to the initializer that fills it.
  std::map<std::uint32_t, std::size_t> owners_;
  /// By initializer.
  std::vector<Visit> visits_;
  std::vector<std::optional<Note>> run_reasons_;
  std::vector<Step> steps_;
  std::vector<std::pair<std::size_t, Needs>> late_validations_;
  std::vector<ir::FunctionId> closures_;
};

}  // namespace pfl
