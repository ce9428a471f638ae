// The steps of `std.automata`. This counts neighbours, and the script's rule runs in batches on all cores.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "runtime/base/hash.h"
#include "runtime/base/progress.h"
#include "runtime/builtins/crew.h"
#include "runtime/builtins/images.h"
#include "runtime/builtins/topics.h"

namespace pfl {
namespace {

/// A script's `fn(Cell) -> int`.
struct CellRule {
  Closure* closure;
};

}  // namespace

template <>
struct Marshal<CellRule> {
  static const Type* type(TypeTable& types) {
    return types.function({Marshal<Any<0>>::type(types)}, Marshal<Int>::type(types));
  }
  static CellRule read(Context&, const Type*, const Slot* slots) { return {cell_in<Closure>(*slots)}; }
};

namespace {

using CellState = std::uint16_t;
constexpr Int highest_state = 65535;

/// The fields of the library's `Cell`, in their order.
enum CellField : std::uint8_t { State, Neighbours, Sum, Column, Row, Step, FieldCount };

/// Loops of a fixed length are vectorised, so rows are read in runs of this many cells, which may pass their end.
constexpr std::size_t run_length = 16;
/// In cells. It does not depend on the threads, and so neither do the random draws of a task.
constexpr std::size_t task_size = 64 * batch_size;

/// One generation, within a margin that shows what lies beyond the border.
class Board {
 public:
  Board(const Budget& budget, const Grid& start, const std::vector<Vec2>& offsets, std::optional<CellState> outside)
      : size_(start.size), outside_(outside) {
    for (const Vec2 offset : offsets)
      margin_ = std::max(margin_, static_cast<std::size_t>(std::max(std::abs(offset.x), std::abs(offset.y))));
    stride_ = size_.width + 2 * margin_;
    const std::size_t length = stride_ * (size_.height + 2 * margin_) + run_length;
    budget.check_room(length, 2 * sizeof(CellState) + sizeof(float), "the cells of this automaton");
    states_.assign(length, outside.value_or(0));
    for (const Vec2 offset : offsets)
      jumps_.push_back(static_cast<std::ptrdiff_t>(offset.y * static_cast<double>(stride_) + offset.x));
    for (std::size_t y = 0; y < size_.height; ++y)
      for (std::size_t x = 0; x < size_.width; ++x) *at(x, y) = checked_state(*start.at(x, y), x, y);
    fill_margin();
  }

  ImageSize size() const { return size_; }
  CellState* at(std::size_t x, std::size_t y) { return &states_[(y + margin_) * stride_ + x + margin_]; }
  const CellState* at(std::size_t x, std::size_t y) const { return &states_[(y + margin_) * stride_ + x + margin_]; }

  /// However far beyond the border.
  CellState anywhere(Int x, Int y) const {
    if (has(x, y)) return *at(static_cast<std::size_t>(x), static_cast<std::size_t>(y));
    return outside_ ? *outside_ : *at(wrapped(x, size_.width), wrapped(y, size_.height));
  }

  Int count_around(Int x, Int y, Int state) const {
    if (!has(x, y)) fail("the automaton has no cell ({}, {})", x, y);
    const CellState* cell = at(static_cast<std::size_t>(x), static_cast<std::size_t>(y));
    return std::ranges::count(jumps_, state, [&](std::ptrdiff_t jump) { return Int{cell[jump]}; });
  }

  /// For each of a run of cells, adds up the worth of its neighbours.
  template <typename Total>
  void add_around(const CellState* run, Total* totals, auto worth) const {
    std::array<Total, run_length> sums{};
    for (const std::ptrdiff_t jump : jumps_) {
      const CellState* neighbours = run + jump;
      for (std::size_t i = 0; i < run_length; ++i) sums[i] += worth(neighbours[i]);
    }
    std::ranges::copy(sums, totals);
  }

  void fill_margin() {
    if (outside_) return;
    for (std::size_t y = 0; y < size_.height; ++y) {
      CellState* row = at(0, y);
      // From the inside out, as the margin may be wider than the board.
      for (std::size_t i = 0; i < margin_; ++i) {
        row[size_.width + i] = row[i];
        *(row - 1 - i) = *(row + size_.width - 1 - i);
      }
    }
    const auto copy_row = [&](std::size_t from, std::size_t to) {
      std::copy_n(&states_[from * stride_], stride_, &states_[to * stride_]);
    };
    for (std::size_t i = 0; i < margin_; ++i) {
      copy_row(margin_ + i, margin_ + size_.height + i);
      copy_row(margin_ + size_.height - 1 - i, margin_ - 1 - i);
    }
  }

  Grid to_grid() const {
    Grid grid(size_);
    for (std::size_t y = 0; y < size_.height; ++y) std::copy_n(at(0, y), size_.width, grid.at(0, y));
    return grid;
  }

 private:
  static CellState checked_state(float value, std::size_t x, std::size_t y) {
    if (value >= 0 && value <= highest_state && value == std::floor(value)) return static_cast<CellState>(value);
    throw Error(fmt::format("cell ({}, {}) holds {}, which is no state", x, y, value),
                fmt::format("a state is a whole number from 0 to {}", highest_state));
  }
  static std::size_t wrapped(Int place, std::size_t length) {
    const auto count = static_cast<Int>(length);
    return static_cast<std::size_t>((place % count + count) % count);
  }
  bool has(Int x, Int y) const {
    return static_cast<std::size_t>(x) < size_.width && static_cast<std::size_t>(y) < size_.height;
  }

  ImageSize size_;
  /// Nothing if the board wraps.
  std::optional<CellState> outside_;
  std::size_t margin_ = 0, stride_ = 0;
  std::vector<CellState> states_;
  /// From a cell to each of its neighbours.
  std::vector<std::ptrdiff_t> jumps_;
};

/// Lets a rule on this thread ask about the board: the arguments of a batch cannot hold one.
class BoardInView {
 public:
  explicit BoardInView(const Board& board) : outer_(std::exchange(innermost(), &board)) {}
  BoardInView(const BoardInView&) = delete;
  BoardInView& operator=(const BoardInView&) = delete;
  ~BoardInView() { innermost() = outer_; }

  static const Board& get() {
    if (!innermost()) fail("only the rule of an automaton can ask a cell about its neighbours");
    return *innermost();
  }

 private:
  static const Board*& innermost() {
    thread_local const Board* board = nullptr;
    return board;
  }

  const Board* outer_;
};

// The loops around the rule are of whole numbers, so wider vectors change no result. GCC takes such a function for one
// that never throws.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define PFL_ALSO_WITH_AVX2 __attribute__((target_clones("avx2", "default"), flatten))
#else
#define PFL_ALSO_WITH_AVX2
#endif

void widen(const auto* __restrict numbers, Slot* __restrict slots) {
  for (std::size_t i = 0; i < batch_size; ++i) slots[i].integer = numbers[i];
}

/// Gives the bits that any of the results has.
PFL_ALSO_WITH_AVX2 std::uint64_t narrow(const Slot* __restrict results, std::array<CellState, batch_size>& states) {
  std::uint64_t all_bits = 0;
  for (std::size_t i = 0; i < batch_size; ++i) {
    all_bits |= static_cast<std::uint64_t>(results[i].integer);
    states[i] = static_cast<CellState>(results[i].integer);
  }
  return all_bits;
}

/// Takes some cells one step on, batch by batch. It works out only the fields that the rule reads.
class Stepper {
 public:
  Stepper(Context& context, Closure* rule, const Board& now, Board& next, Int step)
      : context_(context), rule_(rule), now_(now), next_(next), in_view_(now) {
    const std::vector<std::uint64_t>& read = context.tables().read_arguments;
    if (const auto function = static_cast<std::size_t>(rule->function); function < read.size()) read_ = read[function];
    std::fill_n(field(Step), batch_size, Slot{.integer = step});
  }

  void advance(std::size_t first, std::size_t end) {
    for (first_ = first; first_ < end; first_ += batch_size) {
      count_ = std::min(batch_size, end - first_);
      context_.check_progress();
      write_arguments();
      if (!context_.engine->call_batch(context_, rule_, {FieldCount, 1}, count_, slots_.data(), field(FieldCount)))
        throw Unwinding();
      keep_results();
    }
  }

 private:
  template <typename Number>
  using Numbers = std::array<Number, batch_size + run_length>;

  Slot* field(CellField which) { return &slots_[which * batch_size]; }

  /// Visits the parts of the batch that lie in one row.
  void for_each_part(const auto& visit) const {
    const std::size_t width = now_.size().width;
    std::size_t x = first_ % width;
    for (std::size_t done = 0, y = first_ / width; done < count_; ++y, x = 0) {
      const std::size_t length = std::min(count_ - done, width - x);
      visit(x, y, done, length);
      done += length;
    }
  }

  template <typename Number>
  void write(CellField which, const auto& write_run) {
    if ((read_ >> which & 1U) == 0) return;
    auto& numbers = std::get<Numbers<Number>>(numbers_);
    for_each_part([&](std::size_t x, std::size_t y, std::size_t done, std::size_t length) {
      for (std::size_t i = 0; i < length; i += run_length) write_run(x + i, y, &numbers[done + i]);
    });
    widen(numbers.data(), field(which));
  }

  PFL_ALSO_WITH_AVX2 void write_arguments() {
    using std::size_t, std::uint16_t, std::uint32_t;
    write<CellState>(State, [&](size_t x, size_t y, CellState* out) { std::copy_n(now_.at(x, y), run_length, out); });
    write<uint16_t>(Neighbours, [&](size_t x, size_t y, uint16_t* out) {
      now_.add_around(now_.at(x, y), out, [](CellState state) { return state != 0; });
    });
    write<uint32_t>(Sum,
                    [&](size_t x, size_t y, uint32_t* out) { now_.add_around(now_.at(x, y), out, std::identity()); });
    write<uint32_t>(Column, [](size_t x, size_t, uint32_t* out) { std::iota(out, out + run_length, x); });
    write<uint32_t>(Row, [](size_t, size_t y, uint32_t* out) { std::fill_n(out, run_length, y); });
  }

  /// Beyond the batch's count are zeros, or earlier results.
  void keep_results() {
    const Slot* results = field(FieldCount);
    std::array<CellState, batch_size> states{};
    const std::uint64_t all_bits = narrow(results, states);
    for_each_part([&](std::size_t x, std::size_t y, std::size_t done, std::size_t length) {
      for (std::size_t i = 0; all_bits > highest_state && i < length; ++i)
        if (const Int state = results[done + i].integer; state != states[done + i])
          throw Error(fmt::format("the rule gives {} for cell ({}, {})", state, x + i, y),
                      fmt::format("a state is a whole number from 0 to {}", highest_state));
      std::copy_n(&states[done], length, next_.at(x, y));
    });
  }

  Context& context_;
  Closure* rule_;
  const Board& now_;
  Board& next_;
  BoardInView in_view_;
  /// A bit for each field.
  std::uint64_t read_ = ~std::uint64_t{0};
  /// The fields of a batch, and then its results.
  std::vector<Slot> slots_ = std::vector<Slot>((FieldCount + 1) * batch_size);
  std::tuple<Numbers<std::uint16_t>, Numbers<std::uint32_t>> numbers_{};
  std::size_t first_ = 0, count_ = 0;
};

Grid evolved(RunContext& run, Board now, Closure* rule, Int steps) {
  Board next = now;
  const std::size_t area = now.size().area();
  Progress progress(run.budget(), "evolving", static_cast<std::size_t>(steps));
  const std::uint64_t key = run.streams.new_key(hash_text("evolved"));
  const Generator lent{nullptr, rule};
  with_crew(run, {&lent, 1}, [&](Worker& leader) {
    for (Int step = 0; step < steps; ++step) {
      leader.share((area + task_size - 1) / task_size, [&](std::size_t task, Worker& worker) {
        worker.start_stream(hash_combine(hash_combine(key, static_cast<std::uint64_t>(step)), task));
        Stepper(worker.context, rule, now, next, step)
            .advance(task * task_size, std::min((task + 1) * task_size, area));
      });
      next.fill_margin();
      std::swap(now, next);
      progress.advance();
    }
  });
  return now.to_grid();
}

}  // namespace

void add_automata(Registry& registry) {
  // As a picture's function does, a rule may run within a production, and takes no turn at the scene.
  registry.start_topic("Automata", Effects::Draws);
  Builtin& evolve =
      registry.add({"_evolved(cells, rule, steps, offsets, wrap, outside)"},
                   [](RunContext& run, const GridValue& cells, CellRule rule, Int steps,
                      const std::vector<Vec2>& offsets, bool wraps, Int outside) {
                     const auto beyond = wraps ? std::nullopt : std::optional<CellState>(outside);
                     return as_value(evolved(run, {run.budget(), *cells, offsets, beyond}, rule.closure, steps));
                   });
  evolve.takes_batches = true;
  registry.add({"_state_at(x, y)"}, [](Int x, Int y) { return Int{BoardInView::get().anywhere(x, y)}; });
  registry.add({"_count_around(x, y, state)"},
               [](Int x, Int y, Int state) { return BoardInView::get().count_around(x, y, state); });
}

}  // namespace pfl
