#include "runtime/value/formatting.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "runtime/base/text.h"
#include "runtime/value/word.h"

namespace pfl {
namespace {

bool is_one_of(char c, std::string_view options) { return options.find(c) != std::string_view::npos; }

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

/// At most three digits, which keeps a typing slip from asking for gigabytes.
std::optional<int> take_number(std::string_view& text) {
  std::size_t digits = 0;
  while (digits < std::min<std::size_t>(text.size(), 3) && is_digit(text[digits])) ++digits;
  const auto number = parse_int(text.substr(0, digits));
  text.remove_prefix(digits);
  return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

std::string format_real(double value, const Format& format) {
  const int precision = format.precision.value_or(6);
  const double size = std::abs(value);
  std::string digits;
  if (!std::isfinite(value) || (!format.style && !format.precision)) {
    digits = format_float(size);
  } else if (format.style == 'e') {
    digits = fmt::format("{:.{}e}", size, precision);
  } else if (format.style == 'g') {
    digits = fmt::format("{:.{}g}", size, precision);
  } else if (format.style == '%') {
    digits = fmt::format("{:.{}f}%", size * 100, format.precision.value_or(0));
  } else {
    digits = fmt::format("{:.{}f}", size, precision);
  }
  // Nobody wants to read "-0.00".
  const bool is_negative = value < 0 && digits.find_first_not_of("0.%") != std::string::npos;
  return (is_negative ? "-" : format.shows_plus ? "+" : "") + digits;
}

std::string format_integer(std::int64_t value, const Format& format) {
  if (format.precision || is_one_of(format.style, "feg%")) return format_real(static_cast<double>(value), format);
  const std::string_view sign = value >= 0 && format.shows_plus ? "+" : "";
  if (format.style == 'x') return fmt::format("{}{:x}", sign, value);
  return format.style == 'b' ? fmt::format("{}{:b}", sign, value) : fmt::format("{}{}", sign, value);
}

std::string pad(std::string text, const Format& format, bool is_number) {
  const std::size_t missing = format.width - std::min(format.width, count_characters(text));
  if (missing == 0) return text;
  if (format.pads_with_zeros && is_number) return text.insert(is_one_of(text[0], "+-") ? 1 : 0, missing, '0');
  const char align = format.align ? format.align : is_number ? '>' : '<';
  const std::size_t before = align == '>' ? missing : align == '^' ? missing / 2 : 0;
  std::string padded;
  for (std::size_t i = 0; i <= missing; ++i) padded += i == before ? text : format.fill;
  return padded;
}

class Writer {
 public:
  Writer(Context& context, const Format& format) : context_(context), format_(format) {}

  std::string text;

  void write(const Type* type, const Slot* value) {
    switch (type->kind) {
      case TypeKind::Bool: text += value->integer ? "true" : "false"; break;
      case TypeKind::Int: text += format_integer(value->integer, format_); break;
      case TypeKind::Float: text += format_real(value->real, format_); break;
      case TypeKind::String: text += quote(cell_in<Text>(*value)->view()); break;
      case TypeKind::Enum: text += type->cases[static_cast<std::size_t>(value->integer)]; break;
      case TypeKind::Object: text += context_.describe_object(value->integer); break;
      case TypeKind::Class:
        text += context_.tables().all_types->classes()[static_cast<std::size_t>(value->integer)].name;
        break;
      case TypeKind::Optional: value->integer ? write(type->item(), value + 1) : void(text += "none"); break;
      case TypeKind::Vector:
      case TypeKind::Struct:
        !type->fields.empty() && type->fields[0].is_hidden() ? write_opaque(type, value) : write_fields(type, value);
        break;
      case TypeKind::List: write_list(type, cell_in<List>(*value)); break;
      case TypeKind::Map: write_map(type, cell_in<Map>(*value)); break;
      default: write_opaque(type, value);
    }
  }

 private:
  void write_opaque(const Type* type, const Slot* value) {
    if (type->is(TypeKind::Opaque) && type->name == Word::type_name) {
      const auto& owner = *static_cast<const std::shared_ptr<const void>*>(cell_in<Opaque>(*value)->owner);
      text += format_word(context_, *static_cast<const Word*>(owner.get()));
    } else {
      text += fmt::format("<{}>", type->spelling());
    }
  }

  void separate(bool is_first) {
    context_.check_progress();
    context_.budget().check_room(text.size(), 2, "this text");
    if (!is_first) text += ", ";
  }

  void write_fields(const Type* type, const Slot* value) {
    text += type->name + "(";
    for (const Field& field : type->fields) {
      if (field.is_hidden()) break;
      separate(&field == type->fields.data());
      if (!type->is_positional) text += field.name + " = ";
      write(field.type, std::exchange(value, value + field.type->width()));
    }
    text += ')';
  }

  void write_list(const Type* type, List* list) {
    text += '[';
    for (std::int64_t i = 0; i < list->length; ++i) {
      separate(i == 0);
      write(type->item(), list->item(i));
    }
    text += ']';
  }

  void write_map(const Type* type, Map* map) {
    text += map->length == 0 ? "[:" : "[";
    for (std::int64_t i = 0, written = 0; i < map->used; ++i) {
      if (!map->is_live(i)) continue;
      separate(written++ == 0);
      write(type->key(), map->key(i));
      text += ": ";
      write(type->item(), map->value(i));
    }
    text += ']';
  }

  Context& context_;
  const Format& format_;
};

}  // namespace

Format Format::parse(std::string_view text) {
  Format format;
  std::string_view rest = text;
  if (std::string_view after_fill = rest; !rest.empty()) {
    take_character(after_fill);
    if (!after_fill.empty() && is_one_of(after_fill[0], "<^>")) {
      format.fill = rest.substr(0, rest.size() - after_fill.size());
      rest = after_fill;
    }
  }
  for (const char align : {'<', '^', '>'})
    if (!format.align && take(rest, align)) format.align = align;
  format.shows_plus = take(rest, '+');
  format.pads_with_zeros = take(rest, '0');
  format.width = static_cast<std::size_t>(take_number(rest).value_or(0));
  const bool has_dot = take(rest, '.');
  if (has_dot) format.precision = take_number(rest);
  if (rest.size() == 1 && is_one_of(rest[0], "feg%dxb")) format.style = std::exchange(rest, {})[0];
  if (!rest.empty() || has_dot != format.precision.has_value() || (has_dot && is_one_of(format.style, "dxb")))
    throw Error(fmt::format("`{}` is not a format", text), "some formats are `.2f`, `.1%`, `.3e`, `03d`, `x` and `>8`");
  return format;
}

void Format::check(const Type* type) const {
  while (type->is(TypeKind::List) || type->is(TypeKind::Map) || type->is(TypeKind::Optional)) type = type->item();
  if (type->is(TypeKind::Int) || type->is(TypeKind::Parameter) || type->is(TypeKind::Invalid)) return;
  if (is_one_of(style, "dxb"))
    throw Error(fmt::format("the format `{}` is for an `int`, not for `{}`", style, type->spelling()),
                "`.0f` rounds a float");
  if ((style || precision || shows_plus || pads_with_zeros) && !type->is(TypeKind::Float) && type->fields.empty())
    fail("this format is for numbers, not for `{}`", type->spelling());
}

std::string format_value(Context& context, const Type* type, const Slot* value, const Format& format) {
  if (type->is(TypeKind::Optional) && value->integer) return format_value(context, type->item(), value + 1, format);
  if (type->is(TypeKind::String)) return pad(std::string(cell_in<Text>(*value)->view()), format, false);
  Writer writer(context, format);
  writer.write(type, value);
  return pad(std::move(writer.text), format, type->is_number());
}

std::string describe_value(Context& context, const Type* type, const Slot* value) {
  return type->is(TypeKind::String) ? quote(cell_in<Text>(*value)->view()) : format_value(context, type, value);
}

std::string quote(std::string_view text) {
  constexpr std::string_view special = "\n\t\r\"\\";
  constexpr std::string_view letters = "ntr\"\\";
  std::string quoted = "\"";
  for (const char c : text) {
    if (const std::size_t known = special.find(c); known != std::string_view::npos) {
      quoted += {'\\', letters[known]};
    } else if (static_cast<unsigned char>(c) < ' ') {
      quoted += fmt::format("\\u{{{:x}}}", static_cast<int>(c));
    } else {
      quoted += c;
    }
  }
  return quoted + '"';
}

}  // namespace pfl
