#include "runtime/io/gltf/primitive.h"

#include <numeric>

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "runtime/base/error.h"

namespace pfl::gltf {
namespace {

/// The larger of the numbers of faces and of vertices that the data starts with, or 0 if it does not.
std::size_t claimed_count(draco::DecoderBuffer buffer) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) return 0;
  const auto version = DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor);
  // glTF allows no other.
  if (version != DRACO_BITSTREAM_VERSION(2, 2)) return 0;
  draco::GeometryMetadata metadata;
  if ((header.flags & METADATA_FLAG_MASK) != 0 && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
    return 0;
  std::uint8_t traversal = 0;
  if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal)) return 0;
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  return draco::DecodeVarint(&first, &buffer) && draco::DecodeVarint(&second, &buffer) ? std::max(first, second) : 0;
}

std::unique_ptr<draco::Mesh> decode_draco(std::string_view bytes, const Budget& budget) {
  // The decoder's tables of corners, and the mesh.
  constexpr std::size_t bytes_for_each = 100;
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  try {
    const std::size_t count = claimed_count(buffer);
    budget.check_room(count, bytes_for_each, fmt::format("its Draco data, of {} faces or vertices,", count));
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (decoded.ok()) return std::move(decoded).value();
  } catch (const Error&) {
    throw;
  } catch (const std::exception&) {
    // Draco allocates for whatever counts the data claims.
    fail("its Draco data is damaged or too large");
  }
  fail("its Draco data is damaged");
}

}  // namespace

PrimitiveReader::PrimitiveReader(const File& file, const Json& primitive) : file_(file), primitive_(primitive) {
  if (!primitive["attributes"].has("POSITION")) return;
  vertex_count_ = file.entry("accessors", primitive["attributes"].size("POSITION")).size("count");
  if (const Json& packed = primitive["extensions"][draco_extension]; !packed.is_null()) {
    draco_ = decode_draco(view_bytes(file, packed.size("bufferView")), *file.budget);
    // Some encoders leave the accessors with the count from before they merged or split vertices.
    vertex_count_ = draco_->num_points();
  }
}

PrimitiveReader::~PrimitiveReader() = default;

std::optional<Values> PrimitiveReader::attribute(std::string_view name) const {
  if (vertex_count_ == 0 || !primitive_["attributes"].has(name)) return {};
  const std::size_t accessor = primitive_["attributes"].size(name);
  const Json& packed = primitive_["extensions"][draco_extension]["attributes"];
  if (!draco_ || !packed.has(name)) {
    Values values = read_accessor(file_, accessor);
    if (values.count() != vertex_count_) fail("`{}` has another length than its Draco data", name);
    return values;
  }

  const Layout layout(file_.entry("accessors", accessor));
  const draco::PointAttribute* source = draco_->GetAttributeByUniqueId(index_in(packed, name));
  if (!source || source->num_components() != layout.width()) fail("its Draco data has no fitting `{}`", name);
  file_.budget->check_room(vertex_count_, layout.width() * sizeof(double), "its data");
  Values values{layout.width(), std::vector<double>(vertex_count_ * layout.width())};
  for (std::uint32_t i = 0; i < vertex_count_; ++i) {
    const draco::AttributeValueIndex stored = source->mapped_index(draco::PointIndex(i));
    if (stored.value() >= source->size() || !source->ConvertValue(stored, &values.numbers[i * values.width]))
      fail("its Draco data is damaged");
  }
  if (layout.is_normalized && !source->normalized() && source->data_type() != draco::DT_FLOAT32)
    for (double& number : values.numbers) number = normalize(number, layout.component);
  return values;
}

std::vector<Index> PrimitiveReader::indices() const {
  std::vector<Index> order;
  if (vertex_count_ == 0) return order;
  if (draco_) {
    for (draco::FaceIndex face(0); face < draco_->num_faces(); ++face) {
      for (const draco::PointIndex& corner : draco_->face(face)) {
        if (corner.value() >= vertex_count_) fail("its Draco data is damaged");
        order.push_back(corner.value());
      }
    }
  } else if (primitive_.has("indices")) {
    for (const double index : read_accessor(file_, primitive_.size("indices")).numbers)
      order.push_back(static_cast<Index>(index));
  } else {
    order.resize(vertex_count_);
    std::iota(order.begin(), order.end(), 0);
  }
  return order;
}

std::vector<Triangle> PrimitiveReader::triangles() const {
  const Mode mode = draco_ ? Mode::Triangles : mode_of(primitive_);
  std::vector<Triangle> found;
  if (mode < Mode::Triangles) return found;
  const std::vector<Index> order = indices();
  for (std::size_t i = 0; i + 2 < order.size(); i += mode == Mode::Triangles ? 3 : 1) {
    Triangle triangle = {order[mode == Mode::TriangleFan ? 0 : i], order[i + 1], order[i + 2]};
    if (mode == Mode::TriangleStrip && i % 2 == 1) std::swap(triangle[1], triangle[2]);
    found.push_back(triangle);
  }
  return found;
}

}  // namespace pfl::gltf
