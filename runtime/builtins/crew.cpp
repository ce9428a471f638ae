#include "runtime/builtins/crew.h"

#include <atomic>

#include "runtime/base/parallel.h"
#include "runtime/base/thread_pool.h"
#include "runtime/builtins/generator_marshal.h"

namespace pfl {
namespace {

/// For builtins and unguarded calls, beyond the stack that scripts may use.
constexpr std::size_t spare_stack_bytes = 32U << 20U;

bool call_in_turn(Machine* machine, std::uint32_t call, const Slot* arguments, Slot* results) noexcept {
  auto& run = static_cast<RunContext&>(Context::of(machine));
  const std::lock_guard turn(run.shared.turn);
  return run.tables().native_functions[call](machine, call, arguments, results);
}

/// The compiler finds most such calls, but not those in a closure that a production is given.
bool refuse_change(Machine* machine, std::uint32_t, const Slot*, Slot*) noexcept {
  return Context::of(machine).guard([] {
    throw Error("a production, a painter or the function of a picture cannot change the scene",
                "do this in a filter, before or afterwards");
  });
}

std::vector<NativeFunction> natives_for_productions(const Tables& tables) {
  std::vector<NativeFunction> natives = tables.native_functions;
  for (std::size_t i = 0; i < natives.size(); ++i) {
    if (has_any(tables.native_calls[i].effects, Effects::UsesScene)) natives[i] = call_in_turn;
    if (has_any(tables.native_calls[i].effects, Effects::ChangesScene)) natives[i] = refuse_change;
  }
  return natives;
}

class Crew;

/// A base, so that the context is there before the Worker that refers to it.
struct OwnContext {
  RunContext run;
  /// While work is shared, the lines of the present task.
  std::string printed;
};

class CrewMember final : public OwnContext, public Worker {
 public:
  /// Call on the thread that it is for.
  CrewMember(Crew& crew, RunContext& parent);

  void share(std::size_t count, const std::function<void(std::size_t, Worker&)>& work) override;
  void with_index(const std::function<void(const SceneIndex&)>& work) override {
    const std::lock_guard turn(run.shared.turn);
    work(run.index());
  }
  Material material_in(const Type* type, const Slot* value) override {
    return material_of(scene, Marshal<MaterialValue>::read(run, type, value));
  }

 private:
  Crew& crew_;
};

class Crew {
 public:
  Crew(RunContext& parent, std::span<const Generator> generators) : parent_(parent) {
    // A derivation that a production starts has only that production's thread.
    members_.resize(parent.worker ? 1 : thread_count(parent.budget().limits()));
    members_[0] = std::make_unique<CrewMember>(*this, parent);
    leader().run.stack_limit = parent.stack_limit;
    if (--leader().run.depth_left < 0) leader().run.fail_too_deep();
    parent.check_progress();
    for (const Generator& generator : generators) parent.heap().lend(generator.closure, loan_);
  }
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() { parent_.heap().take_back(loan_); }

  CrewMember& leader() { return *members_[0]; }

  void print(CrewMember& member, std::string_view text) const {
    if (is_sharing_) {
      member.printed += text;
    } else {
      parent_.print(text);
    }
  }

  void share(CrewMember& asker, std::size_t count, const std::function<void(std::size_t, Worker&)>& work) {
    const Worker::Focus focus = asker.focus;
    if (is_sharing_ || count < 2 || members_.size() < 2) {
      for (std::size_t index = 0; index < count; ++index) {
        parent_.budget().poll();
        work(index, asker);
        asker.focus = focus;
      }
    } else {
      Round round{count, work, focus};
      is_sharing_ = true;
      threads().run([&](unsigned number) { take_tasks(round, number); });
      is_sharing_ = false;
      asker.focus = focus;
      finish(round);
    }
  }

  void pass_on_warnings() {
    std::set<std::string> warnings;
    for (const auto& member : members_)
      if (member) warnings.insert(member->run.warnings.begin(), member->run.warnings.end());
    for (const std::string& warning : warnings) parent_.warn_once(warning);
  }

 private:
  struct Round {
    std::size_t count;
    const std::function<void(std::size_t, Worker&)>& work;
    Worker::Focus focus;
    std::atomic<std::size_t> next = 0;

    std::mutex mutex;
    std::map<std::size_t, std::string> printed;
    std::exception_ptr failure;
    std::size_t failed_index = count;
    unsigned failed_member = 0;
  };

  ThreadPool& threads() {
    std::shared_ptr<ThreadPool>& pool = parent_.shared.threads;
    if (!pool) pool = std::make_shared<ThreadPool>(members_.size() - 1, parent_.stack_bytes() + spare_stack_bytes);
    return *pool;
  }

  void take_tasks(Round& round, unsigned number) {
    std::unique_ptr<CrewMember>& member = members_[number];
    for (std::size_t index = round.next++; index < round.count; index = round.next++) {
      try {
        if (!member) (member = std::make_unique<CrewMember>(*this, parent_))->run.depth_left -= 1;
        parent_.budget().poll();
        member->focus = round.focus;
        round.work(index, *member);
      } catch (...) {
        round.next = round.count;
        const std::lock_guard lock(round.mutex);
        if (index < round.failed_index) {
          round.failure = std::current_exception();
          round.failed_index = index;
          round.failed_member = number;
        }
      }
      if (!member || member->printed.empty()) continue;
      const std::lock_guard lock(round.mutex);
      round.printed[index] = std::exchange(member->printed, {});
    }
  }

  void finish(const Round& round) {
    for (const auto& [index, text] : round.printed)
      if (index <= round.failed_index) parent_.print(text);
    if (!round.failure) return;
    if (round.failed_member != 0 && members_[round.failed_member])
      leader().run.take_failure(members_[round.failed_member]->run);
    std::rethrow_exception(round.failure);
  }

  RunContext& parent_;
  Heap::Loan loan_;
  /// By the number of their thread. Each is made when that first takes a task.
  std::vector<std::unique_ptr<CrewMember>> members_;
  bool is_sharing_ = false;
};

CrewMember::CrewMember(Crew& crew, RunContext& parent)
    : OwnContext{{parent, [this](std::string_view text) { crew_.print(*this, text); }}},
      Worker(run, run.streams, parent.scene),
      crew_(crew) {
  run.worker = this;
  run.native_functions = run.shared.natives_for_productions.data();
}

void CrewMember::share(std::size_t count, const std::function<void(std::size_t, Worker&)>& work) {
  crew_.share(*this, count, work);
}

}  // namespace

void with_crew(RunContext& run, std::span<const Generator> generators, const std::function<void(Worker&)>& work) {
  if (run.shared.natives_for_productions.empty())
    run.shared.natives_for_productions = natives_for_productions(run.tables());
  Crew crew(run, generators);
  try {
    work(crew.leader());
  } catch (const Unwinding&) {
    run.take_failure(crew.leader().run);
    throw;
  }
  crew.pass_on_warnings();
}

Worker& worker_of(Context& context) {
  Worker* worker = static_cast<RunContext&>(context).worker;
  if (!worker) fail("this can only be used while a production runs");
  return *worker;
}

SeenScope seen_scope(Context& context) {
  Worker& worker = worker_of(context);
  if (!worker.focus.piece) fail("there is no `scope` here");
  return {worker, *worker.focus.piece};
}

EditedScope edited_scope(Context& context) {
  Worker& worker = worker_of(context);
  if (!worker.focus.edited)
    throw Error("only the successor of a grammar's production can change the shape",
                "a condition, a weight and an L-system can only ask about `scope`");
  return {worker, *worker.focus.edited};
}

}  // namespace pfl
