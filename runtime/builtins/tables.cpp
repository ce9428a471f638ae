// Reading CSV and JSON into the type that the script asks for.
#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/builtins/binding.h"
#include "runtime/builtins/sandbox.h"
#include "runtime/builtins/text_input.h"
#include "runtime/builtins/topics.h"
#include "runtime/io/json.h"
#include "runtime/io/table_file.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

void check_readable(const Type* type) {
  if (const Type* part = find_unstorable(type)) fail("a file cannot hold a `{}`", part->spelling());
}

/// One that is spelt nearly so or, as `front_setback` for `front`, has the name's last word in it.
std::string similar_column(const std::string& field, std::span<const std::string> columns) {
  if (std::string guess = suggest(field, columns); !guess.empty()) return guess;
  const std::string word = field.substr(field.rfind('_') + 1);
  for (const std::string& column : columns)
    if (word.size() > 2 && ascii_lower(column).find(word) != std::string::npos)
      return fmt::format("did you mean `{}`?", printable(column));
  return {};
}

void check_columns(Context& context, const Table& table, const std::vector<const Type*>& types, const Type* row,
                   const std::string& file) {
  std::vector<std::string> unwanted;
  for (std::size_t i = 0; i < types.size(); ++i)
    if (!types[i]) unwanted.push_back(table.columns[i]);
  for (const Field& field : row->fields) {
    if (std::ranges::any_of(table.columns, [&](const std::string& column) { return same_name(column, field.name); }))
      continue;
    const std::string problem = fmt::format("{} has no column `{}`", file, field.name);
    if (!field.default_global && !field.type->is(TypeKind::Optional))
      throw Error(problem, "its columns are " + list_in_words(table.columns, "and"));
    const std::string guess = similar_column(field.name, unwanted);
    if (!guess.empty()) context.warn_once(fmt::format("{}, so every row has the default; {}", problem, guess));
  }
}

/// The type that each column is read as, or null for one that no field wants.
std::vector<const Type*> column_types(const Table& table, const Type* row) {
  std::vector<const Type*> types;
  for (const std::string& column : table.columns) {
    const auto field = std::ranges::find_if(row->fields, [&](const Field& one) { return same_name(one.name, column); });
    types.push_back(row->is(TypeKind::Map) ? row->item() : field == row->fields.end() ? nullptr : field->type);
  }
  return types;
}

List* read_csv(Context& context, const NativeCall& call, std::string_view name) {
  const Type* row_type = call.result->item();
  if (!row_type->is(TypeKind::Map) && row_type->fields.empty())
    fail("a row of a table is a struct or a map, not `{}`", row_type->spelling());
  check_readable(row_type);
  const auto [files, path] = locate_data_file(context, call, name);
  const std::string file = path.string();
  const Table table = read_table(files, path, context.budget(), context.warnings);
  const std::vector<const Type*> types = column_types(table, row_type);
  check_columns(context, table, types, row_type, file);
  const NumberParser parse_number = [&](std::string_view cell) { return parse_table_number(cell, table); };

  List* rows = context.heap().new_list(call.result, table.rows.size());
  for (const TableRow& row : table.rows) {
    context.budget().poll();
    Datum::Record record;
    for (std::size_t i = 0; i < types.size(); ++i)
      if (types[i]) record.emplace_back(table.columns[i], datum_from_text(types[i], row.cells[i], parse_number));
    from_datum(context, row_type, {std::move(record)}, rows->item(rows->length),
               [&] { return fmt::format("{}, line {}", file, row.line); });
    ++rows->length;
  }
  return rows;
}

}  // namespace

void add_tables(Registry& registry) {
  registry.start_topic("Tables");
  registry
      .add(
          {"read_csv(path)",
           "The rows of a table. Declare the result as a list of structs to get typed fields; otherwise each row maps "
           "column names to text.",
           R"(struct Tree { kind: string; height: float; } let trees: [Tree] = read_csv("trees.csv"); print(trees[0]);)",
           R"(Tree(kind = "oak", height = 21.5))"},
          [](Context& context, const NativeCall& call, std::string_view path) { return read_csv(context, call, path); })
      .default_type_argument = [](TypeTable& types) {
    return types.map(types.basic(TypeKind::String), types.basic(TypeKind::String));
  };
  registry.add(
      {"read_json(path)", "A JSON file, as the type that the result is declared to have.",
       R"(let heights: [string: float] = read_json("heights.json"); print(heights["oak"]);)", "21.5"},
      [](Context& context, const NativeCall& call, std::string_view path) {
        check_readable(call.result);
        return Written{[&context, found = locate_data_file(context, call, path)](const Type* type, Slot* result) {
          const std::string file = found.path.string();
          const std::string text = found.files.read(file, context.budget());
          check_room_for_json(text, file, context.budget());
          from_datum(context, type, parse_json(text, file), result, [&] { return found.path.string(); });
        }};
      });
}

}  // namespace pfl
