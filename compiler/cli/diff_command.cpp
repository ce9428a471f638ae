// `pfl diff`.
#include <array>

#include <fmt/ranges.h>

#include "compiler/cli/command.h"
#include "runtime/base/text.h"
#include "runtime/io/change_list.h"
#include "runtime/io/recipe_json.h"
#include "runtime/io/scene_file.h"

namespace pfl::cli {
namespace {

std::string assignments(const Json& values) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : values.members()) parts.push_back(name + " = " + value.to_text());
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string text_in(const Json& value) { return value.as<std::string>() ? *value.as<std::string>() : value.to_text(); }

std::string in_words(const Json& recipe) {
  std::string text = fmt::format("pfl {}, seed {}", text_in(recipe["pfl"]), recipe["seed"].to_text());
  if (!recipe["parameters"].members().empty()) text += ", " + assignments(recipe["parameters"]);
  for (const char* lead = ": "; const Json& call : recipe["filters"].items())
    text += fmt::format("{}{}({})", std::exchange(lead, ", "), text_in(call["name"]), assignments(call["arguments"]));
  return printable(text);
}

std::string line_for(const ChangeRow& row) {
  std::string line = fmt::format("{:<10}  {:<10}  ", name_of(row.deed), row.id);
  if (row.class_name != "Object") line += printable(row.class_name) + " ";
  line += printable(Json(row.name).to_text());
  constexpr double least_shown = 1e-5;
  if (const double way = glm::distance(row.former_position.value_or(row.position), row.position); way >= least_shown)
    line += fmt::format(", by {:.3g}", way);
  return line + "\n";
}

class DiffCommand final : public Command {
 public:
  DiffCommand() : Command("diff", "List the objects that differ between two scenes") {}

  void declare(Options& options) override {
    options.add("old", "", "The first scene: .glb, .gltf or .obj", [this](const Path& path) { paths_[0] = path; })
        .is_required = true;
    options.add("new", "", "The second: .glb, .gltf or .obj", [this](const Path& path) { paths_[1] = path; })
        .is_required = true;
    options.add_flag("--summary", "Only count the differences", only_counts_);
    declare_common(options);
  }

  void perform(const Session& session) override {
    Warnings warnings;
    const Scene before = load_scene(disk_files(), paths_[0], session.budget, {}, warnings);
    const Scene after = load_scene(disk_files(), paths_[1], session.budget, {}, warnings);
    session.diagnostics.warn_of(warnings);
    const std::vector<ChangeRow> rows = list_changes(before, after, differences_of_files(before, after), nullptr);
    std::map<Deed, std::size_t> counts;
    for (const ChangeRow& row : rows) ++counts[row.deed];
    const auto listed = only_counts_ ? std::span<const ChangeRow>() : std::span(rows);
    const std::array recipes{saved_recipes(before), saved_recipes(after)};
    as_json ? report(listed, counts, recipes, session.console) : print(listed, counts, recipes, session.console);
  }

 private:
  using Recipes = std::array<std::span<const Json>, 2>;

  static void report(std::span<const ChangeRow> rows, const std::map<Deed, std::size_t>& counts, const Recipes& recipes,
                     Console& console) {
    Json::Array changes(rows.size());
    std::ranges::transform(rows, changes.begin(), change_json);
    Json::Object numbers;
    for (const auto& [deed, count] : counts) numbers.emplace_back(name_of(deed), count);
    const auto listed = [](std::span<const Json> all) { return Json::Array(all.begin(), all.end()); };
    console.report("made", Json(Json::Object{{"old", listed(recipes[0])}, {"new", listed(recipes[1])}}).to_text());
    console.report("counts", Json(std::move(numbers)).to_text());
    console.report("changes", Json(std::move(changes)).to_text());
  }

  static void print(std::span<const ChangeRow> rows, const std::map<Deed, std::size_t>& counts, const Recipes& recipes,
                    Console& console) {
    const auto [old_only, new_only] = std::ranges::mismatch(recipes[0], recipes[1]);
    for (const Json& recipe : std::span(old_only, recipes[0].end())) console.print("- " + in_words(recipe) + "\n");
    for (const Json& recipe : std::span(new_only, recipes[1].end())) console.print("+ " + in_words(recipe) + "\n");
    for (const ChangeRow& row : rows) console.print(line_for(row));
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [deed, count] : counts) parts.push_back(fmt::format("{} {}", count, name_of(deed)));
    console.print((parts.empty() ? "no differences" : list_in_words(parts, "and")) + "\n");
  }

  std::array<Path, 2> paths_;
  bool only_counts_ = false;
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace pfl::cli
