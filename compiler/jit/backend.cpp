#include "compiler/jit/backend.h"

#include <algorithm>
#include <mutex>
#include <set>

#include <llvm/Config/llvm-config.h>
#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include "compiler/jit/batch_emitter.h"
#include "compiler/jit/llvm_errors.h"

namespace pfl::jit {
namespace {

bool is_optimised(const Unit& unit) { return unit.effort == Effort::Optimise; }

std::unique_ptr<llvm::TargetMachine> host_machine(Effort effort) {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  auto builder = value_or_throw(llvm::orc::JITTargetMachineBuilder::detectHost());
  builder.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
  builder.setCodeGenOptLevel(effort == Effort::Optimise ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::None);
  // A fused multiply-add rounds differently from the interpreter, and from other CPUs.
  builder.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return value_or_throw(builder.createTargetMachine());
}

void optimise(llvm::Module& module, llvm::TargetMachine& machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager call_graph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(call_graph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graph, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2).run(module, modules);
}

/// Two registers of floats, which is one of the 32-bit ints that hashes are made of.
unsigned lane_count(const llvm::TargetMachine& machine) {
  return machine.getTargetFeatureString().contains("+avx512f") ? 16 : 8;
}

/// The LLVM module of a group, ready for the code generator.
struct GroupCode {
  GroupCode(const UnitPlan& plan, const UnitGroup& group, bool keeps_names)
      : machine(host_machine(group[0]->effort)), code(is_optimised(*group[0]) ? "optimised" : "translated", context) {
    context.setDiscardValueNames(!keeps_names);
#if LLVM_VERSION_MAJOR >= 21
    code.setTargetTriple(machine->getTargetTriple());
#else
    code.setTargetTriple(machine->getTargetTriple().str());
#endif
    code.setDataLayout(machine->createDataLayout());
    ModuleEmitter emitter(plan, group, code);
    BatchEmitter batches(emitter, code, lane_count(*machine));
    std::vector<llvm::Constant*> addresses;
    for (const Unit* unit : group) {
      const ir::FunctionId id = unit->members[0];
      addresses.push_back(unit->use == Unit::Use::Batch   ? batches.entry_point(id)
                          : unit->use == Unit::Use::Entry ? emitter.entry_point(id)
                                                          : emitter.function(id));
      pack.units.push_back(unit->key);
    }
    batches.finish();
    emitter.finish(addresses);
    pack.tables = emitter.tables();

    std::string faults;
    llvm::raw_string_ostream stream(faults);
    if (llvm::verifyModule(code, &stream)) throw InternalError("the generated code is malformed: " + faults);
    if (is_optimised(*group[0])) optimise(code, *machine);
  }

  std::unique_ptr<llvm::TargetMachine> machine;
  llvm::LLVMContext context;
  llvm::Module code;
  Pack pack;
};

/// Units that are compiled in the same way, and about how long that takes.
struct GrowingGroup {
  UnitGroup units;
  std::set<ir::FunctionId> members;
  std::size_t cost = 0;
};

}  // namespace

std::string describe_host() {
  std::set<std::string> features;
  for (const auto& feature : llvm::sys::getHostCPUFeatures())
    if (feature.second) features.insert(feature.first().str());
  std::string text = llvm::sys::getProcessTriple() + " " + llvm::sys::getHostCPUName().str();
  for (const std::string& feature : features) text += " " + feature;
  return text;
}

std::vector<UnitGroup> group_units(const UnitPlan& plan, const UnitGroup& units) {
  // A group's units share their copies, but one thread compiles it, and a program that needs any of it links it all.
  constexpr std::size_t highest_cost = 24'000;
  constexpr std::size_t cost_of_optimising = 8;
  std::vector<GrowingGroup> groups;
  std::map<std::pair<bool, bool>, std::size_t> open_groups;
  for (const Unit* unit : units) {
    const bool is_in_lanes = unit->use == Unit::Use::Batch;
    std::size_t& open = open_groups.try_emplace({is_optimised(*unit), is_in_lanes}, groups.size()).first->second;
    // Painters share most of their code, which is noise.
    if (open < groups.size() && groups[open].cost > highest_cost && !is_in_lanes) open = groups.size();
    GrowingGroup& group = open < groups.size() ? groups[open] : groups.emplace_back();
    group.units.push_back(unit);
    for (const ir::FunctionId id : unit->members)
      if (group.members.insert(id).second)
        group.cost +=
            size_of(plan.function(id)) * (is_optimised(*unit) ? cost_of_optimising : 1) * (is_in_lanes ? 2 : 1);
  }
  std::ranges::stable_sort(groups, std::greater(), &GrowingGroup::cost);
  std::vector<UnitGroup> sorted;
  std::ranges::transform(groups, std::back_inserter(sorted), &GrowingGroup::units);
  return sorted;
}

Pack compile(const UnitPlan& plan, const UnitGroup& group) {
  GroupCode made(plan, group, false);
  made.pack.object_file = value_or_throw(llvm::orc::SimpleCompiler(*made.machine)(made.code))->getBuffer().str();
  return std::move(made.pack);
}

std::string optimised_llvm_ir(const UnitPlan& plan, const UnitGroup& group) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  GroupCode(plan, group, true).code.print(stream, nullptr);
  return text;
}

}  // namespace pfl::jit
