#include "runtime/derive/lsystem/growth.h"

#include <algorithm>
#include <cmath>

#include "runtime/derive/lsystem/cuts.h"
#include "runtime/derive/lsystem/interpretation.h"
#include "runtime/derive/lsystem/rewriting.h"

namespace pfl {
namespace {

Word make_axiom(Worker& worker, const Organism& organism, std::uint64_t key) {
  const GeneratorTable& table = organism.table();
  const std::vector<SymbolId>& symbols = table.axiom.successor;
  Word word = make_word(worker.context.budget(), table, symbols.size(), parameter_width(table, symbols), false);
  std::ranges::copy(symbols, word.symbols.data());
  for (std::size_t place = 0; place < word.keys.size(); ++place) word.keys[place] = child_key(key, place);

  std::optional<Pose> pose;
  if (has_any(table.effects, Effects::AsksTurtle))
    worker.focus.pose =
        &pose.emplace(Turtle(worker, table, organism.settings, organism.start, Turtle::Task::OnlyMove).pose());
  Slot closure{};
  write_parameters(worker, organism.generator, table.axiom, key, &closure, word.values.data());
  worker.focus.pose = nullptr;
  return word;
}

void decompose(Worker& worker, const Organism& organism, std::uint64_t step, Word& word) {
  const GeneratorTable& table = organism.table();
  if (std::ranges::all_of(table.symbols, [](const SymbolInfo& one) { return one.decompositions.empty(); })) return;
  const std::int64_t limit = worker.context.budget().limits().max_depth;
  for (std::int64_t depth = 1;
       const Production* applied = rewrite(worker, organism, {Occasion::Decomposition, step}, word); ++depth)
    if (depth > limit)
      worker.fail_at(*applied,
                     Error(fmt::format("the decomposition of `{}` in `{}` is nested more than {} deep (--max-depth)",
                                       table.symbols[applied->predecessor].name, table.name, limit),
                           "what `decompose` gives is decomposed in its turn, so it must come to an end"));
}

Word derive(Worker& worker, const Organism& organism, double steps) {
  Word word = make_axiom(worker, organism, occasion_key(organism.key, Occasion::Axiom));
  decompose(worker, organism, 0, word);
  for (std::uint64_t step = 1; static_cast<double>(step - 1) < steps; ++step) {
    const double fraction = std::min(steps - static_cast<double>(step - 1), 1.0);
    const bool has_cut = cut_branches(worker.context.budget(), word, fraction);
    const bool has_grown = rewrite(worker, organism, {Occasion::Step, step, fraction}, word) != nullptr;
    if (!has_cut && !has_grown && !has_any(organism.table().effects, Effects::Draws)) break;
    decompose(worker, organism, step, word);
  }
  return word;
}

/// Calls `work` with the organism, while the worker's focus is on the piece.
auto with_organism(Worker& worker, const Generator& generator, const Piece& piece, std::uint64_t key,
                   const auto& work) {
  const Worker::Focus outer = std::exchange(worker.focus, {.piece = &piece, .neighbours = worker.focus.neighbours});
  try {
    auto result = work(
        Organism{generator, evaluate_settings(worker, generator, occasion_key(key, Occasion::Settings)), piece, key});
    worker.focus = outer;
    return result;
  } catch (const Error& error) {
    worker.fail_at(generator.table->axiom, error);
  }
}

}  // namespace

Drawing grow(Worker& worker, const Generator& generator, const Piece& piece, std::uint64_t key) {
  return with_organism(worker, generator, piece, key, [&](const Organism& organism) {
    return draw_word(worker, organism, derive(worker, organism, organism.settings.steps));
  });
}

Word derive_word(Worker& worker, const Generator& generator, const Piece& piece, std::uint64_t key) {
  return with_organism(worker, generator, piece, key, [&](const Organism& organism) {
    return derive(worker, organism, std::ceil(organism.settings.steps));
  });
}

}  // namespace pfl
