#include "compiler/repl/definitions.h"

#include <algorithm>

namespace pfl::repl {
namespace {

std::string first_parameter_type(const ast::Function& function) {
  if (function.parameters.empty()) return {};
  std::string type(function.parameters[0].type->span.text());
  std::erase(type, ' ');
  return type == "int" ? "float" : type;
}

std::size_t fewest_arguments(const ast::Function& function) {
  return static_cast<std::size_t>(
      std::ranges::count_if(function.parameters, [](const ast::Parameter& one) { return !one.default_value; }));
}

/// A function is an overload, and leaves the old one, only if no call could be meant for both.
bool replaces(const ast::Declaration& fresh, const ast::Declaration& old) {
  if (fresh.name.text != old.name.text) return false;
  const auto* a = std::get_if<ast::Function>(&fresh.form);
  const auto* b = std::get_if<ast::Function>(&old.form);
  if (!a || !b) return !a && !b;
  if (a->generator || b->generator || (a->is_filter && b->is_filter)) return true;
  if (fewest_arguments(*a) > b->parameters.size() || fewest_arguments(*b) > a->parameters.size()) return false;
  return first_parameter_type(*a) == first_parameter_type(*b) || fewest_arguments(*a) + fewest_arguments(*b) == 0;
}

WordingPtr wording_of(const ast::Declaration& declaration) {
  std::string text;
  for (std::string_view doc = declaration.doc; !doc.empty();) {
    const std::string_view line = doc.substr(0, doc.find('\n'));
    text.append("## ").append(line) += '\n';
    doc.remove_prefix(std::min(line.size() + 1, doc.size()));
  }
  text += declaration.span.text();
  if (!text.ends_with('}') || std::holds_alternative<ast::Global>(declaration.form)) text += ';';
  return std::make_shared<Wording>(
      Wording{declaration.name.text, text, names_in(text), std::holds_alternative<ast::Class>(declaration.form)});
}

bool informs_inference(const Definition& definition) {
  return definition.wording->is_class || (std::holds_alternative<ast::Global>(definition.syntax->form) &&
                                          definition.wording->mentions.contains("Synonyms"));
}

bool replaces(const ast::Import& fresh, const ast::Import& old) {
  if (fresh.alias || old.alias) return fresh.alias && old.alias && fresh.alias->text == old.alias->text;
  return fresh.target == old.target && fresh.span.file->folder() == old.span.file->folder();
}

}  // namespace

Names Definitions::add(const FilePtr& file, const ast::Script& script) {
  for (const ast::Import& import : script.imports) {
    std::erase_if(imports_, [&](const Inclusion& old) { return old.file != file && replaces(import, old.syntax); });
    imports_.push_back({file, import});
  }
  Names replaced;
  for (const auto& declaration : script.declarations) {
    Definition fresh{file, declaration, wording_of(*declaration)};
    const auto gives_way = [&](const Definition& old) {
      if (old.file == file || !replaces(*declaration, *old.syntax)) return false;
      // So loading a file again makes no new versions of what it has not changed.
      if (old.wording->text == fresh.wording->text) fresh.wording = old.wording;
      if (old.wording != fresh.wording) replaced.insert(old.wording->name);
      return true;
    };
    std::erase_if(definitions_, gives_way);
    definitions_.push_back(std::move(fresh));
  }
  return replaced;
}

std::vector<Definition> Definitions::reached_from(Names& names) const {
  std::vector<bool> is_reached(definitions_.size());
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (std::size_t i = definitions_.size(); i-- > 0;) {
      const Wording& wording = *definitions_[i].wording;
      if (is_reached[i] || !(names.contains(wording.name) || informs_inference(definitions_[i]))) continue;
      is_reached[i] = has_grown = true;
      names.insert(wording.mentions.begin(), wording.mentions.end());
    }
  }
  std::vector<Definition> reached;
  for (std::size_t i = 0; i < definitions_.size(); ++i)
    if (is_reached[i]) reached.push_back(definitions_[i]);
  return reached;
}

Names Definitions::users_of(const Names& names) const {
  Names users;
  for (const Definition& definition : definitions_) {
    const Wording& wording = *definition.wording;
    const auto is_used = [&](const std::string& name) { return wording.mentions.contains(name); };
    if (!names.contains(wording.name) && std::ranges::any_of(names, is_used)) users.insert(wording.name);
  }
  return users;
}

}  // namespace pfl::repl
