// The materials of MTL files, as entries of a glTF draft.
#pragma once

#include <map>
#include <set>
#include <string>

#include "runtime/io/gltf/draft.h"
#include "runtime/io/obj/statements.h"
#include "runtime/io/scene_file.h"

namespace pfl::obj {

class MaterialLibrary {
 public:
  MaterialLibrary(LinkedFiles& links, gltf::Draft& draft, Warnings& warnings)
      : links_(links), draft_(draft), warnings_(warnings) {}

  /// Reads the files that an `mtllib` statement names.
  void read(const Statement& mtllib);
  /// Adds the material and its textures when first asked. A name that no file defines gets a plain one.
  gltf::Index entry_for(const std::string& name, bool has_uvs);

 private:
  struct Map {
    /// Where the statement stands, as `file:line`.
    std::string place;
    Path folder;
    std::string file_name;
    Vec2 scale{1}, offset{0};
    std::optional<double> bump_strength;
    bool is_clamped = false;
  };
  struct Definition {
    Material material;
    bool has_roughness = false, has_metallic = false, has_dissolve = false;
    /// By keyword.
    std::map<std::string, Map> maps;
  };

  static void read_property(Definition& definition, const Statement& statement, const Path& file);
  static Map read_map(const Statement& statement, const Path& file);
  std::optional<Path> find(const Path& folder, const std::string& name) const;
  void read_file(const Path& path);
  void add_texture(Json& entry, Definition& definition, const std::string& key, const Map& map);
  /// Null if glTF cannot hold the image.
  Json texture_use(const Map& map);
  void warn_once(const std::string& message);

  LinkedFiles& links_;
  gltf::Draft& draft_;
  Warnings& warnings_;
  bool is_file_missing_ = false;
  std::set<SharedBytes> read_files_;
  std::map<std::string, Definition> definitions_;
  std::map<std::pair<std::string, bool>, gltf::Index> entries_;
  std::map<SharedBytes, gltf::Index> images_;
  std::map<std::pair<gltf::Index, bool>, gltf::Index> textures_;
  std::set<std::string> warned_;
};

}  // namespace pfl::obj
