#include "runtime/base/source.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace pfl {

SourceFile::SourceFile(std::string name, std::string_view text, SourceKind kind)
    : name_(std::move(name)), kind_(kind), line_starts_{0} {
  text = without_byte_order_mark(text);
  text_.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i).starts_with("\r\n")) continue;
    text_ += text[i] == '\r' ? '\n' : text[i];
    if (text_.back() == '\n') line_starts_.push_back(text_.size());
  }
}

std::size_t SourceFile::line_of(std::size_t offset) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

}  // namespace pfl
