// Positions in a string count characters.
#include <algorithm>
#include <clocale>
#include <cwctype>

#include "runtime/base/text.h"
#include "runtime/builtins/binding.h"
#include "runtime/builtins/topics.h"
#include "runtime/value/formatting.h"

namespace pfl {
namespace {

using View = std::string_view;

std::size_t byte_offset(Text* text, Int position) {
  if (text->length == text->size) return static_cast<std::size_t>(position);
  View rest = text->view();
  while (position-- > 0) take_character(rest);
  return text->view().size() - rest.size();
}

View slice(Text* text, Int start, Int end) {
  const std::size_t first = byte_offset(text, start);
  return text->view().substr(first, byte_offset(text, end) - first);
}

std::vector<View> split(const Budget& budget, View text, View separator) {
  if (separator.empty()) throw Error("the text to look for is empty", "`chars` splits a string into its characters");
  std::vector<View> pieces;
  for (std::size_t at = 0; (at = text.find(separator)) != View::npos; text.remove_prefix(at + separator.size())) {
    budget.check_room(pieces.size(), 2 * sizeof(View), "the pieces of this string");
    pieces.push_back(text.substr(0, at));
  }
  pieces.push_back(text);
  return pieces;
}

void append_checked(const Budget& budget, std::string& text, View more) {
  budget.check_room(text.size() + more.size(), 2, "this string");
  text += more;
}

/// By the tables of C.UTF-8, whatever the user's locale.
std::string with_case(View text, wint_t (*change)(wint_t, locale_t)) {
  static auto* const unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  if (!unicode) fail("the system lacks the locale C.UTF-8");
  std::string changed;
  while (!text.empty()) append_utf8(changed, change(take_character(text), unicode));
  return changed;
}

void add_searching(Registry& registry) {
  registry.add({"starts_with(text, start)", "Whether it starts so.", R"("chair_A".starts_with("chair"))", "true"},
               [](View text, View start) { return text.starts_with(start); });
  registry.add({"ends_with(text, end)", "Whether it ends so.", R"("chair_A".ends_with("B"))", "false"},
               [](View text, View end) { return text.ends_with(end); });
  registry.add({"contains(text, part)", "Whether the part is in it.", R"("armchair".contains("chair"))", "true"},
               [](View text, View part) { return text.find(part) != View::npos; });
  registry.add(
      {"index_of(text, part)", "Where the part first is.", R"("Zoë's".index_of("'"))", "3"}, [](View text, View part) {
        const std::size_t at = text.find(part);
        return at == View::npos ? std::nullopt : std::optional(static_cast<Int>(count_characters(text.substr(0, at))));
      });
  registry.add(
      {"matches(text, pattern)", "`*` stands for any text and `?` for one character. The case of A to Z is ignored.",
       R"("SM_Chair_01".matches("*chair_??"))", "true"},
      [](View text, View pattern) { return matches_pattern(text, pattern); });
  registry.add({"parse_int(text)", "The number, if that is all the text holds.", R"(parse_int("12 m"))", "none"},
               [](View text) { return parse_int(text); });
  registry.add({"parse_float(text)", "Likewise.", R"(parse_float("2.50"))", "2.5"},
               [](View text) { return parse_float(text); });
}

void add_editing(Registry& registry) {
  registry.add(
      {"split(text, separator)", "The pieces between separators.", R"("a,,b".split(","))", R"(["a", "", "b"])"},
      [](Context& context, View text, View separator) { return split(context.budget(), text, separator); });
  registry.add({R"(join(items, separator = ""))", "The items as text, with the separator between.",
                R"([1, 2].join(" x "))", "1 x 2"},
               [](Context& context, List* items, View separator) {
                 std::string text;
                 for (Int i = 0; i < items->length; ++i) {
                   if (i > 0) text += separator;
                   append_checked(context.budget(), text, format_value(context, items->type->item(), items->item(i)));
                 }
                 return text;
               });
  registry.add({"replace(text, old, new)", "With each `old` replaced.", R"("a_b_c".replace("_", " "))", "a b c"},
               [](Context& context, View text, View old, View replacement) {
                 std::string changed;
                 for (View between; const View piece : split(context.budget(), text, old)) {
                   changed += std::exchange(between, replacement);
                   append_checked(context.budget(), changed, piece);
                 }
                 return changed;
               });
  registry.add({"repeat(text, count)", "So many times in a row.", R"("ab".repeat(3))", "ababab"},
               [](Context& context, View text, Int count) {
                 if (count < 0) fail("a string cannot be repeated {} times", count);
                 context.budget().check_room(static_cast<std::size_t>(count), 2 * text.size(), "this string");
                 std::string repeated;
                 while (!text.empty() && count-- > 0) repeated += text;
                 return repeated;
               });
  registry.add({"trim(text)", "Without spaces at either end.", R"(" a b ".trim())", "a b"},
               [](View text) { return trim(text); });
  registry.add({"upper(text)", "In capitals.", R"("Zoë".upper())", "ZOË"},
               [](View text) { return with_case(text, towupper_l); });
  registry.add({"lower(text)", "In small letters.", R"("ZOË".lower())", "zoë"},
               [](View text) { return with_case(text, towlower_l); });
}

}  // namespace

void add_strings(Registry& registry) {
  registry.start_topic("Strings");
  registry.add_intrinsic<Int(View)>({"len(text)", "The number of characters.", R"(len("Zoë"))", "3"},
                                    Intrinsic::Length);
  registry.add({"chars(text)", "Each character.", R"("Zoë".chars())", R"(["Z", "o", "ë"])"},
               [](Context& context, View text) {
                 context.budget().check_room(text.size(), 2 * sizeof(View), "the characters of this string");
                 std::vector<View> characters;
                 for (View rest = text; !rest.empty(); text = rest) {
                   take_character(rest);
                   characters.push_back(text.substr(0, text.size() - rest.size()));
                 }
                 return characters;
               });
  registry.add(
      {"slice(text, start, end = none)", "From `start` up to, but not with, `end`.", R"("Zoë 苔".slice(2))", "ë 苔"},
      [](Text* text, Int start, std::optional<Int> end) {
        const Int stop = end.value_or(text->length);
        if (start < 0 || start > stop || stop > text->length)
          fail("{}..{} is not within the string, which has {}", start, stop,
               counted(static_cast<std::size_t>(text->length), "character"));
        return slice(text, start, stop);
      });
  add_searching(registry);
  add_editing(registry);

  registry.add({"$character(text, index)"}, [](Text* text, Int index) {
    if (index < 0 || index >= text->length) fail_index(index, text->length, "string", "character");
    return slice(text, index, index + 1);
  });
  registry.add({"$append_text(text, more)"},
               [](Text*& text, Text* more, Context& context) { append_text(context.heap(), text, more); });
}

}  // namespace pfl
