// The files that go beside an output: buffers, textures, materials. They lie in its folder and are named after it.
// An existing file is replaced only if it belongs to the output that is being replaced, and to no input.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/files.h"

namespace pfl {

using Pieces = std::vector<std::string_view>;

class SideFiles {
 public:
  /// Each of `inputs` is a loaded scene's resolved path, followed by those of the files it names.
  SideFiles(Files& files, Path output, const std::vector<std::vector<Path>>& inputs, const Budget& budget);

  const Path& output() const { return output_; }

  /// Returns the name that the file gets, `OUTPUT_label.extension` if that is free. The pieces must stay alive.
  std::string add(std::string_view label, std::string_view extension, const Pieces& pieces);
  /// The same, named also after the file that the image came from, if any. Equal bytes in memory are added once.
  std::string add_image(const std::string& file_name, std::string_view bytes);
  /// Writes the output and the side files, all or none.
  void write_with(const Pieces& output);

 private:
  bool may_write(const std::string& name, const Pieces& pieces);
  bool belongs_to_old_output(const std::string& name);

  Files& files_;
  Path output_;
  const Budget& budget_;
  std::string stem_;
  bool is_obj_;
  std::set<Path> input_files_;
  /// In lower case, for file systems that ignore it.
  std::set<std::string> taken_;
  std::map<const char*, std::string> image_names_;
  std::optional<std::string> old_text_;
  std::vector<OutputFile> added_;
};

}  // namespace pfl
