// Annotations in the format of cocodataset.org, with masks as uncompressed run lengths.
#include "compiler/cli/batch/summaries.h"
#include "runtime/base/staged_files.h"
#include "runtime/image/image.h"
#include "runtime/io/recipe_json.h"
#include "runtime/scene/class_names.h"

namespace pfl::cli {
namespace {

/// By instance: the lengths of the runs without and with it, in turn, down the columns from the left.
std::map<std::size_t, Json::Array> run_lengths(const Image16& mask) {
  std::map<std::size_t, Json::Array> runs;
  std::map<std::size_t, std::size_t> covered;
  const auto value_at = [&](std::size_t place) { return *mask.at(place / mask.size.height, place % mask.size.height); };
  for (std::size_t first = 0, end = 0; first < mask.size.area(); first = end) {
    const std::size_t instance = value_at(first);
    while (end < mask.size.area() && value_at(end) == instance) ++end;
    if (instance == 0) continue;
    runs[instance].emplace_back(first - std::exchange(covered[instance], end));
    runs[instance].emplace_back(end - first);
  }
  for (const auto& [instance, end] : covered)
    if (end < mask.size.area()) runs[instance].emplace_back(mask.size.area() - end);
  return runs;
}

class ListWriter {
 public:
  ListWriter(GrowingFile& file, std::string_view key) : file_(file) { file_.append(fmt::format(",\n\"{}\": [", key)); }

  /// Gives the item its `id`, from 1.
  void add(Json::Object item) {
    item.emplace(item.begin(), "id", ++count_);
    file_.append((count_ == 1 ? "\n  " : ",\n  ") + Json(std::move(item)).to_text());
  }
  void close() { file_.append("\n]"); }

 private:
  GrowingFile& file_;
  std::size_t count_ = 0;
};

}  // namespace

void write_coco(const BatchFolder& folder, const Records& records, const Catalog& catalog) {
  const auto for_each_picture = [&](const auto& visit) {
    records([&](const Json& record) {
      for (const Json& snapshot : record["snapshots"].items())
        if (snapshot.has("picture")) visit(record, snapshot, snapshot["picture"]);
    });
  };
  GrowingFile file(folder.path() / "coco.json");
  file.append(fmt::format(R"({{"info": {{"description": "Made by PFL {}", "version": "{}"}}, "licenses": [])",
                          pfl_version(), batch_format_version));

  ListWriter categories(file, "categories");
  for (const ClassFacts& facts : catalog.all())
    categories.add({{"name", spelled_class(facts.saved_name)}, {"supercategory", spelled_class(facts.parent)}});
  categories.close();

  ListWriter images(file, "images");
  for_each_picture([&](const Json& record, const Json& snapshot, const Json& picture) {
    images.add({{"file_name", picture["color"]},
                {"width", picture["width"]},
                {"height", picture["height"]},
                {"item", record["name"]},
                {"snapshot", snapshot["name"]}});
  });
  images.close();

  ListWriter annotations(file, "annotations");
  std::size_t image_id = 0;
  const Budget budget;
  for_each_picture([&](const Json&, const Json&, const Json& picture) {
    ++image_id;
    const Path path = folder.path() / picture.text("instances");
    const std::optional<Image16> mask = decode_image16(disk_files().read(path, budget), budget);
    if (!mask)
      throw Error(fmt::format("{} is damaged", path.string()), "delete it, and the same command makes it again");
    std::map<std::size_t, Json::Array> runs = run_lengths(*mask);
    for (const Json& object : picture["objects"].items())
      annotations.add({{"image_id", image_id},
                       {"category_id", object["category"]},
                       {"instance", object["instance"]},
                       {"bbox", object["bbox"]},
                       {"area", object["pixels"]},
                       {"iscrowd", 0},
                       {"segmentation", Json::Object{{"size", Json::Array{mask->size.height, mask->size.width}},
                                                     {"counts", std::move(runs[object.size("instance")])}}}});
  });
  annotations.close();
  file.append("}\n");
  file.commit();
}

}  // namespace pfl::cli
