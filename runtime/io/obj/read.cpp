#include <algorithm>
#include <deque>
#include <map>

#include "runtime/base/parallel.h"
#include "runtime/base/text.h"
#include "runtime/io/context.h"
#include "runtime/io/gltf/node_text.h"
#include "runtime/io/gltf/pack.h"
#include "runtime/io/obj/elements.h"
#include "runtime/io/obj/materials.h"
#include "runtime/io/obj/obj.h"

namespace pfl::obj {
namespace {

using gltf::Kind;
using gltf::Mode;

/// An `o`, or a `g` in it. Each becomes a node.
struct Group {
  std::string name;
  Index parent = no_id;
  /// By material.
  std::map<std::pair<std::string, Mode>, Part> parts;
};

struct PackedPart {
  gltf::PackedPrimitive primitive;
  const std::string* material;
  bool has_uvs;
};

/// Counts from 1, or back from the end of what has been read. An index may also point ahead, so it is checked later.
Index read_index(std::string_view text, std::size_t count_so_far) {
  const auto written = parse_int(text);
  if (!written) fail("`{}` is not an index", printable(first_bytes(text, 40)));
  const std::int64_t index = *written < 0 ? static_cast<std::int64_t>(count_so_far) + *written : *written - 1;
  if (index < 0 || index >= no_id)
    throw Error(fmt::format("the index {} is out of range", *written), *written == 0 ? "OBJ counts from 1" : "");
  return static_cast<Index>(index);
}

class Reader {
 public:
  Reader(LinkedFiles& links, Warnings& warnings)
      : name_(links.scene().string()),
        budget_(links.budget()),
        warnings_(warnings),
        materials_(links, draft_, warnings) {}

  std::string convert(std::string_view text) {
    read_statements(text, name_, budget_, [&](const Statement& statement) { read(statement); });
    if (lists_.positions.empty() && !skipped_.empty()) fail("{}: this is not an OBJ file: it has no vertices", name_);
    for (const auto& [keyword, line] : skipped_)
      warnings_.push_back(fmt::format("{}:{}: `{}` statements are not read", name_, line, keyword));
    if (groups_.empty() && !lists_.positions.empty()) add_point_cloud();
    write_nodes();
    std::string bytes = gltf::joined(within(name_, [&] { return gltf::pack_glb(draft_); }));
    budget_.refund(charged_);
    return bytes;
  }

 private:
  void charge(std::size_t bytes) {
    budget_.charge(bytes, 1, "its geometry");
    charged_ += bytes;
  }

  void read(const Statement& statement) {
    const std::string& key = statement.keyword;
    charge(sizeof(Vec3) + statement.words.size() * sizeof(Corner));
    if (key == "v") {
      read_position(statement);
    } else if (key == "vn") {
      lists_.normals.emplace_back(statement.number(0), statement.number(1), statement.number(2));
    } else if (key == "vt") {
      lists_.uvs.emplace_back(statement.number(0), 1 - (statement.words.size() > 1 ? statement.number(1) : 0));
    } else if (key == "f" || key == "fo" || key == "l" || key == "p") {
      read_element(statement, key == "l" ? Mode::Lines : key == "p" ? Mode::Points : Mode::Triangles);
    } else if (key == "o" || key == "g") {
      start_group(statement);
    } else if (key == "s") {
      const std::string group = statement.words.empty() ? "off" : ascii_lower(statement.words[0]);
      smoothing_group_ = static_cast<std::uint32_t>(parse_int(group).value_or(group == "on" ? 1 : 0));
    } else if (key == "usemtl") {
      material_ = statement.name();
      part_ = nullptr;
    } else if (key == "mtllib") {
      materials_.read(statement);
    } else if (constexpr std::size_t most_warnings = 5; skipped_.size() < most_warnings) {
      skipped_.try_emplace(printable(first_bytes(key, 20)), statement.line);
    }
  }

  void read_position(const Statement& statement) {
    lists_.positions.emplace_back(statement.number(0), statement.number(1), statement.number(2));
    // A fourth number alone is a weight, which only curves use.
    for (std::size_t i = 3; i < statement.words.size(); ++i) statement.number(i);
    if (statement.words.size() < 6) return;
    lists_.colors.resize(lists_.positions.size(), glm::vec3(-1));
    const Vec3 color = glm::clamp(Vec3(statement.number(3), statement.number(4), statement.number(5)), 0.0, 255.0);
    lists_.colors.back() = color;
    if (std::max({color.r, color.g, color.b}) >= 2) lists_.full_color = 255;
  }

  void start_group(const Statement& statement) {
    part_ = nullptr;
    group_name_ = statement.name();
    if (statement.keyword == "o") {
      object_name_ = std::exchange(group_name_, "");
      groups_by_name_.clear();
    }
    if (group_name_ == "default" || group_name_ == "(null)" || group_name_ == object_name_) group_name_.clear();
  }

  /// A group is made when its first element comes. The empty name is the object itself.
  Index group_named(const std::string& name) {
    if (const auto known = groups_by_name_.find(name); known != groups_by_name_.end()) return known->second;
    const Index parent = name.empty() || object_name_.empty() ? no_id : group_named("");
    const std::string& own_name = !name.empty() ? name : object_name_;
    charge(sizeof(Group) + own_name.size());
    groups_.push_back({own_name.empty() ? Path(name_).stem().string() : own_name, parent});
    return groups_by_name_[name] = static_cast<Index>(groups_.size() - 1);
  }

  Part& current_part(Mode mode) {
    if (!part_ || part_->mode != mode) {
      charge(sizeof(Part) + material_.size());
      part_ = &groups_[group_named(group_name_)].parts[{material_, mode}];
      part_->mode = mode;
    }
    return *part_;
  }

  void read_element(const Statement& statement, Mode mode) {
    const std::size_t fewest = mode == Mode::Triangles ? 3 : mode == Mode::Lines ? 2 : 1;
    if (statement.words.size() < fewest) fail("`{}` needs at least {}", statement.keyword, counted(fewest, "corner"));
    Part& part = current_part(mode);
    part.elements.push_back({statement.line, static_cast<std::uint32_t>(statement.words.size()), smoothing_group_});
    for (std::string_view word : statement.words) {
      const auto take = [&] {
        const std::string_view field = word.substr(0, word.find('/'));
        word.remove_prefix(std::min(word.size(), field.size() + 1));
        return field;
      };
      Corner& corner = part.corners.emplace_back(Corner{read_index(take(), lists_.positions.size())});
      if (const std::string_view uv = take(); !uv.empty()) corner.uv = read_index(uv, lists_.uvs.size());
      if (!word.empty()) corner.normal = read_index(word, lists_.normals.size());
    }
  }

  /// Scanners save vertices and nothing else.
  void add_point_cloud() {
    Part& part = current_part(Mode::Points);
    const bool has_normals = lists_.normals.size() == lists_.positions.size();
    for (Index i = 0; i < lists_.positions.size(); ++i) part.corners.push_back({i, no_id, has_normals ? i : no_id});
    part.elements.push_back({0, static_cast<std::uint32_t>(part.corners.size())});
  }

  void check_indices(const Part& part) const {
    const Corner* corner = part.corners.data();
    for (const Element& element : part.elements) {
      const auto check = [&](Index index, std::size_t count, std::string_view keyword) {
        if (index != no_id && index >= count)
          fail("{}:{}: the index {} is out of range: the file has {} `{}`", name_, element.line, index + 1, count,
               keyword);
      };
      for (const Corner* end = corner + element.corner_count; corner != end; ++corner) {
        check(corner->position, lists_.positions.size(), "v");
        check(corner->uv, lists_.uvs.size(), "vt");
        check(corner->normal, lists_.normals.size(), "vn");
      }
    }
  }

  /// Survey coordinates are too large for the 32-bit floats of a mesh, so such a node stands at its first corner.
  Vec3 origin_of(const Group& group) const {
    constexpr double far = 1e4;
    const Vec3& first = lists_.positions[group.parts.begin()->second.corners[0].position];
    return glm::length(first) > far ? glm::round(first) : Vec3(0);
  }

  /// In the order of the file, which is how the artist's program lists the materials.
  std::vector<PackedPart> pack(const Group& group) const {
    std::map<std::size_t, std::pair<const std::string&, const Part&>> by_line;
    for (const auto& [key, part] : group.parts) {
      check_indices(part);
      by_line.try_emplace(part.elements[0].line, key.first, part);
    }
    std::vector<PackedPart> packed;
    for (const auto& [line, material_and_part] : by_line) {
      const auto& [material, part] = material_and_part;
      std::vector<Index> order;
      Mesh mesh = build_mesh(part, lists_, order, budget_);
      if (mesh.triangles.empty() && order.empty()) continue;
      const Vec3 origin = origin_of(group);
      for (Vec3& position : mesh.positions) position -= origin;
      const gltf::PrimitiveLayout layout{.mode = part.mode, .indices = order};
      packed.push_back(
          {within(name_, [&] { return gltf::pack_primitive(mesh, layout); }), &material, !mesh.uvs.empty()});
    }
    return packed;
  }

  Index add_mesh(const std::string& name, std::vector<PackedPart> parts) {
    Json entry = Json::Object{{"name", name}};
    for (PackedPart& part : parts) {
      Json primitive = draft_.add_primitive(std::move(part.primitive));
      primitive.set("material", materials_.entry_for(*part.material, part.has_uvs));
      entry.edit("primitives").push(std::move(primitive));
    }
    return draft_.add(Kind::Mesh, std::move(entry));
  }

  void write_nodes() {
    std::vector<std::vector<PackedPart>> meshes(groups_.size());
    parallel_for(budget_, groups_.size(), [&](std::size_t i) { meshes[i] = pack(groups_[i]); });
    Json scene = Json::Object();
    std::vector<Json> nodes(groups_.size());
    std::vector<Vec3> origins(groups_.size(), Vec3(0));
    for (Index i = 0; i < groups_.size(); ++i) {
      const Group& group = groups_[i];
      const Vec3 above = group.parent == no_id ? Vec3(0) : origins[group.parent];
      origins[i] = group.parts.empty() ? above : origin_of(group);
      nodes[i].set("name", group.name);
      if (!meshes[i].empty()) nodes[i].set("mesh", add_mesh(group.name, std::move(meshes[i])));
      gltf::set_transform(nodes[i], {.translation = origins[i] - above});
      (group.parent == no_id ? scene.edit("nodes") : nodes[group.parent].edit("children")).push(i);
    }
    draft_.set_nodes(nodes);
    draft_.json.set("scene", draft_.add(Kind::Scene, std::move(scene)));
  }

  std::string name_;
  Budget& budget_;
  Warnings& warnings_;
  gltf::Draft draft_{nullptr};
  MaterialLibrary materials_;
  VertexLists lists_;
  std::deque<Group> groups_;
  /// Those of the current object.
  std::map<std::string, Index> groups_by_name_;
  std::string object_name_, group_name_, material_;
  std::uint32_t smoothing_group_ = 0;
  Part* part_ = nullptr;
  /// The first line of each keyword that is not read.
  std::map<std::string, std::size_t> skipped_;
  std::size_t charged_ = 0;
};

}  // namespace

std::string convert_to_glb(std::string_view text, LinkedFiles& links, Warnings& warnings) {
  return Reader(links, warnings).convert(text);
}

}  // namespace pfl::obj
