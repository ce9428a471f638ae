#include "runtime/io/linked_files.h"

#include <algorithm>
#include <climits>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/package.h"
#include "runtime/io/uri.h"

namespace pfl {
namespace {

[[noreturn]] void refuse_outside(const Path& path, std::string_view wanted) {
  throw Error(fmt::format("{} lies outside the scene's folder, and is not {}", printable(path.string()), wanted),
              "if it belongs to the scene, copy it into that folder");
}

/// A single letter before the colon is a Windows drive.
bool has_scheme(std::string_view uri) {
  const std::size_t end = uri.find_first_of(":/\\");
  return uri.starts_with("//") || (end != std::string_view::npos && end > 1 && uri.substr(end).starts_with("://"));
}

/// `Files` cannot list a folder, so these are only candidates.
std::vector<std::string> names_in(const Files& files, const Path& folder) {
  if (const auto* package = dynamic_cast<const Package*>(&files)) return package->names_in(folder);
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator next(files.resolve(folder), error), end; !error && next != end;
       next.increment(error))
    names.push_back(next->path().filename().string());
  std::ranges::sort(names);
  return names;
}

/// As Windows and macOS find it.
std::optional<Path> find_in_any_case(const Files& files, Path found, const Path& name) {
  if (name.is_absolute() || name.native().size() > PATH_MAX) return {};
  for (const Path& part : name) {
    if (part == "." || part == "..") {
      found /= part;
      continue;
    }
    const std::vector<std::string> names = names_in(files, found);
    auto match = std::ranges::find(names, part.native());
    if (match == names.end()) match = std::ranges::find(names, ascii_lower(part.native()), ascii_lower);
    if (match == names.end()) return {};
    found /= *match;
  }
  return files.is_file(found) ? std::optional(found) : std::nullopt;
}

}  // namespace

std::optional<ImageFormat> image_format(std::string_view bytes) {
  const auto has_at = [&](std::size_t offset, std::string_view mark) {
    return bytes.size() >= offset && bytes.substr(offset).starts_with(mark);
  };
  if (has_at(0, "\x89PNG\r\n\x1a\n")) return ImageFormat{"image/png", ".png"};
  if (has_at(0, "\xff\xd8\xff")) return ImageFormat{"image/jpeg", ".jpg"};
  if (has_at(0, "RIFF") && has_at(8, "WEBP")) return ImageFormat{"image/webp", ".webp"};
  if (has_at(0, "\xabKTX 20\xbb")) return ImageFormat{"image/ktx2", ".ktx2"};
  if (has_at(4, "ftypavif")) return ImageFormat{"image/avif", ".avif"};
  if (has_at(0, "DDS |")) return ImageFormat{"image/vnd-ms.dds", ".dds"};
  return {};
}

LinkedFiles::LinkedFiles(const Files& files, Path scene, Budget& budget)
    : files_(files), scene_(std::move(scene)), folder_(files.resolve(scene_.parent_path())), budget_(budget) {}

std::vector<Path> LinkedFiles::paths() const {
  std::vector<Path> all = {files_.resolve(scene_)};
  for (const auto& file : read_) all.push_back(file.first);
  return all;
}

std::optional<Path> LinkedFiles::find(const Path& folder, std::string name) const {
  if (name.find('\0') != std::string::npos) return {};
  if (files_.is_file(folder / name)) return folder / name;
  std::ranges::replace(name, '\\', '/');
  for (const std::string& spelling : {name, ascii_lower(name)})
    if (files_.is_file(folder / spelling)) return folder / spelling;
  return find_in_any_case(files_, folder, name);
}

Path LinkedFiles::locate(std::string_view uri) const {
  if (uri.starts_with("file:///")) uri.remove_prefix(std::string_view("file://").size());
  if (has_scheme(uri))
    throw Error(fmt::format("{} is on a network, and only files are read", printable(uri)),
                "download it into the scene's folder, and name it by a relative path");
  std::string with_spaces(uri);
  std::ranges::replace(with_spaces, '+', ' ');
  for (const std::string& name : {percent_decode(uri), std::string(uri), percent_decode(with_spaces)})
    if (const auto path = find(scene_.parent_path(), name)) return *path;
  throw Error(fmt::format("the file {} is missing", printable((scene_.parent_path() / percent_decode(uri)).string())),
              "keep a scene together with the buffers and textures that it names");
}

bool LinkedFiles::is_outside(const Path& path) const {
  const Path relative = files_.resolve(path).lexically_relative(folder_);
  return relative.empty() || *relative.begin() == "..";
}

SharedBytes LinkedFiles::read(const Path& path) {
  const Path resolved = files_.resolve(path);
  if (const auto known = read_.find(resolved); known != read_.end()) return known->second;
  auto bytes = std::make_shared<const std::string>(files_.read(path, budget_));
  budget_.charge(bytes->size(), 1, path.string());
  return read_[resolved] = std::move(bytes);
}

SharedBytes LinkedFiles::read_buffer(const Path& path, std::size_t length) {
  if (!is_outside(path)) return read(path);
  const std::string extension = lower_extension(files_.resolve(path));
  if (extension != ".bin" && extension != ".glbin" && extension != ".glbuf") refuse_outside(path, "a .bin file");
  SharedBytes bytes = read(path);
  constexpr std::size_t most_padding = 7;
  if (bytes->size() < length || bytes->size() - length > most_padding) refuse_outside(path, "of the buffer's length");
  return bytes;
}

SharedBytes LinkedFiles::read_image(const Path& path) {
  SharedBytes bytes = read(path);
  if (!image_format(*bytes) && is_outside(path)) refuse_outside(path, "an image");
  return bytes;
}

SharedBytes LinkedFiles::read_materials(const Path& path) {
  if (is_outside(path) && lower_extension(files_.resolve(path)) != ".mtl") refuse_outside(path, "an .mtl file");
  return read(path);
}

}  // namespace pfl
