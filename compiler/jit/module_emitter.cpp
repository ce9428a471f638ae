#include "compiler/jit/module_emitter.h"

#include <bit>

#include <llvm/IR/MDBuilder.h>

#include "compiler/jit/symbols.h"
#include "runtime/value/context.h"

namespace pfl::jit {

ModuleEmitter::ModuleEmitter(const UnitPlan& unit_plan, const UnitGroup& group, llvm::Module& target)
    : plan(unit_plan),
      target_(target),
      context_(target.getContext()),
      has_copies_(group[0]->effort == Effort::Optimise && group[0]->use != Unit::Use::Batch) {
  llvm::MDBuilder metadata(context_);
  llvm::MDNode* root = metadata.createTBAARoot("pfl");
  for (const char* name : {"count", "size", "content", "depth", "passing", "unchanging"}) {
    llvm::MDNode* kind = metadata.createTBAAScalarTypeNode(name, root);
    memory_tags_.push_back(metadata.createTBAAStructTagNode(kind, kind, 0));
  }
  declare_support();

  std::uint32_t slot_count = 0;
  for (const Unit* unit : group) {
    for (const ir::FunctionId id : unit->members) {
      if (!first_slots_.emplace(id, slot_count).second) continue;
      tables_.push_back({plan.links(id).name, slot_count});
      slot_count += static_cast<std::uint32_t>(plan.links(id).slots.size());
    }
  }
  auto* slots = llvm::ArrayType::get(type_of(SlotKind::Int), slot_count);
  links_ = llvm::cast<llvm::GlobalVariable>(target.getOrInsertGlobal(symbol::links, slots));
  links_->setInitializer(llvm::Constant::getNullValue(slots));
  links_->setDSOLocal(true);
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
  if (offset > 0) base = code.CreateConstInBoundsGEP1_64(code.getInt8Ty(), base, offset);
  llvm::LoadInst* access = code.CreateLoad(type, base);
  tag(access, memory);
  return access;
}

void ModuleEmitter::store(llvm::IRBuilder<>& code, Memory memory, llvm::Value* value, llvm::Value* base,
                          std::size_t offset) const {
  tag(code.CreateStore(value, code.CreateConstInBoundsGEP1_64(code.getInt8Ty(), base, offset)), memory);
}

llvm::Value* ModuleEmitter::slot_of(llvm::IRBuilder<>& code, ir::FunctionId owner, Link link) const {
  return code.CreateConstInBoundsGEP1_64(code.getInt64Ty(), links_,
                                         first_slots_.at(owner) + plan.links(owner).slots.at(link));
}

llvm::Value* ModuleEmitter::linked(llvm::IRBuilder<>& code, ir::FunctionId owner, Link link) const {
  const bool is_address = link.kind == Link::Kind::Callee || link.kind == Link::Kind::EntryPoints;
  return load(code, Memory::Unchanging, type_of(is_address ? SlotKind::Ref : SlotKind::Int),
              slot_of(code, owner, link));
}

llvm::Value* ModuleEmitter::constant(llvm::IRBuilder<>& code, ir::FunctionId owner, ir::Reg reg,
                                     const ir::Register& declared) const {
  if (declared.is_index) return linked(code, owner, {Link::Kind::Index, reg});
  llvm::Type* type = type_of(declared.kind);
  const std::int64_t bits = declared.constant.value();
  if (declared.kind == SlotKind::Float) return llvm::ConstantFP::get(type, std::bit_cast<double>(bits));
  return declared.kind == SlotKind::Int ? llvm::ConstantInt::getSigned(type, bits) : llvm::Constant::getNullValue(type);
}

llvm::Value* ModuleEmitter::global_address(llvm::IRBuilder<>& code, ir::FunctionId owner, llvm::Value* machine,
                                           std::uint32_t slot) const {
  llvm::Value* globals = load(code, Memory::Unchanging, code.getPtrTy(), machine, offsetof(Machine, globals));
  return code.CreateInBoundsGEP(code.getInt64Ty(), globals, linked(code, owner, {Link::Kind::Global, slot}));
}

llvm::Value* ModuleEmitter::call(llvm::IRBuilder<>& code, ir::FunctionId owner, ir::FunctionId callee,
                                 llvm::ArrayRef<llvm::Value*> arguments) {
  if (has_copies_ && plan.copies(owner, callee)) return code.CreateCall(function(callee), arguments);
  return code.CreateCall(signature_of(plan.function(callee)), linked(code, owner, {Link::Kind::Callee, callee}),
                         arguments);
}

llvm::Value* ModuleEmitter::call_native(llvm::IRBuilder<>& code, ir::FunctionId owner, llvm::Value* machine,
                                        std::uint32_t index, llvm::Value* arguments, llvm::Value* results) const {
  llvm::Value* table = load(code, Memory::Unchanging, code.getPtrTy(), machine, offsetof(Machine, native_functions));
  llvm::Value* number = linked(code, owner, {Link::Kind::Native, index});
  llvm::Value* callee =
      load(code, Memory::Unchanging, code.getPtrTy(), code.CreateInBoundsGEP(code.getPtrTy(), table, number));
  return code.CreateCall(native_type_, callee,
                         {machine, code.CreateTrunc(number, code.getInt32Ty()), arguments, results});
}

llvm::Value* ModuleEmitter::call_closure(llvm::IRBuilder<>& code, ir::FunctionId owner, llvm::Value* machine,
                                         llvm::Value* closure, llvm::Value* arguments, llvm::Value* results) const {
  llvm::Value* id = load(code, Memory::Size, code.getInt64Ty(), closure, layout::function);
  llvm::Value* entry = code.CreateInBoundsGEP(code.getPtrTy(), linked(code, owner, {Link::Kind::EntryPoints}), id);
  return code.CreateCall(entry_point_type_, load(code, Memory::Unchanging, code.getPtrTy(), entry),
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
  entry_point_type_ = llvm::FunctionType::get(status, {pointer, pointer, pointer}, false);
  native_type_ = llvm::FunctionType::get(status, {pointer, narrow, pointer, pointer}, false);

  constexpr auto external = llvm::GlobalValue::ExternalLinkage;
  raise = declare(symbol::raise, nothing, {pointer, pointer, narrow, narrow, wide, wide}, external);
  add_to_trace = declare(symbol::add_to_trace, nothing, {pointer, pointer, narrow}, external);
  destroy_ = declare(symbol::destroy, nothing, {pointer, pointer}, external);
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
    code.CreateCall(destroy_, {defined->getArg(0), cell});
  }
  code.CreateBr(done);
  code.SetInsertPoint(done);
  code.CreateRetVoid();
  return defined;
}

llvm::FunctionType* ModuleEmitter::signature_of(const ir::Function& source) const {
  std::vector<llvm::Type*> parameters = {type_of(SlotKind::Ref)};
  for (std::size_t i = 0; i < source.parameter_count; ++i) parameters.push_back(type_of(source.registers[i].kind));
  std::vector<llvm::Type*> results = {llvm::Type::getInt1Ty(context_)};
  for (const SlotKind kind : source.results) results.push_back(type_of(kind));
  return llvm::FunctionType::get(llvm::StructType::get(context_, results), parameters, false);
}

llvm::Function* ModuleEmitter::function(ir::FunctionId id) {
  llvm::Function*& declared = functions_[id];
  if (declared) return declared;
  const llvm::FunctionType* type = signature_of(plan.function(id));
  declared = declare(name_of(id), type->getReturnType(), type->params(), llvm::GlobalValue::InternalLinkage);
  undefined_.push_back(id);
  return declared;
}

llvm::Function* ModuleEmitter::entry_point(ir::FunctionId id) {
  const ir::Function& source = plan.function(id);
  llvm::Function* entry = declare(name_of(id) + ".entry", entry_point_type_->getReturnType(),
                                  entry_point_type_->params(), llvm::GlobalValue::InternalLinkage);
  llvm::IRBuilder<> code(llvm::BasicBlock::Create(context_, "", entry));
  std::vector<llvm::Value*> arguments = {entry->getArg(0)};
  for (std::size_t i = 0; i < source.parameter_count; ++i)
    arguments.push_back(
        load(code, Memory::Passing, type_of(source.registers[i].kind), entry->getArg(1), i * sizeof(Slot)));
  llvm::CallInst* returned = code.CreateCall(function(id), arguments);
  // Otherwise it would be optimised twice: before it is inlined, and after.
  returned->addFnAttr(llvm::Attribute::AlwaysInline);
  for (unsigned i = 0; i < source.results.size(); ++i)
    store(code, Memory::Passing, code.CreateExtractValue(returned, i + 1), entry->getArg(2), i * sizeof(Slot));
  code.CreateRet(code.CreateZExt(code.CreateExtractValue(returned, 0), code.getInt8Ty()));
  return entry;
}

void ModuleEmitter::finish(llvm::ArrayRef<llvm::Constant*> unit_addresses) {
  while (!undefined_.empty()) {
    const ir::FunctionId id = undefined_.back();
    undefined_.pop_back();
    emit_function(*this, id, functions_.at(id));
  }
  // Translated code is compiled as it stands, used or not.
  for (llvm::Function* counting : {retain, release})
    if (counting->use_empty()) counting->eraseFromParent();
  auto* type = llvm::ArrayType::get(type_of(SlotKind::Ref), unit_addresses.size());
  auto* table = llvm::cast<llvm::GlobalVariable>(target_.getOrInsertGlobal(symbol::units, type));
  table->setConstant(true);
  table->setInitializer(llvm::ConstantArray::get(type, unit_addresses));
}

void emit_success(llvm::IRBuilder<>& code, llvm::ArrayRef<llvm::Value*> results) {
  llvm::Value* returned =
      code.CreateInsertValue(llvm::UndefValue::get(code.getCurrentFunctionReturnType()), code.getTrue(), 0);
  for (unsigned i = 0; i < results.size(); ++i) returned = code.CreateInsertValue(returned, results[i], i + 1);
  code.CreateRet(returned);
}

void emit_failure(llvm::IRBuilder<>& code) {
  code.CreateRet(
      code.CreateInsertValue(llvm::UndefValue::get(code.getCurrentFunctionReturnType()), code.getFalse(), 0));
}

}  // namespace pfl::jit
