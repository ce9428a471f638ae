// One IR function as LLVM IR. A register that is assigned more than once is an alloca in the entry block.
#include <llvm/IR/MDBuilder.h>

#include "compiler/jit/arithmetic.h"
#include "compiler/jit/module_emitter.h"
#include "runtime/value/support.h"

namespace pfl::jit {
namespace {

using ir::Op;
using llvm::Value;
using support::Fault;

class FunctionEmitter {
 public:
  FunctionEmitter(ModuleEmitter& module, ir::FunctionId id, llvm::Function* target)
      : module_(module),
        id_(id),
        source_(module.plan.function(id)),
        target_(target),
        machine_(target->getArg(0)),
        code_(new_block("entry")),
        variables_(source_.registers.size()),
        values_(source_.registers.size()) {}

  void run() {
    allocate();
    for (ir::Reg reg = 0; reg < source_.parameter_count; ++reg) assign(reg, target_->getArg(reg + 1));
    for (std::size_t id = 0; id < source_.blocks.size(); ++id) blocks_.push_back(new_block("b" + llvm::Twine(id)));
    code_.CreateBr(blocks_[0]);

    failed_ = new_block("failed");
    code_.SetInsertPoint(failed_);
    emit_failure(code_);

    for (std::size_t id = 0; id < source_.blocks.size(); ++id) {
      code_.SetInsertPoint(blocks_[id]);
      for (const ir::Instruction& instruction : source_.blocks[id].instructions) emit(instruction);
    }
  }

 private:
  llvm::BasicBlock* new_block(const llvm::Twine& name = "") {
    return llvm::BasicBlock::Create(target_->getContext(), name, target_);
  }
  llvm::Type* type_of(ir::Reg reg) const { return module_.type_of(source_.registers[reg].kind); }
  Value* integer(std::int64_t value) { return llvm::ConstantInt::getSigned(code_.getInt64Ty(), value); }
  Value* machine_field(llvm::Type* type, std::size_t offset) {
    return module_.load(code_, Memory::Unchanging, type, machine_, offset);
  }

  void allocate() {
    std::vector<bool> is_assigned(source_.parameter_count, true);
    is_assigned.resize(source_.registers.size());
    std::size_t most_passed = 1;
    for (const ir::Block& block : source_.blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        for (const ir::Reg reg : instruction.results) {
          if (is_assigned[reg] && !variables_[reg]) variables_[reg] = code_.CreateAlloca(type_of(reg));
          is_assigned[reg] = true;
        }
        if (instruction.op == Op::CallNative || instruction.op == Op::CallClosure)
          most_passed = std::max(most_passed, instruction.operands.size() + instruction.results.size());
      }
    }
    passing_ = code_.CreateAlloca(llvm::ArrayType::get(code_.getInt64Ty(), most_passed), nullptr, "passing");
  }

  Value* read(ir::Reg reg) {
    if (source_.registers[reg].constant) return module_.constant(code_, id_, reg, source_.registers[reg]);
    return variables_[reg] ? code_.CreateLoad(type_of(reg), variables_[reg]) : values_[reg];
  }
  void assign(ir::Reg reg, Value* value) {
    values_[reg] = value;
    if (variables_[reg]) code_.CreateStore(value, variables_[reg]);
  }
  Value* operand(std::size_t index) { return operands_[index]; }

  // ---- Failure

  void fail_if(Value* condition, llvm::Function* report, std::vector<Value*> details) {
    llvm::BasicBlock* failure = new_block();
    llvm::BasicBlock* success = new_block();
    code_.CreateCondBr(condition, failure, success,
                       llvm::MDBuilder(target_->getContext()).createUnlikelyBranchWeights());
    code_.SetInsertPoint(failure);
    details.insert(details.begin(), {machine_, module_.slot_of(code_, id_, {Link::Kind::FirstPlace}),
                                     code_.getInt32(instruction_->place - module_.plan.links(id_).first_place)});
    if (report) code_.CreateCall(report, details);
    code_.CreateBr(failed_);
    code_.SetInsertPoint(success);
  }
  void raise_if(Value* condition, Fault fault, Value* first = nullptr, Value* second = nullptr) {
    fail_if(
        condition, module_.raise,
        {code_.getInt32(static_cast<std::uint32_t>(fault)), first ? first : integer(0), second ? second : integer(0)});
  }
  /// For the status or the cell that a callee gave.
  Value* pass_on_if_zero(Value* outcome) {
    fail_if(code_.CreateIsNull(outcome), module_.add_to_trace, {});
    return outcome;
  }
  void poll() {
    llvm::LoadInst* reason =
        code_.CreateLoad(code_.getInt8Ty(), machine_field(code_.getPtrTy(), offsetof(Machine, stop_flag)));
    // Volatile rather than atomic, which would make LLVM reload everything else after it.
    reason->setVolatile(true);
    raise_if(code_.CreateIsNotNull(reason), Fault::Stopped);
  }

  // ---- Cells

  Value* item_address() {
    Value* slot = code_.CreateNSWMul(operand(1), integer(instruction_->extra));
    return code_.CreateInBoundsGEP(code_.getInt64Ty(), operand(0), slot);
  }
  std::size_t slot_offset(std::size_t start) const { return start + instruction_->index * sizeof(Slot); }
  Value* load_result(Memory memory, Value* base, std::size_t offset) {
    return module_.load(code_, memory, type_of(instruction_->results[0]), base, offset);
  }

  Value* take_item() {
    Value* address = item_address();
    Value* item = load_result(Memory::Content, address, slot_offset(layout::items));
    module_.store(code_, Memory::Content, llvm::Constant::getNullValue(item->getType()), address,
                  slot_offset(layout::items));
    return item;
  }

  Value* make_writable() {
    Value* list = operand(0);
    const auto field = [&](Memory memory, std::size_t offset) {
      return module_.load(code_, memory, code_.getInt64Ty(), list, offset);
    };
    Value* is_ready = code_.CreateICmpEQ(field(Memory::Count, layout::count), integer(1));
    Value* extra = integer(instruction_->extra);
    if (instruction_->extra > 0)
      is_ready =
          code_.CreateAnd(is_ready, code_.CreateICmpSLE(code_.CreateNSWAdd(field(Memory::Size, layout::length), extra),
                                                        field(Memory::Size, layout::capacity)));
    llvm::BasicBlock* ready = code_.GetInsertBlock();
    llvm::BasicBlock* slow = new_block();
    llvm::BasicBlock* done = new_block();
    code_.CreateCondBr(is_ready, done, slow, llvm::MDBuilder(target_->getContext()).createLikelyBranchWeights());
    code_.SetInsertPoint(slow);
    Value* copy = pass_on_if_zero(code_.CreateCall(module_.make_writable, {machine_, list, extra}));
    llvm::BasicBlock* copied = code_.GetInsertBlock();
    code_.CreateBr(done);
    code_.SetInsertPoint(done);
    llvm::PHINode* writable = code_.CreatePHI(list->getType(), 2);
    writable->addIncoming(list, ready);
    writable->addIncoming(copy, copied);
    return writable;
  }

  Value* new_cell(llvm::Function* maker, std::uint32_t type, Value* detail) {
    Value* number = code_.CreateTrunc(module_.linked(code_, id_, {Link::Kind::Type, type}), code_.getInt32Ty());
    return pass_on_if_zero(code_.CreateCall(maker, {machine_, number, detail}));
  }

  // ---- Calls

  template <typename Call>
  void guard(const Call& call) {
    constexpr std::size_t offset = offsetof(Machine, depth_left);
    Value* depth_left = module_.load(code_, Memory::Depth, code_.getInt64Ty(), machine_, offset);
    Value* inner_depth_left = code_.CreateNSWSub(depth_left, integer(1));
    module_.store(code_, Memory::Depth, inner_depth_left, machine_, offset);
    Value* stack = code_.CreatePtrToInt(code_.CreateStackSave(), code_.getInt64Ty());
    raise_if(
        code_.CreateOr(code_.CreateIsNeg(inner_depth_left),
                       code_.CreateICmpULT(stack, machine_field(code_.getInt64Ty(), offsetof(Machine, stack_limit)))),
        Fault::TooDeep);
    poll();
    call();
    module_.store(code_, Memory::Depth, depth_left, machine_, offset);
  }

  void call_directly() {
    operands_.insert(operands_.begin(), machine_);
    Value* returned = module_.call(code_, id_, instruction_->index, operands_);
    Value* succeeded = code_.CreateExtractValue(returned, 0);
    fail_if(code_.CreateIsNull(succeeded), module_.plan.was_loop(instruction_->index) ? nullptr : module_.add_to_trace,
            {});
    for (unsigned i = 0; i < instruction_->results.size(); ++i)
      assign(instruction_->results[i], code_.CreateExtractValue(returned, i + 1));
  }

  void call_through_memory() {
    for (std::size_t i = 0; i < operands_.size(); ++i)
      module_.store(code_, Memory::Passing, operand(i), passing_, i * sizeof(Slot));
    Value* results = code_.CreateConstInBoundsGEP1_64(code_.getInt64Ty(), passing_, operands_.size());
    pass_on_if_zero(instruction_->op == Op::CallNative
                        ? module_.call_native(code_, id_, machine_, instruction_->index, passing_, results)
                        : module_.call_closure(code_, id_, machine_, operand(0), passing_, results));
    for (std::size_t i = 0; const ir::Reg reg : instruction_->results)
      assign(reg, module_.load(code_, Memory::Passing, type_of(reg), results, sizeof(Slot) * i++));
  }

  // ---- Dispatch

  void emit(const ir::Instruction& instruction) {
    instruction_ = &instruction;
    operands_.clear();
    for (const ir::Reg reg : instruction.operands) operands_.push_back(read(reg));
    if (Value* result = compute()) {
      assign(instruction.results[0], result);
    } else {
      act();
    }
  }

  /// Null for an op that has not exactly one result.
  Value* compute() {
    switch (instruction_->op) {
      case Op::LoadGlobal:
        return load_result(Memory::Unchanging, module_.global_address(code_, id_, machine_, instruction_->index), 0);
      case Op::Length: return load_result(Memory::Size, operand(0), layout::length);
      case Op::NewList: return new_cell(module_.new_list, instruction_->index, integer(instruction_->extra));
      case Op::NewClosure:
        return new_cell(module_.new_closure, instruction_->extra,
                        module_.linked(code_, id_, {Link::Kind::Closure, instruction_->index}));
      case Op::MakeWritable: return make_writable();
      case Op::LoadItem: return load_result(Memory::Content, item_address(), slot_offset(layout::items));
      case Op::TakeItem: return take_item();
      case Op::LoadCapture: return load_result(Memory::Content, operand(0), slot_offset(layout::captures));
      default:
        return emit_arithmetic(
            code_, instruction_->op, operands_,
            [this](Value* condition, Fault fault, Value* detail) { raise_if(condition, fault, detail); });
    }
  }

  void act() {
    const auto target = [this](std::size_t side) { return blocks_[instruction_->targets[side]]; };
    switch (instruction_->op) {
      case Op::CheckIndex:
        raise_if(code_.CreateICmpUGE(operand(0), operand(1)), static_cast<Fault>(instruction_->index), operand(0),
                 operand(1));
        break;
      case Op::SetLength: module_.store(code_, Memory::Size, operand(1), operand(0), layout::length); break;
      case Op::StoreItem:
        module_.store(code_, Memory::Content, operand(2), item_address(), slot_offset(layout::items));
        break;
      case Op::StoreCapture:
        module_.store(code_, Memory::Content, operand(1), operand(0), slot_offset(layout::captures));
        break;
      case Op::Retain: code_.CreateCall(module_.retain, {machine_, operand(0)}); break;
      case Op::Release: code_.CreateCall(module_.release, {machine_, operand(0)}); break;
      case Op::Call: instruction_->extra ? guard([this] { call_directly(); }) : call_directly(); break;
      case Op::CallClosure: guard([this] { call_through_memory(); }); break;
      case Op::CallNative: call_through_memory(); break;
      case Op::Loop: poll(); [[fallthrough]];
      case Op::Jump: code_.CreateBr(target(0)); break;
      case Op::Branch: code_.CreateCondBr(code_.CreateIsNotNull(operand(0)), target(0), target(1)); break;
      case Op::Return: emit_success(code_, operands_); break;
      case Op::Unreachable: code_.CreateUnreachable(); break;
      default: throw InternalError(fmt::format("the JIT has no code for `{}`", ir::info(instruction_->op).name));
    }
  }

  ModuleEmitter& module_;
  ir::FunctionId id_;
  const ir::Function& source_;
  llvm::Function* target_;
  Value* machine_;
  llvm::IRBuilder<> code_;
  /// By register: its alloca, or else its one value.
  std::vector<Value*> variables_, values_;
  std::vector<llvm::BasicBlock*> blocks_;
  llvm::BasicBlock* failed_ = nullptr;
  Value* passing_ = nullptr;
  /// The one being emitted, and its operands' values.
  const ir::Instruction* instruction_ = nullptr;
  std::vector<Value*> operands_;
};

}  // namespace

void emit_function(ModuleEmitter& module, ir::FunctionId id, llvm::Function* target) {
  FunctionEmitter(module, id, target).run();
}

}  // namespace pfl::jit
