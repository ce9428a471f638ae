#include "compiler/jit/arithmetic.h"

#include "runtime/math/wrapping.h"

namespace pfl::jit {
namespace {

using ir::Op;
using llvm::Value;
using support::Fault;

class ArithmeticEmitter {
 public:
  ArithmeticEmitter(llvm::IRBuilder<>& code, llvm::ArrayRef<Value*> operands, RaiseIf raise_if)
      : code_(code), operands_(operands), raise_if_(raise_if) {}

  Value* emit(Op op) {
    using Compare = llvm::CmpInst;
    using Plain = llvm::Instruction;
    namespace intrinsic = llvm::Intrinsic;
    switch (op) {
      case Op::Move: return operands_[0];
      case Op::AddInt: return checked(intrinsic::sadd_with_overflow);
      case Op::SubtractInt: return checked(intrinsic::ssub_with_overflow);
      case Op::MultiplyInt: return checked(intrinsic::smul_with_overflow);
      case Op::DivideInt: return divide(false);
      case Op::RemainderInt: return divide(true);
      case Op::AddWrapping: return binary(Plain::Add);
      case Op::And: return binary(Plain::And);
      case Op::Or: return binary(Plain::Or);
      case Op::Xor: return binary(Plain::Xor);
      case Op::ShiftLeft: return shift(Plain::Shl);
      case Op::ShiftRight: return shift(Plain::LShr);
      case Op::Add32: return code_.CreateSExt(on_low_bits(Plain::Add), ints());
      case Op::Multiply32: return code_.CreateSExt(on_low_bits(Plain::Mul), ints());
      case Op::Hash32: return hash32();
      case Op::Floor32: return floor32();
      case Op::AddFloat: return binary(Plain::FAdd);
      case Op::SubtractFloat: return binary(Plain::FSub);
      case Op::MultiplyFloat: return binary(Plain::FMul);
      case Op::DivideFloat: return binary(Plain::FDiv);
      case Op::NegateFloat: return code_.CreateFNeg(operands_[0]);
      case Op::AbsFloat: return unary(intrinsic::fabs);
      case Op::Sqrt: return unary(intrinsic::sqrt);
      case Op::Floor: return unary(intrinsic::floor);
      case Op::Ceil: return unary(intrinsic::ceil);
      case Op::Round: return unary(intrinsic::round);
      case Op::MultiplyAdd: return code_.CreateIntrinsic(intrinsic::fma, {operands_[0]->getType()}, operands_);
      case Op::IntToFloat: return code_.CreateSIToFP(operands_[0], shaped(code_.getDoubleTy()));
      case Op::FloatToInt: return float_to_int();
      case Op::EqualInt: return compare(Compare::ICMP_EQ);
      case Op::NotEqualInt: return compare(Compare::ICMP_NE);
      case Op::LessInt: return compare(Compare::ICMP_SLT);
      case Op::LessOrEqualInt: return compare(Compare::ICMP_SLE);
      case Op::EqualFloat: return compare(Compare::FCMP_OEQ);
      case Op::NotEqualFloat: return compare(Compare::FCMP_UNE);
      case Op::LessFloat: return compare(Compare::FCMP_OLT);
      case Op::LessOrEqualFloat: return compare(Compare::FCMP_OLE);
      case Op::Select: return code_.CreateSelect(code_.CreateIsNotNull(operands_[0]), operands_[1], operands_[2]);
      default: return nullptr;
    }
  }

 private:
  /// A vector of those if the operands are vectors.
  llvm::Type* shaped(llvm::Type* element) const { return operands_[0]->getType()->getWithNewType(element); }
  llvm::Type* ints() const { return shaped(code_.getInt64Ty()); }
  llvm::Type* short_ints() const { return shaped(code_.getInt32Ty()); }
  Value* integer(std::int64_t value) const { return llvm::ConstantInt::getSigned(ints(), value); }
  Value* real(double value) const { return llvm::ConstantFP::get(shaped(code_.getDoubleTy()), value); }

  Value* binary(llvm::Instruction::BinaryOps op) { return code_.CreateBinOp(op, operands_[0], operands_[1]); }
  Value* unary(llvm::Intrinsic::ID intrinsic) { return code_.CreateUnaryIntrinsic(intrinsic, operands_[0]); }
  Value* compare(llvm::CmpInst::Predicate predicate) {
    return code_.CreateZExt(code_.CreateCmp(predicate, operands_[0], operands_[1]), ints());
  }

  Value* checked(llvm::Intrinsic::ID intrinsic) {
    Value* pair = code_.CreateBinaryIntrinsic(intrinsic, operands_[0], operands_[1]);
    raise_if_(code_.CreateExtractValue(pair, 1), Fault::Overflow, nullptr);
    return code_.CreateExtractValue(pair, 0);
  }

  Value* divide(bool wants_remainder) {
    Value* a = operands_[0];
    Value* b = operands_[1];
    raise_if_(code_.CreateIsNull(b), Fault::DivisionByZero, nullptr);
    Value* is_minus_one = code_.CreateICmpEQ(b, integer(-1));
    if (wants_remainder) {
      b = code_.CreateSelect(is_minus_one, integer(1), b);
    } else {
      raise_if_(code_.CreateAnd(is_minus_one, code_.CreateICmpEQ(a, integer(INT64_MIN))), Fault::Overflow, nullptr);
    }
    Value* rest = code_.CreateSRem(a, b);
    Value* was_rounded_up = code_.CreateAnd(code_.CreateIsNotNull(rest), code_.CreateIsNeg(code_.CreateXor(rest, b)));
    if (wants_remainder) return code_.CreateSelect(was_rounded_up, code_.CreateAdd(rest, b), rest);
    return code_.CreateSub(code_.CreateSDiv(a, b), code_.CreateZExt(was_rounded_up, ints()));
  }

  Value* shift(llvm::Instruction::BinaryOps direction) {
    return code_.CreateSelect(code_.CreateICmpULT(operands_[1], integer(64)), binary(direction), integer(0));
  }

  Value* float_to_int() {
    Value* x = operands_[0];
    raise_if_(code_.CreateOr(code_.CreateFCmpULT(x, real(-0x1p63)), code_.CreateFCmpUGE(x, real(0x1p63))),
              Fault::NotAnInt, code_.CreateBitCast(x, ints()));
    return code_.CreateFPToSI(x, ints());
  }

  Value* on_low_bits(llvm::Instruction::BinaryOps op) {
    Value* a = code_.CreateTrunc(operands_[0], short_ints());
    return code_.CreateBinOp(op, a, code_.CreateTrunc(operands_[1], short_ints()));
  }

  Value* hash32() {
    Value* bits = on_low_bits(llvm::Instruction::Add);
    for (const std::uint32_t factor : wrapping::hash_factors) {
      bits = code_.CreateMul(bits, llvm::ConstantInt::get(short_ints(), factor));
      bits = code_.CreateXor(bits, code_.CreateLShr(bits, wrapping::hash_fold));
    }
    return code_.CreateSExt(bits, ints());
  }

  /// Few CPUs can convert a vector to 64-bit ints. This sum leaves the whole number in the low bits of the float. Those
  /// of both limits are 0, so clamping gives the 0 of nan and of what is out of range, for less than a mask would cost.
  Value* floor32() {
    Value* const low = real(-wrapping::floor_limit);
    Value* const high = real(wrapping::floor_limit);
    Value* whole = unary(llvm::Intrinsic::floor);
    whole = code_.CreateSelect(code_.CreateFCmpOGT(whole, low), whole, low);
    whole = code_.CreateSelect(code_.CreateFCmpOLT(whole, high), whole, high);
    Value* sum = code_.CreateFAdd(whole, real(0x1.8p52));
    return code_.CreateSExt(code_.CreateTrunc(code_.CreateBitCast(sum, ints()), short_ints()), ints());
  }

  llvm::IRBuilder<>& code_;
  llvm::ArrayRef<Value*> operands_;
  RaiseIf raise_if_;
};

}  // namespace

Value* emit_arithmetic(llvm::IRBuilder<>& code, Op op, llvm::ArrayRef<Value*> operands, RaiseIf raise_if) {
  return ArithmeticEmitter(code, operands, raise_if).emit(op);
}

}  // namespace pfl::jit
