// The last line of a doc comment may be an example: `code` gives `output`.
#pragma once

#include <optional>
#include <string_view>

namespace pfl {

/// All of it points into the doc.
struct DocExample {
  /// The lines before it, without the last line end.
  std::string_view prose;
  std::string_view line, code, output;
};

std::optional<DocExample> find_example(std::string_view doc);

}  // namespace pfl
