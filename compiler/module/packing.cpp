#include "compiler/module/packing.h"

#include <algorithm>

#include "compiler/module/file_patterns.h"
#include "runtime/base/text.h"
#include "runtime/io/scene_file.h"

namespace pfl {
namespace {

using Kind = PathPart::Kind;

std::set<std::string> extensions_for(FileUse::Kind kind) {
  switch (kind) {
    case FileUse::Kind::Model: return {".glb", ".gltf", ".obj"};
    case FileUse::Kind::ColorTable: return {".cube"};
    case FileUse::Kind::Csv: return {".csv", ".tsv", ".txt"};
    case FileUse::Kind::Json: return {".json", ".geojson"};
    default: return {".png", ".jpg", ".jpeg", ".webp"};
  }
}

bool is_written(const PathPart& part) { return part.kind == Kind::Written && !part.author->package; }

bool is_constant(const PathShape& shape) { return std::ranges::all_of(shape, is_written); }

/// Whether the library's user gives all of it.
bool is_users(const PathShape& shape) {
  return std::ranges::all_of(shape,
                             [](const PathPart& one) { return one.kind == Kind::Argument || one.kind == Kind::Param; });
}

std::string pattern_of(const PathShape& shape) {
  std::string pattern;
  for (const PathPart& part : shape) pattern += is_written(part) ? part.text : pattern.ends_with('*') ? "" : "*";
  return portable_path(pattern);
}

Error absolute_path_error(const Path& path) {
  return Error(fmt::format("a module cannot hold {}, as that path is absolute", path.string()),
               "it would mean nothing on another machine; name the file by a relative path");
}

std::string some_of(const std::vector<Path>& paths) {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> names(paths.begin(),
                                 paths.begin() + static_cast<std::ptrdiff_t>(std::min(paths.size(), most_named)));
  if (paths.size() > most_named) names.push_back(fmt::format("{} more", paths.size() - most_named));
  return list_in_words(names, "and");
}

void report_fault(Diagnostics& diagnostics, const Span& span, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    diagnostics.error(span, error);
  }
}

}  // namespace

/// Notes the files that the loading of a model finds. Like the module, it has nothing at an absolute path.
class Packer::ModelFiles final : public Files {
 public:
  explicit ModelFiles(const Packer& packer) : packer_(packer) {}

  std::string read(const Path& path, const Budget& budget) const override {
    return packer_.files_.read(packer_.folder_ / path, budget);
  }
  bool is_file(const Path& path) const override {
    if (!packer_.files_.is_file(packer_.folder_ / path)) return false;
    (path.is_absolute() ? hidden : found).push_back(path);
    return path.is_relative();
  }
  Path resolve(const Path& path) const override { return packer_.files_.resolve(packer_.folder_ / path); }
  void write(std::span<const OutputFile>) override { throw InternalError("loading a model writes nothing"); }

  mutable std::vector<Path> found, hidden;

 private:
  const Packer& packer_;
};

void Packer::add(const Path& path, const Path& resolved, const std::function<std::string()>& read) {
  if (path.is_absolute()) throw absolute_path_error(path);
  const std::string key = path.lexically_normal().string();
  if (find_invalid_utf8(key)) throw Error(fmt::format("the name of {} is not valid UTF-8", key), "rename the file");
  if (const auto known = resolved_paths_.find(key); known != resolved_paths_.end()) {
    if (known->second == resolved) return;
    throw Error(fmt::format("two files would be packed as {}", key), "a path with `..` after a link has two meanings");
  }
  if (!contents_.contains(resolved)) {
    std::string bytes = read();
    budget_.charge(bytes.size(), 1, key);
    contents_[resolved].bytes = std::move(bytes);
  }
  contents_[resolved].paths.push_back(key);
  resolved_paths_[key] = resolved;
}

void Packer::add_source(const Path& path, const SourceFile& source, const Span& import) {
  source_folders_.emplace(&source, path.parent_path());
  report_fault(diagnostics_, import, [&] { add(path, files_.resolve(source.name()), [&] { return source.text(); }); });
}

void Packer::add_module(const Path& path, const BuiltModule& module, const Span& import) {
  report_fault(diagnostics_, import, [&] { add(path, files_.resolve(module.path()), [&] { return module.bytes(); }); });
}

void Packer::add_asset(const Path& path, bool is_model, const Span& span) {
  const auto add_file = [this](const Path& one) {
    add(one, files_.resolve(folder_ / one), [&] { return files_.read(folder_ / one, budget_); });
  };
  add_file(path);
  if (!is_model || !loaded_models_.insert(path).second) return;
  const ModelFiles model_files(*this);
  Warnings warnings;
  std::exception_ptr failure;
  try {
    load_scene(model_files, path, budget_, {}, warnings);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  std::ranges::for_each(model_files.found, add_file);
  for (const Path& hidden : model_files.hidden)
    if (!contents_.contains(files_.resolve(hidden)))
      throw Error(
          fmt::format("{} names {} by an absolute path, which a module cannot hold", path.string(), hidden.string()),
          "export the model with relative paths, or as .glb");
  if (failure) std::rethrow_exception(failure);
  diagnostics_.warn_of(warnings, span);
}

void Packer::add_listed(const ast::Name& pattern) {
  report_fault(diagnostics_, pattern.span, [&] {
    const Path written = portable_path(pattern.text);
    if (written.is_absolute()) throw absolute_path_error(written);
    const std::vector<Path> matches =
        written.empty() ? std::vector<Path>()
                        : find_matching_files(folder_, source_folders_.at(pattern.span.file) / written, budget_);
    if (matches.empty())
      throw Error(fmt::format("no file matches \"{}\"", pattern.text), "the pattern starts from this file's folder");
    for (const Path& path : matches) {
      add_asset(path, extensions_for(FileUse::Kind::Model).contains(lower_extension(path)), pattern.span);
      listed_extensions_.insert(lower_extension(path));
    }
  });
}

std::vector<Path> Packer::folders_for(const FileUse& use, const PathShape& shape) const {
  // A module that this library uses reads what it is handed from beside the file that wrote the path.
  const SourceFile* start = use.span.file;
  if (start->package) {
    const auto written = std::ranges::find_if(shape, is_written);
    start = written == shape.end() ? nullptr : written->author;
  }
  const auto folder = source_folders_.find(start);
  return folder == source_folders_.end() ? std::vector<Path>() : std::vector{folder->second, Path()};
}

bool Packer::add_if_present(const FileUse& use, const PathShape& shape) {
  const Path name = pattern_of(shape);
  const std::vector<Path> folders = folders_for(use, shape);
  const auto folder =
      std::ranges::find_if(folders, [&](const Path& one) { return files_.is_file(folder_ / one / name); });
  if (name.is_absolute() || folder == folders.end()) return false;
  const Span& span = use.span;
  report_fault(diagnostics_, span, [&] { add_asset(*folder / name, use.kind == FileUse::Kind::Model, span); });
  return true;
}

void Packer::add_written(const FileUse& use) {
  const bool is_certain = use.shapes.size() == 1;
  std::set<Path> missing;
  for (const PathShape& shape : use.shapes) {
    if (!is_constant(shape) || folders_for(use, shape).empty() || add_if_present(use, shape)) continue;
    const Path name = pattern_of(shape);
    // Among several texts, some are only keys or stand for no file.
    if (!is_certain && !name.has_extension()) continue;
    name.is_absolute() ? void(diagnostics_.error(use.span, absolute_path_error(name))) : void(missing.insert(name));
  }
  if (missing.empty()) return;
  const std::string message =
      fmt::format("cannot pack {}: there is no such file", some_of({missing.begin(), missing.end()}));
  const std::string hint = "a module takes its files from beside the file that reads them, or beside its main file";
  is_certain ? diagnostics_.error(use.span, message, hint) : diagnostics_.warning(use.span, message, hint);
}

void Packer::check_computed(const FileUse& use, const PathShape& shape) {
  const std::string pattern = pattern_of(shape);
  budget_.poll();
  const std::set<std::string> extensions = extensions_for(use.kind);
  const bool has_listed =
      std::ranges::any_of(extensions, [&](const std::string& one) { return listed_extensions_.contains(one); });
  const Span& span = use.span;
  std::vector<Path> matches;
  for (const Path& folder : folders_for(use, shape))
    if (matches.empty() && pattern != "*" && Path(pattern).is_relative())
      matches = find_matching_files(folder_, folder / pattern, budget_);
  if (pattern.ends_with('*'))
    std::erase_if(matches, [&](const Path& one) { return !extensions.contains(lower_extension(one)); });

  const std::size_t packed_count = std::erase_if(matches, [&](const Path& one) { return is_packed(one); });
  if (!matches.empty()) {
    const std::string message =
        fmt::format("a computed path can name {}, which the module would lack", some_of(matches));
    const std::string hint =
        fmt::format(R"(list what it needs, as in `const ABOUT = ModuleInfo("NAME", assets = ["{}"]);`)", pattern);
    const bool is_surely_lost = packed_count == 0 && is_written(shape.front());
    is_surely_lost ? diagnostics_.error(span, message, hint) : diagnostics_.warning(span, message, hint);
  } else if (packed_count == 0 && (pattern != "*" || !has_listed)) {
    diagnostics_.warning(
        span, "no file is packed for the computed path" + (pattern == "*" ? "" : ' ' + pattern),
        R"(list the library's own, as in `const ABOUT = ModuleInfo("NAME", assets = ["textures"]);`; a user's needs --allow-read)");
  }
}

void Packer::add_needs_of(std::span<const FileUse> uses, std::span<const PathShape> exported) {
  for (const FileUse& use : uses) {
    if (use.kind == FileUse::Kind::Save) {
      if (!use.span.file->package)
        diagnostics_.warning(use.span, "this `save` will fail, as a module writes no file",
                             "return the picture, for the user's script to save");
      continue;
    }
    add_written(use);
    if (std::ranges::none_of(use.shapes, is_users)) continue;
    for (const PathShape& shape : exported)
      if (is_constant(shape) && extensions_for(use.kind).contains(lower_extension(pattern_of(shape))))
        add_if_present(use, shape);
  }
  // Only now is it known what is packed.
  for (const FileUse& use : uses) {
    std::set<std::string> checked;
    for (const PathShape& shape : use.shapes)
      if (use.kind != FileUse::Kind::Save && !is_constant(shape) && !is_users(shape) &&
          !folders_for(use, shape).empty() && checked.insert(pattern_of(shape)).second)
        check_computed(use, shape);
  }
}

std::vector<PackedFile> Packer::files() const {
  std::vector<PackedFile> all;
  all.reserve(contents_.size());
  for (const auto& [resolved, content] : contents_) all.push_back({content.paths, content.bytes});
  std::ranges::sort(all, {}, &PackedFile::paths);
  return all;
}

}  // namespace pfl
