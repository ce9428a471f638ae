#include "runtime/io/side_files.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/linked_files.h"
#include "runtime/io/uri.h"

namespace pfl {
namespace {

/// Short, and free of what some file system or format would read as more than a name.
std::string plain_name(std::string_view text, std::string_view forbidden) {
  constexpr std::size_t longest = 100;
  std::string name(first_bytes(text, longest));
  for (char& c : name)
    if (static_cast<unsigned char>(c) < 0x20 || forbidden.find(c) != std::string_view::npos) c = '_';
  return name;
}

std::string_view forbidden_characters(bool is_obj) { return is_obj ? "/\\:*?\"<>| #" : "/\\:*?\"<>|"; }

bool equals(std::string_view bytes, const Pieces& pieces) {
  for (const std::string_view piece : pieces) {
    if (!bytes.starts_with(piece)) return false;
    bytes.remove_prefix(piece.size());
  }
  return bytes.empty();
}

}  // namespace

SideFiles::SideFiles(Files& files, Path output, const std::vector<std::vector<Path>>& inputs, const Budget& budget)
    : files_(files), output_(std::move(output)), budget_(budget), is_obj_(lower_extension(output_) == ".obj") {
  stem_ = plain_name(output_.stem().string(), forbidden_characters(is_obj_));
  taken_.insert(ascii_lower(output_.filename().string()));
  // A link is replaced, not written through, so the scene that it points to lives on and still needs its files.
  const Path replaced = files.resolve(output_.parent_path()) / output_.filename();
  for (const std::vector<Path>& input : inputs)
    if (input.front() != replaced) input_files_.insert(input.begin(), input.end());
}

std::string SideFiles::add(std::string_view label, std::string_view extension, const Pieces& pieces) {
  const std::string prefix = stem_ + '_';
  if (label.starts_with(prefix)) label.remove_prefix(prefix.size());
  const std::string base = label.empty() ? stem_ : prefix + plain_name(label, forbidden_characters(is_obj_));
  std::string name = fmt::format("{}{}", base, extension);
  for (int number = 2; !may_write(name, pieces); ++number) name = fmt::format("{}_{}{}", base, number, extension);
  taken_.insert(ascii_lower(name));
  added_.push_back({output_.parent_path() / name, pieces});
  return name;
}

std::string SideFiles::add_image(const std::string& file_name, std::string_view bytes) {
  std::string& name = image_names_[bytes.data()];
  if (!name.empty()) return name;
  // An input must not choose the kind of file that appears, so the extension comes from the content.
  const auto format = image_format(bytes);
  const std::string label = file_name.empty() ? "image" : Path(file_name).stem().string();
  return name = add(label, format ? format->extension : ".img", {bytes});
}

bool SideFiles::may_write(const std::string& name, const Pieces& pieces) {
  if (taken_.contains(ascii_lower(name))) return false;
  const Path path = output_.parent_path() / name;
  if (!files_.is_file(path)) return true;
  if (!input_files_.contains(files_.resolve(path)) && belongs_to_old_output(name)) return true;
  return equals(files_.read(path, budget_), pieces);
}

bool SideFiles::belongs_to_old_output(const std::string& name) {
  if (!old_text_) {
    old_text_ = files_.is_file(output_) ? files_.read(output_, budget_) : "";
    constexpr std::string_view statement = "mtllib ";
    if (const std::size_t at = old_text_->find(statement); is_obj_ && at != std::string::npos) {
      const std::size_t start = at + statement.size();
      const std::string library = old_text_->substr(start, old_text_->find_first_of("\r\n", start) - start);
      const Path path = output_.parent_path() / Path(library).filename();
      old_text_ = fmt::format(" {}\n{}", library, files_.is_file(path) ? files_.read(path, budget_) : "");
    }
  }
  const std::string mention = is_obj_ ? fmt::format(" {}\n", name) : fmt::format("\"{}\"", percent_encode(name));
  return old_text_->find(mention) != std::string::npos;
}

void SideFiles::write_with(const Pieces& output) {
  added_.push_back({output_, output});
  files_.write(added_);
}

}  // namespace pfl
