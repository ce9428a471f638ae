#include "compiler/graph/graph.h"

#include <algorithm>

#include "compiler/program/library.h"
#include "runtime/base/text.h"

namespace pfl::graph {

const Block& Graph::block(std::string_view id) const {
  const auto found = std::ranges::find(blocks, id, &Block::id);
  if (found == blocks.end()) fail("the graph has no block `{}`", printable(id));
  return *found;
}

std::vector<const ast::Declaration*> routines_in(const ast::Script& script) {
  std::vector<const ast::Declaration*> all;
  std::set<std::string_view> names;
  for (const bool wants_filters : {true, false}) {
    for (const ast::Declaration& declaration : script.declared()) {
      const auto* function = std::get_if<ast::Function>(&declaration.form);
      // The body of an adjective is made up by the parser.
      const bool is_written = function && function->body && function->body->span.text().starts_with('{');
      if (is_written && function->is_filter == wants_filters && names.insert(declaration.name.text).second)
        all.push_back(&declaration);
    }
  }
  return all;
}

std::string_view color_of(const Type* type) {
  if (!type) return "#8b93a1";
  switch (type->kind) {
    case TypeKind::Optional:
    case TypeKind::List: return color_of(type->item());
    case TypeKind::Object: return "#f0923c";
    case TypeKind::Class: return "#c9763a";
    case TypeKind::Float: return "#4cc38a";
    case TypeKind::Int: return "#2fb5c4";
    case TypeKind::Bool: return "#ec5f7d";
    case TypeKind::String: return "#d678e0";
    case TypeKind::Vector: return type->name == "color" ? "#e3c23f" : "#6f8cff";
    case TypeKind::Invalid: return "#6b7280";
    default: return "#a58cf0";
  }
}

assist::Draft draft_of(const std::string& file, const Files& files) {
  const auto module = std::ranges::find(library_files(), file, &LibraryFile::source_name);
  if (module != library_files().end()) return {file, std::string(module->text), &files, file};
  return {file, files.read(file, Budget()), &files};
}

}  // namespace pfl::graph
