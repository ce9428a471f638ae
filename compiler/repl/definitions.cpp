#include "compiler/repl/definitions.h"

#include <algorithm>

#include "runtime/base/splitting.h"

namespace pfl::repl {
namespace {

/// Whatever its type parameters are called.
std::string first_parameter_type(const ast::Function& function) {
  if (function.parameters.empty()) return {};
  std::map<std::string, std::string, std::less<>> numbered;
  for (const ast::Name& name : function.type_parameters) numbered.emplace(name.text, std::to_string(numbered.size()));
  std::string type = with_names_changed(function.parameters[0].type->span.text(), numbered);
  std::erase(type, ' ');
  return type;
}

std::size_t fewest_arguments(const ast::Function& function) {
  return static_cast<std::size_t>(
      std::ranges::count_if(function.parameters, [](const ast::Parameter& one) { return !one.default_value; }));
}

/// Whether a script could not have both.
bool clashes(const ast::Declaration& fresh, const ast::Declaration& old) {
  if (fresh.name.text != old.name.text) return false;
  const auto* a = std::get_if<ast::Function>(&fresh.form);
  const auto* b = std::get_if<ast::Function>(&old.form);
  if (!a || !b) return !a && !b;
  return a->parameters.size() == b->parameters.size() && first_parameter_type(*a) == first_parameter_type(*b);
}

/// Whether they are overloads of which the old would take calls that are meant for the new.
bool competes(const ast::Declaration& fresh, const ast::Declaration& old) {
  const auto* a = std::get_if<ast::Function>(&fresh.form);
  const auto* b = std::get_if<ast::Function>(&old.form);
  if (!a || !b || fresh.name.text != old.name.text) return false;
  if (a->generator || b->generator || (a->is_filter && b->is_filter)) return true;
  if (fewest_arguments(*a) > b->parameters.size() || fewest_arguments(*b) > a->parameters.size()) return false;
  const auto widened = [](const std::string& type) { return type == "int" ? "float" : type; };
  return widened(first_parameter_type(*a)) == widened(first_parameter_type(*b)) ||
         fewest_arguments(*a) + fewest_arguments(*b) == 0;
}

void warn_of_lost_overload(const ast::Declaration& fresh, const ast::Declaration& old, Diagnostics& diagnostics) {
  const auto& before = std::get<ast::Function>(old.form);
  if (before.generator || before.parameters.size() != std::get<ast::Function>(fresh.form).parameters.size()) return;
  diagnostics.warning(
      fresh.name.span,
      fmt::format("this replaces the `{}` for `{}`", old.name.text, before.parameters[0].type->span.text()),
      "to have both, declare them in one entry");
}

WordingPtr wording_of(const ast::Declaration& declaration) {
  std::string text;
  for (const std::string_view line : split_lines(declaration.doc)) text.append("## ").append(line) += '\n';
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

Names Definitions::add(const FilePtr& file, const ast::Script& script, Diagnostics& diagnostics) {
  const auto is_earlier_load = [&, path = disk_files().resolve(file->name())](const FilePtr& other) {
    return other != file && other->name().ends_with(path.filename().string()) &&
           disk_files().resolve(other->name()) == path;
  };
  for (const ast::Import& import : script.imports) {
    std::erase_if(imports_, [&](const Inclusion& old) { return old.file != file && replaces(import, old.syntax); });
    imports_.push_back({file, import});
  }
  Names replaced;
  for (const auto& declaration : script.declarations) {
    Definition fresh{file, declaration, wording_of(*declaration)};
    const auto is_same = [&](const Definition& old) { return old.file != file && clashes(*declaration, *old.syntax); };
    const bool has_same = std::ranges::any_of(definitions_, is_same);
    const auto gives_way = [&](const Definition& old) {
      if (has_same ? !is_same(old) : old.file == file || !competes(*declaration, *old.syntax)) return false;
      // So loading a file again makes no new versions of what it has not changed.
      if (old.wording->text == fresh.wording->text) fresh.wording = old.wording;
      if (old.wording != fresh.wording) replaced.insert(old.wording->name);
      if (!has_same && !is_earlier_load(old.file)) warn_of_lost_overload(*declaration, *old.syntax, diagnostics);
      return true;
    };
    std::erase_if(definitions_, gives_way);
    definitions_.push_back(std::move(fresh));
  }
  std::erase_if(definitions_, [&](const Definition& old) {
    if (is_earlier_load(old.file)) replaced.insert(old.wording->name);
    return is_earlier_load(old.file);
  });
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
