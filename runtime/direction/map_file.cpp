#include "runtime/direction/map_file.h"

#include <algorithm>
#include <set>

#include "runtime/base/text.h"
#include "runtime/classify/lexicon.h"
#include "runtime/scene/class_names.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

constexpr std::string_view substance_class = "std.Substance";

std::string text_of(const SheetRow& row, std::string_view column) {
  const Datum* cell = row.find(column);
  return cell ? std::string(trim(text_in(*cell))) : std::string();
}

std::optional<Anchor> anchor_of(const SheetRow& row) {
  const std::optional<Anchor> anchor = Anchor::parse(text_of(row, "anchor"));
  return anchor && anchor->id == digest(ascii_lower(text_of(row, "id"))) ? anchor : std::nullopt;
}

std::string spelled(const ClassFacts& facts) { return std::string(spelled_class(facts.saved_name)); }

bool is_substance(const Catalog& catalog, const ClassFacts* facts) {
  while (facts && facts->saved_name != substance_class) facts = catalog.find(facts->parent);
  return facts != nullptr;
}

class RowChecker {
 public:
  RowChecker(const MapSheet& sheet, const Catalog& catalog, std::span<const std::string> filters,
             Diagnostics& diagnostics)
      : sheet_(sheet), catalog_(catalog), filters_(filters), diagnostics_(diagnostics) {}

  MapRow check(std::size_t index) {
    const SheetRow& written = sheet_.rows[index];
    for (const char* column : {"id", "name", "material"})
      if (const Datum* cell = written.find(column); cell && cell->as<Datum::List>())
        throw Error(fmt::format("its `{}` is a list", column), "use a row for each, or a pattern with `*`");
    MapRow row{
        .index = index,
        .selector = {ascii_lower(text_of(written, "id")), text_of(written, "name"), text_of(written, "material")},
        .anchor = anchor_of(written)};
    if (const Datum* box = written.find("box")) in_column("box", [&] { row.selector.box = sheet_.box_in(*box); });
    if (written.find("anchor") && !Anchor::parse(text_of(written, "anchor")))
      throw Error("its `anchor` is damaged", "empty that cell, and the row goes by its id alone");
    for (const auto& cell : corrections_in(written)) read_cell(row, cell.first, cell.second);

    const RowSelector& selector = row.selector;
    if (row.says_anything() && selector.id.empty() && selector.name.empty() && selector.material.empty() &&
        !selector.box)
      throw Error("it does not say which objects it is about",
                  "give it an `id`, `name`, `material` or `box`; the name `*` stands for all");
    const bool directs = row.strength || row.seed || !row.mask.empty();
    if (row.filter.empty() && directs)
      fail("it gives a {}, but names no `filter`", row.strength ? "strength" : row.seed ? "seed" : "mask");
    if (!row.filter.empty() && !directs)
      throw Error(fmt::format("it names the filter `{}`, but gives it no `strength`, `seed` or `mask`", row.filter),
                  "a strength of 0 keeps one filter away, and a lock keeps all");
    if (!row.filter.empty()) check_filter(row, written);
    return row;
  }

 private:
  static void in_column(std::string_view column, const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      throw Error(fmt::format("in `{}`, {}", column, error.what()), error.hint());
    }
  }

  void read_cell(MapRow& row, const std::string& column, const Datum& cell) {
    const std::string text(trim(text_in(cell)));
    if (column == "class") {
      row.class_name = find_class(text, false);
    } else if (column == "substance") {
      row.substance = find_class(text, true);
    } else if (column == "filter") {
      row.filter = text;
    } else if (column == "mask") {
      row.mask = text;
    } else if (column == "lock") {
      in_column(column, [&] { row.is_locked = MapSheet::flag_in(cell); });
    } else if (column == "seed") {
      in_column(column, [&] { row.seed = static_cast<std::uint64_t>(sheet_.whole_number_in(cell)); });
    } else if (column == "strength") {
      in_column(column, [&] { row.strength = sheet_.number_in(cell); });
      if (row.strength < 0) fail("a strength must be 0 or more, but this is {}", text);
    } else if (column != "note" && !ignored_columns_.contains(column)) {
      if (auto setting = read_attribute(column, cell)) row.attributes.push_back(std::move(*setting));
    }
  }

  std::string find_class(const std::string& name, bool wants_substance) const {
    const ClassFacts* found = catalog_.find_spelled(name);
    if (!found) found = catalog_.find(name);
    if (found && is_substance(catalog_, found) == wants_substance) return found->saved_name;

    for (const ClassFacts& facts : catalog_.all())
      if (is_substance(catalog_, &facts) == wants_substance && same_name(spelled(facts), name))
        return catalog_.find_spelled(spelled(facts))->saved_name;
    std::string hint = found ? fmt::format("it belongs in the column `{}`", wants_substance ? "class" : "substance")
                             : suggest_class(catalog_, name, wants_substance);
    if (hint.empty()) hint = "`pfl doc` lists the standard ones, and --use adds those of a script";
    throw Error(fmt::format("there is no {} `{}`", wants_substance ? "substance" : "class", name), hint);
  }

  /// Nothing for a column that someone has added for their own use.
  std::optional<AttributeSetting> read_attribute(std::string_view column, const Datum& cell) {
    AttributeSetting setting{
        std::string(column.substr(column.starts_with(attribute_prefix) ? attribute_prefix.size() : 0))};
    std::vector<std::string> names(map_columns.begin(), map_columns.end());
    std::optional<Error> misfit;
    for (const ClassFacts& facts : catalog_.all()) {
      for (const AttributeFacts& attribute : facts.attributes) {
        const bool is_declared_here = attribute.saved_name.starts_with(facts.saved_name + ".");
        if (!is_declared_here) continue;
        names.push_back(attribute.name);
        if (!same_name(attribute.name, setting.name)) continue;
        try {
          in_column(column, [&] { setting.values[attribute.saved_name] = sheet_.attribute_in(cell, attribute); });
        } catch (const Error& error) {
          misfit = error;
        }
      }
    }
    if (!setting.values.empty()) return setting;
    if (misfit) throw Error(misfit->what(), misfit->hint());
    const std::string message = fmt::format("`{}` is neither a column of a map nor an attribute", setting.name);
    const std::string hint = suggest(setting.name, names);
    if (!hint.empty() || column.starts_with(attribute_prefix)) throw Error(message, hint);
    ignored_columns_.emplace(column);
    diagnostics_.warning({}, fmt::format("{}: {}, so it is ignored", sheet_.file_name, message),
                         "remarks go in the column `note`, and --use adds the classes of a script");
    return std::nullopt;
  }

  /// One map serves many runs, so it may name a filter that this one has not loaded.
  void check_filter(MapRow& row, const SheetRow& written) const {
    if (std::ranges::count(filters_, row.filter) > 0) return;
    const auto loose = std::ranges::find_if(filters_, [&](const auto& name) { return same_name(name, row.filter); });
    if (loose != filters_.end()) {
      row.filter = *loose;
      return;
    }
    const std::string message = fmt::format("there is no filter `{}`", row.filter);
    if (std::string hint = suggest(row.filter, filters_); !hint.empty()) throw Error(message, std::move(hint));
    diagnostics_.warning({}, fmt::format("{}: {} in this run", sheet_.place_of(written.number), message));
  }

  const MapSheet& sheet_;
  const Catalog& catalog_;
  std::span<const std::string> filters_;
  Diagnostics& diagnostics_;
  std::set<std::string> ignored_columns_;
};

}  // namespace

MapFile check_map(MapSheet sheet, const Catalog& catalog, std::span<const std::string> filters,
                  Diagnostics& diagnostics) {
  MapFile map{std::move(sheet)};
  RowChecker checker(map.sheet, catalog, filters, diagnostics);
  for (std::size_t index = 0; index < map.sheet.rows.size(); ++index) {
    try {
      map.rows.push_back(checker.check(index));
    } catch (const Error& error) {
      diagnostics.error({}, fmt::format("{}: {}", map.sheet.place_of(map.sheet.rows[index].number), error.what()),
                        error.hint());
    }
  }
  return map;
}

Datum::Record corrections_in(const SheetRow& row) {
  constexpr std::array others{"id", "name", "material", "box", "anchor", "version", "object", "confidence", "reason"};
  const Anchor anchor = anchor_of(row).value_or(Anchor{});
  Datum::Record corrections;
  for (const auto& [column, cell] : row.cells) {
    if (std::ranges::count(others, column) > 0) continue;
    const Digest written = column == "class"       ? anchor.written_class
                           : column == "substance" ? anchor.written_substance
                                                   : 0;
    if (written != digest(ascii_lower(trim(text_in(cell))))) corrections.emplace_back(column, cell);
  }
  return corrections;
}

std::string suggest_class(const Catalog& catalog, const std::string& name, bool wants_substance) {
  Vocabulary vocabulary;
  catalog.teach(vocabulary);
  const NameReading reading =
      Lexicon(catalog, vocabulary).read(name, wants_substance ? NameOf::Material : NameOf::Object);
  const std::optional<WordMatch>& meant = wants_substance ? reading.substance : reading.subject;
  // A whole word counts by its meaning: a `settee` is a `Sofa`, though it is spelt more like a `Kettle`.
  if (meant && same_name(meant->word, name))
    return fmt::format("did you mean `{}`?", spelled(*catalog.find(vocabulary.class_name(meant->class_id))));
  std::vector<std::string> names;
  for (const ClassFacts& facts : catalog.all())
    if (is_substance(catalog, &facts) == wants_substance) names.push_back(spelled(facts));
  return suggest(name, names);
}

}  // namespace pfl
