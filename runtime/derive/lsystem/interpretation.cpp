#include "runtime/derive/lsystem/interpretation.h"

#include <algorithm>

#include "runtime/derive/choice.h"
#include "runtime/derive/lsystem/cuts.h"

namespace pfl {
namespace {

class Interpreter {
 public:
  Interpreter(Worker& worker, const Organism& organism, Turtle::Task task)
      : worker_(worker),
        organism_(organism),
        table_(organism.table()),
        asks_turtle_(has_any(table_.effects, Effects::AsksTurtle)),
        turtle_(worker, table_, organism.settings, organism.start, task),
        is_cut_(find_cut_symbols(table_)) {}

  Turtle& turtle() { return turtle_; }

  /// `arrive` is called with each place before the turtle follows what is there.
  void walk(const Word& word, const auto& arrive) {
    const Slot* values = word.values.data();
    for (std::size_t place = 0; place < word.symbols.size(); ++place) {
      const SymbolId id = word.symbols[place];
      arrive(place);
      visit(id, values, word.share_at(place), word.keys.empty() ? organism_.key + place : word.keys[place]);
      values += table_.symbols[id].width;
    }
    worker_.focus.pose = nullptr;
  }

 private:
  /// A successor that is being followed.
  struct Expansion {
    const Production* production;
    std::uint64_t key;
    /// Where its parameters start in `values_`, and where those of its next symbol do.
    std::size_t first_value, next_value;
    std::size_t next = 0;
  };

  void visit(SymbolId id, const Slot* values, double share, std::uint64_t key) {
    count_symbol();
    if (!expand(id, values, key)) follow(id, values, share, key);
    while (!stack_.empty()) {
      Expansion& top = stack_.back();
      const Production& production = *top.production;
      if (top.next == production.successor.size()) {
        values_.resize(top.first_value);
        stack_.pop_back();
        continue;
      }
      const std::uint64_t own_key = child_key(top.key, top.next);
      const SymbolId own = production.successor[top.next++];
      const std::size_t start = std::exchange(top.next_value, top.next_value + table_.symbols[own].width);
      if (is_cut_[own]) skip_branch(top);
      count_symbol();
      // `F(l) -> !(l) F(l)` can only mean the plain `F`.
      const bool is_plain = own == production.predecessor && !production.guard;
      if (is_plain || !expand(own, values_.data() + start, own_key))
        follow(own, values_.data() + start, share, own_key);
    }
  }

  void follow(SymbolId id, const Slot* values, double share, std::uint64_t key) {
    if (!is_cut_[id]) turtle_.follow(id, values, share, key);
  }

  void skip_branch(Expansion& expansion) const {
    const std::vector<SymbolId>& symbols = expansion.production->successor;
    for (int depth = 0; expansion.next < symbols.size(); ++expansion.next) {
      const SymbolId id = symbols[expansion.next];
      depth += int{id == branch_start} - int{id == branch_end};
      if (depth < 0) return;
      expansion.next_value += table_.symbols[id].width;
    }
  }

  bool expand(SymbolId id, const Slot* values, std::uint64_t symbol_key) {
    const SymbolInfo& symbol = table_.symbols[id];
    if (symbol.interpretations.empty()) return false;
    if (asks_turtle_) worker_.focus.pose = &(pose_ = turtle_.pose());
    arguments_.resize(1 + symbol.width);
    std::copy_n(values, symbol.width, arguments_.begin() + 1);
    const std::uint64_t key = occasion_key(symbol_key, Occasion::Drawing);
    const Production* production = choose(worker_, organism_.generator, symbol.interpretations, key,
                                          [this](const Production&) { return arguments_.data(); });
    if (!production) return false;
    if (const std::int64_t limit = worker_.context.budget().limits().max_depth; std::ssize(stack_) >= limit)
      worker_.fail_at(*production,
                      Error(fmt::format("the interpretation of `{}` in `{}` is nested more than {} deep "
                                        "(--max-depth)",
                                        symbol.name, table_.name, limit),
                            "what `interpret` gives is interpreted in its turn, so it must come to an end"));
    const std::size_t start = values_.size();
    values_.resize(start + parameter_width(table_, production->successor));
    write_parameters(worker_, organism_.generator, *production, key, arguments_.data(), values_.data() + start);
    stack_.push_back({production, key, start, start});
    return true;
  }

  void count_symbol() {
    const Budget& budget = worker_.context.budget();
    budget.poll();
    if (!stack_.empty() && ++interpreted_count_ > budget.limits().max_symbols) {
      const Production& production = *stack_.back().production;
      worker_.fail_at(
          production,
          Error(fmt::format("interpreting `{}` in `{}` gives more than {} symbols (--max-symbols)",
                            table_.symbols[production.predecessor].name, table_.name, budget.limits().max_symbols),
                "if so many are intended, raise --max-symbols"));
    }
  }

  Worker& worker_;
  const Organism& organism_;
  const GeneratorTable& table_;
  const bool asks_turtle_;
  Turtle turtle_;
  Pose pose_{};
  std::vector<bool> is_cut_;
  std::vector<Expansion> stack_;
  std::vector<Slot> values_, arguments_;
  std::size_t interpreted_count_ = 0;
};

}  // namespace

Drawing draw_word(Worker& worker, const Organism& organism, const Word& word) {
  Interpreter interpreter(worker, organism, Turtle::Task::Draw);
  interpreter.walk(word, [](std::size_t) {});
  return interpreter.turtle().finish();
}

Poses::Poses(Worker& worker, const Organism& organism, const Word& word) {
  constexpr std::string_view budget_label = "the places of the turtle";
  const auto asks = [&](SymbolId id) { return has_any(organism.table().symbols[id].effects, Effects::AsksTurtle); };
  Budget& budget = worker.context.budget();
  indices_ = {budget, word.symbols.size(), budget_label};
  poses_ = {budget, static_cast<std::size_t>(std::ranges::count_if(word.symbols, asks)), budget_label};
  Interpreter interpreter(worker, organism, Turtle::Task::OnlyMove);
  std::uint32_t count = 0;
  interpreter.walk(word, [&](std::size_t place) {
    const bool is_asked = asks(word.symbols[place]);
    indices_[place] = is_asked ? count : ~std::uint32_t{0};
    if (is_asked) poses_[count++] = interpreter.turtle().pose();
  });
}

}  // namespace pfl
