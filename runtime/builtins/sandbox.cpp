#include "runtime/builtins/sandbox.h"

#include <algorithm>
#include <set>

#include "runtime/base/text.h"
#include "runtime/builtins/text_input.h"
#include "runtime/io/package.h"

namespace pfl {
namespace {

/// Without an author, as for `--set`, only the working folder counts.
Path beside_or_in_working_folder(const Files& files, const SourceFile* author, const std::string& name) {
  const Path beside = author ? author->folder() / name : Path(name);
  return files.is_file(beside) || !files.is_file(name) ? beside : Path(name);
}

/// In a module, the folder of its main file stands for the working folder.
std::optional<DataFile> find_packed(const SourceFile& author, const std::string& name) {
  if (Path(name).is_absolute()) return {};
  for (const Path& folder : {author.folder(), author.package->root()})
    if (author.package->is_file(folder / name)) return DataFile{*author.package, folder / name};
  return {};
}

void collect_strings(const Datum& datum, std::vector<std::string>& strings) {
  if (const auto* text = datum.as<std::string>()) strings.push_back(*text);
  if (const auto* items = datum.as<Datum::List>())
    for (const Datum& item : *items) collect_strings(item, strings);
  if (const auto* members = datum.as<Datum::Record>())
    for (const auto& member : *members) collect_strings(member.second, strings);
}

/// The library's caller may be a module, which its own calls would hide.
void check_caller_is_known(const NativeCall& call) {
  if (call.caller->kind() == SourceKind::Library)
    throw InternalError(fmt::format("{} calls `{}`, but the library may name no file", call.caller->name(), call.name));
}

}  // namespace

Sandbox::Sandbox(const Files& host, std::vector<Handout> handouts, std::vector<Path> readable)
    : host_(host),
      handouts_(std::make_shared<const std::vector<Handout>>(std::move(handouts))),
      readable_(std::move(readable)) {}

Sandbox Sandbox::with_settings(std::span<const std::pair<std::string, std::string>> settings) const {
  Sandbox copy = *this;
  for (const auto& [name, text] : settings) copy.settings_[name] = text;
  return copy;
}

bool Sandbox::fits(std::span<const PathPart> shape, std::string_view name) const {
  // All ways of matching advance together, so that many parts cost no more than their number.
  std::set<std::size_t> ends{0};
  for (const PathPart& part : shape) {
    std::vector<std::string> texts;
    if (part.kind == PathPart::Kind::Written) texts.push_back(part.text);
    if (const auto set = settings_.find(part.text); part.kind == PathPart::Kind::Param && set != settings_.end())
      collect_strings(datum_from_text(part.type, set->second, parse_float), texts);
    for (std::size_t at : std::exchange(ends, {})) {
      for (const std::string& text : texts)
        if (name.substr(at).starts_with(portable_path(text))) ends.insert(at + text.size());
      if (part.kind != PathPart::Kind::Number) continue;
      if (name.substr(at).starts_with('-')) ++at;
      const std::size_t last = std::min(name.size(), at + std::numeric_limits<std::uint64_t>::digits10);
      while (at < last && is_digit(name[at])) ends.insert(++at);
    }
  }
  return ends.contains(name.size());
}

bool Sandbox::is_readable(const Path& path) const {
  return std::ranges::any_of(readable_, [&](const Path& allowed) {
    const Path relative = host_.resolve(path).lexically_relative(host_.resolve(allowed));
    return !relative.empty() && *relative.begin() != "..";
  });
}

std::optional<DataFile> Sandbox::find_granted(const Package& reader, const std::string& name) const {
  // The system would end the path there, and so open a file other than the one that was judged.
  if (name.find('\0') != std::string::npos) return {};
  for (const Handout& handout : *handouts_) {
    if (handout.receiver != &reader || !fits(handout.shape, name)) continue;
    const SourceFile* giver = handout.shape.front().author;
    if (!giver || !giver->package) return DataFile{host_, beside_or_in_working_folder(host_, giver, name)};
    if (auto packed = find_packed(*giver, name)) return packed;
  }
  return is_readable(name) ? std::optional(DataFile{host_, name}) : std::nullopt;
}

void Sandbox::write(std::span<const OutputFile>) { throw InternalError("running code writes only through its host"); }

std::string portable_path(std::string_view name) {
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  return portable;
}

DataFile locate_data_file(const Context& context, const NativeCall& call, std::string_view name) {
  check_caller_is_known(call);
  const std::string path = portable_path(name);
  const Package* package = call.caller->package;
  if (!package) return {context.files(), beside_or_in_working_folder(context.files(), call.caller, path)};

  const std::optional<DataFile> packed = find_packed(*call.caller, path);
  if (packed && packed->path == call.caller->folder() / path) return *packed;
  if (const auto* sandbox = dynamic_cast<const Sandbox*>(&context.files()))
    if (const auto granted = sandbox->find_granted(*package, path)) return *granted;
  if (packed) return *packed;
  // The same whether the file exists or not.
  throw Error(fmt::format("the module {} may not read \"{}\": that is neither packed in it nor handed to it",
                          package->root().string(), printable(name)),
              "a file of yours is handed over by writing its whole path in the call, or with --allow-read; "
              "one of the module's own is missing from its `assets`");
}

void check_may_write(const NativeCall& call, std::string_view name) {
  check_caller_is_known(call);
  if (const Package* package = call.caller->package)
    throw Error(fmt::format("the module {} may not write \"{}\": a module writes no file", package->root().string(),
                            printable(name)),
                "it can return the picture, for your script to save");
}

}  // namespace pfl
