// A colour look-up table from a .cube file, as grading programs write them.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/math/vectors.h"

namespace pfl {

class ColorTable {
 public:
  /// Throws an Error that names the file and the line.
  ColorTable(std::string_view text, std::string_view file);

  /// The table takes and gives sRGB, but both of these colours are linear.
  Color graded(const Color& color) const;
  std::size_t byte_size() const { return entries_.size() * sizeof(Vec3); }

 private:
  void read_line(const std::vector<std::string_view>& words);
  Vec3 look_up(Vec3 place) const;

  /// Red changes fastest.
  std::vector<Vec3> entries_;
  std::size_t side_ = 0;
  /// Otherwise it is one curve for each channel.
  bool is_cube_ = true;
  Vec3 lowest_{0}, highest_{1};
};

}  // namespace pfl
