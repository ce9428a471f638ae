// Cells are decided in their order, which leaves no enclosed gaps to fill, and each decision is propagated to arc
// consistency. A clash takes back the last decision. If that does not help soon, the cause lies further back, and ever
// more decisions are taken back at once.
#include "runtime/tiling/collapse.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <span>

#include "runtime/base/hash.h"
#include "runtime/base/progress.h"
#include "runtime/math/unit_fraction.h"

namespace pfl {
namespace {

using Options = TilePuzzle::Options;
/// A set of options has a bit for each.
using OptionBits = std::vector<std::uint64_t>;
using BitsView = std::span<const std::uint64_t>;

constexpr std::size_t word_bits = 64;
constexpr std::size_t direction_count = 6;

void insert(OptionBits& set, std::size_t option) { set[option / word_bits] |= std::uint64_t{1} << option % word_bits; }

bool intersect(BitsView a, BitsView b) {
  for (std::size_t i = 0; i < a.size(); ++i)
    if (a[i] & b[i]) return true;
  return false;
}

Options options_in(BitsView set) {
  Options options;
  for (std::size_t i = 0; i < set.size(); ++i)
    for (std::uint64_t left = set[i]; left != 0; left &= left - 1)
      options.push_back(i * word_bits + static_cast<std::size_t>(std::countr_zero(left)));
  return options;
}

/// The options that are left for each cell, and how to get back to what they were.
class Wave {
 public:
  Wave(const TilePuzzle& puzzle, const Budget& budget)
      : puzzle_(puzzle),
        budget_(budget),
        cell_count_(puzzle.size[0] * puzzle.size[1] * puzzle.size[2]),
        words_((puzzle.weights.size() + word_bits - 1) / word_bits),
        supported_(words_) {
    budget.check_room(cell_count_, (words_ + 8) * sizeof(std::uint64_t), "the cells of this tiling");
    OptionBits all(words_);
    for (std::size_t option = 0; option < puzzle.weights.size(); ++option) insert(all, option);
    bits_.reserve(cell_count_ * words_);
    for (std::size_t cell = 0; cell < cell_count_; ++cell) {
      bits_.insert(bits_.end(), all.begin(), all.end());
      pending_.push_back(cell);
    }
    is_pending_.assign(cell_count_, true);
    for (std::size_t axis = 0; axis < 3; ++axis) find_sockets(axis);
  }

  std::size_t cell_count() const { return cell_count_; }
  BitsView left_at(std::size_t cell) const { return {&bits_[cell * words_], words_}; }
  /// In words that were compared, roughly.
  std::size_t work() const { return work_; }
  const TileClash& clash() const { return clash_; }

  OptionBits set_of(const Options& options) const {
    OptionBits set(words_);
    for (const std::size_t option : options) insert(set, option);
    return set;
  }

  /// False, with nothing changed, if none of those is left.
  bool narrow(std::size_t cell, BitsView allowed) {
    if (!intersect(left_at(cell), allowed)) return false;
    for (std::size_t i = 0, index = cell * words_; i < words_; ++i, ++index) {
      if ((bits_[index] & ~allowed[i]) == 0) continue;
      if (trail_.size() == trail_.capacity())
        budget_.check_room(trail_.size(), 3 * sizeof(Change), "the search for this tiling");
      trail_.push_back({index, bits_[index]});
      bits_[index] &= allowed[i];
      if (!is_pending_[cell]) pending_.push_back(cell);
      is_pending_[cell] = true;
    }
    return true;
  }

  /// Removes all that no longer fits a neighbour. False after a clash.
  bool propagate() {
    bool is_sound = true;
    for (; !pending_.empty(); pending_.pop_front()) {
      budget_.poll();
      const std::size_t cell = pending_.front();
      is_pending_[cell] = false;
      for (std::size_t direction = 0; is_sound && direction < direction_count; ++direction)
        is_sound = narrow_neighbour(cell, direction);
    }
    return is_sound;
  }

  std::size_t mark() const { return trail_.size(); }
  void go_back_to(std::size_t mark) {
    for (; trail_.size() > mark; trail_.pop_back()) bits_[trail_.back().index] = trail_.back().before;
  }

 private:
  /// The options that admit the same neighbours in one direction. There are far fewer of these than options.
  struct Socket {
    OptionBits owners, admitted;
  };
  struct Change {
    std::size_t index;
    std::uint64_t before;
  };

  void find_sockets(std::size_t axis) {
    const std::vector<Options>& followers = puzzle_.followers[axis];
    std::array<std::vector<OptionBits>, 2> admitted;
    admitted.fill(std::vector(followers.size(), OptionBits(words_)));
    for (std::size_t option = 0; option < followers.size(); ++option) {
      for (const std::size_t next : followers[option]) {
        insert(admitted[0][option], next);
        insert(admitted[1][next], option);
      }
    }
    for (std::size_t way = 0; way < 2; ++way) {
      std::map<OptionBits, Options> owners;
      for (std::size_t option = 0; option < followers.size(); ++option) owners[admitted[way][option]].push_back(option);
      for (const auto& [set, options] : owners) sockets_[2 * axis + way].push_back({set_of(options), set});
    }
  }

  std::optional<std::size_t> neighbour_of(std::size_t cell, std::size_t direction) const {
    const std::size_t axis = direction / 2;
    const bool is_forward = direction % 2 == 0;
    const std::array<std::size_t, 3> strides{1, puzzle_.size[0], puzzle_.size[0] * puzzle_.size[1]};
    const std::size_t last = puzzle_.size[axis] - 1;
    const std::size_t place = cell / strides[axis] % puzzle_.size[axis];
    if (place != (is_forward ? last : 0)) return is_forward ? cell + strides[axis] : cell - strides[axis];
    if (!puzzle_.wraps[axis]) return std::nullopt;
    return is_forward ? cell - last * strides[axis] : cell + last * strides[axis];
  }

  bool narrow_neighbour(std::size_t cell, std::size_t direction) {
    const std::optional<std::size_t> neighbour = neighbour_of(cell, direction);
    if (!neighbour) return true;
    std::ranges::fill(supported_, 0);
    for (const Socket& socket : sockets_[direction])
      if (intersect(socket.owners, left_at(cell)))
        for (std::size_t i = 0; i < words_; ++i) supported_[i] |= socket.admitted[i];
    constexpr std::size_t overhead = 8;
    work_ += overhead + sockets_[direction].size() * words_;
    if (narrow(*neighbour, supported_)) return true;
    clash_ = {cell, direction, *neighbour, options_in(left_at(cell)), options_in(left_at(*neighbour))};
    return false;
  }

  const TilePuzzle& puzzle_;
  const Budget& budget_;
  std::size_t cell_count_, words_;
  OptionBits bits_, supported_;
  std::array<std::vector<Socket>, direction_count> sockets_;
  std::vector<Change> trail_;
  /// The cells that have changed since their neighbours were last narrowed.
  std::deque<std::size_t> pending_;
  std::vector<bool> is_pending_;
  std::size_t work_ = 0;
  TileClash clash_;
};

class Search {
 public:
  Search(const TilePuzzle& puzzle, const Budget& budget)
      : puzzle_(puzzle), budget_(budget), wave_(puzzle, budget), progress_(budget, "tiling", wave_.cell_count()) {}

  TileSolution run() {
    if (const std::optional<std::size_t> cell = restrict_cells()) return {.clash = TileClash{.cell = *cell}};
    if (!wave_.propagate()) return {.clash = wave_.clash()};

    // The first propagation shows what a pass over all cells costs.
    constexpr double least_work = 4e7;
    constexpr double passes = 200;
    const double most_work = puzzle_.effort * (least_work + passes * static_cast<double>(wave_.work()));
    while (next_ < wave_.cell_count()) {
      if (decide_next()) continue;
      if (!back_out()) return {.clash = wave_.clash()};
      if (static_cast<double>(wave_.work()) > most_work) {
        TileClash clash = wave_.clash();
        clash.is_certain = false;
        return {.clash = clash};
      }
    }
    TileSolution solution;
    for (std::size_t cell = 0; cell < wave_.cell_count(); ++cell)
      solution.chosen.push_back(options_in(wave_.left_at(cell))[0]);
    return solution;
  }

 private:
  struct Decision {
    std::size_t cell, option, mark;
  };

  double weight_at(std::size_t cell, std::size_t option) const {
    const std::vector<double>& factors = puzzle_.factors[puzzle_.factors_of[option]];
    return puzzle_.weights[option] * (factors.empty() ? 1 : factors[cell]);
  }

  /// Gives a cell for which nothing is left.
  std::optional<std::size_t> restrict_cells() {
    for (const auto& [cells, allowed] : puzzle_.restrictions) {
      const OptionBits set = wave_.set_of(allowed);
      for (const std::size_t cell : cells)
        if (!wave_.narrow(cell, set)) return cell;
    }
    for (std::size_t cell = 0; cell < wave_.cell_count(); ++cell) {
      budget_.poll();
      Options options = options_in(wave_.left_at(cell));
      std::erase_if(options, [&](std::size_t option) { return weight_at(cell, option) <= 0; });
      if (!wave_.narrow(cell, wave_.set_of(options))) return cell;
    }
    return std::nullopt;
  }

  std::size_t draw(const Options& options) {
    double total = 0;
    for (const std::size_t option : options) total += weight_at(next_, option);
    double left = total * unit_of(hash_combine(puzzle_.key, draws_++));
    for (const std::size_t option : options) {
      left -= weight_at(next_, option);
      if (left < 0) return option;
    }
    return options.back();
  }

  bool decide_next() {
    const Options options = options_in(wave_.left_at(next_));
    if (options.size() > 1) {
      decisions_.push_back({next_, draw(options), wave_.mark()});
      wave_.narrow(next_, wave_.set_of({decisions_.back().option}));
      if (!wave_.propagate()) return false;
    }
    if (++next_ > furthest_) {
      furthest_ = next_;
      progress_.advance();
      clashes_ = 0;
      leap_ = shortest_leap;
    }
    return true;
  }

  /// Undoes all but that many decisions.
  void keep_decisions(std::size_t count) {
    wave_.go_back_to(decisions_[count].mark);
    next_ = decisions_[count].cell;
    decisions_.resize(count);
  }

  /// False if every choice has been ruled out.
  bool back_out() {
    while (!decisions_.empty()) {
      if (++clashes_ > patience_) {
        leap_back();
        return true;
      }
      const std::size_t refuted = decisions_.back().option;
      keep_decisions(decisions_.size() - 1);
      Options others = options_in(wave_.left_at(next_));
      std::erase(others, refuted);
      wave_.narrow(next_, wave_.set_of(others));
      if (wave_.propagate()) return true;
    }
    return false;
  }

  /// This rules nothing out. Each new start is more patient than the last, so that a small search comes to its end.
  void leap_back() {
    clashes_ = 0;
    const bool starts_anew = leap_ >= decisions_.size();
    keep_decisions(starts_anew ? 0 : decisions_.size() - leap_);
    leap_ = starts_anew ? shortest_leap : leap_ + leap_ / 2;
    if (starts_anew) patience_ += patience_ / 2;
  }

  static constexpr std::size_t shortest_leap = 4;

  const TilePuzzle& puzzle_;
  const Budget& budget_;
  Wave wave_;
  Progress progress_;
  std::vector<Decision> decisions_;
  /// All cells before `next_` are decided.
  std::size_t next_ = 0, furthest_ = 0;
  std::size_t clashes_ = 0, patience_ = 8, leap_ = shortest_leap;
  std::uint64_t draws_ = 0;
};

}  // namespace

TileSolution collapse(const TilePuzzle& puzzle, const Budget& budget) { return Search(puzzle, budget).run(); }

}  // namespace pfl
