#include "runtime/io/gltf/node_text.h"

#include "runtime/base/text.h"

namespace pfl::gltf {
namespace {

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
    const std::size_t length = member_length(rest);
    const std::string_view member = trim(rest.substr(0, length));
    rest.remove_prefix(length + 1);
    if (!member.empty() && !is_replaced(member, only_translation)) out.append(member) += ',';
  }
  visit_parts(trs, only_translation, [&](std::string_view key, const auto& vector) {
    (out += '"').append(key).append("\":[");
    for (int i = 0; i < vector.length(); ++i) {
      append_number(out, vector[i]);
      out += i + 1 < vector.length() ? ',' : ']';
    }
    out += ',';
  });
  if (out.back() == ',') out.pop_back();
  out += '}';
}

}  // namespace pfl::gltf
