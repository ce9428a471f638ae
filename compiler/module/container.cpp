#include "compiler/module/container.h"

#include <algorithm>
#include <set>

#include <zlib.h>

#include "runtime/base/error.h"
#include "runtime/base/text.h"
#include "runtime/io/json_tree.h"
#include "runtime/io/recipe_json.h"

namespace pfl {
namespace {

constexpr std::string_view magic = "\x89PFLM\r\n\x1a";
constexpr std::size_t format_offset = 8, size_offset = 12, manifest_size_offset = 20, manifest_offset = 28;
constexpr std::size_t checksum_size = sizeof(std::uint32_t);
/// Its tree takes many times its size, and is made before anything is charged for.
constexpr std::size_t largest_manifest = 4U << 20U;
constexpr std::string_view fetch_again = "copy or download it again, or build it again from its source";

template <typename Number>
void append_number(std::string& bytes, Number number) {
  for (std::size_t i = 0; i < sizeof number; ++i) bytes += static_cast<char>(number >> (8 * i));
}

template <typename Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number number = 0;
  for (std::size_t i = 0; i < sizeof number; ++i)
    number |= static_cast<Number>(static_cast<unsigned char>(bytes[offset + i])) << (8 * i);
  return number;
}

std::uint32_t checksum_of(std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

[[noreturn]] void refuse_damaged(const Path& path, std::string_view reason) {
  throw Error(fmt::format("the module {} is damaged: {}", path.string(), reason), std::string(fetch_again));
}

[[noreturn]] void refuse_too_new(const Path& path, std::string_view reason) {
  throw Error(fmt::format("the module {} is too new: {}", path.string(), reason),
              "use a newer PFL, or build the module from its source with this one");
}

/// The frame is the same in every format, so that damage to the format's number is not taken for a newer one.
void check_frame(std::string_view bytes, const Path& path) {
  if (bytes.empty()) refuse_damaged(path, "the file is empty");
  if (!magic.starts_with(bytes.substr(0, magic.size())))
    throw Error(fmt::format("{} is not a PFL module, or its start is damaged", path.string()),
                bytes.starts_with("version https://git-lfs") ? "it is a Git LFS pointer: run `git lfs pull`"
                                                             : "a module is made by `pfl build LIB.pfl -o LIB.pflm`");
  if (bytes.size() < manifest_offset + checksum_size) refuse_damaged(path, "it is cut short within its header");
  const auto format = number_at<std::uint32_t>(bytes, format_offset);
  const auto size = number_at<std::uint64_t>(bytes, size_offset);
  if (size != bytes.size())
    refuse_damaged(path, fmt::format("it has {} bytes instead of {}{}", bytes.size(), size,
                                     size > bytes.size() ? ", as if cut short" : ""));
  const std::string formats =
      fmt::format("it has format {}, and this PFL reads up to format {}", format, module_format);
  const std::size_t end = bytes.size() - checksum_size;
  if (checksum_of(bytes.substr(0, end)) != number_at<std::uint32_t>(bytes, end))
    refuse_damaged(path,
                   "its checksum is wrong" + (format > module_format ? "; it may also be too new, as " + formats : ""));
  if (format == 0) refuse_damaged(path, "there is no format 0");
  if (format > module_format) refuse_too_new(path, formats);
}

Version version_in(const Json& json, std::string_view key) {
  const std::optional<Version> version = Version::parse(json.text(key));
  if (!version) fail("`{}` is not a version", key);
  return *version;
}

const std::string& text_of(const Json& item) {
  if (!item.as<std::string>()) fail("a list in its manifest holds something other than text");
  return *item.as<std::string>();
}

bool is_packed_path(const std::string& path) {
  return !path.empty() && path.find('\0') == std::string::npos && Path(path).is_relative() &&
         Path(path).lexically_normal().native() == path;
}

Manifest read_manifest(const Json& json, std::string_view content) {
  Manifest manifest{std::string(json.text("name")), version_in(json, "version"), std::string(json.text("main"))};
  if (!is_module_name(manifest.name)) fail("`name` is not the name of a module");
  for (const Json& item : json.list("requires")) manifest.requirements.push_back(Requirement::parse(text_of(item)));
  std::set<std::string_view> taken;
  for (const Json& entry : json.list("files")) {
    const std::size_t size = entry.size("size");
    if (size > content.size()) fail("it lists a file of {} bytes, where {} are left", size, content.size());
    PackedFile& file = manifest.files.emplace_back(PackedFile{{}, content.substr(0, size)});
    content.remove_prefix(size);
    for (const Json& item : entry.list("paths")) {
      const std::string& path = text_of(item);
      if (!is_packed_path(path)) fail("the path \"{}\" is not relative and in normal form", printable(path));
      if (!taken.insert(path).second) fail("it lists \"{}\" twice", printable(path));
      file.paths.push_back(path);
    }
    if (file.paths.empty()) fail("it lists a file without a path");
  }
  if (!content.empty()) fail("no file owns its last {}", counted(content.size(), "byte"));
  if (!taken.contains(manifest.main)) fail("its main file is missing");
  return manifest;
}

Json manifest_json(const Manifest& manifest) {
  Json::Array requirements;
  for (const Requirement& requirement : manifest.requirements) requirements.emplace_back(requirement.text);
  Json::Array files;
  for (const PackedFile& file : manifest.files)
    files.emplace_back(
        Json::Object{{"paths", Json::Array(file.paths.begin(), file.paths.end())}, {"size", file.bytes.size()}});
  return Json::Object{{"name", manifest.name}, {"version", manifest.version.text()},  {"pfl", pfl_version()},
                      {"main", manifest.main}, {"requires", std::move(requirements)}, {"files", std::move(files)}};
}

}  // namespace

std::string module_bytes(const Manifest& manifest) {
  const std::string text = manifest_json(manifest).to_text();
  if (text.size() > largest_manifest)
    fail("{} files are too many for one module: the limit for their list is {} MiB", manifest.files.size(),
         largest_manifest >> 20U);
  std::uint64_t size = manifest_offset + text.size() + checksum_size;
  for (const PackedFile& file : manifest.files) size += file.bytes.size();
  std::string bytes(magic);
  bytes.reserve(size);
  append_number(bytes, module_format);
  append_number(bytes, size);
  append_number<std::uint64_t>(bytes, text.size());
  bytes += text;
  for (const PackedFile& file : manifest.files) bytes += file.bytes;
  append_number(bytes, checksum_of(bytes));
  return bytes;
}

bool has_module_extension(const Path& path) { return lower_extension(path) == ".pflm"; }

bool is_module(const Path& path, std::string_view bytes) {
  return has_module_extension(path) || bytes.starts_with(magic);
}

BuiltModule::BuiltModule(std::string bytes, const Files& files, const Path& path, Budget& budget)
    : bytes_(std::move(bytes)), budget_(budget) {
  check_frame(bytes_, path);
  const std::string_view body =
      std::string_view(bytes_).substr(manifest_offset, bytes_.size() - manifest_offset - checksum_size);
  const auto manifest_size = number_at<std::uint64_t>(bytes_, manifest_size_offset);
  try {
    if (manifest_size > largest_manifest)
      fail("its manifest cannot have {} bytes: the limit is {} MiB", manifest_size, largest_manifest >> 20U);
    if (manifest_size > body.size()) fail("its manifest cannot have {} bytes", manifest_size);
    const Json json = Json::parse(body.substr(0, manifest_size), "its manifest");
    built_with_ = version_in(json, "pfl");
    manifest_ = read_manifest(json, body.substr(manifest_size));
  } catch (const Error& error) {
    refuse_damaged(path, error.what());
  }
  // A release that changes only the last number adds nothing to the language or its library.
  const Version own = *Version::parse(pfl_version());
  if (Version{{built_with_.numbers[0], built_with_.numbers[1], 0}} > own)
    refuse_too_new(path, fmt::format("it was built with PFL {}, and this is {}", built_with_.text(), own.text()));
  package_.emplace(path, files.resolve(path), manifest_.files);
  budget.charge(bytes_.size(), 1, path.string());
}

std::uint32_t BuiltModule::format() const { return number_at<std::uint32_t>(bytes_, format_offset); }

std::uint32_t BuiltModule::checksum() const { return number_at<std::uint32_t>(bytes_, bytes_.size() - checksum_size); }

SharedModule open_module(const Files& files, const Path& path, Budget& budget) {
  return std::make_shared<const BuiltModule>(files.read(path, budget), files, path, budget);
}

}  // namespace pfl
