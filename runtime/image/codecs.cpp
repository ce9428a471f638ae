// Reading PNG, JPEG and WebP, and writing PNG.
#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <new>

#include <libdeflate.h>
#include <stb/stb_image.h>
#include <webp/decode.h>

#include "runtime/base/error.h"
#include "runtime/image/image.h"

namespace pfl {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
constexpr int rgba = 4;
/// stb counts bytes in an `int`.
constexpr std::size_t most_pixels = std::size_t{16384} * 16384;

const std::uint8_t* data_of(std::string_view bytes) { return reinterpret_cast<const std::uint8_t*>(bytes.data()); }

bool is_webp(std::string_view bytes) {
  return bytes.size() > 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

/// stb reads more formats than these, but its other decoders are little used and little hardened.
bool is_for_stb(std::string_view bytes) {
  return bytes.size() <= std::numeric_limits<int>::max() &&
         (bytes.starts_with(png_signature) || bytes.starts_with("\xff\xd8\xff"));
}

std::size_t word_at(std::string_view bytes, std::size_t offset) {
  std::size_t word = 0;
  for (const char byte : bytes.substr(offset, 4)) word = word << 8U | static_cast<unsigned char>(byte);
  return word;
}

/// stb takes the header of an image that is too large for it for damage.
std::optional<ImageSize> oversized_png(std::string_view bytes) {
  if (!bytes.starts_with(png_signature) || bytes.size() < 24 || bytes.substr(12, 4) != "IHDR") return {};
  const ImageSize size{word_at(bytes, 16), word_at(bytes, 20)};
  const bool is_valid = std::max(size.width, size.height) <= std::numeric_limits<int>::max();
  return is_valid && size.area() > most_pixels ? std::optional(size) : std::nullopt;
}

/// The decoder's own copy and its working memory count too.
void check_room(ImageSize size, std::size_t sample_bytes, const Budget& budget) {
  const std::string image = fmt::format("an image of {} by {} pixels", size.width, size.height);
  if (size.area() > most_pixels)
    fail("{} is larger than the limit of {} pixels, or 16384 by 16384", image, most_pixels);
  budget.check_room(size.area(), 3 * sample_bytes * rgba, image);
}

/// Whether a PNG file unpacks to far more than its pixels need. stb would unpack it all, up to 4 GiB.
bool is_overfull_png(std::string_view bytes, ImageSize size) {
  constexpr std::size_t best_ratio = 1032;
  constexpr std::size_t zlib_header = 2;
  constexpr std::size_t chunk_frame = 12;
  constexpr std::size_t tolerated = 16U << 20U;
  // With 16 bits, and a byte for each row of each pass of interlacing.
  const std::size_t room = size.area() * rgba * 2 + size.height * 2 + tolerated;
  if (bytes.size() * best_ratio <= room) return false;
  std::string packed;
  for (std::size_t at = png_signature.size(); at + chunk_frame <= bytes.size(); at += chunk_frame + word_at(bytes, at))
    if (bytes.substr(at + 4, 4) == "IDAT") packed += bytes.substr(at + 8, word_at(bytes, at));
  if (packed.size() < zlib_header) return false;
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  const auto unpacked = std::make_unique_for_overwrite<char[]>(room);
  std::size_t length = 0;
  return libdeflate_deflate_decompress(decompressor.get(), packed.data() + zlib_header, packed.size() - zlib_header,
                                       unpacked.get(), room, &length) == LIBDEFLATE_INSUFFICIENT_SPACE;
}

/// Whether a JPEG file has no scan, or less than a bit for each block. stb would make the pixels up.
bool is_hollow_jpeg(std::string_view bytes, ImageSize size) {
  constexpr std::size_t pixels_in_a_block = 64;
  return bytes.find("\xff\xda") == std::string_view::npos || bytes.size() * 8 < size.area() / pixels_in_a_block;
}

template <typename Sample, typename Load>
std::optional<Raster<Sample>> decode_with_stb(std::string_view bytes, ImageSize size, Load load) {
  if (bytes.starts_with(png_signature) ? is_overfull_png(bytes, size) : is_hollow_jpeg(bytes, size)) return {};
  int width = 0;
  int height = 0;
  const std::unique_ptr<Sample, decltype(&stbi_image_free)> samples(
      load(data_of(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr, rgba), stbi_image_free);
  if (!samples) return {};
  Raster<Sample> image;
  image.size = {static_cast<std::size_t>(width), static_cast<std::size_t>(height)};
  image.samples.assign(samples.get(), samples.get() + image.size.area() * rgba);
  return image;
}

void append_word(std::string& out, std::size_t word) {
  for (int shift = 24; shift >= 0; shift -= 8) out += static_cast<char>(word >> shift);
}

void append_chunk(std::string& out, std::string_view type, std::string_view content) {
  append_word(out, content.size());
  const std::size_t start = out.size();
  out.append(type).append(content);
  append_word(out, libdeflate_crc32(0, out.data() + start, out.size() - start));
}

/// Each row as its difference from the row above, which suits renders and masks alike and costs next to nothing.
template <typename Sample>
std::string filtered_rows(const Raster<Sample>& image) {
  constexpr char up_filter = 2;
  const std::size_t length = image.size.width * image.channels;
  const std::vector<Sample> zeros(length);
  std::string rows(image.size.height * (1 + length * sizeof(Sample)), '\0');
  char* out = rows.data();
  for (std::size_t y = 0; y < image.size.height; ++y) {
    const Sample* row = image.at(0, y);
    const Sample* above = y == 0 ? zeros.data() : image.at(0, y - 1);
    *out++ = up_filter;
    for (std::size_t i = 0; i < length; ++i) {
      if constexpr (sizeof(Sample) == 2) *out++ = static_cast<char>((row[i] >> 8) - (above[i] >> 8));
      *out++ = static_cast<char>(row[i] - above[i]);
    }
  }
  return rows;
}

std::string compress(std::string_view bytes) {
  constexpr int level = 4;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

template <typename Sample>
std::string encode(const Raster<Sample>& image) {
  constexpr std::array<char, 4> color_types = {0, 4, 2, 6};
  constexpr std::size_t longest_chunk = std::size_t{1} << 30U;
  if (image.size.area() == 0) throw InternalError("a PNG file cannot be empty");
  std::string header;
  append_word(header, image.size.width);
  append_word(header, image.size.height);
  header += {8 * sizeof(Sample), color_types.at(image.channels - 1), 0, 0, 0};

  std::string file(png_signature);
  append_chunk(file, "IHDR", header);
  const std::string packed = compress(filtered_rows(image));
  for (std::size_t at = 0; at < packed.size(); at += longest_chunk)
    append_chunk(file, "IDAT", std::string_view(packed).substr(at, longest_chunk));
  append_chunk(file, "IEND", "");
  return file;
}

}  // namespace

std::optional<ImageSize> image_size(std::string_view bytes) {
  if (const std::optional<ImageSize> size = oversized_png(bytes)) return size;
  int width = 0;
  int height = 0;
  const bool is_read = is_webp(bytes)
                           ? WebPGetInfo(data_of(bytes), bytes.size(), &width, &height)
                           : is_for_stb(bytes) && stbi_info_from_memory(data_of(bytes), static_cast<int>(bytes.size()),
                                                                        &width, &height, nullptr);
  if (!is_read || width <= 0 || height <= 0) return {};
  return ImageSize{static_cast<std::size_t>(width), static_cast<std::size_t>(height)};
}

std::optional<Image8> decode_image(std::string_view bytes, const Budget& budget) {
  const std::optional<ImageSize> size = image_size(bytes);
  if (!size) return {};
  check_room(*size, 1, budget);
  if (!is_webp(bytes)) return decode_with_stb<std::uint8_t>(bytes, *size, stbi_load_from_memory);
  Image8 image(*size, rgba);
  if (!WebPDecodeRGBAInto(data_of(bytes), bytes.size(), image.samples.data(), image.samples.size(),
                          static_cast<int>(size->width) * rgba))
    return {};
  return image;
}

std::optional<Image16> decode_image16(std::string_view bytes, const Budget& budget) {
  const std::optional<ImageSize> size = image_size(bytes);
  if (!size) return {};
  check_room(*size, 2, budget);
  if (!is_webp(bytes)) return decode_with_stb<std::uint16_t>(bytes, *size, stbi_load_16_from_memory);
  const std::optional<Image8> narrow = decode_image(bytes, budget);
  if (!narrow) return {};
  Image16 image(narrow->size, rgba);
  std::ranges::transform(narrow->samples, image.samples.begin(), [](std::uint8_t sample) { return sample * 257; });
  return image;
}

std::string encode_png(const Image8& image) { return encode(image); }
std::string encode_png(const Image16& image) { return encode(image); }

}  // namespace pfl
