// Arithmetic on the low 32 bits of ints, for hashes. It cannot fail, and each result is a signed int of 32 bits.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace pfl::wrapping {

/// A hash multiplies by each of these in turn, and after each folds its high half onto the low.
constexpr std::array<std::uint32_t, 2> hash_factors = {0x9e3779b1, 0x85ebca6b};
constexpr unsigned hash_fold = 16;
/// `floor` gives 0 from this size on.
constexpr double floor_limit = 0x1p51;

constexpr std::uint32_t low_bits(std::int64_t x) { return static_cast<std::uint32_t>(x); }

constexpr std::int32_t add(std::int64_t a, std::int64_t b) {
  return static_cast<std::int32_t>(low_bits(a) + low_bits(b));
}

constexpr std::int32_t multiply(std::int64_t a, std::int64_t b) {
  return static_cast<std::int32_t>(low_bits(a) * low_bits(b));
}

constexpr std::int32_t hash(std::int64_t state, std::int64_t value) {
  std::uint32_t bits = low_bits(state) + low_bits(value);
  for (const std::uint32_t factor : hash_factors) {
    bits *= factor;
    bits ^= bits >> hash_fold;
  }
  return static_cast<std::int32_t>(bits);
}

inline std::int32_t floor(double x) {
  return std::abs(x) < floor_limit ? static_cast<std::int32_t>(static_cast<std::int64_t>(std::floor(x))) : 0;
}

}  // namespace pfl::wrapping
