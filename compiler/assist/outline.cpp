#include "compiler/assist/outline.h"

#include <algorithm>

#include "runtime/base/overloaded.h"

namespace pfl::assist {
namespace {

std::string text_of(const std::optional<ast::Type>& type) { return type ? std::string(type->span.text()) : ""; }

void tidy(std::vector<OutlineEntry>& entries) {
  std::erase_if(entries, [](const OutlineEntry& entry) { return entry.name.text.empty(); });
  std::ranges::stable_sort(entries, {}, [](const OutlineEntry& entry) { return entry.whole.begin; });
}

void add_fields(const std::vector<ast::Field>& fields, Kind kind, OutlineEntry& owner) {
  for (const ast::Field& field : fields) {
    const Span& last = field.default_value ? field.default_value->span
                       : field.type        ? field.type->span
                                           : field.name.span;
    owner.members.push_back({field.name, kind, field.name.span.to(last), text_of(field.type)});
  }
}

void add_productions(const ast::Generator& generator, OutlineEntry& owner) {
  add_fields(generator.attributes, Kind::Attribute, owner);
  for (const ast::Production& production : generator.productions) {
    const Span& name = production.predecessor[0].span;
    const Span& last = production.word.empty() ? production.steps.back().span : production.word.back().span;
    owner.members.push_back({{std::string(name.text()), name},
                             Kind::Symbol,
                             name.to(last),
                             production.condition ? std::string(production.condition->span.text()) : ""});
  }
}

void fill_in(const ast::Function& function, OutlineEntry& entry) {
  entry.kind = function.generator ? Kind::Generator : function.is_filter ? Kind::Filter : Kind::Function;
  for (const ast::Parameter& parameter : function.parameters)
    entry.detail += (entry.detail.empty() ? "" : ", ") + parameter.name.text;
  entry.detail = "(" + entry.detail + (function.result ? ") -> " + text_of(function.result) : ")");
  if (function.generator) add_productions(*function.generator, entry);
}

OutlineEntry entry_of(const ast::Declaration& declaration) {
  OutlineEntry entry{declaration.name, Kind::Enum, declaration.span};
  std::visit(Overloaded{[&](const ast::Function& function) { fill_in(function, entry); },
                        [&](const ast::Global& global) {
                          entry.kind = global.is_param ? Kind::Param : Kind::Constant;
                          entry.detail = text_of(global.type);
                        },
                        [&](const ast::Struct& structure) {
                          entry.kind = Kind::Struct;
                          add_fields(structure.fields, Kind::Field, entry);
                        },
                        [&](const ast::Class& declared) {
                          entry.kind = Kind::Class;
                          entry.detail = text_of(declared.parent);
                          add_fields(declared.attributes, Kind::Attribute, entry);
                        },
                        [&](const ast::Enum& enumeration) {
                          for (const ast::Name& name : enumeration.cases)
                            entry.members.push_back({name, Kind::Case, name.span});
                        }},
             declaration.form);
  tidy(entry.members);
  return entry;
}

}  // namespace

std::vector<OutlineEntry> outline_of(const ast::Script& script) {
  std::vector<OutlineEntry> entries;
  for (const ast::Declaration& declaration : script.declared()) entries.push_back(entry_of(declaration));
  for (const auto& statement : script.statements)
    if (const auto* binding = statement->as<ast::Let>())
      entries.push_back({binding->name, Kind::Variable, statement->span, text_of(binding->type)});
  for (const auto& test : script.tests)
    entries.push_back({{"test " + std::string(test->name.span.text()), test->name.span}, Kind::Function, test->span});
  tidy(entries);
  return entries;
}

}  // namespace pfl::assist
