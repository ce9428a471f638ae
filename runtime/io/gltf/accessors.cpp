#include "runtime/io/gltf/accessors.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <meshoptimizer.h>

#include "runtime/base/text.h"
#include "runtime/io/context.h"

namespace pfl::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they lie");

constexpr std::size_t max_stride = 256;

/// Calls `use` with a value of the component's C++ type.
template <typename Use>
auto with_type(Component component, Use use) {
  switch (component) {
    case Component::I8: return use(std::int8_t{});
    case Component::U8: return use(std::uint8_t{});
    case Component::I16: return use(std::int16_t{});
    case Component::U16: return use(std::uint16_t{});
    case Component::U32: return use(std::uint32_t{});
    default: return use(float{});
  }
}

Component component_of(const Json& holder) {
  const std::size_t code = holder.size("componentType");
  if (code < 5120 || code > 5126 || code == 5124) fail("{} is no `componentType`", code);
  return static_cast<Component>(code);
}

Layout sparse_index_layout(const Json& sparse) {
  return Layout(Json::Object{
      {"componentType", sparse["indices"]["componentType"]}, {"count", sparse["count"]}, {"type", "SCALAR"}});
}

/// `holder` names a view and an offset in it.
void check_range(const File& file, const Json& holder, const Layout& layout) {
  const Json& view = file.entry("bufferViews", holder.size("bufferView"));
  if (layout.stride(view) < layout.element_bytes()) fail("its elements are larger than the view's `byteStride`");
  // Sizes are at most 2^53 and strides 2^8, so nothing overflows.
  const std::size_t end = holder.size("byteOffset", 0) +
                          (layout.count == 0 ? 0 : (layout.count - 1) * layout.stride(view) + layout.element_bytes());
  if (end > view.size("byteLength"))
    fail("it runs past the end of bufferViews[{}], to byte {} of {}", holder.size("bufferView"), end,
         view.size("byteLength"));
}

void check_span(const File& file, const Json& span, bool needs_bytes) {
  const std::size_t buffer = span.size("buffer");
  const std::size_t end = span.size("byteOffset", 0) + span.size("byteLength");
  const std::size_t length = file.entry("buffers", buffer).size("byteLength");
  if (end > length) fail("it runs past the end of buffers[{}], to byte {} of {}", buffer, end, length);
  if (needs_bytes && !file.buffers[buffer]) fail("the data of buffers[{}] is missing: it has no `uri`", buffer);
}

/// meshoptimizer asserts these conditions instead of reporting them.
bool is_decodable(const Json& packed) {
  const std::size_t stride = packed.size("byteStride");
  const std::string_view mode = packed.text("mode");
  const std::string_view filter = packed.text("filter", "NONE");
  if (mode == "TRIANGLES" || mode == "INDICES")
    return (stride == 2 || stride == 4) && filter == "NONE" && (mode == "INDICES" || packed.size("count") % 3 == 0);
  if (mode != "ATTRIBUTES" || stride == 0 || stride % 4 != 0 || stride > max_stride) return false;
  return filter == "OCTAHEDRAL" ? stride <= 8 : filter != "QUATERNION" || stride == 8;
}

std::string_view span_bytes(const File& file, const Json& span) {
  return file.buffers[span.size("buffer")]->substr(span.size("byteOffset", 0), span.size("byteLength"));
}

std::string unpack(const File& file, const Json& packed) {
  const std::size_t count = packed.size("count");
  const std::size_t stride = packed.size("byteStride");
  const std::string_view source = span_bytes(file, packed);
  // Even a run of zeros packs no better.
  constexpr std::size_t best_ratio = 1024;
  if (count * stride / best_ratio > source.size())
    fail("its meshopt data is damaged: {} bytes cannot hold {} elements", source.size(), count);
  file.budget->charge(count, stride, "its data");
  std::string bytes(count * stride, '\0');
  const std::string_view mode = packed.text("mode");
  decltype(&meshopt_decodeVertexBuffer) decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(source.data()), source.size()) != 0)
    fail("its meshopt data is damaged, or of a newer version");
  const std::string_view filter = packed.text("filter", "NONE");
  if (filter == "OCTAHEDRAL") {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION") {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL") {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (filter != "NONE") {
    fail("the meshopt filter `{}` cannot be read", printable(filter));
  }
  return bytes;
}

std::vector<double> read_elements(const File& file, const Json& holder, const Layout& layout) {
  file.budget->check_room(layout.count, layout.width() * sizeof(double), "its data");
  std::vector<double> numbers(layout.count * layout.width());
  if (!holder.has("bufferView")) return numbers;
  const std::size_t view = holder.size("bufferView");
  const char* start = view_bytes(file, view).data() + holder.size("byteOffset", 0);
  const std::size_t stride = layout.stride(file.entry("bufferViews", view));
  const std::size_t column_bytes = layout.column_bytes();
  with_type(layout.component, [&](auto stored) {
    double* out = numbers.data();
    for (std::size_t element = 0; element < layout.count; ++element) {
      for (std::size_t column = 0; column < layout.columns; ++column) {
        for (std::size_t row = 0; row < layout.rows; ++row) {
          std::memcpy(&stored, start + element * stride + column * column_bytes + row * sizeof stored, sizeof stored);
          *out++ = stored;
        }
      }
    }
  });
  if (layout.is_normalized)
    for (double& number : numbers) number = normalize(number, layout.component);
  return numbers;
}

std::vector<double> read_sparse_indices(const File& file, const Json& sparse, std::size_t count) {
  std::vector<double> indices = read_elements(file, sparse["indices"], sparse_index_layout(sparse));
  for (const double index : indices)
    if (index >= static_cast<double>(count)) fail("its sparse index {} is past its {} elements", index, count);
  return indices;
}

}  // namespace

Layout::Layout(const Json& accessor)
    : component(component_of(accessor)), is_normalized(accessor.flag("normalized")), count(accessor.size("count")) {
  const std::string_view type = accessor.text("type");
  if (type == "SCALAR") return;
  if (type.size() != 4 || type[3] < '2' || type[3] > '4' || !(type.starts_with("VEC") || type.starts_with("MAT")))
    fail("`{}` is no `type`", printable(type));
  rows = static_cast<std::size_t>(type[3] - '0');
  if (type.starts_with("MAT")) columns = rows;
}

std::size_t Layout::column_bytes() const {
  const std::size_t bytes = rows * with_type(component, [](auto stored) { return sizeof stored; });
  return columns == 1 ? bytes : (bytes + 3) / 4 * 4;
}

std::size_t Layout::stride(const Json& view) const {
  const std::size_t given = view.size("byteStride", 0);
  return given == 0 ? element_bytes() : given;
}

bool Layout::holds_indices() const {
  return width() == 1 && !is_normalized &&
         (component == Component::U8 || component == Component::U16 || component == Component::U32);
}

Vec4 Values::at(std::size_t element, Vec4 filler) const {
  for (std::size_t i = 0; i < std::min<std::size_t>(width, 4); ++i)
    filler[static_cast<int>(i)] = numbers[element * width + i];
  return filler;
}

double normalize(double stored, Component component) {
  if (component == Component::F32) return stored;
  return std::max(-1.0, stored / with_type(component, [](auto type) -> double {
                          return std::numeric_limits<decltype(type)>::max();
                        }));
}

double as_stored(double number, const Layout& layout) {
  if (layout.component == Component::F32) return static_cast<float>(number);
  return with_type(layout.component, [&]<typename T>(T) {
    constexpr double highest = std::numeric_limits<T>::max();
    const double whole = std::round(layout.is_normalized ? number * highest : number);
    // Draco data need not be of its accessor's type.
    return std::isnan(whole) ? 0 : std::clamp<double>(whole, std::numeric_limits<T>::lowest(), highest);
  });
}

std::string pack_elements(std::span<const double> stored, const Layout& layout, std::size_t stride) {
  std::string bytes(stored.size() / layout.width() * stride, '\0');
  const std::size_t column_bytes = layout.column_bytes();
  with_type(layout.component, [&]<typename T>(T) {
    for (std::size_t i = 0; i < stored.size(); ++i) {
      const auto number = static_cast<T>(stored[i]);
      const std::size_t within_element = i % layout.width();
      std::memcpy(&bytes[i / layout.width() * stride + within_element / layout.rows * column_bytes +
                         within_element % layout.rows * sizeof number],
                  &number, sizeof number);
    }
  });
  return bytes;
}

const Json& meshopt_of(const Json& view) {
  const Json& extensions = view["extensions"];
  return extensions[extensions.has("KHR_meshopt_compression") ? "KHR_meshopt_compression" : "EXT_meshopt_compression"];
}

std::string_view view_bytes(const File& file, std::size_t view) {
  const Json& entry = file.entry("bufferViews", view);
  if (meshopt_of(entry).is_null()) return span_bytes(file, entry);
  const std::lock_guard lock(file.unpacked_mutex);
  if (!file.unpacked.contains(view))
    file.unpacked.emplace(view, within("bufferViews", view, [&] { return unpack(file, meshopt_of(entry)); }));
  return std::string_view(file.unpacked[view]).substr(0, entry.size("byteLength"));
}

Values read_accessor(const File& file, std::size_t accessor) {
  return within("accessors", accessor, [&] {
    const Json& entry = file.entry("accessors", accessor);
    Layout layout(entry);
    Values values{layout.width(), read_elements(file, entry, layout)};
    if (const Json& sparse = entry["sparse"]; !sparse.is_null()) {
      const std::vector<double> indices = read_sparse_indices(file, sparse, layout.count);
      layout.count = indices.size();
      const std::vector<double> replacements = read_elements(file, sparse["values"], layout);
      for (std::size_t i = 0; i < indices.size(); ++i)
        std::copy_n(&replacements[i * values.width], values.width,
                    &values.numbers[static_cast<std::size_t>(indices[i]) * values.width]);
    }
    return values;
  });
}

void check_view(const File& file, const Json& view) {
  const Json& packed = meshopt_of(view);
  check_span(file, view, packed.is_null());
  if (view.size("byteStride", 0) > max_stride) fail("`byteStride` must be at most {}", max_stride);
  if (packed.is_null()) return;
  check_span(file, packed, true);
  if (!is_decodable(packed)) fail("its meshopt mode, filter, stride and count do not go together");
  if (packed.size("count") * packed.size("byteStride") < view.size("byteLength"))
    fail("its meshopt data is shorter than its `byteLength`");
  file.budget->check_room(packed.size("count"), packed.size("byteStride"), "its data");
}

void check_accessor(const File& file, const Json& accessor) {
  Layout layout(accessor);
  if (accessor.has("bufferView")) {
    check_range(file, accessor, layout);
  } else {
    file.budget->check_room(layout.count, layout.width() * sizeof(double), "its data");
  }
  const Json& sparse = accessor.object("sparse");
  if (sparse.is_null()) return;
  const Layout indices = sparse_index_layout(sparse);
  if (!indices.holds_indices()) fail("its sparse indices must be unsigned whole numbers");
  check_range(file, sparse["indices"], indices);
  read_sparse_indices(file, sparse, std::exchange(layout.count, indices.count));
  check_range(file, sparse["values"], layout);
}

}  // namespace pfl::gltf
