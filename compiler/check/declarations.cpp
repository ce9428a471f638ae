// Enters the top-level names of all modules and gives them types, before any body is checked, so that their order does
// not matter.
#include <algorithm>
#include <functional>

#include "compiler/check/session.h"
#include "compiler/check/type_rules.h"
#include "runtime/base/text.h"
#include "runtime/value/conversion.h"

namespace pfl::checker {
namespace {

using tree::Module;

constexpr std::size_t max_ancestors = 100;

/// Whether a value could not do without an object, were that removed from the scene.
bool needs_an_object(const Type* type, std::set<const Type*>& seen) {
  if (type->is(TypeKind::Object)) return true;
  if (!seen.insert(type).second) return false;
  return std::ranges::any_of(
             type->parts,
             [&](const Type* part) { return !part->is(TypeKind::Object) && needs_an_object(part, seen); }) ||
         std::ranges::any_of(type->fields, [&](const Field& field) { return needs_an_object(field.type, seen); });
}

template <typename Made, typename Syntax>
struct Pending {
  Module* module;
  const ast::Declaration* declaration;
  Made* made;

  const Syntax& syntax() const { return std::get<Syntax>(declaration->form); }
};

class Declarer {
 public:
  explicit Declarer(Session& session) : session_(session), types_(session.types), diagnostics_(session.diagnostics) {}

  void run() {
    for (Module& module : session_.symbols.modules()) {
      check_aliases(module);
      for (const ast::Declaration& declaration : module.parsed->script.declared()) name_type(module, declaration);
    }
    for (const auto& one : classes_) resolve_parent(one);
    for (const auto& one : structs_) resolve_fields(one);
    for (const auto& one : structs_) measure(one.made, 0);
    std::ranges::stable_sort(classes_, {}, [](const auto& one) { return one.made->ancestor_count(); });
    for (const auto& one : classes_) resolve_attributes(one);
    for (Module& module : session_.symbols.modules()) {
      for (const ast::Declaration& declaration : module.parsed->script.declared()) {
        if (const auto* function = std::get_if<ast::Function>(&declaration.form))
          declare_function(module, declaration, *function);
        if (const auto* global = std::get_if<ast::Global>(&declaration.form))
          declare_global(module, declaration, *global);
      }
    }
  }

 private:
  static tree::Declared heading(Module& module, const ast::Declaration& declaration) {
    return {declaration.name.text, declaration.name.span, declaration.doc, &module, declaration.is_public};
  }

  void report_twice(const ast::Name& name, const Span& first, std::string hint = "rename one of them") {
    diagnostics_.error(name.span, fmt::format("`{}` is declared twice", name.text), std::move(hint))
        .add_note("the first is", first);
  }

  template <typename Items, typename NameOf = std::identity>
  void check_distinct(const Items& items, const NameOf& name_of = {}) {
    std::map<std::string_view, Span> seen;
    for (const auto& item : items) {
      const ast::Name& name = std::invoke(name_of, item);
      if (const auto [first, is_new] = seen.emplace(name.text, name.span); !is_new && name.text != "_")
        report_twice(name, first->second);
    }
  }

  void check_aliases(const Module& module) {
    std::vector<ast::Name> aliases;
    for (const Module::Import& import : module.imports)
      if (import.syntax->alias) aliases.push_back(*import.syntax->alias);
    check_distinct(aliases);
  }

  void name_type(Module& module, const ast::Declaration& declaration) {
    const std::string& name = declaration.name.text;
    const Type* type = nullptr;
    if (const auto* enumeration = std::get_if<ast::Enum>(&declaration.form)) {
      Type& made = types_.declare(TypeKind::Enum, name);
      check_distinct(enumeration->cases);
      for (const ast::Name& one : enumeration->cases) made.cases.push_back(one.text);
      if (made.cases.empty()) diagnostics_.error(declaration.name.span, "an enum needs at least one case");
      type = &made;
    } else if (std::holds_alternative<ast::Struct>(declaration.form)) {
      structs_.push_back({&module, &declaration, &types_.declare(TypeKind::Struct, name)});
      type = structs_.back().made;
    } else if (std::holds_alternative<ast::Class>(declaration.form)) {
      type = types_.object({name_class(module, declaration)});
    } else {
      return;
    }
    tree::NamedType*& entry = module.symbols[name].type;
    if (entry) report_twice(declaration.name, entry->span);
    entry = &(session_.symbols.add_type() = {heading(module, declaration), type});
  }

  ClassInfo* name_class(Module& module, const ast::Declaration& declaration) {
    const std::string saved_name = (module.is_library() ? "std." : "") + declaration.name.text;
    const auto [first, is_new] = saved_names_.emplace(saved_name, declaration.name.span);
    if (!is_new && first->second.file != declaration.name.span.file)
      report_twice(declaration.name, first->second,
                   "scenes save a class by its name, so that must be unique in a program");
    const bool is_root = saved_name == types_.object_class().saved_name;
    classes_.push_back({&module, &declaration,
                        is_root ? &types_.object_class() : &types_.declare_class(declaration.name.text, saved_name)});
    return classes_.back().made;
  }

  void resolve_parent(const Pending<ClassInfo, ast::Class>& one) {
    const auto& written = one.syntax().parent;
    if (!written) return;
    const Type* parent = resolve_classes(session_, *one.module, *written);
    if (parent->is(TypeKind::Invalid)) return;
    if (parent->classes[0]->descends_from(one.made)) {
      diagnostics_.error(written->span, fmt::format("`{}` would descend from itself", one.made->name));
    } else if (parent->classes[0]->ancestor_count() >= max_ancestors) {
      diagnostics_.error(written->span, fmt::format("a class can have only {} ancestors", max_ancestors));
    } else {
      one.made->parent = parent->classes[0];
    }
  }

  std::uint32_t add_default(Module& module, const ast::Field& field, const Type* type) {
    tree::Global& global = session_.program.add_global({field.name.text, field.name.span, {}, &module, false, true});
    global.kind = tree::Global::Kind::Default;
    global.type = type;
    global.value_syntax = field.default_value.get();
    return global.index;
  }

  const Type* field_type(Module& module, const ast::Field& field) {
    if (field.type) return resolve_type(session_, module, *field.type);
    diagnostics_.error(field.name.span, fmt::format("`{}` needs a type", field.name.text),
                       fmt::format("as in `{}: float;`", field.name.text));
    return types_.basic(TypeKind::Invalid);
  }

  void resolve_fields(const Pending<Type, ast::Struct>& one) {
    check_distinct(one.syntax().fields, &ast::Field::name);
    tree::Function& constructor =
        session_.program.functions.emplace_back(tree::Function{heading(*one.module, *one.declaration)});
    constructor.kind = tree::Function::Kind::Constructor;
    constructor.result = one.made;
    for (const ast::Field& field : one.syntax().fields) {
      const Type* type = field_type(*one.module, field);
      Field& made = one.made->fields.emplace_back(Field{field.name.text, type});
      if (field.default_value) made.default_global = add_default(*one.module, field, type);
      tree::Local& local = session_.program.locals.emplace_back(tree::Local{field.name.text, field.name.span, type});
      constructor.parameters.push_back({&local, field.default_value != nullptr});
    }
    one.module->symbols[constructor.name].functions.push_back(&constructor);
    struct_spans_[one.made] = one.declaration->name.span;
  }

  /// The slots of a value, or nothing after an error.
  std::optional<std::size_t> measure(const Type* type, std::size_t depth) {
    if (type->is(TypeKind::Optional)) {
      const auto payload = measure(type->item(), depth);
      return payload ? std::optional(*payload + 1) : std::nullopt;
    }
    if (!struct_spans_.contains(type)) return TypeTable::lay_out(type)->width();
    const auto [entry, is_new] = widths_.emplace(type, std::nullopt);
    if (!is_new && open_structs_.contains(type))
      diagnostics_.error(struct_spans_[type], fmt::format("`{}` holds itself, so it would have no end", type->name),
                         fmt::format("hold it in a list instead: `[{}]`", type->name));
    if (!is_new) return entry->second;

    open_structs_.insert(type);
    std::optional<std::size_t> width = depth > max_value_width ? depth : 0;
    for (const Field& field : type->fields) {
      if (!width || *width > max_value_width) break;
      // Counted as at least 1, which also bounds how deep structs nest.
      const auto part = measure(field.type, depth + 1);
      width = part ? std::optional(*width + std::max<std::size_t>(*part, 1)) : std::nullopt;
    }
    open_structs_.erase(type);
    if (width <= max_value_width) return entry->second = width;
    diagnostics_.error(struct_spans_[type],
                       fmt::format("`{}` is too large: a struct can hold {} numbers", type->name, max_value_width),
                       "a list counts as one, however long");
    return std::nullopt;
  }

  /// A name without a type that is no attribute states a fact. So an attribute may have any name.
  void declare_fact(const Pending<ClassInfo, ast::Class>& one, const ast::Field& field) {
    const std::vector<Field>& facts = session_.symbols.find_library_type("Facts")->fields;
    const auto fact = std::ranges::find(facts, field.name.text, &Field::name);
    if (fact == facts.end() || !field.default_value) {
      std::vector<std::string> names;
      for (const Field& other : facts)
        if (field.default_value) names.push_back(other.name);
      std::ranges::move(one.made->attribute_names(), std::back_inserter(names));
      const std::string hint = suggest(field.name.text, names);
      diagnostics_.error(field.name.span, fmt::format("`{}` needs a type", field.name.text),
                         hint.empty() ? fmt::format("as in `{}: float = 0;`", field.name.text) : hint);
      types_.declare_attribute(*one.made, field.name.text, types_.basic(TypeKind::Invalid));
      return;
    }
    session_.note(field.name, MemberOf{session_.symbols.find_library_type("Facts")});
    tree::Global& global = session_.program.globals[add_default(*one.module, field, fact->type)];
    global.kind = tree::Global::Kind::Const;
    session_.program.facts[one.made->index].push_back(&global);
    one.module->symbols[one.made->name].type->is_used = true;
  }

  void resolve_attributes(const Pending<ClassInfo, ast::Class>& one) {
    check_distinct(one.syntax().attributes, &ast::Field::name);
    for (const ast::Field& field : one.syntax().attributes) {
      if (Sight* sight = session_.sight_at(field.name.span, Sight::Wanted::ClassField))
        sight->type = types_.object({one.made});
      if (field.name.text == "name") diagnostics_.error(field.name.span, "every object has a `name` already");
      const AttributeInfo* attribute =
          field.type
              ? &types_.declare_attribute(*one.made, field.name.text, resolve_type(session_, *one.module, *field.type))
              : one.made->find_attribute(field.name.text);
      if (!attribute) {
        declare_fact(one, field);
        continue;
      }
      session_.note(field.name, attribute);
      if (const Type* part = find_unstorable(attribute->type))
        diagnostics_.error(field.name.span, fmt::format("an attribute cannot hold a `{}`", part->spelling()),
                           "attributes are saved in the scene's file, so they hold only data and objects");
      if (std::set<const Type*> seen; needs_an_object(attribute->type, seen))
        diagnostics_.error(field.name.span, "an object in an attribute must be optional, or an item of a list or map",
                           "it may be removed from the scene; write its class with a `?`");
      else if (!field.default_value && !attribute->type->is(TypeKind::Optional) &&
               !attribute->type->is(TypeKind::Invalid))
        diagnostics_.error(field.name.span, fmt::format("the attribute `{}` needs a default", field.name.text),
                           "objects that do not set it take that; add `= value`, or make its type optional");
      one.made->default_globals[attribute->index] = add_default(*one.module, field, attribute->type);
    }
  }

  void declare_global(Module& module, const ast::Declaration& declaration, const ast::Global& syntax) {
    tree::Global& global = session_.program.add_global(heading(module, declaration));
    global.kind = syntax.is_param ? tree::Global::Kind::Param : tree::Global::Kind::Const;
    global.type = syntax.type ? resolve_type(session_, module, *syntax.type) : nullptr;
    global.value_syntax = syntax.value.get();
    global.bounds_syntax = syntax.bounds.get();
    tree::Symbol& symbol = module.symbols[global.name];
    if (symbol.global) report_twice(declaration.name, symbol.global->span);
    if (symbol.type) report_twice(declaration.name, symbol.type->span);
    symbol.global = &global;
  }

  void declare_function(Module& module, const ast::Declaration& declaration, const ast::Function& syntax) {
    tree::Function& function = session_.program.functions.emplace_back(tree::Function{heading(module, declaration)});
    function.kind = syntax.is_filter ? tree::Function::Kind::Filter : tree::Function::Kind::Plain;
    function.syntax = &syntax;
    check_distinct(syntax.type_parameters);
    check_distinct(syntax.parameters, &ast::Parameter::name);
    for (const ast::Name& name : syntax.type_parameters)
      function.type_parameters.push_back(
          types_.parameter(static_cast<std::uint32_t>(function.type_parameters.size()), name.text));
    for (const ast::Parameter& parameter : syntax.parameters) declare_parameter(function, parameter);
    function.result = syntax.result ? resolve_type(session_, module, *syntax.result, function.type_parameters)
                                    : types_.basic(TypeKind::Void);
    if (syntax.generator) function.result = session_.symbols.builtin_type("Generator");
    if (syntax.generator && function.changes_first)
      diagnostics_.error(syntax.parameters[0].name.span, "a generator cannot have a `var` parameter");

    const bool has_target =
        !function.parameters.empty() && is_subtype(function.parameters[0].local->type, types_.any_object());
    if (syntax.is_filter && !has_target)
      diagnostics_.error(function.span, "the first parameter of a filter is its target, which is an object",
                         fmt::format("write `filter {}(target: Object, …)`", function.name));
    if (session_.prompt && session_.prompt->replaced_functions.contains(&declaration)) return;
    std::vector<tree::Function*>& overloads = module.symbols[function.name].functions;
    for (const tree::Function* other : overloads)
      if (is_same_overload(*other, function))
        report_twice(declaration.name, other->span,
                     "overloads must differ in their first parameter's type, or in their number of parameters");
    overloads.push_back(&function);
  }

  void declare_parameter(tree::Function& function, const ast::Parameter& syntax) {
    const bool is_first = function.parameters.empty();
    if (syntax.is_var && !is_first)
      diagnostics_.error(syntax.name.span, "only the first parameter can be `var`",
                         fmt::format("to change a copy, start the body with `var {0} = {0};`", syntax.name.text));
    if (syntax.is_var && syntax.default_value)
      diagnostics_.error(syntax.default_value->span, "a `var` parameter cannot have a default");
    function.changes_first |= syntax.is_var && is_first;
    tree::Local& local = session_.program.locals.emplace_back(
        tree::Local{syntax.name.text, syntax.name.span,
                    resolve_type(session_, *function.module, *syntax.type, function.type_parameters),
                    syntax.is_var ? tree::Local::Role::VarParameter : tree::Local::Role::Parameter});
    function.parameters.push_back({&local, syntax.default_value != nullptr});
  }

  Session& session_;
  TypeTable& types_;
  Diagnostics& diagnostics_;
  std::vector<Pending<Type, ast::Struct>> structs_;
  std::vector<Pending<ClassInfo, ast::Class>> classes_;
  std::map<std::string, Span> saved_names_;
  std::map<const Type*, Span> struct_spans_;
  std::map<const Type*, std::optional<std::size_t>> widths_;
  std::set<const Type*> open_structs_;
};

}  // namespace

void declare_everything(Session& session) { Declarer(session).run(); }

}  // namespace pfl::checker
