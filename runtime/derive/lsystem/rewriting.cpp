// The word is cut into chunks. A first pass chooses an outcome for each symbol, which tells where each chunk's new
// symbols will start, and a second writes them there. So nothing is copied twice.
#include "runtime/derive/lsystem/rewriting.h"

#include <algorithm>

#include "runtime/derive/choice.h"
#include "runtime/derive/lsystem/contexts.h"
#include "runtime/derive/lsystem/cuts.h"
#include "runtime/derive/lsystem/interpretation.h"
#include "runtime/derive/lsystem/outcomes.h"

namespace pfl {
namespace {

constexpr std::string_view budget_label = "the word";
/// Contexts and poses count places in 32 bits.
constexpr std::size_t longest_word = 4'000'000'000;

bool has_context(const Production& production) { return !production.left.empty() || !production.right.empty(); }

class Rewriting {
 public:
  Rewriting(Worker& worker, const Organism& organism, const Round& round, const Word& old)
      : leader_(worker),
        budget_(worker.context.budget()),
        organism_(organism),
        table_(organism.table()),
        round_(round),
        old_(old),
        outcomes_(table_, round.occasion == Occasion::Step, round.fraction < 1),
        choices_(budget_, old.symbols.size(), budget_label) {
    bool needs_contexts = false;
    bool needs_poses = false;
    for (const SymbolInfo& symbol : table_.symbols) {
      const std::vector<std::uint32_t>& candidates = candidates_for(symbol);
      const Production* first = candidates.empty() ? nullptr : &table_.productions[candidates[0]];
      foregone_.push_back(!first ? Outcomes::staying(static_cast<SymbolId>(foregone_.size()))
                          : first->guard || has_context(*first) ? open
                                                                : outcomes_.applying(*first));
      for (const std::uint32_t index : candidates) needs_contexts |= has_context(table_.productions[index]);
      needs_poses |= first && has_any(symbol.effects, Effects::AsksTurtle);
    }
    if (needs_contexts) contexts_.emplace(old, budget_);
    if (needs_poses) poses_.emplace(worker, organism, old);
  }

  const Production* choose_outcomes() {
    const std::size_t size = old_.symbols.size();
    const std::size_t chunk_size = std::clamp<std::size_t>(size / 64, 512, 1U << 16U);
    for (std::size_t begin = 0; begin < size; begin += chunk_size)
      chunks_.push_back({begin, std::min(begin + chunk_size, size)});
    if (!old_.values.empty()) {
      for_each_chunk([this](Chunk& chunk, Worker&) {
        chunk.old_values = parameter_width(table_, {old_.symbols.data() + chunk.begin, chunk.end - chunk.begin});
      });
      sum_up(&Chunk::old_values);
    }
    for_each_chunk([this](Chunk& chunk, Worker& worker) { choose_in(chunk, worker); });
    const auto changed = std::ranges::find_if(chunks_, &Chunk::has_changes);
    if (changed == chunks_.end()) return nullptr;
    return outcomes_[*std::find_if(choices_.begin() + changed->begin, choices_.end(),
                                   [this](std::uint16_t choice) { return outcomes_[choice].production != nullptr; })]
        .production;
  }

  Word write() {
    const std::size_t symbol_count = sum_up(&Chunk::symbols);
    const std::size_t value_count = sum_up(&Chunk::values);
    Word word;
    try {
      const std::size_t limit = budget_.limits().max_symbols;
      if (symbol_count > longest_word && limit >= longest_word)
        throw Error(
            fmt::format("the word would have {} symbols, and none can have more than {}", symbol_count, longest_word),
            "take fewer steps");
      if (symbol_count > limit)
        throw Error(
            fmt::format("the word would have {} symbols, and the limit is {} (--max-symbols)", symbol_count, limit),
            "take fewer steps, or raise --max-symbols");
      word = make_word(budget_, table_, symbol_count, value_count, round_.fraction < 1 || !old_.shares.empty());
    } catch (const Error& error) {
      fail_at_fastest_growth(error);
    }
    const bool is_plain = word.values.empty() && word.keys.empty() && word.shares.empty();
    for_each_chunk([&](Chunk& chunk, Worker& worker) {
      is_plain ? write_symbols(chunk, word) : write_everything(chunk, worker, word);
    });
    return word;
  }

 private:
  static constexpr std::uint16_t open = 0xffff;

  struct Chunk {
    std::size_t begin, end;
    /// First how many it has, and after `sum_up` where they start.
    std::size_t old_values = 0, symbols = 0, values = 0;
    bool has_changes = false;
  };

  const std::vector<std::uint32_t>& candidates_for(const SymbolInfo& symbol) const {
    return round_.occasion == Occasion::Step ? symbol.productions : symbol.decompositions;
  }

  void for_each_chunk(const auto& work) {
    leader_.share(chunks_.size(), [&](std::size_t index, Worker& worker) { work(chunks_[index], worker); });
  }

  std::size_t sum_up(std::size_t Chunk::* count) {
    std::size_t sum = 0;
    for (Chunk& chunk : chunks_) sum += std::exchange(chunk.*count, sum);
    return sum;
  }

  std::uint64_t key_at(std::size_t place) const {
    return old_.keys.empty() ? 0 : occasion_key(old_.keys[place], round_.occasion, round_.step);
  }

  /// Null if its context does not fit.
  Slot* gather(const Production& production, std::size_t place, const Slot* values, std::vector<Slot>& slots) const {
    if (has_context(production)) {
      slots.resize(1);
      return contexts_.value().match(production, place, slots) ? slots.data() : nullptr;
    }
    const std::size_t width = table_.symbols[production.predecessor].width;
    if (slots.size() <= width) slots.resize(1 + width);
    std::copy_n(values, width, slots.data() + 1);
    return slots.data();
  }

  void choose_in(Chunk& chunk, Worker& worker) {
    std::vector<Slot> slots;
    const Slot* values = old_.values.data() + chunk.old_values;
    std::size_t symbol_count = 0;
    std::size_t value_count = 0;
    bool has_changes = false;
    const bool has_shed = round_.occasion == Occasion::Step && !old_.shares.empty();
    for (std::size_t place = chunk.begin; place < chunk.end; ++place) {
      const SymbolId id = old_.symbols[place];
      std::uint16_t choice = has_shed && is_shed(old_, place) ? Outcomes::staying(id) : foregone_[id];
      if (choice == open) {
        budget_.poll();
        if (poses_) worker.focus.pose = poses_->at(place);
        const Production* chosen =
            choose(worker, organism_.generator, candidates_for(table_.symbols[id]), key_at(place),
                   [&](const Production& production) { return gather(production, place, values, slots); });
        choice = chosen ? outcomes_.applying(*chosen) : Outcomes::staying(id);
      }
      const Outcome& outcome = outcomes_[choices_[place] = choice];
      has_changes |= outcome.production != nullptr;
      symbol_count += outcome.symbols.size();
      value_count += outcome.width;
      values += outcome.old_width;
    }
    chunk.symbols = symbol_count;
    chunk.values = value_count;
    chunk.has_changes = has_changes;
  }

  static SymbolId* copy_symbols(const std::vector<SymbolId>& symbols, SymbolId* to) {
    // Most are one symbol, for which a call of memmove costs more than all the rest.
    if (symbols.size() != 1) return std::ranges::copy(symbols, to).out;
    *to = symbols[0];
    return to + 1;
  }

  void write_symbols(const Chunk& chunk, Word& word) const {
    SymbolId* next = word.symbols.data() + chunk.symbols;
    for (std::size_t place = chunk.begin; place < chunk.end; ++place)
      next = copy_symbols(outcomes_[choices_[place]].symbols, next);
  }

  void write_everything(const Chunk& chunk, Worker& worker, Word& word) const {
    std::vector<Slot> slots;
    const Slot* old_values = old_.values.data() + chunk.old_values;
    Slot* values = word.values.data() + chunk.values;
    std::size_t next = chunk.symbols;
    for (std::size_t place = chunk.begin; place < chunk.end; ++place) {
      const Outcome& outcome = outcomes_[choices_[place]];
      copy_symbols(outcome.symbols, word.symbols.data() + next);
      const std::uint32_t kept = !outcome.production || outcome.withers ? outcome.old_width : 0;
      for (std::uint32_t i = 0; i < kept; ++i) values[i] = old_values[i];
      if (outcome.production && outcome.production->body) {
        budget_.poll();
        if (poses_) worker.focus.pose = poses_->at(place);
        write_parameters(worker, organism_.generator, *outcome.production, key_at(place),
                         gather(*outcome.production, place, old_values, slots), values + kept);
      }
      if (!word.keys.empty()) write_keys(outcome, place, word.keys.data() + next);
      if (!word.shares.empty()) write_shares(outcome, place, old_values, values, word.shares.data() + next);
      old_values += outcome.old_width;
      values += outcome.width;
      next += outcome.symbols.size();
    }
  }

  void write_keys(const Outcome& outcome, std::size_t place, std::uint64_t* keys) const {
    if (!outcome.production || outcome.withers) *keys++ = old_.keys[place];
    if (!outcome.production) return;
    const std::uint64_t key = key_at(place);
    for (std::size_t i = 0; i < outcome.production->successor.size(); ++i)
      keys[i] = i == outcome.heir ? old_.keys[place] : child_key(key, i);
  }

  void write_shares(const Outcome& outcome, std::size_t place, const Slot* old_values, Slot* values,
                    float* shares) const {
    const float share = old_.share_at(place);
    const auto fraction = static_cast<float>(outcome.production ? round_.fraction : 1);
    std::fill_n(shares, outcome.symbols.size(), share * fraction);
    if (outcome.withers) shares[0] = share * (1 - fraction);
    if (outcome.withers || outcome.heir == Outcome::no_heir) return;
    shares[outcome.heir] = share;
    for (std::uint32_t i = 0; i < outcome.old_width; ++i) {
      double& value = values[outcome.heir_offset + i].real;
      value = old_values[i].real + (value - old_values[i].real) * round_.fraction;
    }
  }

  [[noreturn]] void fail_at_fastest_growth(const Error& error) const {
    std::vector<std::size_t> written(outcomes_.size());
    for (const std::uint16_t choice : choices_)
      if (outcomes_[choice].production) written[choice] += outcomes_[choice].symbols.size() + 1;
    const Production& production =
        *outcomes_[static_cast<std::uint16_t>(std::ranges::max_element(written) - written.begin())].production;
    leader_.fail_at(production, Error(fmt::format("in step {} of `{}`, `{}` runs away: {}", round_.step, table_.name,
                                                  table_.symbols[production.predecessor].name, error.what()),
                                      error.hint()));
  }

  Worker& leader_;
  Budget& budget_;
  const Organism& organism_;
  const GeneratorTable& table_;
  const Round& round_;
  const Word& old_;
  const Outcomes outcomes_;
  /// By symbol: its outcome if nothing needs to be asked, and else `open`.
  std::vector<std::uint16_t> foregone_;
  std::optional<ContextIndex> contexts_;
  std::optional<Poses> poses_;
  Buffer<std::uint16_t> choices_;
  std::vector<Chunk> chunks_;
};

}  // namespace

Word make_word(Budget& budget, const GeneratorTable& table, std::size_t symbol_count, std::size_t value_count,
               bool has_shares) {
  return {&table,
          {budget, symbol_count, budget_label},
          {budget, value_count, budget_label},
          {budget, has_any(table.effects, Effects::Draws) ? symbol_count : 0, budget_label},
          {budget, has_shares ? symbol_count : 0, budget_label}};
}

const Production* rewrite(Worker& worker, const Organism& organism, const Round& round, Word& word) {
  Rewriting rewriting(worker, organism, round, word);
  const Production* applied = rewriting.choose_outcomes();
  if (applied) word = rewriting.write();
  return applied;
}

}  // namespace pfl
