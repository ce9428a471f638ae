// Changes to text that mostly keep its syntax, so that a fuzzer's inputs get past the parsers.
#pragma once

#include <cstdint>
#include <string>

namespace pfl::fuzz {

/// A number becomes an awkward one, a word another of the text, or a line or a JSON value is moved, doubled or lost.
std::string mutated(const std::string& original, std::uint64_t seed);

}  // namespace pfl::fuzz
