#include <algorithm>
#include <array>
#include <map>

#include "compiler/cli/inspection.h"
#include "runtime/base/text.h"
#include "runtime/scene/class_names.h"
#include "runtime/scene/short_id.h"

namespace pfl::cli {
namespace {

/// A tree with more objects than this is folded, and then cut at the depth that keeps it within `most_lines`.
constexpr std::size_t most_unfolded = 300, most_lines = 1000;
constexpr std::size_t most_alike = 3, most_siblings = 100, most_unknown = 10;
constexpr std::size_t widest_label = 56, deepest_indent = 24, longest_name = 120;

struct Line {
  /// `no_id` for a line that stands for `hidden` objects.
  ObjectId id;
  std::size_t depth, hidden = 0;
};

std::string length_text(double metres) {
  return fmt::format("{:.{}f}", metres, metres < 10 ? 2 : metres < 100 ? 1 : 0);
}

std::string share_text(double share) { return fmt::format("{:.{}f}%", share * 100, share < 0.1 ? 1 : 0); }

std::string name_text(std::string_view name) {
  if (name.empty()) return "(no name)";
  std::string text = printable(name);
  std::ranges::replace(text, '\t', ' ');
  std::string_view rest = text;
  for (std::size_t count = 0; count < longest_name && !rest.empty(); ++count) take_character(rest);
  return rest.empty() ? text : text.substr(0, text.size() - rest.size()) + "…";
}

class TreePrinter {
 public:
  TreePrinter(const Inspection& inspection, const TreeOptions& options)
      : scene_(inspection.scene),
        census_(inspection.census),
        understanding_(inspection.understanding),
        folds_(!options.shows_all && census_.order().size() > most_unfolded),
        counts_(scene_.id_count(), 1) {
    for (std::size_t i = census_.order().size(); i-- > 0;)
      for (const ObjectId below : census_.listed_below(census_.order()[i]))
        counts_[census_.order()[i]] += counts_[below];
    list_lines();
    depth_ = options.depth.value_or(folds_ ? depth_that_fits() : SIZE_MAX);
    std::erase_if(lines_, [&](const Line& line) { return line.depth >= depth_; });
  }

  void print(Console& console) const {
    std::size_t label_width = 4;
    std::size_t class_width = 5;
    std::size_t shown = 0;
    for (const Line& line : lines_) {
      if (line.id == no_id) continue;
      ++shown;
      label_width = std::max(label_width, std::min(count_characters(label(line)), widest_label));
      class_width = std::max(class_width, spelled_class(scene_, scene_[line.id].class_id).size());
    }
    const auto print_row = [&](const std::array<std::string, 6>& cells) {
      const std::string row = fmt::format("{:10}  {:{}}  {:{}}  {:>4}  {:21}  {}", cells[0], cells[1], label_width,
                                          cells[2], class_width, cells[3], cells[4], cells[5]);
      console.print(row.substr(0, row.find_last_not_of(' ') + 1) + "\n");
    };
    print_row({"ID", "NAME", "CLASS", "SURE", "SIZE IN METRES", "REASON"});
    for (const Line& line : lines_) {
      scene_.budget().poll();
      print_row(line.id == no_id ? std::array<std::string, 6>{"", label(line)} : cells_of(line));
    }
    if (shown < census_.order().size())
      console.print(fmt::format("{} not shown; --all lists every one, and --depth chooses how many levels\n",
                                counted(census_.order().size() - shown, "object")));
  }

 private:
  /// Objects are alike if only the numbers in their names differ.
  std::pair<ClassId, std::string> likeness(ObjectId id) const {
    std::string letters = scene_[id].name;
    std::erase_if(letters, [](char c) { return is_digit(c) || c == '.' || c == '_' || c == ' '; });
    return {scene_[id].class_id, letters};
  }

  std::vector<Line> lines_below(ObjectId parent, std::size_t depth) const {
    std::vector<Line> lines;
    std::map<std::pair<ClassId, std::string>, std::size_t> seen;
    std::size_t hidden = 0;
    for (const ObjectId id : census_.listed_below(parent)) {
      if (folds_ && (lines.size() == most_siblings || ++seen[likeness(id)] > most_alike)) {
        ++hidden;
      } else {
        lines.push_back({id, depth});
      }
    }
    if (hidden > 0) lines.push_back({no_id, depth, hidden});
    return lines;
  }

  void list_lines() {
    std::vector<Line> pending;
    const auto push_below = [&](ObjectId id, std::size_t depth) {
      const std::vector<Line> below = lines_below(id, depth);
      pending.insert(pending.end(), below.rbegin(), below.rend());
    };
    for (push_below(Scene::root, 0); !pending.empty();) {
      const Line line = lines_.emplace_back(pending.back());
      pending.pop_back();
      if (line.id != no_id) push_below(line.id, line.depth + 1);
    }
  }

  std::size_t depth_that_fits() const {
    std::map<std::size_t, std::size_t> lines_by_depth;
    for (const Line& line : lines_) ++lines_by_depth[line.depth];
    for (std::size_t total = 0; const auto& [depth, count] : lines_by_depth) {
      total += count;
      if (total > most_lines) return depth;
    }
    return SIZE_MAX;
  }

  std::string label(const Line& line) const {
    std::string text(2 * std::min(line.depth, deepest_indent), ' ');
    if (line.id == no_id) return text + fmt::format("… and {} more", line.hidden);
    const Object& object = scene_[line.id];
    text += name_text(object.name);
    if (object.kind != ObjectKind::Node) text += object.kind == ObjectKind::Part ? " [part]" : " [group]";
    if (object.role == Role::LowerDetail) text += " [lower detail]";
    if (understanding_.is_locked(line.id)) text += " [locked]";
    if (line.depth + 1 == depth_ && counts_[line.id] > 1) text += fmt::format(" (+{})", counts_[line.id] - 1);
    return text;
  }

  std::array<std::string, 6> cells_of(const Line& line) const {
    const Finding finding = finding_of(scene_, line.id);
    const ClassId class_id = scene_[line.id].class_id;
    const Vec3 size = census_.bounds(line.id).size();
    std::string reason = finding.reason;
    const auto add = [&reason](std::string_view more) {
      reason += fmt::format("{}{}", reason.empty() ? "" : "; ", more);
    };
    if (!finding.substances.empty()) add(ascii_lower(spelled_class(scene_, finding.substances[0].substance)));
    if (finding.exposure == Exposure::Inside) add("inside");
    if (finding.exposure == Exposure::Hidden) add("hidden");
    return {short_id(scene_, line.id),
            label(line),
            class_id == object_class ? "-" : printable(spelled_class(scene_, class_id)),
            class_id == object_class ? "" : fmt::format("{:.2f}", finding.confidence),
            census_.bounds(line.id).is_empty()
                ? ""
                : fmt::format("{} x {} x {}", length_text(size.x), length_text(size.y), length_text(size.z)),
            printable(reason)};
  }

  const Scene& scene_;
  const Census& census_;
  const Understanding& understanding_;
  bool folds_;
  /// By id: the object and all that is listed below it.
  std::vector<std::size_t> counts_;
  std::vector<Line> lines_;
  std::size_t depth_ = SIZE_MAX;
};

std::string scale_line(const Inspection& inspection) {
  const std::string unit = fmt::format("Scale: 1 unit is {:.4g} m", inspection.scene.metres_per_unit());
  switch (inspection.understanding.scale_source) {
    case ScaleSource::Given: return unit + ", as given";
    case ScaleSource::Saved: return unit + ", as saved in the file";
    case ScaleSource::Estimated: return unit + ", estimated: " + printable(inspection.understanding.scale_reason);
    default: return unit + ", as nothing clearly disagrees";
  }
}

std::string class_counts(const Inspection& inspection) {
  std::map<std::string_view, std::size_t> counts;
  for (const ObjectId id : inspection.census.order())
    if (const ClassId class_id = inspection.scene[id].class_id; class_id != object_class)
      ++counts[spelled_class(inspection.scene, class_id)];
  std::string text;
  for (const auto& [name, count] : counts) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, name);
  return text.empty() ? "none" : printable(text);
}

void print_unknown(const Inspection& inspection, Console& console) {
  const auto& [scene, understanding, census] = inspection;
  const std::vector<ObjectId>& unknown = census.unknown();
  if (unknown.empty()) {
    console.print("Unknown: nothing\n");
    return;
  }
  console.print(fmt::format("Unknown: {}, with {} of the area; --write-map gives a file to name them in\n",
                            counted(unknown.size(), "object"), share_text(census.unknown_share())));
  for (const ObjectId id : std::span(unknown).first(std::min(unknown.size(), most_unknown)))
    console.print(fmt::format("{}  {:>5}  {}\n", short_id(scene, id), share_text(census.area(id) / census.drawn_area()),
                              name_text(scene[id].name)));
  if (unknown.size() > most_unknown) console.print(fmt::format("… and {} smaller\n", unknown.size() - most_unknown));
}

}  // namespace

void print_inspection(const Inspection& inspection, const TreeOptions& options, Console& console) {
  TreePrinter(inspection, options).print(console);
  console.print(fmt::format("\n{}\nClasses: {}\n", scale_line(inspection), class_counts(inspection)));
  print_unknown(inspection, console);
}

}  // namespace pfl::cli
