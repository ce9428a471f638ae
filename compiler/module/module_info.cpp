#include "compiler/module/module_info.h"

#include <algorithm>
#include <array>

namespace pfl {
namespace {

constexpr std::string_view type_name = "ModuleInfo";
constexpr std::array<std::string_view, 3> field_names{"name", "version", "assets"};

void report_computed(const ast::Node& node, Diagnostics& diagnostics) {
  diagnostics.error(node.span, "what a `ModuleInfo` holds must be written out",
                    "it is read without running anything, so it cannot be computed");
}

std::optional<ast::Name> written_text(const ast::Node& node, Diagnostics& diagnostics) {
  const auto* literal = node.as<ast::Literal>();
  if (const auto* text = literal ? std::get_if<std::string>(&literal->value) : nullptr) return {{*text, node.span}};
  report_computed(node, diagnostics);
  return {};
}

void read_field(std::string_view field, const ast::Node& value, ModuleInfo& info, Diagnostics& diagnostics) {
  if (field == "assets") {
    const auto* list = value.as<ast::ListLiteral>();
    if (!list) report_computed(value, diagnostics);
    for (std::size_t i = 0; list && i < list->items.size(); ++i)
      if (const auto pattern = written_text(*list->items[i], diagnostics)) info.assets.push_back(*pattern);
    return;
  }
  const std::optional<ast::Name> written = written_text(value, diagnostics);
  if (written && field == "name") {
    info.name = written->text;
    if (!is_module_name(info.name) || info.name == "std")
      diagnostics.error(value.span, "a module cannot have this name",
                        "use letters, digits, `_` and `-`, but not `std`");
  } else if (written && field == "version") {
    const std::optional<Version> version = Version::parse(written->text);
    if (!version) diagnostics.error(value.span, "this is not a version", "write three numbers, as in \"1.2.0\"");
    info.version = version.value_or(Version{});
  }
}

}  // namespace

bool is_module_info(const ast::Script& script, const ast::Declaration& declaration) {
  const auto* global = std::get_if<ast::Global>(&declaration.form);
  const auto* call = global && !global->is_param && global->value ? global->value->as<ast::Call>() : nullptr;
  const auto* callee = call ? call->callee->as<ast::Reference>() : nullptr;
  return callee && callee->name == type_name &&
         std::ranges::none_of(script.declarations, [](const auto& one) { return one->name.text == type_name; });
}

std::optional<ModuleInfo> read_module_info(const ast::Script& script, Diagnostics& diagnostics) {
  std::optional<ModuleInfo> info;
  for (const ast::Declaration& declaration : script.declared()) {
    if (!is_module_info(script, declaration)) continue;
    if (info) diagnostics.error(declaration.name.span, "a file can have only one `ModuleInfo`");
    info.emplace();
    const auto& arguments = std::get<ast::Global>(declaration.form).value->as<ast::Call>()->arguments;
    for (std::size_t i = 0; i < std::min(arguments.size(), field_names.size()); ++i)
      read_field(arguments[i].name ? std::string_view(arguments[i].name->text) : field_names.at(i), *arguments[i].value,
                 *info, diagnostics);
  }
  return info;
}

}  // namespace pfl
