#include "runtime/math/portable.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace pfl::portable {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

/// The unevaluated sum of two doubles. Its spare bits make round cases exact: sin(30) is 0.5 and 10 ^ 3 is 1000.
struct Wide {
  double high = 0, low = 0;
};

constexpr Wide radians_per_degree = {0.017453292519943295, 2.9486522708701687e-19};
constexpr Wide degrees_per_radian = {57.29577951308232, -1.9878495670576283e-15};
constexpr Wide log_of_two = {0.6931471805599453, 2.3190468138462996e-17};
/// atan(k / 8) in degrees.
constexpr std::array<Wide, 9> eighth_arctangents = {{{0.0, 0.0},
                                                     {7.125016348901798, -1.2948639595014213e-16},
                                                     {14.036243467926479, -1.178545638282857e-16},
                                                     {20.556045219583464, 7.735753643362621e-16},
                                                     {26.56505117707799, -6.673432494950659e-16},
                                                     {32.005383208083494, 1.8761647814886433e-15},
                                                     {36.86989764584402, 1.3346864989901319e-15},
                                                     {41.18592516570965, -2.0942594695766676e-15},
                                                     {45, 0}}};

Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_share = sum - a;
  return {sum, (a - (sum - b_share)) + (b - b_share)};
}

/// Dekker's product, as a fused multiply-add is not on every CPU.
Wide exact_product(double a, double b) {
  const auto halves = [](double x) {
    const double spread = x * 134217729.0;
    const double high = spread - (spread - x);
    return Wide{high, x - high};
  };
  const auto [a_high, a_low] = halves(a);
  const auto [b_high, b_low] = halves(b);
  const double product = a * b;
  return {product, (((a_high * b_high - product) + a_high * b_low) + a_low * b_high) + a_low * b_low};
}

Wide operator-(Wide a) { return {-a.high, -a.low}; }

Wide operator+(Wide a, Wide b) {
  const Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

Wide operator-(Wide a, Wide b) { return a + -b; }

Wide operator*(Wide a, Wide b) {
  const Wide product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

Wide operator/(Wide a, Wide b) {
  const double quotient = a.high / b.high;
  return exact_sum(quotient, (a - b * Wide{quotient}).high / b.high);
}

template <std::size_t Count, typename Term>
constexpr std::array<double, Count> series(Term term) {
  std::array<double, Count> terms{};
  for (std::size_t i = 0; i < Count; ++i) terms[i] = term(static_cast<int>(i));
  return terms;
}

constexpr double factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

template <std::size_t Count>
double polynomial(const std::array<double, Count>& terms, double x) {
  double sum = terms.back();
  for (std::size_t i = Count - 1; i-- > 0;) sum = sum * x + terms[i];
  return sum;
}

/// For at most an eighth of a turn.
Wide small_sine(Wide x) {
  static constexpr auto terms = series<8>([](int i) { return 1 / factorial(2 * i + 3); });
  const double square = x.high * x.high;
  return exact_sum(x.high, x.low * (1 - square / 2) - x.high * square * polynomial(terms, -square));
}

Wide small_cosine(Wide x) {
  static constexpr auto terms = series<8>([](int i) { return 1 / factorial(2 * i + 4); });
  const Wide square = exact_product(x.high, x.high);
  const Wide head = exact_sum(1, -square.high / 2);
  const double tail = square.high * square.high * polynomial(terms, -square.high) - square.low / 2 - x.high * x.low;
  return exact_sum(head.high, head.low + tail);
}

/// In degrees the reduction is exact, however large the angle.
Wide sine(double degrees, int more_quarters) {
  if (!std::isfinite(degrees)) return {not_a_number};
  if (std::abs(degrees) > 1e9) degrees = std::fmod(degrees, 360);
  const auto quarters = static_cast<int>(degrees / 90 + (degrees < 0 ? -0.5 : 0.5));
  const Wide radians = Wide{degrees - 90.0 * quarters} * radians_per_degree;
  const auto quadrant = static_cast<unsigned>(quarters + more_quarters) % 4;
  const Wide value = quadrant % 2 == 0 ? small_sine(radians) : small_cosine(radians);
  return quadrant < 2 || value.high == 0 ? value : -value;
}

/// For a ratio from 0 to 1.
Wide small_arctangent(Wide ratio) {
  static constexpr auto terms = series<8>([](int i) { return 1.0 / (2 * i + 3); });
  const double eighths = std::floor(ratio.high * 8 + 0.5);
  const Wide nearest{eighths / 8};
  const Wide rest = (ratio - nearest) / (Wide{1} + ratio * nearest);
  const double square = rest.high * rest.high;
  const Wide radians = rest - Wide{rest.high * square * polynomial(terms, -square)};
  return eighth_arctangents[static_cast<std::size_t>(eighths)] + radians * degrees_per_radian;
}

double angle_of(Wide y, Wide x) {
  const Wide rise = y.high < 0 ? -y : y;
  const Wide run = x.high < 0 ? -x : x;
  Wide angle = rise.high <= run.high ? small_arctangent(rise / run) : Wide{90} - small_arctangent(run / rise);
  if (x.high < 0) angle = Wide{180} - angle;
  return y.high < 0 ? -angle.high : angle.high;
}

/// The square root of 1 - x * x.
Wide other_leg(double x) {
  const Wide square = exact_sum(1, x) * exact_sum(1, -x);
  const double root = std::sqrt(square.high);
  return root == 0 ? Wide{} : exact_sum(root, (square - exact_product(root, root)).high / (2 * root));
}

/// For finite x above 0, by the series of the inverse hyperbolic tangent.
Wide wide_log(double x) {
  static constexpr auto terms = series<12>([](int i) { return 1.0 / (2 * i + 5); });
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const Wide s = Wide{mantissa - 1} / exact_sum(mantissa, 1);
  const Wide square = s * s;
  const Wide cube = square * s;
  const Wide half = s + cube / Wide{3} + Wide{cube.high * square.high * polynomial(terms, square.high)};
  return log_of_two * Wide{static_cast<double>(exponent)} + Wide{2 * half.high, 2 * half.low};
}

double wide_exp(Wide x) {
  static constexpr auto terms = series<14>([](int i) { return 1 / factorial(i + 3); });
  if (x.high > 710) return infinity;
  if (x.high < -746) return 0;
  const double doublings = std::floor(x.high / log_of_two.high + 0.5);
  const Wide r = x - log_of_two * Wide{doublings};
  const Wide square = r * r;
  const Wide sum =
      Wide{1} + r + Wide{square.high / 2, square.low / 2 + square.high * r.high * polynomial(terms, r.high)};
  return std::ldexp(sum.high, static_cast<int>(doublings));
}

bool is_ordinary(double x) { return x > 0 && x < infinity; }

}  // namespace

double sin(double degrees) { return sine(degrees, 0).high; }

double cos(double degrees) { return sine(degrees, 1).high; }

double tan(double degrees) {
  const Wide rise = sine(degrees, 0);
  const Wide run = sine(degrees, 1);
  return run.high == 0 ? rise.high * infinity : (rise / run).high + 0.0;
}

double asin(double x) { return std::abs(x) <= 1 ? angle_of({x}, other_leg(x)) : not_a_number; }

double acos(double x) { return std::abs(x) <= 1 ? angle_of(other_leg(x), {x}) : not_a_number; }

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return not_a_number;
  const double larger = std::fmax(std::abs(x), std::abs(y));
  if (larger == 0) return 0;
  const auto scaled = [larger](double v) {
    if (std::isinf(larger)) return std::isinf(v) ? std::copysign(1.0, v) : 0.0;
    return std::ldexp(v, -std::ilogb(larger));
  };
  return angle_of({scaled(y)}, {scaled(x)});
}

double exp(double x) { return std::isnan(x) ? x : wide_exp({x}); }

double log(double x) {
  if (is_ordinary(x)) return wide_log(x).high;
  return x == 0 ? -infinity : x > 0 ? infinity : not_a_number;
}

double log(double x, double base) {
  if (is_ordinary(x) && is_ordinary(base) && base != 1) return (wide_log(x) / wide_log(base)).high;
  return log(x) / log(base);
}

double pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (exponent == 2) return base * base;
  if (std::isnan(base) || std::isnan(exponent)) return not_a_number;
  if (base < 0) {
    if (exponent != std::floor(exponent)) return not_a_number;
    return std::abs(std::fmod(exponent, 2)) == 1 ? -pow(-base, exponent) : pow(-base, exponent);
  }
  if (!is_ordinary(base) || std::abs(exponent) > 1e100) return (base > 1) == (exponent > 0) ? infinity : 0;
  return wide_exp(wide_log(base) * Wide{exponent});
}

double srgb_to_linear(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double linear) {
  return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace pfl::portable
