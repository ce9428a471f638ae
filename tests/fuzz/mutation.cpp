#include "tests/fuzz/mutation.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <random>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/json_tree.h"

namespace pfl::fuzz {
namespace {

using Random = std::mt19937_64;

constexpr auto awkward_numbers = std::to_array<std::string_view>({"0",
                                                                  "1",
                                                                  "2",
                                                                  "3",
                                                                  "4",
                                                                  "7",
                                                                  "255",
                                                                  "256",
                                                                  "65535",
                                                                  "65536",
                                                                  "-1",
                                                                  "-2",
                                                                  "0.5",
                                                                  "1e-9",
                                                                  "1e-300",
                                                                  "1e9",
                                                                  "-1e9",
                                                                  "1e20",
                                                                  "3e38",
                                                                  "1e300",
                                                                  "-1e300",
                                                                  "1e308",
                                                                  "-0.0",
                                                                  "2147483647",
                                                                  "2147483648",
                                                                  "4294967295",
                                                                  "4294967296",
                                                                  "1000",
                                                                  "5121",
                                                                  "5126",
                                                                  "90",
                                                                  "180",
                                                                  "9007199254740992",
                                                                  "9223372036854775807"});
/// Only scripts can spell these.
constexpr auto computed_numbers =
    std::to_array<std::string_view>({"(0.0 / 0.0)", "(1.0 / 0.0)", "(-1.0 / 0.0)", "(-9223372036854775807 - 1)"});

template <typename Items>
auto& any_of(Items& items, Random& random) {
  return items[random() % items.size()];
}

struct Piece {
  std::size_t start, size;
};

template <typename Starts, typename GoesOn>
std::vector<Piece> pieces_of(const std::string& text, Starts starts, GoesOn goes_on) {
  std::vector<Piece> pieces;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!goes_on(text[at])) continue;
    const std::size_t start = at;
    while (at < text.size() && goes_on(text[at])) ++at;
    if (starts(text[start])) pieces.push_back({start, at - start});
  }
  return pieces;
}

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }
bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

void change_number(std::string& text, Random& random) {
  std::vector<Piece> numbers = pieces_of(text, is_digit, is_in_word);
  std::erase_if(
      numbers, [&](Piece one) { return one.start > 1 && text[one.start - 1] == '.' && is_digit(text[one.start - 2]); });
  if (numbers.empty()) return;
  auto [start, size] = any_of(numbers, random);
  const std::size_t end = start + size;
  if (end + 1 < text.size() && text[end] == '.' && is_digit(text[end + 1]))
    size = std::min(text.find_first_not_of("0123456789", end + 1), text.size()) - start;
  const bool computes = text.find(");") != std::string::npos && random() % 4 == 0;
  text.replace(start, size, computes ? any_of(computed_numbers, random) : any_of(awkward_numbers, random));
}

void change_word(std::string& text, Random& random) {
  const std::vector<Piece> words = pieces_of(text, is_letter, is_in_word);
  if (words.empty()) return;
  const Piece old = any_of(words, random);
  const Piece other = any_of(words, random);
  text.replace(old.start, old.size, text.substr(other.start, other.size));
}

/// In Base64, the letters after `/` give floats that are huge or no number.
void change_data(std::string& text, Random& random) {
  constexpr auto runs = std::to_array<std::string_view>({"////", "AAAA", "gH8A", "/39/", "B", "f", "Q"});
  const std::size_t start = text.find("base64,", random() % 2 == 0 ? 0 : random() % (text.size() + 1));
  if (start == std::string::npos) return;
  const std::size_t first = start + 7;
  const std::size_t end = std::min(text.find('"', first), text.size());
  const std::string_view run = any_of(runs, random);
  if (end - first > run.size()) text.replace(first + random() % (end - first - run.size()), run.size(), run);
}

void change_line(std::string& text, Random& random) {
  const std::vector<Piece> lines = pieces_of(text, [](char) { return true; }, [](char c) { return c != '\n'; });
  if (lines.empty()) return;
  const Piece line = any_of(lines, random);
  const Piece other = any_of(lines, random);
  if (random() % 2 == 0) {
    text.erase(line.start, line.size + 1);
  } else {
    text.insert(line.start, text.substr(other.start, other.size) + '\n');
  }
}

void list_values(Json& value, std::vector<Json*>& all) {
  all.push_back(&value);
  for (Json& item : value.items()) list_values(item, all);
  for (Json::Member& member : value.members()) list_values(member.second, all);
}

void change_value(Json& root, Random& random) {
  std::vector<Json*> values;
  list_values(root, values);
  Json& value = *any_of(values, random);
  const Json other = *any_of(values, random);
  const std::span<Json> items = value.items();
  const std::span<Json::Member> members = value.members();
  const bool loses = random() % 2 == 0;
  if (!items.empty() && loses) {
    value = Json::Array(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(random() % items.size()));
  } else if (!items.empty()) {
    value.push(any_of(items, random));
  } else if (!members.empty() && loses) {
    value.erase(std::string(any_of(members, random).first));
  } else if (const auto given = other.members(); !members.empty() && !given.empty()) {
    const Json::Member& member = any_of(given, random);
    value.set(member.first, member.second);
  } else {
    const std::array<Json, 6> plain = {Json(), Json(""), Json(true), Json(Json::Array{}), Json(Json::Object{}), other};
    value = any_of(plain, random);
  }
}

/// The JSON is all of the text, or else one of its lines.
void change_json(std::string& text, Random& random) {
  std::vector<Piece> lines = pieces_of(text, [](char c) { return c == '{'; }, [](char c) { return c != '\n'; });
  if (lines.empty()) return;
  const Piece piece = text.starts_with("{\n") || lines.size() == 1 ? Piece{0, text.size()} : any_of(lines, random);
  try {
    Json root = Json::parse(text.substr(piece.start, piece.size), "");
    change_value(root, random);
    text.replace(piece.start, piece.size, root.to_text());
  } catch (const Error&) {
    change_line(text, random);
  }
}

}  // namespace

std::string mutated(const std::string& original, std::uint64_t seed) {
  constexpr std::array changes = {change_number, change_number, change_number, change_word,
                                  change_data,   change_line,   change_json,   change_json};
  std::string text = original;
  Random random(seed);
  do {
    any_of(changes, random)(text, random);
  } while (random() % 3 == 0 || (text == original && random() % 8 != 0));
  return text;
}

}  // namespace pfl::fuzz
