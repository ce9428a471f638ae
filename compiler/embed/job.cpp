#include "compiler/embed/job.h"

#include <algorithm>

#include "runtime/base/deadline.h"
#include "runtime/base/progress.h"
#include "runtime/io/recipe_json.h"
#include "runtime/value/context.h"

namespace pfl::api {
namespace {

std::optional<Place> place_of(const std::optional<Excerpt>& excerpt) {
  return excerpt ? std::optional(Place{excerpt->file, excerpt->line, excerpt->column}) : std::nullopt;
}

Diagnostic published(const pfl::Diagnostic& inner) {
  Diagnostic outer{inner.severity == Severity::Error, inner.message, inner.hint, place_of(inner.place)};
  for (const Note& note : inner.notes) outer.notes.push_back({note.message, place_of(note.place)});
  outer.text = render(inner);
  return outer;
}

std::string text_of(const std::vector<Diagnostic>& errors) {
  std::string text;
  for (const Diagnostic& error : errors) text += error.text;
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

pfl::Limits checked(const Limits& limits) {
  if (limits.max_seconds && !(*limits.max_seconds > 0)) throw_failure(Error("`max_seconds` must be above 0"));
  if (limits.max_depth < 1) throw_failure(Error("`max_depth` must be at least 1"));
  // The largest number of a type is a way to say "no limit", and must not overflow when it is counted in bytes.
  constexpr std::size_t most_mib = std::size_t{1} << 30U;
  return {limits.max_seconds, std::min(limits.max_memory_mib, most_mib),
          limits.max_depth,   limits.max_objects,
          limits.max_symbols, limits.threads};
}

/// Keeps its address and its account.
void renew(Budget& budget, const pfl::Limits& limits) {
  const std::size_t used = budget.used();
  std::destroy_at(&budget);
  std::construct_at(&budget, limits);
  // Unlike a charge, this cannot fail: a scene that is over a lower limit fails when it next needs memory.
  budget.refund(0 - used);
}

/// While it lives, the monitor sees the budget's work.
class Watch {
 public:
  Watch(Monitor* monitor, Budget& budget) : monitor_(monitor), budget_(budget) {
    if (!monitor_) return;
    auto& state = detail::Access::state(*monitor_);
    const std::lock_guard lock(state.mutex);
    state.budgets.push_back(&budget_);
    if (state.is_cancelled) budget_.request_stop(StopReason::Interrupted);
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() {
    if (!monitor_) return;
    auto& state = detail::Access::state(*monitor_);
    const std::lock_guard lock(state.mutex);
    std::erase(state.budgets, &budget_);
  }

 private:
  Monitor* monitor_;
  Budget& budget_;
};

}  // namespace

std::string_view version() { return pfl_version(); }

Failure::Failure(std::vector<Diagnostic> errors, bool was_cancelled)
    : runtime_error(text_of(errors)),
      errors_(std::make_shared<const std::vector<Diagnostic>>(std::move(errors))),
      was_cancelled_(was_cancelled) {}

Monitor::Monitor() : state_(std::make_unique<State>()) {}

Monitor::~Monitor() = default;

void Monitor::cancel() {
  const std::lock_guard lock(state_->mutex);
  state_->is_cancelled = true;
  for (Budget* budget : state_->budgets) budget->request_stop(StopReason::Interrupted);
}

Progress Monitor::progress() const {
  const std::lock_guard lock(state_->mutex);
  if (state_->budgets.empty()) return {};
  const auto latest = pfl::Progress::latest(state_->budgets.back());
  return latest ? Progress{latest->task, latest->share} : Progress{"working"};
}

void throw_failure(const Error& error) { throw Failure({published({.message = error.what(), .hint = error.hint()})}); }

void perform(const Job& job, Budget& budget, const std::function<void(Diagnostics&)>& work) {
  renew(budget, checked(job.limits));
  const std::size_t used = budget.used();
  Diagnostics diagnostics;
  try {
    const Watch watch(job.monitor, budget);
    const Deadline deadline(budget);
    budget.poll();
    work(diagnostics);
  } catch (const std::exception&) {
    diagnostics.error({}, as_error(std::current_exception()));
  }
  const bool was_cancelled = budget.stop_flag() == StopReason::Interrupted;
  budget.request_stop(StopReason::None);
  if (diagnostics.error_count() > 0) budget.refund_to(used);

  std::vector<Diagnostic> errors;
  for (const pfl::Diagnostic& one : diagnostics.in_reading_order()) {
    if (one.severity == Severity::Error) {
      errors.push_back(published(one));
    } else if (job.warn) {
      job.warn(published(one));
    }
  }
  if (!errors.empty()) throw Failure(std::move(errors), was_cancelled);
}

}  // namespace pfl::api
