#include "compiler/jit/units.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "compiler/ir/loops.h"

namespace pfl::jit {
namespace {

using Use = Unit::Use;

/// In instructions, with all that it calls: the largest imported function that is compiled again with the script.
constexpr std::size_t largest_trifle = 200;

}  // namespace

UnitPlan::UnitPlan(const ir::Module& module, const std::vector<ir::FunctionId>& entries, const CacheTest& is_cached)
    : module_(module),
      lanes_(module, entries),
      outlined_{std::vector<ir::Function>(module.functions.size())},
      efforts_(plan_effort(module, entries, lanes_)),
      originals_(module.functions.size()) {
  std::iota(originals_.begin(), originals_.end(), 0);
  std::ranges::transform(module.functions, std::back_inserter(sizes_), size_of);
  name_functions(ir::reachable_from(module, entries));

  std::set<std::pair<ir::FunctionId, Use>> asked;
  std::vector<std::pair<ir::FunctionId, Use>> pending;
  const auto ask_for = [&](ir::FunctionId id, Use use) {
    if (asked.emplace(id, use).second) pending.emplace_back(id, use);
  };
  for (const ir::FunctionId id : entries) ask_for(id, Use::Entry);
  for (const auto& [id, table] : tables_) {
    for (const ir::FunctionId rule : function(id).rules) ask_for(rule, Use::Entry);
    for (const auto& [link, slot] : table.slots)
      if (link.kind == Link::Kind::Closure) ask_for(link.number, Use::Entry);
  }
  for (const ir::FunctionId id : lanes_.closures()) ask_for(id, Use::Batch);
  while (!pending.empty()) {
    const auto [id, use] = pending.back();
    pending.pop_back();
    const Unit& unit = units_.emplace_back(choose_unit(id, use, is_cached));
    for (const ir::FunctionId member : unit.members)
      for (const ir::FunctionId callee : links(member).callees)
        if (!is_member(unit, member, callee)) ask_for(callee, Use::Direct);
  }
}

const ir::Function& UnitPlan::function(ir::FunctionId id) const {
  return (id < module_.functions.size() ? module_ : outlined_).functions[id];
}

void UnitPlan::name_functions(const std::vector<ir::FunctionId>& reachable) {
  // Twins have the same code, but each needs a table of its own.
  std::map<Digest, std::size_t> twins;
  for (const ir::FunctionId id : reachable) {
    Digest& name = tables_.try_emplace(id, function(id)).first->second.name;
    if (const std::size_t earlier = twins[name]++; earlier > 0) name = derived(name, earlier);
  }
}

bool UnitPlan::copies(ir::FunctionId caller, ir::FunctionId callee) const {
  const ir::Function& called = function(callee);
  const bool is_filter_or_generator = called.provenance.role == ir::Provenance::Role::Filter || !called.rules.empty();
  if (sizes_[callee] > largest_small_function || called.is_recipe || is_filter_or_generator) return false;
  return function(caller).provenance.is_imported || !called.provenance.is_imported || is_trifle(callee);
}

bool UnitPlan::is_trifle(ir::FunctionId id) const {
  std::vector reached{id};
  std::size_t size = 0;
  for (std::size_t next = 0; next < reached.size() && size <= largest_trifle; ++next) {
    size += sizes_[reached[next]];
    for (const ir::FunctionId callee : links(reached[next]).callees)
      if (std::ranges::count(reached, callee) == 0) reached.push_back(callee);
  }
  return size <= largest_trifle;
}

bool UnitPlan::is_member(const Unit& unit, ir::FunctionId caller, ir::FunctionId callee) const {
  if (unit.use == Use::Batch) return lanes_.runs_in_lanes(callee);
  return unit.effort == Effort::Optimise && copies(caller, callee);
}

Unit UnitPlan::make_unit(ir::FunctionId id, Use use, Effort effort) const {
  Unit unit{.function = id, .use = use, .effort = effort, .members = {id}};
  std::set<ir::FunctionId> members{id};
  std::string bytes;
  append_bytes(bytes, use);
  append_bytes(bytes, effort);
  append_bytes(bytes, links(id).name);
  for (std::size_t next = 0; next < unit.members.size(); ++next) {
    const ir::FunctionId caller = unit.members[next];
    for (const ir::FunctionId callee : links(caller).callees) {
      const bool is_copied = is_member(unit, caller, callee);
      append_bytes(bytes, is_copied ? links(callee).name : Digest{});
      if (is_copied && members.insert(callee).second) unit.members.push_back(callee);
    }
  }
  unit.key = digest(bytes);
  return unit;
}

Unit UnitPlan::choose_unit(ir::FunctionId id, Use use, const CacheTest& is_cached) {
  if (use == Use::Batch) return make_unit(id, use, Effort::Optimise);
  Unit unit;
  for (const Effort effort : {Effort::Optimise, Effort::OptimiseLoops, Effort::Translate}) {
    unit = make_unit(id, use, effort);
    if (effort == efforts_[id] || is_cached(unit, function(id).provenance)) break;
  }
  if (unit.effort == Effort::OptimiseLoops) unit.members = {move_loops_out(id)};
  return unit;
}

ir::FunctionId UnitPlan::move_loops_out(ir::FunctionId id) {
  const auto rest = static_cast<ir::FunctionId>(function_count());
  outlined_.functions.push_back(module_.functions[id]);
  ir::outline_loops(outlined_, rest, largest_optimised);
  const LinkTable& whole = links(id);
  for (ir::FunctionId made = rest; made < function_count(); ++made) {
    outlined_.functions[made].provenance = function(id).provenance;
    efforts_.push_back(Effort::Optimise);
    originals_.push_back(id);
    sizes_.push_back(size_of(function(made)));
    // The whole determines its parts, whose calls of each other have no place to count from.
    LinkTable& table = tables_.try_emplace(made, function(made)).first->second;
    table.first_place = whole.first_place;
    table.name = derived(derived(whole.name, 0), made - rest);
  }
  return rest;
}

}  // namespace pfl::jit
