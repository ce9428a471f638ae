// Signatures and docs of what names mean.
#pragma once

#include "compiler/assist/analysis.h"

namespace pfl::assist {

Kind kind_of(const Meaning& meaning);
Description describe(Analysis& analysis, const Meaning& meaning, std::string_view name);
/// `scene`, which nothing declares.
Description describe_scene();

struct Heading {
  std::string text;
  /// Where each parameter begins and ends in the text.
  std::vector<std::pair<std::size_t, std::size_t>> parameters;
};
Heading heading_of(Analysis& analysis, const tree::Function& function);

}  // namespace pfl::assist
