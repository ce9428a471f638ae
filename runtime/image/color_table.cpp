#include "runtime/image/color_table.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/math/color.h"

namespace pfl {
namespace {

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (line = trim(line.substr(0, line.find('#'))); !line.empty(); line = trim(line.substr(words.back().size())))
    words.push_back(line.substr(0, line.find_first_of(" \t")));
  return words;
}

Vec3 read_numbers(std::span<const std::string_view> words, std::size_t count) {
  if (words.size() != count) fail("expected {}, but found {}", counted(count, "number"), words.size());
  Vec3 numbers(0);
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<double> number = parse_float(words[i]);
    if (!number || !std::isfinite(*number)) fail("`{}` is not a number", printable(first_bytes(words[i], 40)));
    numbers[static_cast<int>(i)] = *number;
  }
  return numbers;
}

}  // namespace

ColorTable::ColorTable(std::string_view text, std::string_view file) {
  text = without_byte_order_mark(text);
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    try {
      if (const auto words = words_of(text.substr(0, end)); !words.empty()) read_line(words);
    } catch (const Error& error) {
      fail("{}, line {}: {}", file, line, error.what());
    }
    text.remove_prefix(end);
  }
  if (side_ == 0) fail("{} has neither LUT_3D_SIZE nor LUT_1D_SIZE", file);
  const std::size_t needed = is_cube_ ? side_ * side_ * side_ : side_;
  if (entries_.size() != needed)
    fail("{} has {}, but its size needs {}", file, counted(entries_.size(), "row"), needed);
  const Vec3 range = highest_ - lowest_;
  if (std::min({range.x, range.y, range.z}) <= 0) fail("the domain of {} is empty", file);
}

void ColorTable::read_line(const std::vector<std::string_view>& words) {
  const std::string_view key = words[0];
  const auto rest = std::span(words).subspan(1);
  if (key == "LUT_3D_SIZE" || key == "LUT_1D_SIZE") {
    const double side = read_numbers(rest, 1).x;
    if (side_ != 0) fail("a file can hold only one table");
    if (side < 2 || side > 65536 || side != std::floor(side)) fail("the size must be a whole number from 2 to 65536");
    side_ = static_cast<std::size_t>(side);
    is_cube_ = key == "LUT_3D_SIZE";
  } else if (key == "DOMAIN_MIN" || key == "DOMAIN_MAX") {
    (key == "DOMAIN_MIN" ? lowest_ : highest_) = read_numbers(rest, 3);
  } else if (key == "LUT_3D_INPUT_RANGE" || key == "LUT_1D_INPUT_RANGE") {
    const Vec3 range = read_numbers(rest, 2);
    lowest_ = Vec3(range.x);
    highest_ = Vec3(range.y);
  } else if (key != "TITLE") {
    if (!parse_float(key))
      fail("`{}` is neither a number nor a keyword of .cube files", printable(first_bytes(key, 40)));
    entries_.push_back(read_numbers(words, 3));
  }
}

Vec3 ColorTable::look_up(Vec3 place) const {
  const auto last = static_cast<double>(side_ - 1);
  glm::vec<3, std::size_t> cell(0);
  Vec3 share(0);
  for (int c = 0; c < 3; ++c) {
    const double scaled = (place[c] > 0 ? std::min(place[c], 1.0) : 0) * last;
    cell[c] = static_cast<std::size_t>(std::min(scaled, last - 1));
    share[c] = scaled - static_cast<double>(cell[c]);
  }
  if (!is_cube_) {
    const auto curve = [&](int c) { return glm::mix(entries_[cell[c]][c], entries_[cell[c] + 1][c], share[c]); };
    return {curve(0), curve(1), curve(2)};
  }
  const auto row = [&](std::size_t g, std::size_t b) {
    const std::size_t first = cell.r + side_ * (cell.g + g + side_ * (cell.b + b));
    return glm::mix(entries_[first], entries_[first + 1], share.r);
  };
  return glm::mix(glm::mix(row(0, 0), row(1, 0), share.g), glm::mix(row(0, 1), row(1, 1), share.g), share.b);
}

Color ColorTable::graded(const Color& color) const {
  const Color given = to_srgb(color);
  const Vec3 found = look_up((Vec3(given.r, given.g, given.b) - lowest_) / (highest_ - lowest_));
  return from_srgb({found.r, found.g, found.b, color.a});
}

}  // namespace pfl
