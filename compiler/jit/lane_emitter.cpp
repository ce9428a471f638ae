// One function in lanes as LLVM IR. What is the same in all lanes stays a single value.
#include <algorithm>

#include <llvm/IR/MDBuilder.h>

#include "compiler/jit/arithmetic.h"
#include "compiler/jit/batch_emitter.h"

namespace pfl::jit {
namespace {

using ir::BlockId;
using ir::Instruction;
using ir::Op;
using llvm::Value;
using Values = std::vector<Value*>;

bool is_vector(const Value* value) { return value->getType()->isVectorTy(); }

class LaneEmitter {
 public:
  LaneEmitter(BatchEmitter& batches, const ir::LanePlan& plan, llvm::Function* target)
      : batches_(batches),
        module_(batches.module),
        plan_(plan),
        source_(*plan.code),
        target_(target),
        machine_(target->getArg(0)),
        code_(new_block("entry")),
        failed_(new_block("failed")),
        variables_(source_.registers.size()),
        values_(source_.registers.size()) {}

  void run() {
    for (ir::Reg reg = 0; reg < variables_.size(); ++reg)
      if (plan_.crosses_blocks[reg]) variables_[reg] = allocate(type_of(reg));
    for (BlockId id = 0; id < source_.blocks.size(); ++id) {
      blocks_.push_back(new_block("b" + llvm::Twine(id)));
      arrived_.push_back(allocate(batches_.mask_type()));
      code_.CreateStore(no_lanes(), arrived_.back());
    }
    for (ir::Reg reg = 0; reg < source_.parameter_count; ++reg) assign(reg, target_->getArg(reg + 2));
    code_.CreateBr(blocks_[0]);
    code_.SetInsertPoint(failed_);
    emit_failure(code_);

    for (block_ = 0; block_ < source_.blocks.size(); ++block_) {
      start_block();
      for (const Instruction& instruction : source_.blocks[block_].instructions) emit(instruction);
    }
  }

 private:
  llvm::BasicBlock* new_block(const llvm::Twine& name = "") {
    return llvm::BasicBlock::Create(target_->getContext(), name, target_);
  }
  Value* allocate(llvm::Type* type) {
    return llvm::IRBuilder<>(&target_->getEntryBlock(), target_->getEntryBlock().begin()).CreateAlloca(type);
  }
  llvm::Type* element_type(ir::Reg reg) const { return module_.type_of(source_.registers[reg].kind); }
  llvm::Type* type_of(ir::Reg reg) const { return batches_.type_of(source_.registers[reg].kind, plan_.varies[reg]); }
  Value* machine_field(std::size_t offset) {
    return module_.load(code_, Memory::Unchanging, code_.getPtrTy(), machine_, offset);
  }

  // ---- Values

  Value* widened(Value* value) { return is_vector(value) ? value : code_.CreateVectorSplat(batches_.lanes, value); }

  Value* read(ir::Reg reg) {
    if (source_.registers[reg].constant) return module_.constant(code_, plan_.id, reg, source_.registers[reg]);
    return variables_[reg] ? code_.CreateLoad(type_of(reg), variables_[reg]) : values_[reg];
  }

  void assign(ir::Reg reg, Value* value) {
    if (plan_.varies[reg]) value = widened(value);
    if (plan_.blocks[block_].kept.contains(reg)) value = code_.CreateSelect(mask_, value, read(reg));
    values_[reg] = value;
    if (variables_[reg]) code_.CreateStore(value, variables_[reg]);
  }

  // ---- Masks. A lane that does not run may hold poison, which only a select keeps out.

  Value* no_lanes() const { return llvm::Constant::getNullValue(batches_.mask_type()); }
  Value* lanes_where(Value* condition) { return code_.CreateSelect(mask_, condition, no_lanes()); }

  /// Testing for no lanes is a branch that is hard to predict. A block may run without any if it cannot fail, and those
  /// after it make the test themselves.
  bool is_cheaper_to_run_idle() const {
    constexpr std::size_t most_instructions = 5;
    const std::vector<Instruction>& instructions = source_.blocks[block_].instructions;
    const auto varies = [&](ir::Reg reg) -> bool { return plan_.varies[reg]; };
    const auto is_harmless = [&](const Instruction& one) {
      const bool compares = one.op >= Op::EqualInt && one.op <= Op::Select;
      return (compares || one.op == Op::Move) && std::ranges::all_of(one.results, varies);
    };
    const auto gathers = [&](BlockId target) { return target > block_ && plan_.blocks[target].gathers_lanes; };
    const Instruction& last = instructions.back();
    return instructions.size() <= most_instructions &&
           std::all_of(instructions.begin(), instructions.end() - 1, is_harmless) &&
           (last.op == Op::Jump || (last.op == Op::Branch && varies(last.operands[0]))) &&
           std::ranges::all_of(last.targets, gathers);
  }

  void start_block() {
    code_.SetInsertPoint(blocks_[block_]);
    const ir::LanePlan::BlockPlan& block = plan_.blocks[block_];
    if (block.waiting.empty()) {
      mask_ = target_->getArg(1);
      return;
    }
    mask_ = code_.CreateLoad(batches_.mask_type(), arrived_[block_]);
    if (!block.gathers_lanes) return;
    code_.CreateStore(no_lanes(), arrived_[block_]);
    if (is_cheaper_to_run_idle()) return;
    llvm::BasicBlock* runs = new_block();
    code_.CreateCondBr(code_.CreateOrReduce(mask_), runs, blocks_[*block.waiting.begin()]);
    code_.SetInsertPoint(runs);
  }

  void send(Value* lanes, BlockId target) {
    if (plan_.blocks[target].gathers_lanes)
      lanes = code_.CreateOr(lanes, code_.CreateLoad(batches_.mask_type(), arrived_[target]));
    code_.CreateStore(lanes, arrived_[target]);
  }

  /// The turn goes to that block, unless lanes may wait at an earlier one.
  void pass_turn(BlockId target) {
    const std::set<BlockId>& waiting = plan_.blocks[block_].waiting;
    code_.CreateBr(blocks_[waiting.empty() ? target : std::min(target, *waiting.begin())]);
  }

  void jump(BlockId target) {
    send(mask_, target);
    pass_turn(target);
  }

  void branch(Value* condition, BlockId yes, BlockId no) {
    if (is_vector(condition)) {
      send(lanes_where(condition), yes);
      send(lanes_where(code_.CreateNot(condition)), no);
      pass_turn(std::min(yes, no));
      return;
    }
    llvm::BasicBlock* if_so = new_block();
    llvm::BasicBlock* if_not = new_block();
    code_.CreateCondBr(condition, if_so, if_not);
    code_.SetInsertPoint(if_so);
    jump(yes);
    code_.SetInsertPoint(if_not);
    jump(no);
  }

  // ---- Failure

  void fail_if(Value* condition) {
    if (is_vector(condition)) condition = code_.CreateOrReduce(lanes_where(condition));
    llvm::BasicBlock* success = new_block();
    code_.CreateCondBr(condition, failed_, success,
                       llvm::MDBuilder(target_->getContext()).createUnlikelyBranchWeights());
    code_.SetInsertPoint(success);
  }

  void poll() {
    constexpr bool is_volatile = true;
    fail_if(code_.CreateIsNotNull(
        code_.CreateLoad(code_.getInt8Ty(), machine_field(offsetof(Machine, stop_flag)), is_volatile)));
  }

  // ---- Calls

  Values results_of(Value* returned, std::size_t result_count) {
    fail_if(code_.CreateIsNull(code_.CreateExtractValue(returned, 0)));
    Values results(result_count);
    for (unsigned i = 0; i < result_count; ++i) results[i] = code_.CreateExtractValue(returned, i + 1);
    return results;
  }

  Values call_in_lanes(const Instruction& call, const ir::LanePlan& callee, Values operands) {
    if (call.extra) poll();
    operands.insert(operands.begin(), {machine_, mask_});
    return results_of(code_.CreateCall(batches_.function(callee), operands), call.results.size());
  }

  Values call_once(const Instruction& call, Values operands) {
    if (call.op == Op::Call) {
      operands.insert(operands.begin(), machine_);
      return results_of(module_.call(code_, plan_.id, call.index, operands), call.results.size());
    }
    Value* arguments = allocate(llvm::ArrayType::get(code_.getInt64Ty(), operands.size() + call.results.size() + 1));
    for (std::size_t i = 0; i < operands.size(); ++i)
      module_.store(code_, Memory::Passing, operands[i], arguments, i * sizeof(Slot));
    Value* given = code_.CreateConstInBoundsGEP1_64(code_.getInt64Ty(), arguments, operands.size());
    fail_if(code_.CreateIsNull(call.op == Op::CallNative
                                   ? module_.call_native(code_, plan_.id, machine_, call.index, arguments, given)
                                   : module_.call_closure(code_, plan_.id, machine_, operands[0], arguments, given)));
    Values results(call.results.size());
    for (std::size_t i = 0; i < results.size(); ++i)
      results[i] = module_.load(code_, Memory::Passing, element_type(call.results[i]), given, i * sizeof(Slot));
    return results;
  }

  Values call_lane_by_lane(const Instruction& call, Values operands) {
    Values arrays(operands.size());
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (!is_vector(operands[i])) continue;
      arrays[i] = allocate(operands[i]->getType());
      code_.CreateStore(operands[i], arrays[i]);
    }
    Values results(call.results.size());
    for (std::size_t i = 0; i < results.size(); ++i) results[i] = allocate(type_of(call.results[i]));

    for_each_lane([&](Value* lane) {
      const auto address = [&](Value* array) { return code_.CreateGEP(code_.getInt64Ty(), array, lane); };
      for (std::size_t i = 0; i < operands.size(); ++i)
        if (arrays[i]) operands[i] = code_.CreateLoad(element_type(call.operands[i]), address(arrays[i]));
      const Values given = call_once(call, operands);
      for (std::size_t i = 0; i < given.size(); ++i) code_.CreateStore(given[i], address(results[i]));
    });
    for (std::size_t i = 0; i < results.size(); ++i)
      results[i] = code_.CreateLoad(type_of(call.results[i]), results[i]);
    return results;
  }

  /// A block runs only if some lane does.
  void for_each_lane(llvm::function_ref<void(Value*)> emit_body) {
    Value* all = code_.CreateZExt(code_.CreateBitCast(mask_, code_.getIntNTy(batches_.lanes)), code_.getInt64Ty());
    llvm::BasicBlock* before = code_.GetInsertBlock();
    llvm::BasicBlock* body = new_block();
    code_.CreateBr(body);
    code_.SetInsertPoint(body);
    llvm::PHINode* left = code_.CreatePHI(all->getType(), 2);
    emit_body(code_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, left, code_.getTrue()));
    Value* rest = code_.CreateAnd(left, code_.CreateSub(left, code_.getInt64(1)));
    left->addIncoming(all, before);
    left->addIncoming(rest, code_.GetInsertBlock());
    llvm::BasicBlock* done = new_block();
    code_.CreateCondBr(code_.CreateIsNull(rest), done, body);
    code_.SetInsertPoint(done);
  }

  Values emit_call(const Instruction& call, const Values& operands) {
    if (const ir::LanePlan* callee = batches_.planner.plan_of_callee(plan_, call))
      return call_in_lanes(call, *callee, operands);
    return std::ranges::any_of(operands, is_vector) ? call_lane_by_lane(call, operands) : call_once(call, operands);
  }

  // ---- Dispatch

  Value* load(const Instruction& instruction, Memory memory, Value* base, std::size_t start) {
    const std::size_t offset = start + instruction.index * sizeof(Slot);
    const ir::Reg result = instruction.results[0];
    if (!is_vector(base)) return module_.load(code_, memory, element_type(result), base, offset);
    Value* addresses = code_.CreateGEP(code_.getInt8Ty(), base, code_.getInt64(offset));
    return code_.CreateMaskedGather(type_of(result), addresses, llvm::Align(1), mask_);
  }

  /// For the ops with exactly one result.
  Value* compute(const Instruction& instruction, Values operands) {
    switch (instruction.op) {
      case Op::LoadGlobal:
        return module_.load(code_, Memory::Unchanging, element_type(instruction.results[0]),
                            module_.global_address(code_, plan_.id, machine_, instruction.index));
      case Op::LoadCapture: return load(instruction, Memory::Unchanging, operands[0], layout::captures);
      case Op::Length: return load(instruction, Memory::Size, operands[0], layout::length);
      case Op::LoadItem: {
        Value* slot = code_.CreateMul(operands[1], llvm::ConstantInt::get(operands[1]->getType(), instruction.extra));
        return load(instruction, Memory::Content, code_.CreateGEP(code_.getInt64Ty(), operands[0], slot),
                    layout::items);
      }
      default: break;
    }
    widen_if_any_varies(operands);
    // A division traps even in a lane that does not run.
    if ((instruction.op == Op::DivideInt || instruction.op == Op::RemainderInt) && is_vector(operands[0]))
      for (Value*& operand : operands) operand = code_.CreateSelect(mask_, operand, widened(code_.getInt64(1)));
    Value* result = emit_arithmetic(code_, instruction.op, operands,
                                    [this](Value* condition, support::Fault, Value*) { fail_if(condition); });
    if (!result) throw InternalError(fmt::format("`{}` cannot run in lanes", ir::info(instruction.op).name));
    return result;
  }

  void widen_if_any_varies(Values& operands) {
    if (std::ranges::none_of(operands, is_vector)) return;
    for (Value*& operand : operands) operand = widened(operand);
  }

  void emit(const Instruction& instruction) {
    Values operands;
    operands.reserve(instruction.operands.size());
    for (const ir::Reg reg : instruction.operands) operands.push_back(read(reg));
    switch (instruction.op) {
      case Op::CheckIndex:
        widen_if_any_varies(operands);
        fail_if(code_.CreateICmpUGE(operands[0], operands[1]));
        break;
      case Op::Call:
      case Op::CallClosure:
      case Op::CallNative:
        for (std::size_t i = 0; Value * result : emit_call(instruction, operands))
          assign(instruction.results[i++], result);
        break;
      case Op::Loop: poll(); [[fallthrough]];
      case Op::Jump: jump(instruction.targets[0]); break;
      case Op::Branch:
        branch(code_.CreateIsNotNull(operands[0]), instruction.targets[0], instruction.targets[1]);
        break;
      case Op::Return: emit_success(code_, operands); break;
      default: assign(instruction.results.at(0), compute(instruction, operands));
    }
  }

  BatchEmitter& batches_;
  ModuleEmitter& module_;
  const ir::LanePlan& plan_;
  const ir::Function& source_;
  llvm::Function* target_;
  Value* machine_;
  llvm::IRBuilder<> code_;
  llvm::BasicBlock* failed_;
  /// By register: its alloca, or else its latest value.
  Values variables_, values_;
  /// By block: where its turn starts, and the alloca for the lanes that have come to it.
  std::vector<llvm::BasicBlock*> blocks_;
  Values arrived_;
  /// The one being emitted, and the lanes that run it.
  BlockId block_ = 0;
  Value* mask_ = nullptr;
};

}  // namespace

void emit_lanes(BatchEmitter& batches, const ir::LanePlan& plan, llvm::Function* target) {
  LaneEmitter(batches, plan, target).run();
}

}  // namespace pfl::jit
