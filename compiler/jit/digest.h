// The hashes by which code is known. They are strong enough that equal ones are taken for equal code.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <type_traits>

namespace pfl::jit {

using Digest = std::array<std::uint8_t, 16>;

/// Adds the bytes of a value that has no padding.
template <typename T>
  requires std::has_unique_object_representations_v<T>
void append_bytes(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

Digest digest(std::string_view first, std::string_view second = {});
/// Another for each number.
Digest derived(const Digest& from, std::size_t number);
std::string in_hex(const Digest& digest);

}  // namespace pfl::jit
