#include "compiler/jit/units.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "compiler/ir/loops.h"
#include "compiler/jit/recursion.h"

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
      originals_(module.functions.size()) {
  std::iota(originals_.begin(), originals_.end(), 0);
  std::ranges::transform(module.functions, std::back_inserter(sizes_), size_of);
  name_functions(ir::reachable_from(module, entries));
  recursive_ = find_recursive(tables_);

  std::vector<Request> pending;
  pending.reserve(entries.size() + lanes_.closures().size());
  for (const ir::FunctionId id : entries)
    pending.push_back(id == module.entry ? Request{Demand::Rare, id, Use::Entry} : request_closure(id, Demand::Rare));
  for (const ir::FunctionId id : lanes_.closures()) pending.push_back({Demand::Frequent, id, Use::Batch});
  Choices choices = choose_units(pending, is_cached);
  // This leaves out what only a replaced choice has asked for, and keeps callees close to their callers.
  while (!pending.empty()) {
    auto chosen = choices.extract({pending.back().function, pending.back().use});
    pending.pop_back();
    if (!chosen) continue;
    units_.push_back(std::move(chosen.mapped().unit));
    std::ranges::copy(chosen.mapped().requests, std::back_inserter(pending));
  }
}

UnitPlan::Choices UnitPlan::choose_units(const std::vector<Request>& roots, const CacheTest& is_cached) {
  Choices choices;
  for (std::set<Request> pending(roots.begin(), roots.end()); !pending.empty();) {
    const Request request = pending.extract(pending.begin()).value();
    const auto [entry, is_new] = choices.try_emplace({request.function, request.use});
    Choice& choice = entry->second;
    if (!is_new && choice.demand <= request.demand) continue;
    if (Unit unit = choose_unit(request, is_cached); is_new || unit.effort < choice.unit.effort) {
      if (unit.effort == Effort::OptimiseLoops) unit.members = {move_loops_out(unit.function)};
      choice.unit = std::move(unit);
    }
    choice.demand = request.demand;
    choice.requests = requests_of(choice.unit, choice.demand);
    pending.insert(choice.requests.begin(), choice.requests.end());
  }
  return choices;
}

UnitPlan::Request UnitPlan::request_closure(ir::FunctionId id, Demand of_maker) const {
  const ir::Function& closure = function(id);
  const bool has_only_batches = closure.batching == ir::Batching::Always && lanes_.runs_in_lanes(id);
  const bool is_idle = of_maker == Demand::Idle || closure.is_recipe || has_only_batches;
  return {is_idle ? Demand::Idle : Demand::Frequent, id, Use::Entry};
}

std::vector<UnitPlan::Request> UnitPlan::requests_of(const Unit& unit, Demand demand) const {
  std::vector<Request> requests;
  for (const ir::FunctionId id : unit.members) {
    const ir::Function& member = function(id);
    const Demand own = id == unit.members[0] ? demand : Demand::Frequent;
    const std::vector<ir::FunctionId> in_loops =
        own == Demand::Rare ? called_in_loops(member) : std::vector<ir::FunctionId>();
    for (const ir::FunctionId callee : links(id).callees) {
      if (is_member(unit, id, callee)) continue;
      const bool repeats = std::ranges::binary_search(in_loops, callee) || recursive_.contains(callee);
      requests.push_back({was_loop(callee) ? Demand::Frequent : demand_of_call(member, own, function(callee), repeats),
                          callee, Use::Direct});
    }
    // A vector form leaves out the code that makes closures.
    if (unit.use == Use::Batch) continue;
    for (const ir::FunctionId rule : member.rules) requests.push_back(request_closure(rule, own));
    for (const auto& [link, slot] : links(id).slots)
      if (link.kind == Link::Kind::Closure) requests.push_back(request_closure(link.number, own));
  }
  return requests;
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

Unit UnitPlan::choose_unit(const Request& request, const CacheTest& is_cached) const {
  const auto [demand, id, use] = request;
  const Effort least = use == Use::Batch || was_loop(id) ? Effort::Optimise : effort_for(function(id), demand);
  for (const Effort effort : {Effort::Optimise, Effort::OptimiseLoops}) {
    if (effort >= least || !function(id).provenance.is_imported) break;
    if (Unit unit = make_unit(id, use, effort); is_cached(unit, function(id).provenance)) return unit;
  }
  return make_unit(id, use, least);
}

ir::FunctionId UnitPlan::move_loops_out(ir::FunctionId id) {
  const auto rest = static_cast<ir::FunctionId>(function_count());
  outlined_.functions.push_back(module_.functions[id]);
  ir::outline_loops(outlined_, rest, largest_optimised);
  const LinkTable& whole = links(id);
  for (ir::FunctionId made = rest; made < function_count(); ++made) {
    outlined_.functions[made].provenance = function(id).provenance;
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
