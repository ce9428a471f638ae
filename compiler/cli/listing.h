// Lists what libraries offer, for `pfl doc`, `pfl inspect`, `pfl build` and `pfl apply --list`.
#pragma once

#include "compiler/cli/command.h"
#include "compiler/module/container.h"
#include "compiler/program/program.h"

namespace pfl::cli {

enum class Listing : std::uint8_t { Text, Markdown, Json };

/// Of a `.pfl` or `.pflm` file.
void show_synopsis(const Path& path, const CompileOptions& options, Listing listing, const Session& session);
/// These two have no Markdown form.
void show_filters(std::span<const Path> uses, const CompileOptions& options, Listing listing, const Session& session);
void show_manifest(const BuiltModule& module, Listing listing, Console& console);

}  // namespace pfl::cli
