#include "compiler/jit/jit.h"

#include <set>

#include "compiler/jit/backend.h"
#include "compiler/jit/disk_cache.h"
#include "compiler/jit/linker.h"
#include "compiler/jit/memory_cache.h"
#include "runtime/base/parallel.h"

namespace pfl {
namespace {

using jit::Pack;
using jit::Unit;
using jit::UnitGroup;
using jit::UnitPlan;

/// Gathers the packs of one program, from the caches or else from LLVM.
class PackGatherer {
 public:
  explicit PackGatherer(const Path& cache_folder) : disk_(cache_folder) {}

  /// If so, its pack is among `packs` from now on.
  bool is_cached(const Unit& unit, const ir::Provenance& provenance) {
    if (units_.contains(unit.key)) return true;
    std::shared_ptr<const Pack> pack = jit::recall_pack(unit.key);
    if (!pack) {
      pack = disk_.load(provenance.file, unit.key);
      if (!pack) return false;
      jit::remember_pack(pack);
    }
    units_.insert(pack->units.begin(), pack->units.end());
    packs.push_back(std::move(pack));
    return true;
  }

  /// Gives the units that were missing.
  UnitGroup complete(const UnitPlan& plan, const Budget& budget) {
    UnitGroup missing;
    for (const Unit& unit : plan.units()) {
      const ir::Provenance& provenance = plan.function(unit.function).provenance;
      is_cached(unit, provenance) ? disk_.note_use(provenance.file, unit.key) : missing.push_back(&unit);
    }
    const std::vector<UnitGroup> groups = jit::group_units(plan, missing);
    std::vector<std::shared_ptr<const Pack>> made(groups.size());
    parallel_for(budget, groups.size(),
                 [&](std::size_t i) { made[i] = std::make_shared<const Pack>(jit::compile(plan, groups[i])); });
    for (std::size_t i = 0; i < groups.size(); ++i) {
      std::vector<std::string> sources;
      for (const Unit* unit : groups[i]) sources.push_back(plan.function(unit->function).provenance.file);
      disk_.add(*made[i], sources);
      jit::remember_pack(made[i]);
      packs.push_back(made[i]);
    }
    disk_.save();
    return missing;
  }

  std::vector<std::shared_ptr<const Pack>> packs;

 private:
  jit::DiskCache disk_;
  std::set<jit::Digest> units_;
};

CodeCounts count_functions(const UnitPlan& plan, const UnitGroup& compiled_units) {
  std::set<ir::FunctionId> compiled;
  for (const Unit* unit : compiled_units)
    for (const ir::FunctionId id : unit->members) compiled.insert(plan.original(id));
  CodeCounts counts;
  for (const auto& [id, table] : plan.all_links()) {
    const ir::Provenance& provenance = plan.function(id).provenance;
    if (plan.original(id) != id || provenance.role == ir::Provenance::Role::DefaultValue) continue;
    ++(!compiled.contains(id)   ? counts.cached
       : provenance.is_imported ? counts.compiled_imported
                                : counts.compiled_own);
  }
  return counts;
}

}  // namespace

std::unique_ptr<Engine> make_jit(const ir::Module& module, const std::vector<ir::FunctionId>& entries,
                                 const Path& cache_folder, const Budget& budget, CodeCounts& counts) {
  PackGatherer gatherer(cache_folder);
  const UnitPlan plan(module, entries, std::bind_front(&PackGatherer::is_cached, &gatherer));
  counts = count_functions(plan, gatherer.complete(plan, budget));
  return jit::link(plan, gatherer.packs);
}

std::string dump_llvm(const ir::Module& module, const std::vector<ir::FunctionId>& entries) {
  const UnitPlan plan(module, entries, [](const Unit&, const ir::Provenance&) { return false; });
  UnitGroup all;
  for (const Unit& unit : plan.units()) all.push_back(&unit);
  std::string text;
  for (const UnitGroup& group : jit::group_units(plan, all))
    text += (text.empty() ? "" : "\n") + jit::optimised_llvm_ir(plan, group);
  return text;
}

}  // namespace pfl
