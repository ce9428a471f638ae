#include "compiler/assist/scope.h"

#include <algorithm>

#include "compiler/check/type_rules.h"

namespace pfl::assist {
namespace {

using Origin = Named::Origin;

bool is_imported(const tree::Module& module, const tree::Module& from) {
  return std::ranges::count(from.imports, &module, &tree::Module::Import::module) > 0;
}

void add_importable(const tree::Module& module, const std::set<std::string>& taken, std::vector<Named>& all) {
  for (const auto& [name, symbol] : module.symbols) {
    const auto add = [&, &name = name](const tree::Declared* declared, const Meaning& meaning) {
      if (declared->is_public && !name.starts_with('_'))
        all.push_back({name, meaning, Origin::Library, module.file().name()});
    };
    if (symbol.global && !taken.contains(name)) add(symbol.global, symbol.global);
    if (symbol.type && !taken.contains(name)) add(symbol.type, symbol.type->type);
    for (const tree::Function* function : symbol.functions) add(function, function);
  }
}

}  // namespace

std::vector<Named> top_level_names(Analysis& analysis, tree::Module* inside) {
  checker::Symbols& symbols = analysis.session().symbols;
  tree::Module& own = analysis.module();
  const checker::Lookup lookup{&own, inside};
  std::set<std::string> names;
  for (const auto wanted :
       {checker::Symbols::Wanted::Value, checker::Symbols::Wanted::Type, checker::Symbols::Wanted::Function})
    std::ranges::move(symbols.visible_names(lookup, wanted), std::inserter(names, names.end()));
  if (!inside) names.insert("Class");

  const auto origin_of = [&](const Span& declared) {
    if (!declared.file || declared.file->kind() == SourceKind::Library) return Origin::Library;
    return declared.file == &own.file() ? Origin::Own : Origin::Imported;
  };
  std::vector<Named> all;
  for (const std::string& name : names) {
    const auto add = [&](const Meaning& meaning) {
      all.push_back({name, meaning, origin_of(analysis.declaration_place(meaning, name))});
    };
    if (name.empty()) continue;
    if (const tree::Module* module = inside ? nullptr : checker::Symbols::find_alias(own, name)) add(module);
    if (const tree::Global* global = symbols.find_global(lookup, {name})) add(global);
    if (const Type* type = symbols.find_type(lookup, {name})) add(type);
    for (const checker::Candidate& candidate : symbols.find_functions(lookup, name)) add(candidate.function);
  }
  for (const tree::Module& module : symbols.modules())
    if (!inside && module.is_library() && !module.parsed->is_prelude && !is_imported(module, own))
      add_importable(module, names, all);
  return all;
}

std::vector<Named> members_of(Analysis& analysis, const Type* type) {
  checker::Symbols& symbols = analysis.session().symbols;
  std::vector<Named> all;
  const auto add = [&](const std::string& name, const Meaning& meaning) {
    if (std::ranges::count(all, name, &Named::name) == 0) all.push_back({name, meaning});
  };
  if (type->is(TypeKind::Invalid) || type->is(TypeKind::Never)) return all;
  for (const Field& field : type->fields)
    if (!field.is_hidden()) add(field.name, checker::MemberOf{type});
  for (const ClassInfo* owner = type->classes.empty() ? nullptr : type->classes[0]; owner; owner = owner->parent) {
    for (const AttributeInfo* attribute : owner->attributes) {
      const auto has_it = [&](const ClassInfo* member) {
        const AttributeInfo* found = member->find_attribute(attribute->name);
        return found && found->type == attribute->type;
      };
      if (std::ranges::all_of(type->classes, has_it)) add(attribute->name, attribute);
    }
  }
  for (const std::string& name : symbols.property_names(type))
    for (const tree::Function* getter : symbols.builtins("." + name))
      if (!name.starts_with('_') && checker::is_subtype(type, getter->parameters[0].local->type)) add(name, getter);
  return all;
}

bool takes_first(Analysis& analysis, const tree::Function& function, const Type* receiver) {
  if (function.parameters.empty() || receiver->mentions(TypeKind::Invalid)) return false;
  TypeTable& types = analysis.session().types;
  const Type* pattern = function.parameters[0].local->type;
  checker::Bindings bindings(function.type_parameters.size());
  bindings.learn(types, pattern, receiver, true);
  const Type* type = bindings.apply(types, pattern);
  return type && !type->mentions(TypeKind::Invalid) &&
         checker::conversion_cost({receiver, {}, tree::LocalRead{}}, type);
}

}  // namespace pfl::assist
