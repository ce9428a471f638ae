#include "compiler/lower/production_effects.h"

#include <algorithm>

namespace pfl {
namespace {

class EffectFinder {
 public:
  EffectFinder(const ir::Module& module, const Tables& tables, Diagnostics& diagnostics)
      : module_(module), tables_(tables), diagnostics_(diagnostics), effects_(module.functions.size()) {
    propagate();
    if (!is_given_asking_closure()) return;
    of_closure_call_ = of_closure_call_ | Effects::AsksNeighbours;
    propagate();
  }

  Effects effects_of(const Production& production) {
    return effects_of(production.guard) | effects_of(production.body) |
           (production.is_weighted ? Effects::Draws : Effects::None);
  }

  Effects effects_of(const RuleCode& code) {
    if (!code) return Effects::None;
    for (const ir::Block& block : module_.functions[*code].blocks)
      for (const ir::Instruction& step : block.instructions)
        if (has_any(effects_of(step), Effects::ChangesScene))
          diagnostics_.error(tables_.places[step.place].span, "a production cannot change the scene, but this does",
                             "do it in a filter, on what `spawn` returns");
    return effects_[*code];
  }

 private:
  void propagate() {
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      // Callees mostly have the higher ids.
      for (std::size_t id = effects_.size(); id-- > 0;) {
        const Effects before = effects_[id];
        for (const ir::Block& block : module_.functions[id].blocks)
          for (const ir::Instruction& step : block.instructions) effects_[id] = effects_[id] | effects_of(step);
        has_grown |= effects_[id] != before;
      }
    }
  }

  /// A closure that a production makes counts for that production. One from elsewhere can be behind any call.
  bool is_given_asking_closure() const {
    std::vector<ir::FunctionId> rules;
    for (ir::FunctionId id = 0; id < module_.functions.size(); ++id)
      if (module_.functions[id].is_rule) rules.push_back(id);
    const std::vector<ir::FunctionId> inside = ir::reachable_from(module_, std::move(rules));
    for (ir::FunctionId id = 0; id < module_.functions.size(); ++id) {
      if (std::ranges::binary_search(inside, id)) continue;
      for (const ir::Block& block : module_.functions[id].blocks)
        for (const ir::Instruction& step : block.instructions)
          if (step.op == ir::Op::NewClosure && has_any(effects_of(step), Effects::AsksNeighbours)) return true;
    }
    return false;
  }

  Effects effects_of(const ir::Instruction& step) const {
    switch (step.op) {
      case ir::Op::CallNative: return tables_.native_calls[step.index].effects;
      case ir::Op::Call: return effects_[step.index];
      // The code of another generator runs later, as productions of its own.
      case ir::Op::NewClosure: return module_.functions[step.index].is_rule ? Effects::None : effects_[step.index];
      case ir::Op::CallClosure: return of_closure_call_;
      default: return Effects::None;
    }
  }

  const ir::Module& module_;
  const Tables& tables_;
  Diagnostics& diagnostics_;
  std::vector<Effects> effects_;
  Effects of_closure_call_ = Effects::Draws;
};

bool hands_over(const ir::Module& module, const Tables& tables, const GeneratorTable& table) {
  const auto calls_hand_over = [&](const Production& production) {
    if (!production.body) return false;
    for (const ir::Block& block : module.functions[*production.body].blocks)
      for (const ir::Instruction& step : block.instructions)
        if (step.op == ir::Op::CallNative && tables.native_calls[step.index].name == "$hand_over") return true;
    return false;
  };
  return std::ranges::any_of(table.symbols, &SymbolInfo::is_generator) || calls_hand_over(table.axiom) ||
         std::ranges::any_of(table.productions, calls_hand_over);
}

}  // namespace

void find_production_effects(const ir::Module& module, Tables& tables, Diagnostics& diagnostics) {
  if (tables.generators.empty()) return;
  EffectFinder finder(module, tables, diagnostics);
  Effects of_any = Effects::None;
  for (GeneratorTable& table : tables.generators) {
    table.effects = finder.effects_of(table.settings) | finder.effects_of(table.axiom);
    if (table.kind == GeneratorTable::Kind::Grammar) table.symbols[table.axiom.predecessor].effects = table.effects;
    for (SymbolInfo& symbol : table.symbols) {
      for (const auto* indices : {&symbol.productions, &symbol.decompositions})
        for (const std::uint32_t index : *indices)
          symbol.effects = symbol.effects | finder.effects_of(table.productions[index]);
      table.effects = table.effects | symbol.effects;
      for (const std::uint32_t index : symbol.interpretations)
        table.effects = table.effects | finder.effects_of(table.productions[index]);
    }
    of_any = of_any | table.effects;
  }
  // A generator is a value, so any of them may be the one that is handed over to. What that makes takes its
  // identity from a symbol's key, so there are keys whether or not another generator draws.
  for (GeneratorTable& table : tables.generators)
    if (hands_over(module, tables, table)) table.effects = of_any | Effects::Draws;
}

}  // namespace pfl
