#include "compiler/jit/batch_emitter.h"

#include "runtime/value/context.h"

namespace pfl::jit {
namespace {

/// In instructions. Vectors are dear to pass, but a painter with a copy of the noise for each call is slow to compile.
constexpr std::size_t largest_always_inlined = 160;

}  // namespace

llvm::Type* BatchEmitter::type_of(SlotKind kind, bool varies) const {
  return varies ? llvm::FixedVectorType::get(module.type_of(kind), lanes) : module.type_of(kind);
}

llvm::Type* BatchEmitter::mask_type() const {
  return llvm::FixedVectorType::get(llvm::Type::getInt1Ty(target_.getContext()), lanes);
}

llvm::Function* BatchEmitter::function(const ir::LanePlan& plan) {
  llvm::Function*& declared = functions_[&plan];
  if (declared) return declared;
  const std::vector<ir::Register>& registers = plan.code->registers;
  std::vector<llvm::Type*> parameters = {module.type_of(SlotKind::Ref), mask_type()};
  for (ir::Reg reg = 0; reg < plan.code->parameter_count; ++reg)
    parameters.push_back(type_of(registers[reg].kind, plan.varying_parameters[reg]));
  std::vector<llvm::Type*> results = {llvm::Type::getInt1Ty(target_.getContext())};
  for (const ir::Reg reg : plan.results()) results.push_back(type_of(registers[reg].kind, plan.varies[reg]));
  declared = module.declare(module.name_of(plan.id) + ".lanes", llvm::StructType::get(target_.getContext(), results),
                            parameters, llvm::GlobalValue::InternalLinkage);
  if (planner.inlined_size(plan.id) <= largest_always_inlined) declared->addFnAttr(llvm::Attribute::AlwaysInline);
  undefined_.push_back(&plan);
  return declared;
}

llvm::Function* BatchEmitter::entry_point(ir::FunctionId id) {
  llvm::LLVMContext& context = target_.getContext();
  llvm::Type* pointer = module.type_of(SlotKind::Ref);
  llvm::Function* entry = module.declare(module.name_of(id) + ".batch", llvm::Type::getInt8Ty(context),
                                         {pointer, pointer, module.type_of(SlotKind::Int), pointer, pointer},
                                         llvm::GlobalValue::InternalLinkage);
  // All but the closure vary.
  std::vector<bool> varying(module.plan.function(id).parameter_count, true);
  varying[0] = false;
  const ir::LanePlan& plan = planner.plan(id, varying);

  const auto new_block = [&](const char* name) { return llvm::BasicBlock::Create(context, name, entry); };
  llvm::BasicBlock* start = new_block("entry");
  llvm::BasicBlock* test = new_block("test");
  llvm::BasicBlock* body = new_block("body");
  llvm::BasicBlock* keep = new_block("keep");
  llvm::BasicBlock* done = new_block("done");
  llvm::IRBuilder<> code(start);
  code.CreateBr(test);
  code.SetInsertPoint(test);
  llvm::PHINode* first = code.CreatePHI(code.getInt64Ty(), 2);
  llvm::Value* left = code.CreateSub(entry->getArg(2), first);
  llvm::Value* is_finished = code.CreateICmpSLE(left, code.getInt64(0));
  code.CreateCondBr(is_finished, done, body);

  code.SetInsertPoint(body);
  llvm::Value* numbers = code.CreateStepVector(llvm::FixedVectorType::get(code.getInt32Ty(), lanes));
  llvm::Value* mask =
      code.CreateICmpSLT(numbers, code.CreateVectorSplat(lanes, code.CreateTrunc(left, code.getInt32Ty())));
  const auto address = [&](unsigned array, std::size_t slot) {
    return code.CreateGEP(code.getInt64Ty(), entry->getArg(array),
                          code.CreateAdd(first, code.getInt64(slot * batch_size)));
  };
  std::vector<llvm::Value*> arguments = {entry->getArg(0), mask, entry->getArg(1)};
  for (ir::Reg reg = 1; reg < varying.size(); ++reg) {
    llvm::Type* type = type_of(plan.code->registers[reg].kind, true);
    arguments.push_back(
        code.CreateMaskedLoad(type, address(3, reg - 1), llvm::Align(1), mask, llvm::Constant::getNullValue(type)));
  }
  llvm::Value* returned = code.CreateCall(function(plan), arguments);
  code.CreateCondBr(code.CreateExtractValue(returned, 0), keep, done);

  code.SetInsertPoint(keep);
  for (unsigned slot = 0; slot < plan.results().size(); ++slot) {
    llvm::Value* result = code.CreateExtractValue(returned, slot + 1);
    if (!result->getType()->isVectorTy()) result = code.CreateVectorSplat(lanes, result);
    // A masked store takes dozens of cycles on AMD's processors. A batch always has room for whole vectors.
    llvm::Value* old = code.CreateAlignedLoad(result->getType(), address(4, slot), llvm::Align(1));
    code.CreateAlignedStore(code.CreateSelect(mask, result, old), address(4, slot), llvm::Align(1));
  }
  first->addIncoming(code.getInt64(0), start);
  first->addIncoming(code.CreateAdd(first, code.getInt64(lanes)), keep);
  code.CreateBr(test);

  code.SetInsertPoint(done);
  code.CreateRet(code.CreateZExt(is_finished, code.getInt8Ty()));
  return entry;
}

void BatchEmitter::finish() {
  while (!undefined_.empty()) {
    const ir::LanePlan* plan = undefined_.back();
    undefined_.pop_back();
    emit_lanes(*this, *plan, functions_.at(plan));
  }
}

}  // namespace pfl::jit
