// Functions of single numbers. Those made of these are in stdlib/prelude/numbers.pfl.
#include <cmath>

#include "runtime/builtins/binding.h"
#include "runtime/builtins/topics.h"
#include "runtime/math/portable.h"

namespace pfl {
namespace {

void add_arithmetic(Registry& registry) {
  using enum Intrinsic;
  registry.add_intrinsic<Int(Int)>({"abs(x)", "Without its sign.", "abs(-3)", "3"}, Abs);
  registry.add_intrinsic<double(double)>({"abs(x)"}, Abs);
  registry.add_intrinsic<Int(Int, Int)>({"min(a, b)", "The smaller.", "min(2, 1.5)", "1.5"}, Min);
  registry.add_intrinsic<double(double, double)>({"min(a, b)"}, Min);
  registry.add_intrinsic<Int(Int, Int)>({"max(a, b)", "The larger.", "max(2, 9)", "9"}, Max);
  registry.add_intrinsic<double(double, double)>({"max(a, b)"}, Max);
  registry.add_intrinsic<Int(Int, Int)>({"div(a, b)", "Divides, and rounds down.", "div(-7, 2)", "-4"}, FloorDivide);
  registry.add_intrinsic<double(double, double)>({"div(a, b)"}, FloorDivide);
  registry.add_intrinsic<Int(double)>({"floor(x)", "Rounds down.", "floor(-2.5)", "-3"}, Floor);
  registry.add_intrinsic<Int(Int)>({"floor(x)"}, Assemble);
  registry.add_intrinsic<Int(double)>({"ceil(x)", "Rounds up.", "ceil(2.1)", "3"}, Ceil);
  registry.add_intrinsic<Int(Int)>({"ceil(x)"}, Assemble);
  registry.add_intrinsic<Int(double)>({"round(x)", "The nearest int; halves go away from 0.", "round(2.5)", "3"},
                                      Round);
  registry.add_intrinsic<Int(Int)>({"round(x)"}, Assemble);
  registry.add_intrinsic<Int(double)>({"int(x)", "Rounds towards 0. `true` is 1.", "int(-2.7)", "-2"}, Truncate);
  registry.add_intrinsic<Int(Int)>({"int(x)"}, Assemble);
  registry.add_intrinsic<Int(bool)>({"int(x)"}, Assemble);
  registry.add_intrinsic<double(double)>(
      {"float(x)", "Makes an int a float.", "var x = float(1); x /= 4; print(x);", "0.25"}, Assemble);
  registry.add_intrinsic<double(double)>({"sqrt(x)", "The square root.", "sqrt(2.25)", "1.5"}, Sqrt);
  registry.add_intrinsic<double(double, double, double)>(
      {"fma(a, b, c)", "`a * b + c`, rounded once instead of twice. Most processors do it in one step.",
       "fma(0.1, 10, -1) > 0", "true"},
      MultiplyAdd);

  registry.add_intrinsic<Int(Int, Int)>({"bit_and(a, b)", "The bits set in both.", "bit_and(12, 10)", "8"}, BitAnd);
  registry.add_intrinsic<Int(Int, Int)>({"bit_or(a, b)", "The bits set in either.", "bit_or(12, 10)", "14"}, BitOr);
  registry.add_intrinsic<Int(Int, Int)>({"bit_xor(a, b)", "The bits set in just one.", "bit_xor(12, 10)", "6"}, BitXor);
  registry.add_intrinsic<Int(Int, Int)>(
      {"shift_left(x, bits)", "Moves the bits up. A shift outside 0..64 leaves none.", "shift_left(3, 4)", "48"},
      ShiftLeft);
  registry.add_intrinsic<Int(Int, Int)>(
      {"shift_right(x, bits)", "Moves the bits down, filling with zeros.", "shift_right(48, 4)", "3"}, ShiftRight);

  registry.add({"$power(base, exponent)"}, [](double base, double exponent) { return portable::pow(base, exponent); });
  registry.add({"$remainder(a, b)"}, [](double a, double b) {
    const double rest = std::fmod(a, b);
    if (rest == 0 || (rest < 0) == (b < 0)) return rest + 0.0;
    // Rounding must not carry it up to the divisor, or it would be no index.
    return rest + b == b ? std::nextafter(b, 0.0) : rest + b;
  });
}

void add_wrapping_arithmetic(Registry& registry) {
  using enum Intrinsic;
  registry.add_intrinsic<Int(Int, Int)>(
      {"add32(a, b)", "The sum, wrapped to a signed int of 32 bits. It cannot fail, and nor can the next three.",
       "add32(2147483647, 1)", "-2147483648"},
      Add32);
  registry.add_intrinsic<Int(Int, Int)>(
      {"multiply32(a, b)", "The product, wrapped likewise.", "multiply32(65536, 65537)", "65536"}, Multiply32);
  registry.add_intrinsic<Int(Int, Int)>(
      {"hash32(state, value)", "Scrambles the sum into such an int. Nest it to hash several values.",
       "hash32(hash32(7, 1), 2) == hash32(hash32(7, 2), 1)", "false"},
      Hash32);
  registry.add_intrinsic<Int(double)>(
      {"floor32(x)", "Rounds down, and wraps likewise. Beyond ±2⁵¹, and for `nan`, it gives 0.", "floor32(-2.5)", "-3"},
      Floor32);
}

void add_transcendentals(Registry& registry) {
  registry.add({"exp(x)", "e to the power of x.", "exp(0)", "1"}, [](double x) { return portable::exp(x); });
  registry.add({"log(x)", "The natural logarithm, or that to a base.", "log(1000, 10)", "3"},
               [](double x) { return portable::log(x); });
  registry.add({"log(x, base)"}, [](double x, double base) { return portable::log(x, base); });
  registry.add({"sin(degrees)", "The sine.", "sin(30)", "0.5"}, [](double degrees) { return portable::sin(degrees); });
  registry.add({"cos(degrees)", "The cosine.", "cos(180)", "-1"},
               [](double degrees) { return portable::cos(degrees); });
  registry.add({"tan(degrees)", "The tangent.", "tan(45)", "1"}, [](double degrees) { return portable::tan(degrees); });
  registry.add({"asin(x)", "The angle with that sine.", "asin(0.5)", "30"}, [](double x) { return portable::asin(x); });
  registry.add({"acos(x)", "The angle with that cosine.", "acos(0)", "90"}, [](double x) { return portable::acos(x); });
  registry.add({"atan(x)", "The angle with that tangent.", "atan(1)", "45"},
               [](double x) { return portable::atan2(x, 1); });
  registry.add({"atan2(y, x)", "The angle of the point (x, y), from -180 to 180.", "atan2(1, -1)", "135"},
               [](double y, double x) { return portable::atan2(y, x); });
}

}  // namespace

void add_numbers(Registry& registry) {
  registry.start_topic("Numbers");
  add_arithmetic(registry);
  add_wrapping_arithmetic(registry);
  add_transcendentals(registry);
}

}  // namespace pfl
