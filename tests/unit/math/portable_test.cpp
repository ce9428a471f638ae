#include "runtime/math/portable.h"

#include <cmath>
#include <numbers>

#include <catch2/catch.hpp>

#include "runtime/base/hash.h"

namespace pfl {
namespace {

constexpr long double degree = std::numbers::pi_v<long double> / 180;

/// The largest error over a range, in units in the last place, against the platform's extended precision.
template <typename Ours, typename Reference>
double worst_error(double low, double high, Ours ours, Reference reference) {
  double worst = 0;
  for (std::uint64_t i = 0; i < 50'000; ++i) {
    const double x = low + (high - low) * static_cast<double>(scramble(i + 1) >> 11U) * 0x1p-53;
    const long double exact = reference(static_cast<long double>(x));
    const double unit = std::ldexp(1.0, std::ilogb(static_cast<double>(exact)) - 52);
    const auto error = static_cast<double>(std::abs(ours(x) - exact) / unit);
    if (std::isnan(error)) return error;
    worst = std::max(worst, error);
  }
  return worst;
}

TEST_CASE("portable functions are within one unit in the last place") {
  using Long = long double;
  CHECK(worst_error(-170, 170, portable::sin, [](Long x) { return std::sin(x * degree); }) < 1);
  CHECK(worst_error(-85, 85, portable::cos, [](Long x) { return std::cos(x * degree); }) < 1);
  CHECK(worst_error(-85, 85, portable::tan, [](Long x) { return std::tan(x * degree); }) < 1);
  CHECK(worst_error(-1, 1, portable::asin, [](Long x) { return std::asin(x) / degree; }) < 1);
  CHECK(worst_error(-1, 1, portable::acos, [](Long x) { return std::acos(x) / degree; }) < 1);
  CHECK(worst_error(-700, 700, portable::exp, [](Long x) { return std::exp(x); }) < 1);
  const auto arctangent = [](double x) { return portable::atan2(1.5, x); };
  CHECK(worst_error(-30, 30, arctangent, [](Long x) { return std::atan2(1.5L, x) / degree; }) < 1);
  const auto logarithm = [](double x) { return portable::log(x); };
  CHECK(worst_error(1e-3, 10, logarithm, [](Long x) { return std::log(x); }) < 1);
  const auto power = [](double x) { return portable::pow(x, 37.25); };
  CHECK(worst_error(1e-3, 100, power, [](Long x) { return std::pow(x, 37.25L); }) < 1);
}

TEST_CASE("round cases are exact") {
  CHECK(portable::sin(30) == 0.5);
  CHECK(portable::cos(60) == 0.5);
  CHECK(portable::cos(180) == -1);
  CHECK(portable::sin(360e10 + 90) == 1);
  CHECK(portable::tan(45) == 1);
  CHECK(portable::asin(0.5) == 30);
  CHECK(portable::acos(-1) == 180);
  CHECK(portable::atan2(-2, -2) == -135);
  CHECK(portable::pow(10, 15) == 1e15);
  CHECK(portable::pow(-2, 9) == -512);
  CHECK(portable::pow(81, 0.25) == 3);
  CHECK(portable::log(1000, 10) == 3);
  CHECK_FALSE(std::signbit(portable::sin(180)));
  CHECK_FALSE(std::signbit(portable::cos(90)));
}

TEST_CASE("arguments outside the domain follow IEEE 754") {
  CHECK(std::isnan(portable::asin(1.5)));
  CHECK(std::isnan(portable::log(-1)));
  CHECK(std::isnan(portable::pow(-8, 0.5)));
  CHECK(std::isnan(portable::sin(INFINITY)));
  CHECK(portable::log(0) == -INFINITY);
  CHECK(portable::pow(0, -1) == INFINITY);
  CHECK(portable::pow(0.5, 1e300) == 0);
  CHECK(portable::exp(1000) == INFINITY);
  CHECK(portable::atan2(1e308, 1e308) == 45);
}

}  // namespace
}  // namespace pfl
