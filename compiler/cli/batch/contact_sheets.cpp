#include <algorithm>
#include <cmath>

#include "compiler/cli/batch/summaries.h"
#include "runtime/image/drawing.h"
#include "runtime/image/image.h"

namespace pfl::cli {
namespace {

constexpr std::size_t pictures_on_a_page = 100, longest_side = 256, gap = 6, caption_height = 20;

/// Each pixel is the mean of those that it covers.
Image8 thumbnail_of(const Image8& image) {
  const std::size_t longest = std::max({image.size.width, image.size.height, longest_side});
  const auto shrunk = [&](std::size_t side) { return std::max<std::size_t>(side * longest_side / longest, 1); };
  Image8 small({shrunk(image.size.width), shrunk(image.size.height)}, 3);
  std::vector<std::array<std::uint32_t, 4>> sums(small.size.area());
  for (std::size_t y = 0; y < image.size.height; ++y) {
    for (std::size_t x = 0; x < image.size.width; ++x) {
      auto& sum = sums[(y * small.size.height / image.size.height * small.size.width) +
                       (x * small.size.width / image.size.width)];
      for (std::size_t channel = 0; channel < 3; ++channel) sum[channel] += image.at(x, y)[channel];
      ++sum[3];
    }
  }
  for (std::size_t i = 0; i < small.samples.size(); ++i)
    small.samples[i] = static_cast<std::uint8_t>(sums[i / 3][i % 3] / sums[i / 3][3]);
  return small;
}

struct Frame {
  Image8 image;
  std::string caption;
};

/// The pictures of one item, of which there are `in_a_row`, stay side by side.
Image8 page_of(std::span<const Frame> frames, std::size_t in_a_row) {
  const ImageSize cell{frames[0].image.size.width + gap, frames[0].image.size.height + caption_height + gap};
  const auto for_square = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(frames.size()))));
  const std::size_t columns = std::min((for_square + in_a_row - 1) / in_a_row * in_a_row, frames.size());
  Image8 page({(columns * cell.width) + gap, ((frames.size() + columns - 1) / columns * cell.height) + gap}, 3);
  fill(page, {0, 0, page.size}, {28, 30, 34});
  const Lettering lettering(14);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Image8& image = frames[i].image;
    const std::size_t left = gap + (i % columns * cell.width);
    const std::size_t top = gap + (i / columns * cell.height);
    const std::size_t width = std::min(image.size.width, cell.width - gap);
    for (std::size_t y = 0; y < std::min(image.size.height, frames[0].image.size.height); ++y)
      std::copy_n(image.at(0, y), 3 * width, page.at(left, top + y));
    lettering.draw(page, {left, top + frames[0].image.size.height, {width, caption_height}}, frames[i].caption,
                   {214, 218, 224});
  }
  return page;
}

}  // namespace

void write_contact_sheets(const BatchFolder& folder, const Records& records) {
  const Budget budget;
  std::vector<Frame> frames;
  std::size_t in_a_row = 1;
  std::size_t page_count = 0;
  const auto path_of_page = [&](std::size_t number) {
    return folder.path() / (number == 1 ? "contact_sheet.png" : fmt::format("contact_sheet-{}.png", number));
  };
  const auto write_page = [&] {
    const std::string bytes = encode_png(page_of(frames, in_a_row));
    disk_files().write(std::vector<OutputFile>{{path_of_page(++page_count), {bytes}}});
    frames.clear();
  };
  records([&](const Json& record) {
    const std::size_t earlier = frames.size();
    for (const Json& snapshot : record["snapshots"].items()) {
      if (!snapshot.has("picture")) continue;
      const Path name = snapshot["picture"].text("color");
      if (const auto image = decode_image(disk_files().read(folder.path() / name, budget), budget))
        frames.push_back({thumbnail_of(*image), name.stem().string()});
    }
    if (frames.size() > earlier) in_a_row = frames.size() - earlier;
    if (frames.size() >= pictures_on_a_page) write_page();
  });
  if (!frames.empty()) write_page();
  for (std::error_code ignored; std::filesystem::remove(path_of_page(++page_count), ignored);) continue;
}

}  // namespace pfl::cli
