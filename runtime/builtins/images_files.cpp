// Pictures and colour tables from files, pictures to files, and pictures that a run keeps.
#include "runtime/builtins/images.h"
#include "runtime/builtins/run_context.h"
#include "runtime/builtins/sandbox.h"
#include "runtime/builtins/saving.h"
#include "runtime/builtins/topics.h"
#include "runtime/image/color_table.h"
#include "runtime/image/sampling.h"

namespace pfl {

template <>
struct OpaqueContent<ColorTable> {
  static constexpr const char* name = "ColorTable";
  static std::size_t byte_size(const ColorTable& table) { return table.byte_size(); }
};

namespace {

using TableValue = std::shared_ptr<const ColorTable>;

Encoding encoding_of(bool is_srgb) { return is_srgb ? Encoding::Srgb : Encoding::Linear; }

Image16 read_pixels(Context& context, const NativeCall& call, std::string_view name, std::size_t channels) {
  const auto [files, path] = locate_data_file(context, call, name);
  const std::string bytes = files.read(path, context.budget());
  const std::optional<ImageSize> size = image_size(bytes);
  if (!size) fail("{} is not a PNG, JPEG or WebP image", path.string());
  checked_picture_size(context, static_cast<Int>(size->width), static_cast<Int>(size->height), channels);
  std::optional<Image16> pixels = decode_image16(bytes, context.budget());
  if (!pixels) fail("the image {} is damaged or cut short", path.string());
  return std::move(*pixels);
}

void save_png(RunContext& run, const NativeCall& call, std::string_view name, std::string bytes) {
  save_later(run, call, name, "a picture", {".png"}, std::move(bytes));
}

void add_reading(Registry& registry) {
  registry.add({"read_image(path, srgb = true)",
                "A PNG, JPEG or WebP file, found as by `read_csv`. Turn `srgb` off for data, such as a normal map.",
                R"(read_image("swatch.png").pixel(0, 0).hex())", "#ff8000"},
               [](Context& context, const NativeCall& call, std::string_view path, bool is_srgb) {
                 return as_value(decoded(read_pixels(context, call, path, 4), encoding_of(is_srgb)));
               });
  registry.add({"read_grid(path)", "The grey levels of such a file as they are stored, from 0 to 1, with all 16 bits.",
                R"(read_grid("swatch.png").max())", "1"},
               [](Context& context, const NativeCall& call, std::string_view path) {
                 return as_value(decoded_grid(read_pixels(context, call, path, 1)));
               });
  registry.add_type<TableValue>("ColorTable");
  registry.add({"read_color_table(path)", "A .cube file, with a 3D table or a curve for each channel.",
                R"(color("#f00").graded(read_color_table("negative.cube")).hex())", "#00ffff"},
               [](Context& context, const NativeCall& call, std::string_view name) {
                 const auto [files, path] = locate_data_file(context, call, name);
                 const std::string text = files.read(path, context.budget());
                 context.budget().check_room(text.size(), sizeof(double), "the rows of a colour table");
                 return as_value(ColorTable(text, path.string()));
               });
  registry.add({"graded(c, table)", "Looked up in a colour table, which takes and gives sRGB.",
                R"(read_image("swatch.png").graded(read_color_table("negative.cube")).pixel(1, 0).hex())", "#000000"},
               [](const Color& color, const TableValue& table) { return table->graded(color); });
  registry.add({"graded(image, table)"}, [](Context& context, const ImageValue& image, const TableValue& table) {
    const Budget& budget = room_for(context, *image);
    Picture result(image->size);
    for (std::size_t i = 0; i < result.samples.size(); i += 4) {
      budget.poll();
      store(table->graded(color_at(&image->samples[i])), &result.samples[i]);
    }
    return as_value(std::move(result));
  });
}

template <typename Kind>
std::string key_for(std::string_view key) {
  return fmt::format("{} {}", OpaqueContent<Kind>::name, key);
}

/// Held while a store is used.
std::mutex storing;

/// The library's few pictures that depend on nothing but their keys last as long as the process, so that a batch or a
/// viewer makes them once.
auto& store_for(RunContext& run, std::string_view key) {
  static auto& constant = *new decltype(run.shared.kept_pictures);
  return key.starts_with("std.constant ") ? constant : run.shared.kept_pictures;
}

template <typename Kind>
constexpr auto recall = [](RunContext& run, std::string_view key) -> std::optional<std::shared_ptr<const Kind>> {
  const std::lock_guard lock(storing);
  const auto& store = store_for(run, key);
  const auto found = store.find(key_for<Kind>(key));
  if (found == store.end()) return {};
  return std::static_pointer_cast<const Kind>(found->second);
};

/// Of two threads that made the same picture, both go on with the first one's.
template <typename Kind>
constexpr auto keep = [](RunContext& run, const std::shared_ptr<const Kind>& picture, std::string_view key) {
  const std::lock_guard lock(storing);
  return std::static_pointer_cast<const Kind>(
      store_for(run, key).try_emplace(key_for<Kind>(key), picture).first->second);
};

}  // namespace

void add_image_files(Registry& registry) {
  registry.start_topic("Images");
  add_reading(registry);
  registry.add({"save(image, path, srgb = true)",
                "Writes a PNG file with the run's other outputs, so not if the run fails. The path starts from the "
                "working folder. A grid is saved in 16 bits of grey.",
                R"(if false { blank_image(2, 2).save("blank.png"); } print("not yet");)", "not yet"},
               [](RunContext& run, const NativeCall& call, const ImageValue& image, std::string_view path,
                  bool is_srgb) { save_png(run, call, path, encode_png(encoded(*image, encoding_of(is_srgb)))); });
  registry.add({"save(grid, path)"},
               [](RunContext& run, const NativeCall& call, const GridValue& grid, std::string_view path) {
                 save_png(run, call, path, encode_png(encoded(*grid)));
               });
  registry.having(Effects::ChangesScene, {"save"});
  registry.add({"_kept_grid(key)"}, recall<Grid>);
  registry.add({"_kept_image(key)"}, recall<Picture>);
  registry.add({"_keep(grid, key)"}, keep<Grid>);
  registry.add({"_keep(image, key)"}, keep<Picture>);
}

}  // namespace pfl
