// From a type as it is written to the type that it names.
#include <algorithm>

#include "compiler/check/session.h"

namespace pfl::checker {
namespace {

const Type* resolve_name(Session& session, tree::Module& module, const ast::Type& syntax,
                         std::span<const Type* const> type_parameters) {
  const Type* invalid = session.types.basic(TypeKind::Invalid);
  Lookup lookup{&module};
  if (syntax.module) {
    lookup.inside = Symbols::find_alias(module, syntax.module->text);
    if (!lookup.inside) {
      session.diagnostics.error(syntax.module->span, fmt::format("no module is imported as `{}`", syntax.module->text));
      return invalid;
    }
    session.note(*syntax.module, lookup.inside);
  } else if (const auto found = std::ranges::find(type_parameters, syntax.name.text, &Type::name);
             found != type_parameters.end() && syntax.parts.empty()) {
    session.note(syntax.name, *found);
    return *found;
  }
  if (Sight* sight = session.sight_at(syntax.name.span, Sight::Wanted::Type)) {
    sight->inside = lookup.inside;
    sight->type_parameters.assign(type_parameters.begin(), type_parameters.end());
  }
  const Type* type = session.symbols.find_type(lookup, syntax.name);
  if (!type) {
    session.symbols.report_unknown(lookup, syntax.name, Symbols::Wanted::Type);
    return invalid;
  }
  session.note(syntax.name, type);
  if (syntax.parts.empty()) return type;
  if (type->is(TypeKind::Class)) {
    const auto generic = std::ranges::find(type_parameters, syntax.parts[0].span.text(), &Type::name);
    if (generic != type_parameters.end()) session.note(syntax.parts[0].name, *generic);
    return session.types.class_value(
        generic != type_parameters.end() ? *generic : resolve_classes(session, module, syntax.parts[0]));
  }
  session.diagnostics.error(syntax.span, fmt::format("`{}` takes no type in `< >`", syntax.name.text),
                            "a list is written `[T]`, and a map `[K: V]`");
  return invalid;
}

const Type* resolve_declared(Session& session, tree::Module& module, const ast::Type& syntax) {
  const Type* type = session.symbols.find_declared_type(syntax.module ? syntax.module->text : "", syntax.name.text);
  if (!type) {
    session.diagnostics.error(syntax.span, fmt::format("this was made with a type `{}` that is gone", syntax.name.text),
                              "make it again");
    return session.types.basic(TypeKind::Invalid);
  }
  return syntax.parts.empty() ? type : session.types.class_value(resolve_classes(session, module, syntax.parts[0]));
}

const Type* resolve_union(Session& session, tree::Module& module, const ast::Type& syntax) {
  std::vector<const ClassInfo*> classes;
  bool is_valid = true;
  for (const ast::Type& part : syntax.parts) {
    const Type* member = resolve_classes(session, module, part);
    is_valid &= member->is(TypeKind::Object);
    classes.insert(classes.end(), member->classes.begin(), member->classes.end());
  }
  return is_valid ? session.types.object(std::move(classes)) : session.types.basic(TypeKind::Invalid);
}

}  // namespace

const Type* resolve_type(Session& session, tree::Module& module, const ast::Type& syntax,
                         std::span<const Type* const> type_parameters) {
  using Form = ast::Type::Form;
  if (syntax.form == Form::Named) return resolve_name(session, module, syntax, type_parameters);
  if (syntax.form == Form::Declared) return resolve_declared(session, module, syntax);
  if (syntax.form == Form::Union) return resolve_union(session, module, syntax);

  TypeTable& types = session.types;
  std::vector<const Type*> parts;
  parts.reserve(syntax.parts.size() + 1);
  for (const ast::Type& part : syntax.parts) parts.push_back(resolve_type(session, module, part, type_parameters));
  if (syntax.form == Form::List) return types.list(parts[0]);
  if (syntax.form == Form::Optional) return types.optional(parts[0]);
  if (syntax.form == Form::Map) {
    check_key_type(session, parts[0], syntax.parts[0].span);
    return types.map(parts[0], parts[1]);
  }
  if (!syntax.has_result) parts.push_back(types.basic(TypeKind::Void));
  return types.compose(TypeKind::Function, std::move(parts));
}

const Type* resolve_classes(Session& session, tree::Module& module, const ast::Type& syntax) {
  const Type* type = resolve_type(session, module, syntax);
  if (type->is(TypeKind::Object) || type->is(TypeKind::Invalid)) return type;
  session.diagnostics.error(syntax.span, fmt::format("expected a class, but found `{}`", type->spelling()),
                            "classes are such as `Wall`, `Chair` and `Object`");
  return session.types.basic(TypeKind::Invalid);
}

void check_key_type(Session& session, const Type* key, const Span& span) {
  if (key->mentions(TypeKind::Function) || key->mentions(TypeKind::Map) || key->mentions(TypeKind::Opaque))
    session.diagnostics.error(span, fmt::format("`{}` cannot be the key of a map", key->spelling()),
                              "functions, maps and shapes have no order");
}

}  // namespace pfl::checker
