#include "compiler/check/symbols.h"

#include <algorithm>
#include <array>

#include "compiler/check/type_rules.h"
#include "runtime/base/text.h"
#include "runtime/builtins/host_builtin.h"

namespace pfl::checker {
namespace {

using tree::Module;
using tree::Symbol;

constexpr int library_distance = 2;
constexpr std::array basic_kinds = {TypeKind::Bool, TypeKind::Int, TypeKind::Float, TypeKind::String};

bool is_visible(const tree::Declared* declared, const Module* from) {
  return declared && (declared->is_public || declared->module == from);
}

const tree::Declared* declaration_of(const Symbol& symbol, Symbols::Wanted wanted) {
  if (wanted == Symbols::Wanted::Function) return symbol.functions.empty() ? nullptr : symbol.functions[0];
  if (wanted == Symbols::Wanted::Value && symbol.global) return symbol.global;
  return symbol.type;
}

bool is_capitalised(std::string_view name) { return !name.empty() && name[0] >= 'A' && name[0] <= 'Z'; }

/// What other languages call things.
std::string_view usual_name(std::string_view foreign) {
  static constexpr auto names = std::to_array<std::pair<std::string_view, std::string_view>>({{"append", "push"},
                                                                                              {"random", "rand"},
                                                                                              {"lerp", "mix"},
                                                                                              {"str", "string"},
                                                                                              {"double", "float"},
                                                                                              {"null", "none"},
                                                                                              {"nil", "none"},
                                                                                              {"None", "none"},
                                                                                              {"True", "true"},
                                                                                              {"False", "false"},
                                                                                              {"println", "print"},
                                                                                              {"pow", "^"},
                                                                                              {"mod", "%"},
                                                                                              {"range", "0..n"},
                                                                                              {"has", "contains"},
                                                                                              {"where", "filter"},
                                                                                              {"reduce", "fold"},
                                                                                              {"pi", "PI"}});
  const auto* found = std::ranges::find(names, foreign, &decltype(names)::value_type::first);
  return found == names.end() ? "" : found->second;
}

}  // namespace

Symbols::Symbols(const CheckInput& input, tree::Program& program, TypeTable& types, Diagnostics& diagnostics)
    : input_(input), program_(program), types_(types), diagnostics_(diagnostics) {
  std::map<const ParsedModule*, Module*> by_source;
  for (const ParsedModule* parsed : input.modules) by_source[parsed] = &modules_.emplace_back(Module{parsed});
  for (Module& module : modules_)
    for (std::size_t i = 0; i < module.parsed->imports.size(); ++i)
      module.imports.push_back({&module.parsed->script.imports[i], by_source.at(module.parsed->imports[i])});
  for (Module& module : modules_)
    for (const auto& declaration : module.parsed->script.declarations)
      if (module.parsed->is_prelude) prelude_[declaration->name.text].push_back(&module);
}

template <typename Visit>
void Symbols::for_each_symbol(const Lookup& lookup, std::string_view name, const Visit& visit) {
  std::vector<const Module*> seen;
  const auto look_in = [&](Module& module, int distance) {
    const auto found = module.symbols.find(name);
    if (found == module.symbols.end() || std::ranges::count(seen, &module) > 0) return;
    seen.push_back(&module);
    visit(found->second, distance);
  };
  look_in(lookup.inside ? *lookup.inside : *lookup.from, 0);
  if (lookup.inside) return;
  for (const Module::Import& import : lookup.from->imports)
    if (!import.syntax->alias && !import.module->is_library()) look_in(*import.module, 1);
  for (const Module::Import& import : lookup.from->imports)
    if (!import.syntax->alias) look_in(*import.module, library_distance);
  if (const auto declaring = prelude_.find(name); declaring != prelude_.end())
    for (Module* module : declaring->second) look_in(*module, library_distance);
}

template <typename T>
T* Symbols::find_nearest(const Lookup& lookup, const ast::Name& name, T* Symbol::* member) {
  T* nearest = nullptr;
  int nearest_distance = 0;
  for_each_symbol(lookup, name.text, [&](const Symbol& symbol, int distance) {
    T* found = symbol.*member;
    if (!is_visible(found, lookup.from)) return;
    if (!nearest) {
      nearest = found;
      nearest_distance = distance;
    } else if (distance == nearest_distance) {
      diagnostics_.error(name.span,
                         fmt::format("`{}` is exported by both {} and {}", name.text, nearest->module->file().name(),
                                     found->module->file().name()),
                         "import one of them `as` a name of its own");
    }
  });
  if (nearest) mark_used(*lookup.from, *nearest);
  return nearest;
}

void Symbols::mark_used(Module& from, tree::Declared& declared) {
  declared.is_used = true;
  for (Module::Import& import : from.imports) import.is_used |= import.module == declared.module;
}

Module* Symbols::find_alias(Module& from, std::string_view name) {
  for (const Module::Import& import : from.imports)
    if (import.syntax->alias && import.syntax->alias->text == name) return import.module;
  return nullptr;
}

tree::Global* Symbols::find_global(const Lookup& lookup, const ast::Name& name) {
  return find_nearest(lookup, name, &Symbol::global);
}

const Type* Symbols::find_type(const Lookup& lookup, const ast::Name& name) {
  if (const tree::NamedType* declared = find_nearest(lookup, name, &Symbol::type)) return declared->type;
  return lookup.inside ? nullptr : find_declared_type({}, name.text);
}

const Type* Symbols::find_declared_type(std::string_view file, std::string_view name) {
  if (!file.empty()) {
    for (const tree::NamedType& type : named_types_)
      if (type.name == name && type.module->file().name() == file) return type.type;
    return nullptr;
  }
  for (const TypeKind kind : basic_kinds)
    if (types_.basic(kind)->name == name) return types_.basic(kind);
  if (name == "Class") return types_.class_value(types_.any_object());
  const auto builtin = input_.registry->types().find(name);
  return builtin == input_.registry->types().end() ? nullptr : builtin->second(types_);
}

const Type* Symbols::find_library_type(std::string_view name) const {
  for (const tree::NamedType& type : named_types_)
    if (type.name == name && type.module->is_library()) return type.type;
  return nullptr;
}

const std::vector<tree::Function*>& Symbols::builtins(std::string_view name) {
  const auto [entry, is_new] = builtins_.try_emplace(std::string(name));
  if (!is_new) return entry->second;
  for (const Builtin* builtin : input_.registry->find(name)) {
    const Signature signature = types_of(*builtin, types_);
    tree::Function& function = program_.functions.emplace_back();
    function.name = name;
    function.kind = tree::Function::Kind::Builtin;
    function.result = signature.result;
    function.changes_first = signature.changes_first;
    function.builtin = builtin;
    const std::vector<BuiltinParameter> parameters = builtin->parameters();
    if (parameters.size() != signature.parameters.size())
      throw InternalError(fmt::format("the builtin `{}` does not name each of its parameters", builtin->signature));
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      tree::Local& local =
          program_.locals.emplace_back(tree::Local{std::string(parameters[i].name), {}, signature.parameters[i]});
      function.parameters.push_back({&local, !parameters[i].default_text.empty()});
    }
    collect_type_parameters(types_.function(signature.parameters, signature.result), function.type_parameters);
    entry->second.push_back(&function);
  }
  return entry->second;
}

std::vector<Candidate> Symbols::find_functions(const Lookup& lookup, std::string_view name) {
  std::vector<Candidate> found;
  const auto consider = [&](tree::Function* function, int distance) {
    const auto shadows = [&](const Candidate& other) {
      return other.distance < distance && is_same_overload(*other.function, *function);
    };
    if (std::ranges::none_of(found, shadows)) found.push_back({function, distance});
  };
  for_each_symbol(lookup, name, [&](const Symbol& symbol, int distance) {
    // The library's files and its builtins are one set of overloads.
    for (tree::Function* function : symbol.functions)
      if (is_visible(function, lookup.from))
        consider(function, lookup.from->is_library() ? library_distance : distance);
  });
  if (lookup.inside || (name.starts_with('_') && !lookup.from->is_library())) return found;
  for (tree::Function* function : builtins(name)) {
    if (function->builtin->state) {
      // A host's builtin hides its like in the library, but not from the library itself, nor from a built module.
      if (lookup.from->is_library() || lookup.from->file().package) continue;
      std::erase_if(found, [&](const Candidate& other) {
        return other.distance == library_distance && is_same_overload(*other.function, *function);
      });
    }
    consider(function, library_distance);
  }
  return found;
}

std::vector<std::string> Symbols::property_names(const Type* type) {
  std::vector<std::string> names;
  for (const Builtin& builtin : input_.registry->all()) {
    const std::string_view name = builtin.name();
    if (name.starts_with('.') && !name.ends_with('=') && is_subtype(type, builtin.types(types_).parameters[0]))
      names.emplace_back(name.substr(1));
  }
  return names;
}

std::vector<std::string> Symbols::visible_names(const Lookup& lookup, Wanted wanted) {
  std::vector<std::string> names;
  const auto add_from = [&](const Module& module) {
    for (const auto& [name, symbol] : module.symbols)
      if (is_visible(declaration_of(symbol, wanted), lookup.from)) names.push_back(name);
  };
  add_from(lookup.inside ? *lookup.inside : *lookup.from);
  if (lookup.inside) return names;
  for (const Module::Import& import : lookup.from->imports)
    import.syntax->alias ? names.push_back(import.syntax->alias->text) : add_from(*import.module);
  for (const std::string& name : input_.prelude_names)
    if (is_capitalised(name) != (wanted == Wanted::Function)) names.push_back(name);
  if (wanted == Wanted::Value) names.insert(names.end(), {"scene", "true", "false", "none"});
  if (wanted == Wanted::Type) {
    for (const TypeKind kind : basic_kinds) names.push_back(types_.basic(kind)->name);
    for (const auto& [name, maker] : input_.registry->types()) names.emplace_back(name);
  }
  if (wanted == Wanted::Function)
    for (const Builtin& builtin : input_.registry->all())
      if (builtin.name()[0] >= 'A' && builtin.name()[0] != '_') names.emplace_back(builtin.name());
  return names;
}

bool Symbols::report_private(const Lookup& lookup, const ast::Name& name, Wanted wanted) {
  const tree::Declared* hidden = nullptr;
  for_each_symbol(lookup, name.text, [&](const Symbol& symbol, int) {
    const tree::Declared* declared = declaration_of(symbol, wanted);
    if (!hidden && declared && !is_visible(declared, lookup.from) && !declared->module->is_library()) hidden = declared;
  });
  if (hidden) {
    diagnostics_
        .error(name.span, fmt::format("`{}` is private to {}", name.text, hidden->module->file().name()),
               "write `pub` before its declaration to export it")
        .add_note("it is declared", hidden->span);
  }
  return hidden != nullptr;
}

std::string Symbols::hint_at_import(const Lookup& lookup, std::string_view name) const {
  if (lookup.inside) return {};
  for (const Module::Import& import : lookup.from->imports)
    if (import.syntax->alias && import.module->symbols.contains(name))
      return fmt::format("did you mean `{}.{}`?", import.syntax->alias->text, name);
  for (const auto& [exported, module] : input_.importable_names)
    if (exported == name)
      return lookup.from->file().kind() == SourceKind::CommandLine ? fmt::format("it needs `--use std.{}`", module)
                                                                   : fmt::format("it needs `import std.{};`", module);
  return {};
}

void Symbols::report_unknown(const Lookup& lookup, const ast::Name& name, Wanted wanted,
                             std::vector<std::string> locals) {
  if (report_private(lookup, name, wanted)) return;
  std::vector<std::string> visible = visible_names(lookup, wanted);
  // There are so many classes that one is near any word: `total` is not meant for `Hotel`.
  if (wanted == Wanted::Value && !is_capitalised(name.text))
    std::erase_if(visible, [&](const std::string& one) {
      return is_capitalised(one) && ascii_lower(one) != name.text && one[1] >= 'a';
    });
  locals.insert(locals.end(), visible.begin(), visible.end());
  std::string hint = suggest(name.text, locals);
  if (const std::string_view usual = usual_name(name.text); !usual.empty())
    hint = fmt::format("did you mean `{}`?", usual);
  // A variable that is unknown is hardly one of the library's functions.
  if (std::string at_import = hint_at_import(lookup, name.text);
      !at_import.empty() && (hint.empty() || wanted != Wanted::Value || is_capitalised(name.text)))
    hint = std::move(at_import);

  const bool is_command = name.span.file->kind() == SourceKind::CommandLine;
  std::string_view what = wanted == Wanted::Value ? "name" : is_command ? "filter or function" : "function";
  if (wanted == Wanted::Type) what = is_capitalised(name.text) ? "class or type" : "type";
  const std::string_view after = trim(std::string_view(name.span.file->text()).substr(name.span.end, 8));
  if (hint.empty() && wanted == Wanted::Value && after.starts_with('=') && !after.starts_with("==") &&
      !after.starts_with("=>"))
    hint = fmt::format("to make a variable, write `let {0} = …` or `var {0} = …`", name.text);
  if (hint.empty() && is_command) hint = "`pfl doc` lists the standard filters, and one of your own needs `--use FILE`";
  diagnostics_.error(name.span,
                     lookup.inside ? fmt::format("{} exports no {} `{}`", lookup.inside->file().name(), what, name.text)
                                   : fmt::format("unknown {} `{}`", what, name.text),
                     hint);
}

bool is_same_overload(const tree::Function& a, const tree::Function& b) {
  return a.parameters.size() == b.parameters.size() &&
         (a.parameters.empty() || a.parameters[0].local->type == b.parameters[0].local->type);
}

}  // namespace pfl::checker
