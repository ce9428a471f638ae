// What libFuzzer calls. $PFL_FUZZ_TARGET names the target, and the inputs that meet a fault go to $PFL_FUZZ_FINDINGS.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <set>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/targets.h"

namespace {

std::string_view current_input;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  if (!value) pfl::fail("${} is not set", name);
  return value;
}

void keep_input(std::string_view kind) {
  const std::string path =
      fmt::format("{}/{}-{:016x}", setting("PFL_FUZZ_FINDINGS"), kind, pfl::hash_text(current_input));
  std::ofstream(path, std::ios::binary) << current_input;
  std::cerr << "kept " << path << '\n';
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer and the sanitizer fix these names.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

/// It is called once for each place in the code.
void __ubsan_on_report() { keep_input("undefined"); }

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const pfl::fuzz::Target target = pfl::fuzz::find_target(setting("PFL_FUZZ_TARGET"));
  static std::set<std::string> seen;
  current_input = {reinterpret_cast<const char*>(data), size};
  try {
    target(current_input);
  } catch (const std::exception& fault) {
    std::string kind = fault.what();
    std::erase_if(kind, pfl::is_digit);
    if (seen.insert(kind).second) {
      std::cerr << "fault: " << pfl::printable(fault.what()) << '\n';
      keep_input("fault");
    }
  }
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  if (seed % 4 == 0) return LLVMFuzzerMutate(data, size, room);
  const std::string text = pfl::fuzz::mutated({data, data + size}, seed);
  if (text.size() > room) return LLVMFuzzerMutate(data, size, room);
  std::ranges::copy(text, data);
  return text.size();
}
}
// NOLINTEND(readability-identifier-naming)
