#include "runtime/io/gltf/node_reader.h"

#include <array>

#include "runtime/base/memory.h"
#include "runtime/base/text.h"
#include "runtime/io/context.h"
#include "runtime/io/gltf/animation.h"
#include "runtime/io/gltf/tags.h"
#include "runtime/io/gltf/trs.h"
#include "runtime/io/json.h"
#include "runtime/io/json_reader.h"

namespace pfl::gltf {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr int member_depth = 3;

void expect(ondemand::value& value, ondemand::json_type type, std::string_view key, std::string_view wanted) {
  if (value.type() != type) fail("`{}` must be {}", key, wanted);
}

template <typename Vector>
void read_numbers(ondemand::value value, std::string_view key, Vector& numbers, int count) {
  expect(value, ondemand::json_type::array, key, "an array");
  int found = 0;
  for (ondemand::value item : value.get_array()) {
    if (found == count || item.type() != ondemand::json_type::number) fail("`{}` must hold {} numbers", key, count);
    numbers[found++] = read_json_number(item);
  }
  if (found != count) fail("`{}` must hold {} numbers", key, count);
}

Index read_index(ondemand::value value, std::string_view key) {
  const double number = value.type() == ondemand::json_type::number ? read_json_number(value) : -1;
  if (number < 0 || number >= no_id || number != static_cast<Index>(number))
    fail("`{}` has something that is not an index", key);
  return static_cast<Index>(number);
}

std::string_view read_name(File& file, ondemand::value value) {
  expect(value, ondemand::json_type::string, "name", "a string");
  const std::string_view written = value.raw_json_token().substr(1);
  const std::string_view name = value.get_string();
  return written.starts_with(name) ? written.substr(0, name.size()) : file.keep(std::string(name));
}

Mat4 affine_matrix(const std::array<double, 16>& numbers) {
  Mat4 matrix(1);
  for (int column = 0; column < 4; ++column)
    for (int row = 0; row < 3; ++row) matrix[column][row] = numbers[4 * column + row];
  return matrix;
}

/// The last few `extras` that were all the other members of a node. What a generator saves repeats a handful of them.
class RecentExtras {
 public:
  /// `text` is all of the file's JSON.
  explicit RecentExtras(std::string_view text) : end_(text.data() + text.size()) {}

  /// Gives an object with just that member. An object's text ends itself, so the same start means the same value.
  std::shared_ptr<const Json> read(ondemand::value value) {
    const std::string_view rest(value.raw_json_token().begin(), end_);
    for (const auto& [text, members] : entries_)
      if (members && rest.starts_with(text)) return members;
    Json members;
    members.set("extras", read_json_value(value, member_depth));
    auto shared = std::make_shared<const Json>(std::move(members));
    if (rest.starts_with('{'))
      entries_[count_++ % entries_.size()] = {trim({rest.begin(), value.current_location().value()}), shared};
    return shared;
  }

 private:
  const char* end_;
  std::array<std::pair<std::string_view, std::shared_ptr<const Json>>, 16> entries_;
  std::size_t count_ = 0;
};

void read_node(File& file, Node& node, ondemand::value value, RecentExtras& recent) {
  if (value.type() != ondemand::json_type::object) fail("it must be an object");
  const char* start = value.raw_json_token().data();
  Trs trs;
  Json::Object others;
  std::array<double, 16> matrix{};
  for (ondemand::field field : value.get_object()) {
    const std::string_view key = field.unescaped_key();
    if (key == "name") {
      node.name = read_name(file, field.value());
    } else if (key == "mesh") {
      node.mesh = read_index(field.value(), key);
    } else if (key == "translation") {
      read_numbers(field.value(), key, trs.translation, 3);
    } else if (key == "rotation") {
      read_numbers(field.value(), key, trs.rotation, 4);
    } else if (key == "scale") {
      read_numbers(field.value(), key, trs.scale, 3);
    } else if (key == "matrix") {
      read_numbers(field.value(), key, matrix, 16);
      node.has_matrix = true;
    } else if (key == "children") {
      expect(field.value(), ondemand::json_type::array, key, "an array");
      for (const ondemand::value child : field.value().get_array()) node.children.push_back(read_index(child, key));
    } else if (key == "extras" && others.empty() && !node.other_members) {
      node.other_members = recent.read(field.value());
    } else {
      if (others.empty() && node.other_members) others = *node.other_members->as<Json::Object>();
      others.emplace_back(key, read_json_value(field.value(), member_depth));
    }
  }
  node.text = trim({start, value.current_location().value()});
  if (!others.empty()) node.other_members = std::make_shared<const Json>(std::move(others));
  if (node.other_members) file.nodes_with_others.push_back(static_cast<Index>(file.nodes.size() - 1));
  node.transform = node.has_matrix ? affine_matrix(matrix) : trs.matrix();
}

void read_nodes(File& file, ondemand::value value, std::string_view text) {
  RecentExtras recent(text);
  expect(value, ondemand::json_type::array, "nodes", "an array");
  ondemand::array items = value.get_array();
  const std::size_t count = items.count_elements();
  file.budget->charge(count, sizeof(Node), "its nodes");
  file.nodes.clear();
  file.nodes_with_others.clear();
  reserve_large(file.nodes, count);
  for (const ondemand::value item : items)
    within("nodes", file.nodes.size(), [&] { read_node(file, file.nodes.emplace_back(), item, recent); });
}

/// Also returns them, as a list that is quicker to walk than the nodes.
std::vector<Index> find_parents(std::vector<Node>& nodes) {
  std::vector<Index> parents(nodes.size(), no_id);
  for (Index index = 0; index < nodes.size(); ++index) {
    for (const Index child : nodes[index].children) {
      if (child >= nodes.size()) fail("nodes[{}]: its child nodes[{}] does not exist", index, child);
      if (nodes[child].parent != no_id)
        fail("nodes[{}] is a child twice, of nodes[{}] and of nodes[{}]: nodes must form a tree, without a cycle",
             child, nodes[child].parent, index);
      parents[child] = nodes[child].parent = index;
    }
  }
  return parents;
}

void check_no_cycle(std::span<const Index> parents) {
  // Each climb ends at a root or on the path of an earlier climb, unless it meets its own.
  std::vector<Index> first_climb(parents.size(), no_id);
  for (Index start = 0; start < parents.size(); ++start) {
    Index at = start;
    for (; at != no_id && first_climb[at] == no_id; at = parents[at]) first_climb[at] = start;
    if (at != no_id && first_climb[at] == start) fail("nodes[{}] is its own ancestor: the nodes form a cycle", at);
  }
}

void find_roots(File& file, std::span<const Index> parents) {
  if (file.json["scenes"].items().empty()) {
    for (Index index = 0; index < file.nodes.size(); ++index)
      if (parents[index] == no_id) file.roots.push_back(index);
    return;
  }
  file.scene = static_cast<Index>(file.json.size("scene", 0));
  std::vector<bool> is_listed(file.nodes.size());
  for (const Json& item : file.entry("scenes", file.scene)["nodes"].items()) {
    const auto root = static_cast<Index>(*item.as_size());
    if (is_listed[root]) fail("scenes[{}] lists nodes[{}] twice", file.scene, root);
    if (parents[root] != no_id)
      fail("scenes[{}] lists nodes[{}], which is a child of nodes[{}]", file.scene, root, parents[root]);
    is_listed[root] = true;
    file.roots.push_back(root);
  }
}

}  // namespace

void parse_with_nodes(File& file, std::string_view text) {
  check_room_for_json(text, file.name, *file.budget);
  file.json = read_json(text, file.name, [&](std::string_view key, ondemand::value value) {
    if (key != "nodes") return false;
    // glTF 1 has an object here, and is better refused for its version.
    if (value.type() == ondemand::json_type::object) return false;
    read_nodes(file, value, text);
    return true;
  });
}

void link_nodes(File& file) {
  const std::vector<Index> parents = find_parents(file.nodes);
  check_no_cycle(parents);
  find_roots(file, parents);
  for (const Json& animation : file.json["animations"].items())
    for (const Json& channel : animation["channels"].items())
      if (const Target target = target_of(channel); target.node < file.nodes.size() && target.is_transform())
        file.nodes[target.node].is_animated = true;
  for (const Index index : file.nodes_with_others) {
    Node& node = file.nodes[index];
    node.helper = helper_kind(node.others());
    // Another tool may have made more of a frame, and then it is an object.
    const bool may_move = tags_of(node.others())["helper"] == "motion";
    const bool is_bare = node.children.size() == 1 && node.mesh == no_id && (may_move || !node.is_animated) &&
                         node.others().members().size() == 1;
    if (node.helper == Helper::Frame && !is_bare) node.helper = Helper::None;
  }
}

}  // namespace pfl::gltf
