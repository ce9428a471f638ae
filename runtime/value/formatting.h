// Values as text, for `print` and for the holes of strings.
#pragma once

#include "runtime/value/context.h"

namespace pfl {

/// What follows the colon in `"{x:>8.2f}"`: `[[fill]align][+][0][width][.precision][style]`.
struct Format {
  /// Throws an Error if the text is no format.
  static Format parse(std::string_view text);
  /// Throws an Error if the format makes no sense for that type.
  void check(const Type* type) const;

  std::string fill = " ";
  /// One of `<^>`, or 0 to put numbers right and all else left.
  char align = 0;
  bool shows_plus = false, pads_with_zeros = false;
  std::size_t width = 0;
  std::optional<int> precision;
  /// One of `feg%dxb`, or 0.
  char style = 0;
};

/// The format applies to each number inside the value, and its width to the whole. A string is quoted only inside
/// another value.
std::string format_value(Context& context, const Type* type, const Slot* value, const Format& format = {});
/// With a string quoted, for messages.
std::string describe_value(Context& context, const Type* type, const Slot* value);
std::string quote(std::string_view text);

}  // namespace pfl
