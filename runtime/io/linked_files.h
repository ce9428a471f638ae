// Reading the files that a scene names. A scene may come from a stranger, and what it names ends up in the output, so a
// name that leaves the scene's folder is followed only to a file that is plainly of the kind asked for.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/files.h"

namespace pfl {

struct ImageFormat {
  std::string_view media_type, extension;
};

/// By the first bytes.
std::optional<ImageFormat> image_format(std::string_view bytes);

using SharedBytes = std::shared_ptr<const std::string>;

class LinkedFiles {
 public:
  LinkedFiles(const Files& files, Path scene, Budget& budget);

  const Path& scene() const { return scene_; }
  Budget& budget() const { return budget_; }
  /// The scene and all that was read for it, resolved.
  std::vector<Path> paths() const;

  /// The file of a name as people write it: with either kind of slash, and in the letter case of another system.
  std::optional<Path> find(const Path& folder, std::string name) const;
  /// The file of a URI in the scene. Throws if there is none.
  Path locate(std::string_view uri) const;

  SharedBytes read_buffer(const Path& path, std::size_t length);
  SharedBytes read_image(const Path& path);
  SharedBytes read_materials(const Path& path);

 private:
  bool is_outside(const Path& path) const;
  SharedBytes read(const Path& path);

  const Files& files_;
  Path scene_, folder_;
  Budget& budget_;
  std::map<Path, SharedBytes> read_;
};

}  // namespace pfl
