// Names, `a.b` and `a[i]`.
#include <algorithm>
#include <ranges>

#include "compiler/check/body_checker.h"
#include "compiler/syntax/lexemes.h"
#include "runtime/base/text.h"
#include "runtime/scene/scene.h"

namespace pfl::checker {
namespace {

using enum TypeKind;

/// The fields of `v.xz`, or none if the name is no such choice.
std::vector<std::size_t> swizzle(const Type* type, std::string_view name) {
  if (!type->is_positional || !type->fields[0].type->is(Float) || name.size() > 4) return {};
  std::vector<std::size_t> indices;
  for (const char letter : name) {
    const auto field = std::ranges::find(type->fields, std::string{letter}, &Field::name);
    if (field == type->fields.end()) return {};
    indices.push_back(static_cast<std::size_t>(field - type->fields.begin()));
  }
  return indices;
}

/// For what objects have in other tools.
std::string object_member_hint(std::string_view name) {
  if (name == "color" || name == "roughness" || name == "metallic") return fmt::format("write `.material.{}`", name);
  if (name == "rotation") return "`.rotate(degrees)` turns it, and `.transform` holds its axes";
  if (name == "scale") return "`.scale(factor)` scales it, and `.size` measures it";
  if (name == "height" || name == "width" || name == "depth")
    return "`.size` has its width, height and depth as x, y and z";
  return name == "location" || name == "translation" ? "did you mean `position`?" : "";
}

}  // namespace

std::string without_spaces(const Span& code) {
  Diagnostics ignored;
  std::string compact;
  for (const syntax::Lexeme& lexeme : syntax::lex(code, ignored)) compact += lexeme.span.text();
  return compact;
}

std::optional<BodyChecker::Path> BodyChecker::as_path(const ast::Node& node) {
  if (const auto* reference = node.as<ast::Reference>()) return Path{{&module_}, {reference->name, node.span}};
  const auto* member = node.as<ast::Member>();
  const auto* base = member ? member->base->as<ast::Reference>() : nullptr;
  tree::Module* inside = base ? Symbols::find_alias(module_, base->name) : nullptr;
  if (!inside || has_local(base->name)) return std::nullopt;
  session_.note({base->name, member->base->span}, inside);
  return Path{{&module_, inside}, member->name};
}

Sight* BodyChecker::sight_at(const Span& name, Sight::Wanted wanted, tree::Module* inside, const Type* type) {
  Sight* sight = session_.sight_at(name, wanted);
  if (!sight) return nullptr;
  sight->inside = inside;
  sight->type = type;
  for (const BodyChecker* checker = this; checker; checker = checker->outside_) {
    std::vector<const tree::Local*> locals;
    for (const Frame& frame : checker->frames_)
      std::ranges::copy_if(frame.locals, std::back_inserter(locals),
                           [&](const tree::Local* local) { return checker == this || local->constant; });
    sight->locals.insert(sight->locals.begin(), locals.begin(), locals.end());
  }
  return sight;
}

ExprPtr BodyChecker::check_path(const Path& path, const Type* expected) {
  const auto& [lookup, name] = path;
  sight_at(name.span, Sight::Wanted::Value, lookup.inside, expected);
  if (const tree::Local* local = lookup.inside ? nullptr : use_local(name.text)) {
    session_.note(name, local);
    return read(local, name.span);
  }
  if (tree::Local* outer = lookup.inside ? nullptr : find_local(name.text)) {
    session_.note(name, outer);
    outer->is_used = true;
    return outer->constant
               ? read(outer, name.span)
               : error(name.span,
                       fmt::format("a `const` cannot use `{}`, which has its value only at run time", name.text),
                       "use `let` instead");
  }
  if (tree::Global* global = session_.symbols.find_global(lookup, name)) {
    session_.note(name, global);
    if (!global->type) check_global(session_, *global);
    return tree::make(global->type, name.span, tree::GlobalRead{global});
  }
  if (!lookup.inside && name.text == "scene")
    return tree::make(types_.any_object(), name.span, tree::Literal{std::int64_t{Scene::root}});

  const Type* type = session_.symbols.find_type(lookup, name);
  if (type && type->is(Object)) {
    session_.note(name, type);
    return tree::make(types_.class_value(type), name.span, tree::Literal{std::int64_t{type->classes[0]->index}});
  }
  if (!session_.symbols.find_functions(lookup, name.text).empty()) {
    if (!expected || !expected->is(Function)) return wrap_function(path, nullptr);
    const ExpectedFunction wanted{{expected->parameters().begin(), expected->parameters().end()}, expected->item()};
    return wrap_function(path, &wanted);
  }
  if (type) session_.note(name, type);
  if (type)
    return error(name.span, fmt::format("`{}` is a type, not a value", name.text),
                 type->is(Enum) && !type->cases.empty()
                     ? fmt::format("name a case, as in `{}.{}`", name.text, type->cases[0])
                     : "");
  if (expected && expected->is(Enum) && std::ranges::count(expected->cases, name.text) > 0)
    return error(name.span, fmt::format("unknown name `{}`", name.text),
                 fmt::format("did you mean `{}.{}`?", expected->name, name.text));
  report_unknown(path, Symbols::Wanted::Value);
  return invalid(name.span);
}

void BodyChecker::report_unknown(const Path& path, Symbols::Wanted wanted) {
  const auto& [lookup, name] = path;
  if (name.text.empty()) {
    error(name.span, "expected a name");
    return;
  }
  std::vector<std::string> locals;
  if (!lookup.inside) {
    for (const auto& statement : module_.parsed->script.statements) {
      const auto* binding = statement->as<ast::Let>();
      if (!binding || binding->name.text != name.text) continue;
      if (frames_.front().function != session_.program.entry) {
        error(name.span, fmt::format("`{}` is a top-level variable, which declarations cannot see", name.text),
              "make it a `const` or a `param`, or pass it as an argument");
        return;
      }
      if (binding->name.span.begin < name.span.begin && statement->span.end < name.span.begin) continue;
      session_.diagnostics.error(name.span, fmt::format("`{}` is used before it has a value", name.text))
          .add_note("it gets one", binding->name.span);
      return;
    }
    for (const Frame& frame : frames_)
      for (const tree::Local* local : frame.locals)
        if (wanted == Symbols::Wanted::Value || local->type->is(Function)) locals.push_back(local->name);
  }
  session_.symbols.report_unknown(lookup, name, wanted, std::move(locals));
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Reference&, const Type* expected) {
  return check_path(*as_path(node), expected);
}

bool BodyChecker::reads_later_local(const ast::Node& node, const tree::Local* mark) {
  std::vector<std::pair<tree::Local*, bool>> later;
  bool is_past_mark = false;
  for (const Frame& frame : frames_) {
    for (tree::Local* local : frame.locals) {
      if (is_past_mark) later.emplace_back(local, std::exchange(local->is_used, false));
      is_past_mark |= local == mark;
    }
  }
  if (later.empty()) return false;
  check_value(node);
  const bool reads_one = std::ranges::any_of(std::views::keys(later), &tree::Local::is_used);
  for (const auto& [local, was_used] : later) local->is_used |= was_used;
  return reads_one;
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Member& form, const Type* expected) {
  if (const auto path = as_path(node)) return check_path(*path, expected);
  const auto stands_for_each = [](const tree::Function* one) { return !one->builtin->stands_for_each_of.empty(); };
  if (std::ranges::any_of(session_.symbols.builtins("." + form.name.text), stands_for_each)) {
    // The text of an assignment's target means another object where a name in it is shadowed.
    const tree::Local* each = find_local(without_spaces(node.span));
    if (each && !reads_later_local(*form.base, each) && use_local(each->name)) {
      // Only for the names in it.
      if (session_.notes(node.span)) check_field(check_value(*form.base), form.name, node.span);
      return read(each, node.span);
    }
  }
  const auto base = as_path(*form.base);
  const bool may_be_type = base && (base->lookup.inside || !has_local(base->name.text)) &&
                           !session_.symbols.find_global(base->lookup, base->name);
  const Type* type = may_be_type ? session_.symbols.find_type(base->lookup, base->name) : nullptr;
  if (!type || !type->is(Enum)) return check_field(check_value(*form.base), form.name, node.span);

  session_.note(base->name, type);
  sight_at(form.name.span, Sight::Wanted::Case, nullptr, type);
  const auto found = std::ranges::find(type->cases, form.name.text);
  if (found != type->cases.end()) {
    session_.note(form.name, MemberOf{type});
    return tree::make(type, node.span, tree::Literal{std::int64_t{found - type->cases.begin()}});
  }
  const std::string hint = suggest(form.name.text, type->cases);
  return error(form.name.span, fmt::format("`{}` has no case `{}`", type->name, form.name.text),
               hint.empty() ? "its cases are " + list_in_words(type->cases, "and") : hint);
}

ExprPtr BodyChecker::check_field(ExprPtr base, const ast::Name& name, const Span& span) {
  const Type* type = base->type;
  sight_at(name.span, Sight::Wanted::Member, nullptr, type);
  if (type->is(Invalid)) return invalid(span);
  if (const auto field = std::ranges::find(type->fields, name.text, &Field::name); field != type->fields.end()) {
    session_.note(name, MemberOf{type});
    return tree::make(field->type, span,
                      tree::Fields{std::move(base), {static_cast<std::size_t>(field - type->fields.begin())}});
  }
  if (std::vector<std::size_t> indices = swizzle(type, name.text); !indices.empty()) {
    session_.note(name, MemberOf{type});
    const Type* narrower = types_.vector(indices.size());
    return tree::make(narrower, span, tree::Fields{std::move(base), std::move(indices)});
  }
  // A declared attribute comes first, so that a new builtin property breaks no script.
  if (ExprPtr attribute = check_attribute(base, name, span)) return attribute;
  if (ExprPtr property = check_property(base, name, span)) return property;
  return report_no_member(type, name);
}

ExprPtr BodyChecker::check_attribute(ExprPtr& base, const ast::Name& name, const Span& span) const {
  std::vector<const AttributeInfo*> declarations;
  for (const ClassInfo* member : base->type->classes) {
    const AttributeInfo* found = member->find_attribute(name.text);
    if (!found || (!declarations.empty() && found->type != declarations[0]->type)) return nullptr;
    if (std::ranges::count(declarations, found) == 0) declarations.push_back(found);
  }
  if (declarations.empty()) return nullptr;
  std::ranges::stable_sort(declarations, std::greater(),
                           [](const AttributeInfo* one) { return one->owner->ancestor_count(); });
  for (const AttributeInfo* declaration : declarations) session_.note(name, declaration);
  const Type* type = declarations[0]->type;
  return tree::make(type, span, tree::Attribute{std::move(base), std::move(declarations)});
}

ExprPtr BodyChecker::check_property(ExprPtr& base, const ast::Name& name, const Span& span) {
  const auto find = [&](const std::string& builtin) -> const tree::Function* {
    for (const tree::Function* function : session_.symbols.builtins(builtin))
      if (is_subtype(base->type, function->parameters[0].local->type)) return function;
    return nullptr;
  };
  tree::Property property{nullptr, find("." + name.text), find("." + name.text + "=")};
  if (!property.getter) return nullptr;
  session_.note(name, property.getter);
  if (const std::string each(property.getter->builtin->stands_for_each_of); !each.empty()) {
    property.each_getter = find(each);
    property.each_setter = find(each + "=");
  }
  property.base = std::move(base);
  const Type* type = property.getter->result;
  return tree::make(type, span, std::move(property));
}

ExprPtr BodyChecker::report_no_member(const Type* type, const ast::Name& name) {
  std::vector<std::string> members = session_.symbols.property_names(type);
  for (const Field& field : type->fields)
    if (!field.is_hidden()) members.push_back(field.name);
  std::vector<std::string> owners;
  for (const AttributeInfo& attribute : types_.attributes()) {
    if (type->is(Object) && type->classes[0]->descends_from(attribute.owner)) members.push_back(attribute.name);
    if (type->is(Object) && attribute.name == name.text) owners.push_back("`" + attribute.owner->name + "`");
  }

  std::string hint = suggest(name.text, members);
  if (!owners.empty()) {
    hint = fmt::format("it is an attribute of {}{}", list_in_words(owners, "and"),
                       type->classes.size() > 1 ? "; a union has only what all its members have, with one type" : "");
  } else if (type->is(Object) && !object_member_hint(name.text).empty()) {
    hint = object_member_hint(name.text);
  } else if (type->is(Optional)) {
    hint = "it may be `none`: unwrap it with `if let`, or add `?? fallback`";
  } else if ((type->is(List) || type->is(Map) || type->is(String)) &&
             (name.text == "length" || name.text == "size" || name.text == "count")) {
    hint = "write `.len()`";
  } else if (hint.empty() && !session_.symbols.find_functions({&module_}, name.text).empty()) {
    hint = fmt::format("to call the function, write `.{}()`", name.text);
  } else if (hint.empty() && !type->fields.empty()) {
    hint = "it has " + list_in_words(members, "and");
  }
  return error(
      name.span,
      fmt::format("`{}` has no {} `{}`", type->spelling(), type->is(Object) ? "attribute" : "field", name.text), hint);
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Index& form, const Type*) {
  ExprPtr base = check_value(*form.base);
  const Type* type = base->type;
  if (type->is(String))
    return call_builtin("$character", type, node.span,
                        tree::expressions(std::move(base), check_as(*form.index, basic(Int))));
  if (type->is(List) || type->is(Map)) {
    const auto* range = form.index->as<ast::Binary>();
    if (range && ast::is_range(range->op) && type->is(List))
      return error(form.index->span, "an index is one int", "`.slice(start, end)` gives a part of a list");
    return tree::make(type->item(), node.span,
                      tree::Item{std::move(base), check_as(*form.index, type->is(Map) ? type->key() : basic(Int))});
  }
  check_value(*form.index);
  if (type->is(Invalid)) return invalid(node.span);
  return error(node.span, fmt::format("`{}` cannot be indexed", type->spelling()),
               type->is(Vector) ? "its parts are `.x`, `.y` and so on" : "only lists, maps and strings can");
}

}  // namespace pfl::checker
