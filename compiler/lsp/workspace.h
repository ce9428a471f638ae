// The documents that the editor has open, and the folders around them.
#pragma once

#include <memory>

#include "compiler/assist/buffers.h"
#include "compiler/lsp/copies.h"
#include "compiler/lsp/positions.h"

namespace pfl::lsp {

struct Document {
  std::string uri;
  /// One that is not a file has a made-up name in the first folder, where its imports then start.
  Path path;
  /// As the editor has it.
  std::string text;
  Json version;
  bool is_copy = false;

  /// Null until it is needed, and again when the document or one of its imports changes.
  std::unique_ptr<assist::Analysis> analysis;
  /// Freeing it takes time, so that waits until the next problems are sent.
  std::unique_ptr<assist::Analysis> outdated;
  /// The files that have been looked for on its behalf.
  std::set<Path> needs;
  /// What has been sent of its problems since then.
  enum class Reported : std::uint8_t { Nothing, Checked, Computed } reported = Reported::Nothing;
};

class Workspace {
 public:
  explicit Workspace(const Path& cache_folder) : copies_(cache_folder) {}

  void add_folder(std::string_view uri);
  void remove_folder(std::string_view uri);
  /// The open documents, and the .pfl files in the folders and beside the documents.
  std::vector<Path> scripts() const;

  void open(std::string_view uri, std::string_view text, Json version);
  /// Applies all of the changes or, throwing an Error, none.
  void change(Document& document, std::span<const Json> changes, Json version);
  void close(Document& document);
  /// For a file that has changed on the disk.
  void touch(std::string_view uri);

  /// The one that changed last comes first.
  const std::vector<std::unique_ptr<Document>>& documents() const { return documents_; }
  Document* find(std::string_view uri) const;
  Document* find_file(const Path& path) const;

  assist::Buffers& files() { return buffers_; }
  assist::Draft draft(const Document& document) const;
  assist::Analysis& analysis(Document& document);

  std::string uri_of(const Path& path) const;
  Lines lines(const SourceFile& file) const;
  /// Of a span in a file of the analysis. The library's text and a built module's are copied to the disk.
  Json location(const Span& span, assist::Analysis& analysis) const;

 private:
  static void forget_analysis(Document& document);
  void forget_what_needs(const Path& path);

  std::vector<Path> folders_;
  std::vector<std::unique_ptr<Document>> documents_;
  assist::Buffers buffers_{disk_files()};
  Copies copies_;
};

}  // namespace pfl::lsp
