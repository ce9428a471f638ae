#include "runtime/io/gltf/node_text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace pfl::gltf {
namespace {

constexpr int longest_number = 24;

/// The shortest text that reads back as `number`.
char* write_number(char* out, double number) {
  const bool is_whole = std::abs(number) < 1e9 && number == static_cast<int>(number);
  return is_whole ? std::to_chars(out, out + longest_number, static_cast<int>(number)).ptr
                  : std::to_chars(out, out + longest_number, number).ptr;
}

template <typename Visit>
void visit_parts(const Trs& trs, bool only_translation, const Visit& visit) {
  if (trs.translation != Trs().translation) visit("translation", trs.translation);
  if (only_translation) return;
  if (trs.rotation != Trs().rotation) visit("rotation", trs.rotation);
  if (trs.scale != Trs().scale) visit("scale", trs.scale);
}

/// The length of the first member of `text`, which is what follows the brace or a comma of a valid object.
std::size_t member_length(std::string_view text) {
  int depth = 0;
  for (std::size_t i = 0;; ++i) {
    const char c = text[i];
    if (c == '"') {
      while (text[++i] != '"') i += text[i] == '\\' ? 1 : 0;
    } else if (depth == 0 && (c == ',' || c == '}')) {
      return i;
    } else {
      depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    }
  }
}

bool is_replaced(std::string_view member, bool only_translation) {
  std::string_view key = member.substr(1, member.find('"', 1) - 1);
  std::string unescaped;
  if (key.find('\\') != std::string_view::npos)
    key = unescaped = Json::parse('{' + std::string(member) + '}', "").members()[0].first;
  return key == "translation" || (!only_translation && (key == "rotation" || key == "scale" || key == "matrix"));
}

}  // namespace

Json parse_node(const Node& node) { return Json::parse(node.text, "a node"); }

void set_transform(Json& node, const Trs& trs) {
  for (const std::string_view key : {"matrix", "translation", "rotation", "scale"}) node.erase(key);
  visit_parts(trs, false, [&](std::string_view key, const auto& vector) {
    for (int i = 0; i < vector.length(); ++i) node.edit(key).push(vector[i]);
  });
}

void append_moved_node(std::string& out, std::string_view node, const Trs& trs, bool only_translation) {
  out += '{';
  for (std::string_view rest = node.substr(1); !rest.empty();) {
    while (rest[0] <= ' ') rest.remove_prefix(1);
    const std::string_view member = rest.substr(0, member_length(rest));
    rest.remove_prefix(member.size() + 1);
    if (!member.empty() && !is_replaced(member, only_translation)) out.append(member) += ',';
  }
  // Three keys and ten numbers.
  std::array<char, 64 + 10 * longest_number> text;
  char* end = text.data();
  visit_parts(trs, only_translation, [&](std::string_view key, const auto& vector) {
    *end++ = '"';
    end = std::ranges::copy(std::string_view("\":["), std::ranges::copy(key, end).out).out;
    for (int i = 0; i < vector.length(); ++i) {
      end = write_number(end, vector[i]);
      *end++ = i + 1 < vector.length() ? ',' : ']';
    }
    *end++ = ',';
  });
  out.append(text.data(), end - text.data());
  if (out.back() == ',') out.pop_back();
  out += '}';
}

}  // namespace pfl::gltf
