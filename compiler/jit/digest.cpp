#include "compiler/jit/digest.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>

namespace pfl::jit {

Digest digest(std::string_view first, std::string_view second) {
  llvm::BLAKE3 hasher;
  hasher.update(first);
  hasher.update(second);
  return hasher.final<sizeof(Digest)>();
}

Digest derived(const Digest& from, std::size_t number) {
  std::string bytes;
  append_bytes(bytes, from);
  append_bytes(bytes, number);
  return digest(bytes);
}

std::string in_hex(const Digest& digest) { return llvm::toHex(digest, true); }

}  // namespace pfl::jit
