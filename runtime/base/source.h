// Script text, and places in it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/files.h"

namespace pfl {

enum class SourceKind : std::uint8_t {
  User,
  /// Part of the standard library. A fault inside it is reported where the user's code called it.
  Library,
  /// A call given with `-f`.
  CommandLine,
};

class Package;

class SourceFile {
 public:
  /// Drops a byte-order mark, and makes every line end in "\n".
  SourceFile(std::string name, std::string_view text, SourceKind kind = SourceKind::User);

  /// As the user spelt it.
  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  SourceKind kind() const { return kind_; }
  /// Neither the library's, nor packed in a built module, nor from the command line.
  bool is_editable() const { return kind_ == SourceKind::User && !package; }
  /// What its imports and data files are relative to.
  Path folder() const { return kind_ == SourceKind::User ? Path(name_).parent_path() : Path(); }

  /// From 1.
  std::size_t line_of(std::size_t offset) const;
  std::size_t line_start(std::size_t line) const { return line_starts_[line - 1]; }

  /// The built module that it is packed in, or null.
  const Package* package = nullptr;

 private:
  std::string name_, text_;
  SourceKind kind_;
  std::vector<std::size_t> line_starts_;
};

/// Byte offsets. The file must outlive the span.
struct Span {
  const SourceFile* file = nullptr;
  std::uint32_t begin = 0, end = 0;

  std::string_view text() const { return std::string_view(file->text()).substr(begin, end - begin); }
  bool holds(std::uint32_t offset) const { return begin <= offset && offset < end; }
  Span to(const Span& last) const { return {file, begin, last.end}; }
  Span just_after() const { return {file, end, end}; }
};

}  // namespace pfl
