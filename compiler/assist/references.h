// The uses of a name in several files, and whether it can be given another.
#pragma once

#include "compiler/assist/analysis.h"

namespace pfl::assist {

struct Use {
  std::uint32_t begin, end;
  bool is_declaration;
};

struct FileUses {
  Draft draft;
  /// By place.
  std::vector<Use> uses;
};

/// Looks in `origin`, in the file that declares the name, and in `others`, which are read through the origin's `files`.
std::vector<FileUses> find_uses(const Draft& origin, std::uint32_t offset, std::span<const Path> others);

/// Throws an Error that says why the name there cannot be changed, if that is plain without a new name.
Span renamable_name(Analysis& analysis, std::uint32_t offset);
/// The places to change. It checks the files as they would be, and throws an Error if any name would mean another
/// thing.
std::vector<FileUses> plan_rename(const Draft& origin, std::uint32_t offset, const std::string& new_name,
                                  std::span<const Path> others);

}  // namespace pfl::assist
