#include "runtime/builtins/text_input.h"

#include "runtime/base/text.h"
#include "runtime/io/json.h"

namespace pfl {
namespace {

std::optional<bool> parse_bool(std::string_view text) {
  const std::string word = ascii_lower(text);
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  return std::nullopt;
}

/// At the commas outside quotes and brackets.
std::vector<std::string_view> split_items(std::string_view text) {
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (text[i] == '(' || text[i] == '[' || text[i] == '{') ++depth;
    if (text[i] == ')' || text[i] == ']' || text[i] == '}') --depth;
    if (text[i] != ',' || depth != 0) continue;
    items.push_back(trim(text.substr(start, i - start)));
    start = i + 1;
  }
  if (!trim(text.substr(start)).empty()) items.push_back(trim(text.substr(start)));
  return items;
}

std::string_view without_brackets(const Type* type, std::string_view text) {
  if (!type->name.empty() && text.starts_with(type->name + "(")) text.remove_prefix(type->name.size());
  const bool is_bracketed =
      (text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']'));
  return is_bracketed ? text.substr(1, text.size() - 2) : text;
}

Datum items_from_text(const Type* type, std::string_view text) {
  Datum::List items;
  const Type* item_type = type->is(TypeKind::List) ? type->item() : type->fields[0].type;
  for (std::string_view item : split_items(without_brackets(type, text))) {
    if (item.size() > 1 && item.starts_with('"') && item.ends_with('"')) item = item.substr(1, item.size() - 2);
    items.push_back(datum_from_text(item_type, item, parse_float));
  }
  return {std::move(items)};
}

}  // namespace

Datum datum_from_text(const Type* type, std::string_view text, const NumberParser& parse_number) {
  if (type->is(TypeKind::String)) return {std::string(text)};
  const std::string_view core = trim(text);
  if (type->is(TypeKind::Optional))
    return core.empty() || core == "none" ? Datum{} : datum_from_text(type->item(), text, parse_number);
  if (type->is(TypeKind::List) || (type->is_positional && core.find(',') != std::string_view::npos))
    return items_from_text(type, core);
  if (core.empty()) return {};
  if (const auto flag = parse_bool(core); flag && type->is(TypeKind::Bool)) return {*flag};
  if (const auto integer = parse_int(core); integer && type->is_number()) return {*integer};
  if (const auto real = parse_number(core); real && type->is_number()) return {*real};
  if (core.starts_with('{')) return parse_json(core, "the value");
  return {std::string(core)};
}

}  // namespace pfl
