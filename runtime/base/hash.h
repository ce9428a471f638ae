// Hashes that are the same on every machine and in every release, because random draws are keyed by them.
#pragma once

#include <cstdint>
#include <string_view>

namespace pfl {

/// The SplitMix64 finaliser: a bijection in which each input bit reaches each output bit.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

/// Depends on the order of its arguments.
constexpr std::uint64_t hash_combine(std::uint64_t first, std::uint64_t second) {
  return scramble(scramble(first + 0x9e3779b97f4a7c15U) + second);
}

/// FNV-1a, scrambled.
constexpr std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
  return scramble(hash);
}

}  // namespace pfl
