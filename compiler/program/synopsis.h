// What a library offers, read from its text. Nothing is run, not even its constants, so defaults are as written.
#pragma once

#include "compiler/module/container.h"
#include "compiler/program/program.h"

namespace pfl {

/// A parameter, a field, an attribute or a case. What it does not have is empty.
struct SynopsisPart {
  /// As it would be declared.
  std::string spelling() const;

  std::string name, type, default_value, bounds, doc;
};

struct SynopsisEntry {
  /// The keyword that declares it.
  std::string kind;
  /// Its `type` is a function's result or a class's parent.
  SynopsisPart heading;
  std::string signature;
  std::vector<SynopsisPart> parts;
  /// The file, or the part of the standard library.
  std::string origin;
};

struct Synopsis {
  std::string name;
  std::optional<Version> version;
  /// The comment that opens the file.
  std::string doc;
  std::vector<SynopsisEntry> entries;
  /// Null for source.
  SharedModule module;
};

/// The exports of a `.pfl` or `.pflm` file. Of a script, also its params and, if it exports nothing, its filters and
/// generators. Nothing after an error. The budget must outlive the result.
std::optional<Synopsis> synopsis_of(const Path& path, const CompileOptions& options, Budget& budget,
                                    Diagnostics& diagnostics);

/// The filters of each of `uses`, and then the standard ones that those do not hide, by name.
std::vector<SynopsisEntry> callable_filters(std::span<const Path> uses, const CompileOptions& options, Budget& budget,
                                            Diagnostics& diagnostics);

}  // namespace pfl
