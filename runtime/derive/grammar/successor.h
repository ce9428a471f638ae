// Takes the steps of a grammar's successor, as its code calls for them.
#pragma once

#include <utility>

#include "runtime/base/hash.h"
#include "runtime/derive/grammar/ledger.h"
#include "runtime/derive/grammar/split_layout.h"

namespace pfl {

class Successor {
 public:
  /// What the successors name is appended to `steps`.
  Successor(Worker& worker, Ledger& ledger, std::vector<Step>& steps)
      : worker_(worker), ledger_(ledger), steps_(steps) {}

  /// Runs the production that applies to a symbol, or the axiom of a grammar that starts. False if none does, and the
  /// step is then as it was. Otherwise it is used up, and may have moved.
  bool rewrite(Step& step);

  /// The first three are for the next symbol.
  void add_argument(const Type* type, const Slot* value);
  void name_object(std::string_view name);
  void label_object(AttributeId attribute, Datum value);
  void add_symbol(SymbolId symbol);
  /// Makes the name and the attributes those of the grammar's own object, for `take_own_labels`.
  void label_own_object() { own_labels_ = take_labels(); }
  const Labels* take_own_labels() { return std::exchange(own_labels_, nullptr); }
  void hand_over(const Generator& generator);
  void keep();

  void save() { saved_.push_back(piece_); }
  void restore();

  void add_part(SplitPart::Kind kind, double size);
  void open_repeat();
  void close_repeat();
  void split(int axis, std::optional<std::string_view> snap, std::optional<double> reach);
  void add_selector(Selector selector) { selectors_.push_back(selector); }
  void take_apart(Component kind);
  /// Makes the next piece of the last split or comp the current shape, and gives the number of its part. After the
  /// last it gives -1, and the shape is whole again.
  std::int64_t next_piece();

  /// The next `set_attribute` gives a default.
  void expect_default() { is_default_next_ = true; }
  void set_attribute(std::int64_t id, const Type* type, const Slot* value);
  void add_plane(SnapPlane plane) { ledger_.add_plane(std::move(plane)); }
  /// Starts a generator on `piece`, as the next step, for a caller that derives it on the spot.
  Step start_of(const Generator& generator, const Piece& piece);
  Ledger& ledger() { return ledger_; }

 private:
  /// Gives the keys of the steps in one successor, or in one part of a split or comp.
  struct Keys {
    std::uint64_t base = 0, place = 0;

    std::uint64_t next() { return hash_combine(base, place++); }
  };
  /// A split or comp whose pieces are having their turns.
  struct Loop {
    Piece whole;
    /// Those of the successor around it.
    Keys outer_keys;
    std::uint64_t key;
    /// None for a comp.
    std::optional<int> axis;
    /// Its stretches or components are the last ones, from `first`.
    std::size_t first, next;
    /// From here on, `turns_` counts the pieces that each of its parts has had.
    std::size_t first_turn;
    /// The solid that a comp takes apart, if anything will ask.
    const MassLink* mass;
    /// Whether `whole` stands for a piece with an insert, which is the last in `saved_`.
    bool is_dissolved;
  };

  const Labels* take_labels();
  void perform(Step& step, const Production& production);
  Step& add_step(Step::Kind kind, const Generator& generator, SymbolId symbol = 0);
  void prepare_division();
  void check_divisible(std::string_view verb) const;
  void lay_out_between_planes(int axis, std::string_view label);
  void snap_cuts(std::size_t first, int axis, std::string_view label, std::optional<double> reach);
  void start_loop(std::optional<int> axis, std::size_t first, std::size_t part_count, const MassLink* mass = nullptr);
  std::int64_t next_stretch(Loop& loop);
  std::int64_t next_component(Loop& loop);

  Worker& worker_;
  Ledger& ledger_;
  std::vector<Step>& steps_;

  Generator generator_;
  Piece piece_;
  Keys keys_;
  std::uint32_t depth_ = 0, level_ = 0;
  /// Those of the step before, which need no second charge.
  const Polyhedron* charged_faces_ = nullptr;
  std::vector<Slot> arguments_;
  std::optional<Labels> labels_;
  const Labels* own_labels_ = nullptr;
  bool is_default_next_ = false, is_dissolved_ = false;

  std::vector<Piece> saved_;
  std::vector<SplitPart> parts_;
  std::vector<std::size_t> open_repeats_;
  std::uint32_t part_count_ = 0;
  std::vector<Selector> selectors_;
  std::vector<Loop> loops_;
  std::vector<Stretch> stretches_;
  std::vector<SelectedForm> components_;
  std::vector<std::uint32_t> turns_;
};

}  // namespace pfl
