#include "runtime/value/conversion.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/base/overloaded.h"
#include "runtime/base/text.h"
#include "runtime/math/color.h"
#include "runtime/value/collections.h"
#include "runtime/value/formatting.h"

namespace pfl {
namespace {

const Type* find_unstorable(const Type* type, std::set<const Type*>& seen) {
  if (type->is(TypeKind::Function) || type->is(TypeKind::Opaque)) return type;
  if (!seen.insert(type).second) return nullptr;
  for (const Type* part : type->parts)
    if (const Type* found = find_unstorable(part, seen)) return found;
  for (const Field& field : type->fields)
    if (const Type* found = field.is_hidden() ? type : find_unstorable(field.type, seen)) return found;
  return nullptr;
}

class Encoder {
 public:
  explicit Encoder(Context& context) : context_(context) {}

  Datum encode(const Type* type, const Slot* value, std::size_t depth) {
    if (depth > max_stored_depth) fail("a value that is stored can be nested only {} deep", max_stored_depth);
    context_.budget().check_room(++count_, sizeof(Datum), "this value");
    const auto index = [value] { return static_cast<std::size_t>(value->integer); };
    switch (type->kind) {
      case TypeKind::Bool: return {value->integer != 0};
      case TypeKind::Int: return {value->integer};
      case TypeKind::Float: return {value->real};
      case TypeKind::String: return {std::string(cell_in<Text>(*value)->view())};
      case TypeKind::Enum: return {type->cases[index()]};
      case TypeKind::Class: return {context_.tables().all_types->classes()[index()].saved_name};
      case TypeKind::Object: return {Datum::ObjectLink{static_cast<std::uint32_t>(index())}};
      case TypeKind::Optional: return value->integer ? encode(type->item(), value + 1, depth) : Datum{};
      case TypeKind::List: return encode_list(type, cell_in<List>(*value), depth + 1);
      case TypeKind::Map: return encode_map(type, cell_in<Map>(*value), depth + 1);
      default: return encode_fields(type, value, depth + 1);
    }
  }

 private:
  Datum encode_list(const Type* type, List* list, std::size_t depth) {
    Datum::List items;
    for (std::int64_t i = 0; i < list->length; ++i) items.push_back(encode(type->item(), list->item(i), depth));
    return {std::move(items)};
  }

  /// A record if the keys are strings, and else a list of pairs.
  Datum encode_map(const Type* type, Map* map, std::size_t depth) {
    const bool is_record = type->key()->is(TypeKind::String);
    Datum::Record record;
    Datum::List pairs;
    for (std::int64_t i = 0; i < map->used; ++i) {
      if (!map->is_live(i)) continue;
      Datum item = encode(type->item(), map->value(i), is_record ? depth : depth + 1);
      if (is_record) {
        record.emplace_back(cell_in<Text>(*map->key(i))->view(), std::move(item));
      } else {
        pairs.push_back({Datum::List{encode(type->key(), map->key(i), depth + 1), std::move(item)}});
      }
    }
    return is_record ? Datum{std::move(record)} : Datum{std::move(pairs)};
  }

  Datum encode_fields(const Type* type, const Slot* value, std::size_t depth) {
    Datum::Record record;
    Datum::List list;
    for (const Field& field : type->fields) {
      Datum item = encode(field.type, std::exchange(value, value + field.type->width()), depth);
      type->is_positional ? list.push_back(std::move(item)) : void(record.emplace_back(field.name, std::move(item)));
    }
    return type->is_positional ? Datum{std::move(list)} : Datum{std::move(record)};
  }

  Context& context_;
  std::size_t count_ = 0;
};

std::string describe(const Datum& datum) {
  return std::visit(Overloaded{
                        [](std::monostate) -> std::string { return "nothing"; },
                        [](bool value) -> std::string { return value ? "true" : "false"; },
                        [](std::int64_t value) { return std::to_string(value); },
                        [](double value) { return format_float(value); },
                        [](const std::string& text) { return quote(first_bytes(text, 80)); },
                        [](Datum::ObjectLink) -> std::string { return "an object"; },
                        [](const Datum::List& list) { return "a list of " + counted(list.size(), "item"); },
                        [](const Datum::Record&) -> std::string { return "a record"; },
                    },
                    datum.value);
}

class Decoder {
 public:
  Decoder(Context& context, const Whereabouts& where) : context_(context), where_(where) {}

  void decode(const Type* type, const Datum& datum, Slot* value) {
    if (!try_decode(type, datum, value))
      throw Error(fmt::format("{}: expected `{}`, but found {}", place(), type->spelling(), describe(datum)),
                  hint(type));
  }

 private:
  std::string place() const { return path_.empty() ? where_() : fmt::format("{}, at {}", where_(), path_); }

  static std::string hint(const Type* type) {
    if (type->is(TypeKind::Enum)) return "its cases are " + list_in_words(type->cases, "and");
    return type->name == "color" ? "a colour is \"#rrggbb\", or three or four numbers" : "";
  }

  void decode_part(std::string_view step, const Type* type, const Datum& datum, Slot* value) {
    const std::size_t length = path_.size();
    path_ += step;
    decode(type, datum, value);
    path_.resize(length);
  }

  template <typename T, typename Store>
  static bool with(const Datum& datum, const Store& store) {
    const T* content = datum.as<T>();
    return content && store(*content);
  }

  static bool store_integer(Slot* value, std::int64_t integer) {
    value->integer = integer;
    return true;
  }

  /// A link to an object that has been removed, or is no longer of that class.
  bool is_gone(const Type* type, const Datum& datum) const {
    const auto* link = datum.as<Datum::ObjectLink>();
    return type->is(TypeKind::Object) && (datum.is_null() || (link && !context_.is_instance(link->id, type)));
  }

  bool try_decode(const Type* type, const Datum& datum, Slot* value) {
    switch (type->kind) {
      case TypeKind::Bool: return with<bool>(datum, [&](bool flag) { return store_integer(value, flag); });
      case TypeKind::Int: return decode_int(datum, value);
      case TypeKind::Float: return decode_float(datum, value);
      case TypeKind::String:
        return with<std::string>(
            datum, [&](const auto& text) { return value->cell = make_text(context_.heap(), type, text); });
      case TypeKind::Enum:
        return with<std::string>(datum, [&](const auto& name) { return decode_case(type, name, value); });
      case TypeKind::Class:
        return with<std::string>(datum, [&](const auto& name) { return decode_class(type, name, value); });
      case TypeKind::Object:
        return with<Datum::ObjectLink>(
            datum, [&](auto link) { return context_.is_instance(link.id, type) && store_integer(value, link.id); });
      case TypeKind::Optional:
        std::fill_n(value, type->width(), Slot{});
        if (datum.is_null() || is_gone(type->item(), datum)) return true;
        decode(type->item(), datum, value + 1);
        return store_integer(value, 1);
      case TypeKind::List:
        return with<Datum::List>(datum, [&](const auto& items) { return decode_list(type, items, value); });
      case TypeKind::Map: return decode_map(type, datum, value);
      case TypeKind::Vector:
      case TypeKind::Struct:
        if (type->is_positional && !datum.as<Datum::Record>()) return decode_positional(type, datum, value);
        return with<Datum::Record>(datum, [&](const auto& record) { return decode_fields(type, record, value); });
      default: return false;
    }
  }

  static bool decode_int(const Datum& datum, Slot* value) {
    return with<std::int64_t>(datum, [&](auto integer) { return store_integer(value, integer); }) ||
           with<double>(datum, [&](double real) {
             return real == std::floor(real) && std::abs(real) <= 0x1p53 &&
                    store_integer(value, static_cast<std::int64_t>(real));
           });
  }

  static bool decode_float(const Datum& datum, Slot* value) {
    std::optional<double> real;
    if (const auto* integer = datum.as<std::int64_t>()) real = static_cast<double>(*integer);
    if (const auto* number = datum.as<double>()) real = *number;
    // JSON has no other way to write these.
    if (const auto* text = datum.as<std::string>(); text && (*text == "inf" || *text == "-inf" || *text == "nan"))
      real = parse_float(*text);
    value->real = real.value_or(0);
    return real.has_value();
  }

  static bool decode_case(const Type* type, const std::string& name, Slot* value) {
    auto found = std::ranges::find(type->cases, name);
    if (found == type->cases.end())
      found = std::ranges::find_if(
          type->cases, [&](const std::string& one) { return same_name(one, name) || name == type->name + "." + one; });
    return found != type->cases.end() && store_integer(value, found - type->cases.begin());
  }

  bool decode_class(const Type* type, const std::string& name, Slot* value) const {
    const auto& classes = context_.tables().all_types->classes();
    auto found = std::ranges::find(classes, name, &ClassInfo::saved_name);
    if (found == classes.end()) found = std::ranges::find(classes, name, &ClassInfo::name);
    return found != classes.end() && store_integer(value, found->index) &&
           std::ranges::any_of(type->item()->classes,
                               [&](const ClassInfo* allowed) { return found->descends_from(allowed); });
  }

  bool decode_list(const Type* type, const Datum::List& items, Slot* value) {
    List* list = context_.heap().new_list(type, items.size());
    for (const Datum& item : items) {
      if (is_gone(type->item(), item)) continue;
      decode_part(fmt::format("[{}]", list->length), type->item(), item, list->item(list->length));
      ++list->length;
    }
    value->cell = list;
    return true;
  }

  bool decode_map(const Type* type, const Datum& datum, Slot* value) {
    Map* map = context_.heap().new_map(type, 0);
    std::vector<Slot> entry(map->entry_width());
    Slot* item_slots = entry.data() + type->key()->width();
    const auto put = [&](const Datum& key, const Datum& item) {
      if (is_gone(type->key(), key) || is_gone(type->item(), item)) return;
      const std::string step = fmt::format("[{}]", describe(key));
      decode_part(step, type->key(), key, entry.data());
      decode_part(step, type->item(), item, item_slots);
      put_in_map(context_, map, entry.data(), item_slots);
      context_.heap().release_value(type->key(), entry.data());
      context_.heap().release_value(type->item(), item_slots);
    };
    if (const auto* record = datum.as<Datum::Record>()) {
      for (const auto& [key, item] : *record) {
        const auto number = type->key()->is(TypeKind::Int) ? parse_int(key) : std::nullopt;
        put(number ? Datum{*number} : Datum{key}, item);
      }
    } else if (const auto* pairs = datum.as<Datum::List>()) {
      for (const Datum& pair : *pairs) {
        const auto* two = pair.as<Datum::List>();
        if (!two || two->size() != 2) return false;
        put(two->front(), two->back());
      }
    } else {
      return false;
    }
    value->cell = map;
    return true;
  }

  bool decode_positional(const Type* type, const Datum& datum, Slot* value) {
    const bool is_color = type->name == "color";
    Datum::List items;
    if (const auto* list = datum.as<Datum::List>()) items = *list;
    if (const auto* text = datum.as<std::string>(); text && is_color)
      if (const auto color = parse_hex_color(*text)) items = {{color->r}, {color->g}, {color->b}, {color->a}};
    if (is_color && items.size() == 3) items.push_back({1.0});
    if (items.size() != type->fields.size()) return false;
    for (std::size_t i = 0; const Field& field : type->fields)
      decode_part("." + field.name, field.type, items[i++], std::exchange(value, value + field.type->width()));
    return true;
  }

  bool decode_fields(const Type* type, const Datum::Record& record, Slot* value) {
    for (const Field& field : type->fields) {
      auto found = std::ranges::find(record, field.name, &Datum::Record::value_type::first);
      if (found == record.end())
        found = std::ranges::find_if(record, [&](const auto& entry) { return same_name(entry.first, field.name); });
      const bool is_optional = field.type->is(TypeKind::Optional);
      if (found != record.end() && (!found->second.is_null() || is_optional)) {
        decode_part("." + field.name, field.type, found->second, value);
      } else if (field.default_global) {
        copy_value(field.type, context_.global(*field.default_global), value);
      } else if (is_optional) {
        std::fill_n(value, field.type->width(), Slot{});
      } else {
        throw Error(fmt::format("{}: there is no value for `{}`", place(), field.name),
                    fmt::format("add one, or give that field of `{}` a default", type->name));
      }
      value += field.type->width();
    }
    return true;
  }

  Context& context_;
  const Whereabouts& where_;
  std::string path_;
};

}  // namespace

const Type* find_unstorable(const Type* type) {
  std::set<const Type*> seen;
  return find_unstorable(type, seen);
}

Datum to_datum(Context& context, const Type* type, const Slot* value) {
  return Encoder(context).encode(type, value, 0);
}

bool holds_objects(const Type* type) {
  return type->is(TypeKind::Object) || (!type->is(TypeKind::Class) && std::ranges::any_of(type->parts, holds_objects));
}

Datum to_datum_or_null(Context& context, const Type* type, const Slot* value) {
  try {
    return to_datum(context, type, value);
  } catch (const Error&) {
    return {};
  }
}

void from_datum(Context& context, const Type* type, const Datum& datum, Slot* value, const Whereabouts& where) {
  Decoder(context, where).decode(type, datum, value);
}

bool same_name(std::string_view a, std::string_view b) {
  const auto essence = [](std::string_view name) {
    std::string letters = ascii_lower(name);
    std::erase_if(letters, [](char c) { return c == ' ' || c == '-' || c == '_'; });
    return letters;
  };
  return essence(a) == essence(b);
}

}  // namespace pfl
