#include "runtime/derive/grammar/derivation.h"

#include <algorithm>
#include <chrono>

#include "runtime/derive/grammar/descent.h"
#include "runtime/derive/lsystem/growth.h"

namespace pfl {
namespace {

/// With fewer jobs, a round rewrites each just once. Neither number depends on the threads, so no result does.
constexpr std::size_t wide_frontier = 32, most_tasks = 256;
/// Less work than this is not worth waking a thread for.
constexpr std::chrono::microseconds brief_work(200);

/// Jobs of the lowest phase go first.
struct Phase {
  std::int64_t priority = 0;
  bool asks_neighbours = false;
  /// L-systems have rounds to themselves, so that a lone one can use all threads.
  bool grows = false;

  auto operator<=>(const Phase&) const = default;
};

/// A step that was put off, and where to tell what came of it.
struct Job {
  Step step;
  Passage* passage;
};

/// Each goes as soon as it is done, and a long list of them grows without copying any.
using JobPtr = std::unique_ptr<Job>;

struct Round {
  Phase phase;
  bool is_depth_first;
};

bool is_lsystem(const Step& step) { return step.generator.table->kind == GeneratorTable::Kind::LSystem; }

Phase starting_phase(const Step& step, std::int64_t priority) {
  const GeneratorTable& table = *step.generator.table;
  const Effects effects = is_lsystem(step) ? table.effects : table.symbols[table.axiom.predecessor].effects;
  return {priority, has_any(effects, Effects::AsksNeighbours), is_lsystem(step)};
}

/// As after an `offset` that is wider than the shape. Nothing comes of such a piece.
bool has_vanished(const Piece& piece) { return piece.form.faces && piece.form.faces->faces.empty() && !piece.insert; }

/// Nothing if the step need not wait. No phase comes before the present priority, so that a symbol sees the same
/// neighbours however the work is divided.
std::optional<Phase> phase_for(const Step& step, const Round& round) {
  const Phase plain{.priority = round.phase.priority};
  Phase phase = plain;
  if (step.kind == Step::Kind::Keep) return std::nullopt;
  if (step.kind == Step::Kind::Symbol) {
    if (step.info().productions.empty()) return std::nullopt;
    phase.priority = std::max(phase.priority, step.info().priority);
    phase.asks_neighbours = has_any(step.info().effects, Effects::AsksNeighbours);
  } else {
    phase = starting_phase(step, phase.priority);
  }
  // Among many L-systems, one more has nothing to wait for; and so a runaway meets the depth limit before memory fills.
  const bool is_due = phase == plain || (phase == round.phase && !phase.asks_neighbours);
  return round.is_depth_first && is_due ? std::nullopt : std::optional(phase);
}

/// Some jobs of a round, and what they leave for later ones.
struct Task {
  std::span<JobPtr> jobs;
  std::vector<std::pair<Phase, JobPtr>> later;
  Traces traces;
  std::map<const Site*, Reports> reports;
};

/// Does the tasks that one worker takes.
class Desk {
 public:
  Desk(Worker& worker, Transcript& transcript, Totals& totals, bool wants_traces)
      : worker_(worker), ledger_(totals, wants_traces), descent_(worker, ledger_), scribe_(transcript) {}

  void run(const Round& round, Task& task) {
    for (JobPtr& job : task.jobs) {
      scribe_.start_passage();
      take(job->step);
      while (Step* step = descent_.next()) {
        if (has_vanished(step->piece)) continue;
        if (const std::optional<Phase> phase = phase_for(*step, round)) {
          Passage* gap = scribe_.leave_gap(step->level);
          task.later.emplace_back(*phase, std::make_unique<Job>(std::move(*step), gap));
          blaming_rule([&] { ledger_.use(sizeof(Line) + sizeof(Passage) + sizeof(task.later[0])); });
        } else {
          take(*step);
        }
      }
      *job->passage = scribe_.passage();
      job.reset();
    }
    blaming_rule([&] { ledger_.settle(); });
    task.traces = std::exchange(ledger_.traces, {});
    task.reports = std::exchange(ledger_.reports, {});
  }

 private:
  /// For what fails while no code of the script runs.
  void blaming_rule(const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      if (!ledger_.rule.production) throw;
      worker_.fail_at(*ledger_.rule.production, error);
    }
  }

  void take(Step& step) {
    const bool is_start = step.kind == Step::Kind::Start;
    if (is_start && is_lsystem(step)) {
      // Adding steps may move this one.
      draw(Step(std::move(step)));
      return;
    }
    const ClassInfo* made_class = step.made_class();
    const bool may_go_on = is_start || (step.kind == Step::Kind::Symbol && !step.info().productions.empty());
    NewObject* object = may_go_on && made_class ? &add_object(step, step.piece.form.frame, false) : nullptr;
    if (may_go_on && descent_.rewrite(step)) {
      if (is_start && object) object->labels = descent_.take_own_labels();
      return;
    }

    if (!step.piece.insert) ledger_.add_mass(worker_, step.piece, {});
    if (object) {
      object->shape = std::move(step.piece);
      object->is_terminal = true;
    } else if (made_class) {
      add_object(step, std::move(step.piece), true);
    } else {
      scribe_.write<Shown>(step.level, std::move(step.piece));
    }
  }

  template <typename Shape>
  NewObject& add_object(const Step& step, Shape&& shape, bool is_terminal) {
    const ClassInfo* made_class = step.made_class();
    const std::string* name = step.kind == Step::Kind::Start ? &step.generator.table->name : &made_class->name;
    return scribe_.write<NewObject>(step.level, std::forward<Shape>(shape), made_class, name, step.labels, step.key,
                                    is_terminal, step.rule);
  }

  void draw(const Step& step) {
    worker_.focus = {.neighbours = worker_.focus.neighbours};
    const Drawing* drawing = worker_.keep(grow(worker_, step.generator, step.piece, step.key));
    const std::uint32_t level = step.level + (step.made_class() ? 1 : 0);
    const Frame frame = pivot_frame(step.piece.form);
    if (step.made_class()) add_object(step, frame, false);
    scribe_.write<Drawn>(level, frame, drawing, step.key);
    ledger_.rule = {step.generator.table, &step.generator.table->axiom};
    blaming_rule([&] {
      for (const Drawing::HandOver& hand_over : drawing->hand_overs) {
        Step start{.piece = {.form = {hand_over.frame}, .site = step.piece.site, .attributes = step.piece.attributes},
                   .generator = hand_over.generator,
                   .key = hand_over.key,
                   .depth = step.depth + 1,
                   .level = level,
                   .bytes = sizeof(Step)};
        ledger_.count(start);
        descent_.add(std::move(start));
      }
    });
  }

  Worker& worker_;
  Ledger ledger_;
  Descent descent_;
  Scribe scribe_;
};

/// Of the whole program, since a generator or a closure can come from anywhere.
bool anything_asks(const Tables& tables) {
  return std::ranges::any_of(tables.native_calls,
                             [](const NativeCall& call) { return has_any(call.effects, Effects::AsksNeighbours); });
}

class Derivation {
 public:
  Derivation(Worker& worker, std::span<const Seed> seeds, Transcript& transcript)
      : worker_(worker),
        transcript_(transcript),
        totals_(worker.context.budget()),
        wants_traces_(anything_asks(worker.context.tables())) {
    transcript.roots.resize(seeds.size());
    for (std::size_t i = 0; i < seeds.size(); ++i) {
      const Step start{.piece = seeds[i].piece, .generator = seeds[i].generator, .key = seeds[i].key};
      waiting_[starting_phase(start, 0)].push_back(std::make_unique<Job>(start, &transcript.roots[i].passage));
      reports_[start.piece.site] = &transcript.roots[i].reports;
    }
  }

  void run() {
    neighbours_.prepare();
    while (!waiting_.empty()) {
      auto next = waiting_.extract(waiting_.begin());
      if (next.key().asks_neighbours && !traces_.empty()) {
        for (Traces& traces : std::exchange(traces_, {})) neighbours_.add(std::move(traces));
        neighbours_.prepare();
      }
      run_round({next.key(), next.mapped().size() >= wide_frontier}, next.mapped());
    }
    worker_.focus = {};
  }

 private:
  void run_round(const Round& round, std::span<JobPtr> jobs) {
    const std::size_t count = std::min(jobs.size(), most_tasks);
    std::vector<Task> tasks(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t begin = jobs.size() * i / count;
      tasks[i].jobs = jobs.subspan(begin, jobs.size() * (i + 1) / count - begin);
    }

    // Which thread takes a task changes nothing that it makes, so the clock may decide that.
    std::size_t done = 0;
    const auto deadline = std::chrono::steady_clock::now() + brief_work;
    worker_.focus = {.neighbours = &neighbours_};
    while (!round.is_depth_first && done < count && std::chrono::steady_clock::now() < deadline)
      desk_of(worker_).run(round, tasks[done++]);
    if (done < count)
      worker_.share(count - done,
                    [&](std::size_t index, Worker& worker) { desk_of(worker).run(round, tasks[done + index]); });
    for (Task& task : tasks) collect(task);
  }

  Desk& desk_of(Worker& worker) {
    const std::lock_guard lock(seating_);
    return desks_.try_emplace(&worker, worker, transcript_, totals_, wants_traces_).first->second;
  }

  void collect(Task& task) {
    for (auto& [phase, job] : std::exchange(task.later, {})) waiting_[phase].push_back(std::move(job));
    Traces& traces = task.traces;
    if (!traces.masses.empty() || !traces.planes.empty()) traces_.push_back(std::move(traces));
    for (const auto& [site, reports] : task.reports)
      for (const auto& [name, value] : reports) (*reports_.at(site))[name] += value;
  }

  Worker& worker_;
  Transcript& transcript_;
  Totals totals_;
  bool wants_traces_;
  std::map<Phase, std::vector<JobPtr>> waiting_;
  /// They are handed to the neighbours only when a phase is about to ask.
  std::vector<Traces> traces_;
  Neighbours neighbours_;
  std::mutex seating_;
  std::map<const Worker*, Desk> desks_;
  std::map<const Site*, Reports*> reports_;
};

}  // namespace

void derive(Worker& worker, std::span<const Seed> seeds, Transcript& transcript) {
  Derivation(worker, seeds, transcript).run();
}

}  // namespace pfl
