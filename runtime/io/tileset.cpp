#include "runtime/io/tileset.h"

#include <algorithm>
#include <bit>

#include "runtime/base/error.h"
#include "runtime/base/hash.h"
#include "runtime/base/temporary_files.h"
#include "runtime/base/text.h"
#include "runtime/io/geo/map_frame.h"

namespace pfl {
namespace {

constexpr int record_version = 1;
/// One file lists up to 16 by 16 tiles or files, which is all that a join holds in memory for each step of its depth.
constexpr int halvings_in_a_file = 4;

/// 3D Tiles has z up, and turns glTF's y to that.
Json volume_of(const Bounds& bounds) {
  constexpr double least_half = 0.5;
  const Vec3 middle = bounds.center();
  const Vec3 half = glm::max(bounds.size() / 2.0, Vec3(least_half));
  return Json::Object{{"box", Json::Array{middle.x, 0 - middle.z, middle.y, half.x, 0, 0, 0, half.z, 0, 0, 0, half.y}}};
}

/// One without content is always to be opened, so its error is as large as it is.
Json empty_node(const Bounds& bounds) {
  return Json::Object{
      {"boundingVolume", volume_of(bounds)}, {"geometricError", glm::length(bounds.size())}, {"refine", "REPLACE"}};
}

std::vector<TileRange> quarters_of(const TileRange& range) {
  const std::int64_t x = range.first_x + (range.last_x - range.first_x) / 2;
  const std::int64_t z = range.first_z + (range.last_z - range.first_z) / 2;
  std::vector<TileRange> quarters{{range.first_x, range.first_z, x, z},
                                  {x + 1, range.first_z, range.last_x, z},
                                  {range.first_x, z + 1, x, range.last_z},
                                  {x + 1, z + 1, range.last_x, range.last_z}};
  std::erase_if(quarters, [](const TileRange& part) { return part.count() == 0; });
  return quarters;
}

void write_text(const Path& path, const Json& json) {
  const std::string text = json.to_text() + '\n';
  disk_files().write(std::array{OutputFile{path, {text}}});
}

void remove_files(const Path& folder, const std::function<bool(const Path&)>& is_unwanted) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored))
    if (is_unwanted(entry.path().filename())) std::filesystem::remove(entry.path(), ignored);
}

}  // namespace

WorldTile TileFolder::tile_at(const TileRange& range, std::int64_t index) const {
  return {range.first_x + index % range.columns(), range.first_z + index / range.columns(), settings_.size};
}

std::string TileFolder::content_uri(const WorldTile& tile) {
  return fmt::format("tiles/{}/{}/level{}.glb", tile.x, tile.z, tile.level);
}

Path TileFolder::record_path(const WorldTile& tile) const { return content_path(tile).replace_filename("tile.json"); }

std::string TileFolder::stamp() const {
  const std::uint64_t shape =
      hash_combine(std::bit_cast<std::uint64_t>(settings_.size), static_cast<std::uint64_t>(settings_.levels));
  return fmt::format("{:016x}", hash_combine(settings_.fingerprint, shape));
}

std::optional<Bounds> TileFolder::finished(const WorldTile& tile) const {
  const Path path = record_path(tile);
  if (!disk_files().is_file(path)) return std::nullopt;
  try {
    const Json record = Json::parse(disk_files().read(path, Budget()), path.string());
    if (record["version"] != record_version || record["made_with"] != stamp()) return std::nullopt;
    const std::vector<double> sizes = record.numbers("bytes", static_cast<std::size_t>(settings_.levels));
    for (WorldTile level = tile; const double size : sizes) {
      std::error_code ignored;
      if (static_cast<double>(std::filesystem::file_size(content_path(level), ignored)) != size) return std::nullopt;
      ++level.level;
    }
    const std::vector<double> ends = record.numbers("bounds", 6);
    if (ends.empty() || sizes.empty()) return std::nullopt;
    return Bounds{{ends[0], ends[1], ends[2]}, {ends[3], ends[4], ends[5]}};
  } catch (const Error&) {
    // A machine that loses its power can leave a record damaged. Its tile is made again.
    return std::nullopt;
  }
}

void TileFolder::start(const WorldTile& tile) const { remove_files(record_path(tile).parent_path(), is_leftover); }

void TileFolder::finish(const WorldTile& tile, Bounds bounds, StagedFiles& levels) const {
  // By another process, meanwhile.
  if (finished(tile)) return;
  std::error_code ignored;
  // The old list would mix tiles of two worlds.
  if (std::filesystem::remove(record_path(tile), ignored)) std::filesystem::remove(folder_ / "tileset.json", ignored);
  levels.commit();
  remove_files(record_path(tile).parent_path(), [&](const Path& name) {
    constexpr std::string_view start = "level";
    const std::string stem = name.stem().string();
    return stem.starts_with(start) && name.extension() == ".glb" &&
           parse_int(stem.substr(start.size())) >= settings_.levels;
  });

  const Vec3 corner = Vec3(tile.x, 0, tile.z) * tile.size;
  if (bounds.is_empty()) bounds = {corner, corner + Vec3(tile.size, 0, tile.size)};
  Json::Array sizes;
  for (WorldTile level = tile; level.level < settings_.levels; ++level.level)
    sizes.emplace_back(std::filesystem::file_size(content_path(level)));
  const auto& [low, high] = bounds;
  write_text(record_path(tile), Json::Object{{"version", record_version},
                                             {"made_with", stamp()},
                                             {"bytes", std::move(sizes)},
                                             {"bounds", Json::Array{low.x, low.y, low.z, high.x, high.y, high.z}}});
}

TileFolder::Branch TileFolder::leaf(WorldTile tile) const {
  const std::optional<Bounds> bounds = finished(tile);
  if (!bounds) fail("the tile {},{} is not finished", tile.x, tile.z);
  // At a viewer's usual 16 pixels of error, level 1 gives way about one tile's width from the eye.
  double error = settings_.size / 64;
  Json finer;
  for (; tile.level < settings_.levels; ++tile.level) {
    Json node = empty_node(*bounds);
    node.set("geometricError", tile.level == 0 ? 0 : std::exchange(error, error * 2.5));
    node.set("content", Json::Object{{"uri", content_uri(tile)}});
    if (tile.level > 0) node.edit("children").push(std::move(finer));
    finer = std::move(node);
  }
  return {std::move(finer), *bounds};
}

TileFolder::Branch TileFolder::branch(const TileRange& range, int depth, const Budget& budget) const {
  budget.poll();
  if (range.count() == 1 && depth > 0) return leaf(tile_at(range, 0));
  Bounds bounds;
  Json::Array children;
  for (const TileRange& quarter : quarters_of(range)) {
    Branch child = branch(quarter, depth + 1, budget);
    bounds.include(child.bounds);
    children.push_back(std::move(child.node));
  }
  Branch whole{empty_node(bounds), bounds};
  whole.node.set("children", std::move(children));
  if (depth == 0 || depth % halvings_in_a_file != 0) return whole;
  const std::string name =
      fmt::format("tileset_{}_{}_{}_{}.json", range.first_x, range.first_z, range.last_x, range.last_z);
  write_tileset(name, whole);
  whole.node.erase("children");
  whole.node.set("content", Json::Object{{"uri", name}});
  return whole;
}

void TileFolder::write_tileset(const std::string& name, const Branch& root) const {
  write_text(folder_ / name, Json::Object{{"asset", Json::Object{{"version", "1.1"}}},
                                          {"geometricError", 8 * glm::length(root.bounds.size())},
                                          {"root", root.node}});
}

void TileFolder::join(const TileRange& range, const Budget& budget) const {
  Branch root = branch(range, 0, budget);
  if (settings_.origin) {
    const Mat4 frame = geo::earth_frame_at(*settings_.origin);
    for (int i = 0; i < 16; ++i) root.node.edit("transform").push(frame[i / 4][i % 4]);
  }
  write_tileset("tileset.json", root);
}

void TileFolder::tidy() const { remove_files(folder_, is_leftover); }

}  // namespace pfl
