#include "compiler/lsp/workspace.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/io/uri.h"

namespace pfl::lsp {
namespace {

/// A workspace may be a home folder.
constexpr std::size_t max_entries_searched = 100'000;

std::optional<Path> path_of(std::string_view uri) {
  if (ascii_lower(uri.substr(0, 6)) != "file:/") return std::nullopt;
  uri.remove_prefix(5);
  if (uri.starts_with("//localhost/")) uri.remove_prefix(11);
  if (uri.starts_with("///")) uri.remove_prefix(2);
  const std::string path = percent_decode(uri);
  if (uri.starts_with("//") || path.find('\0') != std::string::npos) return std::nullopt;
  return Path(path);
}

void add_scripts(const Path& folder, bool goes_deep, std::vector<Path>& scripts) {
  namespace fs = std::filesystem;
  std::error_code failure;
  fs::recursive_directory_iterator next(folder, fs::directory_options::skip_permission_denied, failure);
  for (std::size_t count = 0; !failure && next != end(next) && count < max_entries_searched;
       next.increment(failure), ++count) {
    const std::string name = next->path().filename().string();
    if (!goes_deep || name.starts_with('.') || name == "node_modules") next.disable_recursion_pending();
    if (ascii_lower(name).ends_with(".pfl") && !name.starts_with('.')) scripts.push_back(next->path());
  }
}

}  // namespace

void Workspace::forget_analysis(Document& document) {
  if (document.analysis) document.outdated = std::move(document.analysis);
  document.reported = Document::Reported::Nothing;
}

void Workspace::add_folder(std::string_view uri) {
  if (const auto path = path_of(uri)) folders_.push_back(*path);
}

void Workspace::remove_folder(std::string_view uri) {
  if (const auto path = path_of(uri)) std::erase(folders_, *path);
}

std::vector<Path> Workspace::scripts() const {
  std::vector<Path> found;
  for (const Path& folder : folders_) add_scripts(folder, true, found);
  std::set<Path> beside;
  for (const auto& document : documents_)
    if (!document->is_copy && path_of(document->uri) && beside.insert(document->path.parent_path()).second)
      add_scripts(document->path.parent_path(), false, found);
  std::ranges::sort(found);
  for (const auto& document : documents_) found.insert(found.begin(), document->path);
  std::set<Path> seen;
  std::erase_if(found,
                [&](const Path& path) { return !seen.insert(buffers_.resolve(path)).second || copies_.holds(path); });
  return found;
}

void Workspace::open(std::string_view uri, std::string_view text, Json version) {
  if (Document* old = find(uri)) close(*old);
  Document& document = **documents_.insert(documents_.begin(), std::make_unique<Document>());
  document.uri = uri;
  document.path = path_of(uri).value_or((folders_.empty() ? Path(".") : folders_[0]) / percent_encode(uri));
  document.is_copy = copies_.holds(document.path);
  const Json whole = Json::Object{{"text", text}};
  change(document, {&whole, 1}, std::move(version));
}

void Workspace::change(Document& document, std::span<const Json> changes, Json version) {
  std::string text = document.text;
  for (const Json& edit : changes) {
    if (!edit.has("range")) {
      text = edit.text("text");
      continue;
    }
    const std::size_t start = offset_in(text, read_position(edit["range"]["start"]));
    const std::size_t end = offset_in(text, read_position(edit["range"]["end"]));
    text.replace(std::min(start, end), std::max(start, end) - std::min(start, end), edit.text("text"));
  }
  buffers_.set(document.path, text);
  document.text = std::move(text);
  document.version = std::move(version);
  forget_analysis(document);
  forget_what_needs(document.path);
  const auto place = std::ranges::find(documents_, &document, &std::unique_ptr<Document>::get);
  std::rotate(documents_.begin(), place, place + 1);
}

void Workspace::close(Document& document) {
  const Path path = document.path;
  std::erase_if(documents_, [&](const auto& one) { return one.get() == &document; });
  buffers_.erase(path);
  if (const Document* twin = find_file(path)) buffers_.set(path, twin->text);
  forget_what_needs(path);
}

void Workspace::touch(std::string_view uri) {
  const auto path = path_of(uri);
  if (!path || find_file(*path)) return;
  forget_what_needs(*path);
  // An import by name may find a module that it never looked for.
  if (lower_extension(*path) == ".pflm")
    for (const auto& document : documents_) forget_analysis(*document);
}

void Workspace::forget_what_needs(const Path& path) {
  const Path resolved = buffers_.resolve(path);
  for (const auto& document : documents_)
    if (document->needs.contains(resolved)) forget_analysis(*document);
}

Document* Workspace::find(std::string_view uri) const {
  const std::optional<Path> path = path_of(uri);
  for (const auto& document : documents_)
    if (document->uri == uri || document->path == path) return document.get();
  return nullptr;
}

Document* Workspace::find_file(const Path& path) const {
  for (const auto& document : documents_)
    if (document->path == path) return document.get();
  const Path resolved = buffers_.resolve(path);
  for (const auto& document : documents_)
    if (buffers_.resolve(document->path) == resolved) return document.get();
  return nullptr;
}

assist::Draft Workspace::draft(const Document& document) const {
  return {document.path, document.text, &buffers_, copies_.library_module(document.path, document.text)};
}

assist::Analysis& Workspace::analysis(Document& document) {
  if (!document.analysis) {
    buffers_.take_wanted();
    document.analysis = std::make_unique<assist::Analysis>(draft(document));
    document.needs = buffers_.take_wanted();
  }
  return *document.analysis;
}

std::string Workspace::uri_of(const Path& path) const {
  if (const Document* document = find_file(path)) return document->uri;
  // Links are kept if they can be, as the editor knows the file by them.
  const Path resolved = buffers_.resolve(path);
  const Path plain = path.lexically_normal();
  std::string uri = "file://";
  for (const Path& part :
       (plain.is_absolute() && buffers_.resolve(plain) == resolved ? plain : resolved).relative_path())
    uri += "/" + percent_encode(part.string());
  return uri;
}

Lines Workspace::lines(const SourceFile& file) const {
  const Document* document = file.kind() == SourceKind::User ? find_file(file.name()) : nullptr;
  return {file, document && without_byte_order_mark(document->text).size() < document->text.size()};
}

Json Workspace::location(const Span& span, assist::Analysis& analysis) const {
  const SourceFile& file = *span.file;
  return Json::Object{{"uri", uri_of(file.is_editable() ? Path(file.name()) : copies_.path_of(file, analysis))},
                      {"range", lines(file).range(span)}};
}

}  // namespace pfl::lsp
