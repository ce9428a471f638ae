// Cuts a program into the units that are compiled, and cached, each for itself.
//
// A unit is one function that other units call by its address, with copies of the small ones that it calls, for LLVM to
// inline. Its key covers just those, so it is found again by any program that has them.
#pragma once

#include <functional>

#include "compiler/ir/lanes.h"
#include "compiler/jit/effort.h"
#include "compiler/jit/links.h"

namespace pfl::jit {

struct Unit {
  /// How it is called: by generated code, as an `EntryPoint`, or as a `BatchEntryPoint`.
  enum class Use : std::uint8_t { Direct, Entry, Batch };

  ir::FunctionId function;
  Use use;
  Effort effort;
  Digest key{};
  /// All whose code it has. The first is `function`, or what is left of that without its loops.
  std::vector<ir::FunctionId> members;
};

class UnitPlan {
 public:
  using CacheTest = std::function<bool(const Unit& unit, const ir::Provenance& provenance)>;

  /// An imported function gets more effort than it needs if that is in the cache.
  UnitPlan(const ir::Module& module, const std::vector<ir::FunctionId>& entries, const CacheTest& is_cached);

  const std::vector<Unit>& units() const { return units_; }
  const ir::LanePlanner& lanes() const { return lanes_; }

  /// Ids beyond the module's are of the functions that moving loops has made.
  std::size_t function_count() const { return outlined_.functions.size(); }
  const ir::Function& function(ir::FunctionId id) const;
  /// The function of the module that it was made from, or itself.
  ir::FunctionId original(ir::FunctionId id) const { return originals_[id]; }
  /// A call of such a one is no call of the script's, and adds nothing to a trace.
  bool was_loop(ir::FunctionId callee) const { return original(callee) != callee; }

  /// Of a function that can be reached. No two have the same name.
  const LinkTable& links(ir::FunctionId id) const { return tables_.at(id); }
  const std::map<ir::FunctionId, LinkTable>& all_links() const { return tables_; }

  /// Whether optimised code has its own copy of that callee.
  bool copies(ir::FunctionId caller, ir::FunctionId callee) const;

 private:
  struct Request {
    Demand demand;
    ir::FunctionId function;
    Unit::Use use;

    auto operator<=>(const Request&) const = default;
  };
  struct Choice {
    Unit unit;
    Demand demand;
    std::vector<Request> requests;
  };
  using Choices = std::map<std::pair<ir::FunctionId, Unit::Use>, Choice>;

  Choices choose_units(const std::vector<Request>& roots, const CacheTest& is_cached);
  Request request_closure(ir::FunctionId id, Demand of_maker) const;
  std::vector<Request> requests_of(const Unit& unit, Demand demand) const;
  void name_functions(const std::vector<ir::FunctionId>& reachable);
  bool is_trifle(ir::FunctionId id) const;
  bool is_member(const Unit& unit, ir::FunctionId caller, ir::FunctionId callee) const;
  Unit make_unit(ir::FunctionId id, Unit::Use use, Effort effort) const;
  Unit choose_unit(const Request& request, const CacheTest& is_cached) const;
  ir::FunctionId move_loops_out(ir::FunctionId id);

  const ir::Module& module_;
  ir::LanePlanner lanes_;
  /// Its functions are empty as far as the module has them.
  ir::Module outlined_;
  /// By function.
  std::vector<ir::FunctionId> originals_;
  std::vector<std::size_t> sizes_;
  std::map<ir::FunctionId, LinkTable> tables_;
  std::set<ir::FunctionId> recursive_;
  std::vector<Unit> units_;
};

}  // namespace pfl::jit
