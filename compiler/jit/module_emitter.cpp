#include "compiler/jit/module_emitter.h"

#include <set>

#include <llvm/IR/MDBuilder.h>

#include "compiler/jit/symbols.h"
#include "runtime/value/context.h"

namespace pfl::jit {

ModuleEmitter::ModuleEmitter(const EffortPlan& plan, llvm::Module& target)
    : plan_(plan), source_(plan.module), target_(target), context_(target.getContext()) {
  llvm::MDBuilder metadata(context_);
  llvm::MDNode* root = metadata.createTBAARoot("pfl");
  for (const char* name : {"count", "size", "content", "depth", "passing", "unchanging"}) {
    llvm::MDNode* kind = metadata.createTBAAScalarTypeNode(name, root);
    memory_tags_.push_back(metadata.createTBAAStructTagNode(kind, kind, 0));
  }
  declare_support();
  auto* table = llvm::ArrayType::get(type_of(SlotKind::Ref), source_.functions.size());
  entry_points = llvm::cast<llvm::GlobalVariable>(target.getOrInsertGlobal(symbol::entry_points, table));
  entry_points->setConstant(true);
}

llvm::Type* ModuleEmitter::type_of(SlotKind kind) const {
  if (kind == SlotKind::Ref) return llvm::PointerType::getUnqual(context_);
  return kind == SlotKind::Int ? llvm::Type::getInt64Ty(context_) : llvm::Type::getDoubleTy(context_);
}

void ModuleEmitter::tag(llvm::Instruction* access, Memory memory) const {
  access->setMetadata(llvm::LLVMContext::MD_tbaa, memory_tags_[static_cast<std::size_t>(memory)]);
  if (memory == Memory::Unchanging)
    access->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(context_, {}));
}

llvm::Value* ModuleEmitter::load(llvm::IRBuilder<>& code, Memory memory, llvm::Type* type, llvm::Value* base,
                                 std::size_t offset) const {
  llvm::LoadInst* access = code.CreateLoad(type, code.CreateConstInBoundsGEP1_64(code.getInt8Ty(), base, offset));
  tag(access, memory);
  return access;
}

void ModuleEmitter::store(llvm::IRBuilder<>& code, Memory memory, llvm::Value* value, llvm::Value* base,
                          std::size_t offset) const {
  tag(code.CreateStore(value, code.CreateConstInBoundsGEP1_64(code.getInt8Ty(), base, offset)), memory);
}

llvm::Value* ModuleEmitter::call_native(llvm::IRBuilder<>& code, llvm::Value* machine, std::uint32_t index,
                                        llvm::Value* arguments, llvm::Value* results) const {
  llvm::Value* table = load(code, Memory::Unchanging, code.getPtrTy(), machine, offsetof(Machine, native_functions));
  llvm::Value* callee = load(code, Memory::Unchanging, code.getPtrTy(), table, index * sizeof(NativeFunction));
  return code.CreateCall(native_type, callee, {machine, code.getInt32(index), arguments, results});
}

llvm::Value* ModuleEmitter::call_closure(llvm::IRBuilder<>& code, llvm::Value* machine, llvm::Value* closure,
                                         llvm::Value* arguments, llvm::Value* results) const {
  llvm::Value* id = load(code, Memory::Size, code.getInt64Ty(), closure, layout::function);
  llvm::Value* entry = code.CreateInBoundsGEP(code.getPtrTy(), entry_points, id);
  return code.CreateCall(entry_point_type, load(code, Memory::Unchanging, code.getPtrTy(), entry),
                         {machine, arguments, results});
}

llvm::Function* ModuleEmitter::declare(const llvm::Twine& name, llvm::Type* result,
                                       llvm::ArrayRef<llvm::Type*> parameters,
                                       llvm::GlobalValue::LinkageTypes linkage) {
  llvm::Function* declared =
      llvm::Function::Create(llvm::FunctionType::get(result, parameters, false), linkage, name, target_);
  declared->setDoesNotThrow();
  return declared;
}

void ModuleEmitter::declare_support() {
  llvm::Type* pointer = type_of(SlotKind::Ref);
  llvm::Type* wide = type_of(SlotKind::Int);
  llvm::Type* narrow = llvm::Type::getInt32Ty(context_);
  llvm::Type* nothing = llvm::Type::getVoidTy(context_);
  // A C++ bool.
  llvm::Type* status = llvm::Type::getInt8Ty(context_);
  entry_point_type = llvm::FunctionType::get(status, {pointer, pointer, pointer}, false);
  native_type = llvm::FunctionType::get(status, {pointer, narrow, pointer, pointer}, false);

  constexpr auto external = llvm::GlobalValue::ExternalLinkage;
  raise = declare(symbol::raise, nothing, {pointer, narrow, narrow, wide, wide}, external);
  add_to_trace = declare(symbol::add_to_trace, nothing, {pointer, narrow}, external);
  destroy = declare(symbol::destroy, nothing, {pointer, pointer}, external);
  new_list = declare(symbol::new_list, pointer, {pointer, narrow, wide}, external);
  new_closure = declare(symbol::new_closure, pointer, {pointer, narrow, wide}, external);
  make_writable = declare(symbol::make_writable, pointer, {pointer, pointer, wide}, external);
  for (llvm::Function* rare : {raise, add_to_trace}) rare->addFnAttr(llvm::Attribute::Cold);
  retain = define_counting("retain", 1);
  release = define_counting("release", -1);
}

llvm::Function* ModuleEmitter::define_counting(const char* name, int change) {
  llvm::Type* pointer = type_of(SlotKind::Ref);
  llvm::Function* defined =
      declare(name, llvm::Type::getVoidTy(context_), {pointer, pointer}, llvm::GlobalValue::InternalLinkage);
  llvm::IRBuilder<> code(llvm::BasicBlock::Create(context_, "", defined));
  llvm::BasicBlock* done = llvm::BasicBlock::Create(context_, "done", defined);
  const auto go_on_if = [&](llvm::Value* condition) {
    llvm::BasicBlock* next = llvm::BasicBlock::Create(context_, "", defined, done);
    code.CreateCondBr(condition, next, done);
    code.SetInsertPoint(next);
  };
  llvm::Value* cell = defined->getArg(1);
  go_on_if(code.CreateIsNotNull(cell));
  llvm::Value* count = load(code, Memory::Count, code.getInt64Ty(), cell, layout::count);
  go_on_if(code.CreateIsNotNull(count));
  llvm::Value* changed = code.CreateAdd(count, llvm::ConstantInt::getSigned(code.getInt64Ty(), change));
  store(code, Memory::Count, changed, cell, layout::count);
  if (change < 0) {
    go_on_if(code.CreateIsNull(changed));
    code.CreateCall(destroy, {defined->getArg(0), cell});
  }
  code.CreateBr(done);
  code.SetInsertPoint(done);
  code.CreateRetVoid();
  return defined;
}

llvm::Function* ModuleEmitter::entry_point(ir::FunctionId id, Effort effort) {
  const ir::Function& source = source_.functions[id];
  llvm::Function* entry = declare(
      function(id)->getName() + ".entry", entry_point_type->getReturnType(), entry_point_type->params(),
      plan_.efforts[id] == Effort::Optimise ? llvm::GlobalValue::InternalLinkage : llvm::GlobalValue::ExternalLinkage);
  if (plan_.efforts[id] != effort) return entry;
  llvm::IRBuilder<> code(llvm::BasicBlock::Create(context_, "", entry));
  std::vector<llvm::Value*> arguments = {entry->getArg(0)};
  for (std::size_t i = 0; i < source.parameter_count; ++i)
    arguments.push_back(
        load(code, Memory::Passing, type_of(source.registers[i].kind), entry->getArg(1), i * sizeof(Slot)));
  llvm::Value* returned = code.CreateCall(function(id), arguments);
  for (unsigned i = 0; i < source.results.size(); ++i)
    store(code, Memory::Passing, code.CreateExtractValue(returned, i + 1), entry->getArg(2), i * sizeof(Slot));
  code.CreateRet(code.CreateZExt(code.CreateExtractValue(returned, 0), code.getInt8Ty()));
  return entry;
}

void ModuleEmitter::emit(Effort effort) {
  const std::vector<ir::FunctionId> reachable = ir::reachable_from(source_, plan_.entries);
  std::set<ir::FunctionId> called_from_table(plan_.entries.begin(), plan_.entries.end());
  // LLVM is freer with a function whose every caller it sees.
  std::set<ir::FunctionId> called_by_translated;
  for (const ir::FunctionId id : reachable) {
    called_from_table.insert(source_.functions[id].rules.begin(), source_.functions[id].rules.end());
    for (const ir::Block& block : source_.functions[id].blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        if (instruction.op == ir::Op::NewClosure) called_from_table.insert(instruction.index);
        if (instruction.op == ir::Op::Call && plan_.efforts[id] == Effort::Translate)
          called_by_translated.insert(instruction.index);
      }
    }
  }
  for (const ir::FunctionId id : reachable) {
    const ir::Function& source = source_.functions[id];
    std::vector<llvm::Type*> parameters = {type_of(SlotKind::Ref)};
    for (std::size_t i = 0; i < source.parameter_count; ++i) parameters.push_back(type_of(source.registers[i].kind));
    std::vector<llvm::Type*> results = {llvm::Type::getInt1Ty(context_)};
    for (const SlotKind kind : source.results) results.push_back(type_of(kind));
    const bool is_internal =
        effort == Effort::Optimise && plan_.efforts[id] == effort && !called_by_translated.contains(id);
    // With its id, a script's function can never be taken for one of the C library.
    functions_[id] =
        declare(source.name + "." + std::to_string(id), llvm::StructType::get(context_, results), parameters,
                is_internal ? llvm::GlobalValue::InternalLinkage : llvm::GlobalValue::ExternalLinkage);
  }
  for (const auto& [id, target] : functions_)
    if (plan_.efforts[id] == effort) emit_function(*this, source_.functions[id], target);
  if (effort == Effort::Translate) {
    for (const ir::FunctionId id : called_from_table)
      if (plan_.efforts[id] == effort) entry_point(id, effort);
    return;
  }

  std::vector<llvm::Constant*> table(source_.functions.size(), llvm::Constant::getNullValue(type_of(SlotKind::Ref)));
  for (const ir::FunctionId id : called_from_table) table[id] = entry_point(id, effort);
  entry_points->setInitializer(
      llvm::ConstantArray::get(llvm::cast<llvm::ArrayType>(entry_points->getValueType()), table));
}

}  // namespace pfl::jit
