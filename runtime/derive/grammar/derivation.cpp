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
  std::int64_t priority = std::numeric_limits<std::int64_t>::min();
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

struct Round {
  Phase phase;
  bool is_depth_first;
};

bool is_lsystem(const Step& step) { return step.generator.table->kind == GeneratorTable::Kind::LSystem; }

/// As after an `offset` that is wider than the shape. Nothing comes of such a piece.
bool has_vanished(const Piece& piece) { return piece.form.faces && piece.form.faces->faces.empty() && !piece.insert; }

Shown shown(Piece& piece) { return {std::move(piece.form), piece.look, piece.insert}; }

/// Some jobs of a round, which one thread derives.
class Task {
 public:
  Task(const Round& round, std::span<Job> jobs, Chapter& chapter, Totals& totals, bool wants_traces)
      : ledger(totals, wants_traces), round_(round), jobs_(jobs), chapter_(chapter) {}

  void run(Worker& worker) {
    Descent descent(worker, ledger);
    chapter_.unread_count = jobs_.size();
    for (Job& job : jobs_) {
      const std::size_t begin = chapter_.lines.size();
      take(worker, descent, job.step);
      while (Step* step = descent.next())
        if (!has_vanished(step->piece) && !put_off(*step)) take(worker, descent, *step);
      *job.passage = {&chapter_, begin, chapter_.lines.size()};
    }
    blaming_rule(worker, [&] { ledger.settle(); });
  }

  Ledger ledger;
  std::vector<std::pair<Phase, Job>> later;

 private:
  /// For what fails while no code of the script runs.
  void blaming_rule(Worker& worker, const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      if (!ledger.rule.production) throw;
      worker.fail_at(*ledger.rule.production, error);
    }
  }

  /// Nothing if it need not wait.
  std::optional<Phase> phase_for(const Step& step) const {
    Phase phase{.priority = round_.phase.priority};
    if (step.kind == Step::Kind::Keep) return std::nullopt;
    if (step.kind == Step::Kind::Symbol) {
      if (step.info().productions.empty()) return std::nullopt;
      phase.priority = std::max(phase.priority, step.info().priority);
      phase.asks_neighbours = has_any(step.info().effects, Effects::AsksNeighbours);
    } else if (is_lsystem(step)) {
      phase.asks_neighbours = has_any(step.generator.table->effects, Effects::AsksNeighbours);
      phase.grows = true;
    }
    if (round_.is_depth_first && phase == Phase{.priority = round_.phase.priority}) return std::nullopt;
    return phase;
  }

  bool put_off(Step& step) {
    const std::optional<Phase> phase = phase_for(step);
    if (!phase) return false;
    Passage* passage = &chapter_.put_off.emplace_front();
    chapter_.lines.push_back({step.level, passage});
    later.emplace_back(*phase, Job{std::move(step), passage});
    return true;
  }

  void add_object(const Step& step, const Frame& frame, const std::string& name) {
    const Shown place{.form = {frame}};
    chapter_.lines.push_back({step.level, NewObject{place, step.made_class(), &name, step.labels, step.key, false}});
  }

  void take(Worker& worker, Descent& descent, Step& step) {
    const ClassInfo* made_class = step.made_class();
    const bool is_start = step.kind == Step::Kind::Start;
    if (is_start && is_lsystem(step)) {
      // Adding steps may move this one.
      draw(worker, descent, Step(std::move(step)));
      return;
    }
    if (made_class) add_object(step, step.piece.form.frame, is_start ? step.generator.table->name : made_class->name);
    const bool may_go_on = is_start || (step.kind == Step::Kind::Symbol && !step.info().productions.empty());
    if (may_go_on && descent.rewrite(step)) return;

    if (!step.piece.insert) ledger.add_mass(worker, step.piece, {});
    if (made_class) {
      auto& object = std::get<NewObject>(chapter_.lines.back().content);
      object.shape = shown(step.piece);
      object.is_terminal = true;
    } else {
      chapter_.lines.push_back({step.level, shown(step.piece)});
    }
  }

  void draw(Worker& worker, Descent& descent, const Step& step) {
    worker.focus = {.neighbours = worker.focus.neighbours};
    const Drawing* drawing = worker.keep(grow(worker, step.generator, step.piece, step.key));
    const std::uint32_t level = step.level + (step.made_class() ? 1 : 0);
    const Frame frame = pivot_frame(step.piece.form);
    if (step.made_class()) add_object(step, frame, step.generator.table->name);
    chapter_.lines.push_back({level, Drawn{frame, drawing, step.key}});
    ledger.rule = {step.generator.table, &step.generator.table->axiom};
    blaming_rule(worker, [&] {
      for (const Drawing::HandOver& hand_over : drawing->hand_overs) {
        Step start{.piece = {.form = {hand_over.frame}, .site = step.piece.site, .attributes = step.piece.attributes},
                   .generator = hand_over.generator,
                   .key = hand_over.key,
                   .depth = step.depth + 1,
                   .level = level,
                   .bytes = sizeof(Step)};
        ledger.count(start);
        descent.add(std::move(start));
      }
    });
  }

  const Round& round_;
  std::span<Job> jobs_;
  Chapter& chapter_;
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
      Phase phase;
      if (is_lsystem(start)) phase = {0, has_any(start.generator.table->effects, Effects::AsksNeighbours), true};
      waiting_[phase].push_back({start, &transcript.roots[i].passage});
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
  void run_round(const Round& round, std::span<Job> jobs) {
    const std::size_t count = std::min(jobs.size(), most_tasks);
    std::vector<Task> tasks;
    tasks.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t begin = jobs.size() * i / count;
      tasks.emplace_back(round, jobs.subspan(begin, jobs.size() * (i + 1) / count - begin),
                         transcript_.chapters.emplace_back(), totals_, wants_traces_);
    }

    // Which thread takes a task changes nothing that it makes, so the clock may decide that.
    std::size_t done = 0;
    const auto deadline = std::chrono::steady_clock::now() + brief_work;
    worker_.focus = {.neighbours = &neighbours_};
    while (!round.is_depth_first && done < count && std::chrono::steady_clock::now() < deadline)
      tasks[done++].run(worker_);
    if (done < count)
      worker_.share(count - done, [&](std::size_t index, Worker& worker) { tasks[done + index].run(worker); });
    for (Task& task : tasks) collect(task);
  }

  void collect(Task& task) {
    for (auto& [phase, job] : std::exchange(task.later, {})) waiting_[phase].push_back(std::move(job));
    Traces& traces = task.ledger.traces;
    if (!traces.masses.empty() || !traces.planes.empty()) traces_.push_back(std::move(traces));
    for (const auto& [site, reports] : task.ledger.reports)
      for (const auto& [name, value] : reports) (*reports_.at(site))[name] += value;
  }

  Worker& worker_;
  Transcript& transcript_;
  Totals totals_;
  bool wants_traces_;
  std::map<Phase, std::vector<Job>> waiting_;
  /// They are handed to the neighbours only when a phase is about to ask.
  std::vector<Traces> traces_;
  Neighbours neighbours_;
  std::map<const Site*, Reports*> reports_;
};

}  // namespace

Transcript derive(Worker& worker, std::span<const Seed> seeds) {
  Transcript transcript;
  Derivation(worker, seeds, transcript).run();
  return transcript;
}

}  // namespace pfl
