#include "compiler/jit/backend.h"

#include <algorithm>
#include <mutex>
#include <set>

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

std::string compile_part(const EffortPlan& plan, ir::LanePlanner& lanes, Effort effort, Output output) {
  const auto machine = host_machine(effort);
  llvm::LLVMContext context;
  context.setDiscardValueNames(output == Output::ObjectFile);
  llvm::Module code(effort == Effort::Optimise ? "optimised" : "translated", context);
  code.setTargetTriple(machine->getTargetTriple().str());
  code.setDataLayout(machine->createDataLayout());
  ModuleEmitter emitter(plan, code);
  emitter.emit(effort);
  if (effort == Effort::Optimise) BatchEmitter(emitter, lanes, code, lane_count(*machine)).emit(plan.first_loop);

  std::string text;
  llvm::raw_string_ostream stream(text);
  if (llvm::verifyModule(code, &stream)) throw InternalError("the generated code is malformed: " + text);
  if (effort == Effort::Optimise) optimise(code, *machine);
  if (output == Output::ObjectFile) return value_or_throw(llvm::orc::SimpleCompiler(*machine)(code))->getBuffer().str();
  code.print(stream, nullptr);
  return text;
}

}  // namespace

std::string describe_host() {
  std::set<std::string> features;
  for (const auto& feature : llvm::sys::getHostCPUFeatures())
    if (feature.second) features.insert(feature.first().str());
  std::string text = llvm::sys::getProcessTriple() + " " + llvm::sys::getHostCPUName().str();
  for (const std::string& feature : features) text += " " + feature;
  return text;
}

std::vector<std::string> compile(const ir::Module& module, const std::vector<ir::FunctionId>& entries, Output output) {
  ir::LanePlanner lanes(module, entries);
  const EffortPlan plan = plan_effort(module, entries, lanes);
  std::vector<std::string> parts = {compile_part(plan, lanes, Effort::Optimise, output)};
  if (std::ranges::count(plan.efforts, Effort::Translate) > 0)
    parts.push_back(compile_part(plan, lanes, Effort::Translate, output));
  return parts;
}

}  // namespace pfl::jit
