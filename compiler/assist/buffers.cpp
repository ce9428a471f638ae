#include "compiler/assist/buffers.h"

#include "runtime/base/error.h"

namespace pfl::assist {

std::string Buffers::read(const Path& path, const Budget& budget) const {
  const auto found = texts_.find(*wanted_.insert(resolve(path)).first);
  if (found == texts_.end()) return behind_.read(path, budget);
  std::string text;
  text.reserve(found->second.size() + read_padding);
  text = found->second;
  return text;
}

bool Buffers::is_file(const Path& path) const {
  return texts_.contains(*wanted_.insert(resolve(path)).first) || behind_.is_file(path);
}

void Buffers::write(std::span<const OutputFile>) { throw Error("no file is written while a script is being edited"); }

}  // namespace pfl::assist
