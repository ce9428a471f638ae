#include "compiler/check/generators/generator_checker.h"

#include <algorithm>

#include "compiler/check/call_resolver.h"

namespace pfl::checker {
namespace {

using enum TypeKind;

/// Of symbols, and of productions: a rewriting notes either in 16 bits.
constexpr std::size_t max_table_size = 30'000;

bool is_generator(const Candidate& one) { return one.function->syntax && one.function->syntax->generator; }

}  // namespace

ExprPtr check_generator(BodyChecker& checker, tree::Function& function) {
  return function.syntax->generator->is_grammar ? check_shape_grammar(checker, function)
                                                : check_lsystem(checker, function);
}

GeneratorChecker::GeneratorChecker(BodyChecker& checker, tree::Function& function)
    : checker_(checker),
      session_(checker.session_),
      types_(checker.types_),
      module_(checker.module_),
      function_(function),
      syntax_(*function.syntax->generator),
      made_(std::make_unique<tree::MakeGenerator>()),
      table_(made_->table),
      errors_before_(session_.diagnostics.error_count()) {
  table_.kind = syntax_.is_grammar ? GeneratorTable::Kind::Grammar : GeneratorTable::Kind::LSystem;
  table_.name = function.name;
  table_.axiom.place = add_place(function.span);
  const Type* made = syntax_.made_class   ? resolve_classes(session_, module_, *syntax_.made_class)
                     : syntax_.is_grammar ? nullptr
                                          : session_.symbols.find_library_type("Plant");
  if (made && made->is(Object)) table_.made_class = made->classes[0];
  declare_token("scope", "Scope", 0);
}

void GeneratorChecker::declare_pattern(const ast::Name& name, std::span<const ast::Parameter> parameters) {
  Declared& declared = declared_.try_emplace({name.text, parameters.size()}, Declared{name}).first->second;
  declared.types.resize(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::optional<ast::Type>& written = parameters[i].type;
    if (!written) continue;
    const Type* type = resolve(*written);
    const Type*& known = declared.types[i];
    if (known && known != type && !known->is(Invalid) && !type->is(Invalid))
      error(written->span,
            fmt::format("this parameter of `{}` is `{}` in an earlier production", name.text, known->spelling()),
            "give it one type, or rename one of the symbols");
    if (!known) known = type;
  }
}

void GeneratorChecker::close_patterns() {
  for (auto& [key, declared] : declared_) {
    std::ranges::replace(declared.types, nullptr, basic(Float));
    declared.id = symbol_id(declared.name, declared.types);
  }
}

std::optional<SymbolId> GeneratorChecker::find_declared(std::string_view name, std::size_t arity) const {
  const auto found = declared_.find({std::string(name), arity});
  return found == declared_.end() ? std::nullopt : std::optional(found->second.id);
}

SymbolId GeneratorChecker::symbol_id(const ast::Name& name, std::vector<const Type*> parameters, bool is_generator) {
  const auto key = std::tuple(name.text, parameters, is_generator);
  if (const auto known = ids_.find(key); known != ids_.end()) return known->second;
  if (table_.symbols.size() == max_table_size) {
    error(function_.span, fmt::format("`{}` has more than {} different symbols", function_.name, max_table_size));
    return 0;
  }
  table_.symbols.push_back({.name = name.text, .parameters = std::move(parameters), .is_generator = is_generator});
  return ids_[key] = static_cast<SymbolId>(table_.symbols.size() - 1);
}

std::vector<ExprPtr> GeneratorChecker::check_parameters(const ast::Name& name, std::optional<SymbolId> declared,
                                                        std::span<const ast::Node* const> values) {
  std::vector<ExprPtr> checked;
  for (const ast::Node* node : values) {
    const Type* type = declared ? table_.symbols[*declared].parameters[checked.size()] : nullptr;
    ExprPtr value = checker_.check_value(*node, type);
    if (type && type->is(Float) && !conversion_cost(*value, type) && !value->type->mentions(Invalid)) {
      value = error(node->span,
                    fmt::format("expected `float` for this parameter of `{}`, but found `{}`", name.text,
                                value->type->spelling()),
                    fmt::format("a parameter is a float unless a production gives it a type, as in `{}(x: {})`",
                                name.text, value->type->spelling()));
    }
    if (value->type == session_.symbols.builtin_type("Scope") || value->type == session_.symbols.builtin_type("Turn"))
      value = error(node->span, "this stands for whatever shape is current, so a symbol cannot carry it",
                    "pass what is wanted of it, such as `scope.size` or `split.index`");
    if (!type) type = value->type->is(Int) ? basic(Float) : type_for_variable(name, value->type);
    checked.push_back(checker_.coerce(std::move(value), type, fmt::format(" for this parameter of `{}`", name.text)));
    // A `Chair` passes for a `Furniture` without a conversion.
    checked.back()->type = type;
  }
  return checked;
}

std::uint32_t GeneratorChecker::add_rule(const std::string& name, std::span<const Bound> symbols,
                                         const std::function<ExprPtr()>& check_body) {
  tree::Function& rule = checker_.new_function(name, function_.span, basic(Invalid));
  rule.kind = tree::Function::Kind::Rule;
  for (const tree::Function::Parameter& parameter : function_.parameters) rule.captures.push_back(parameter.local);
  checker_.frames_.push_back({&rule});
  std::set<std::string_view> names;
  for (const Bound& bound : symbols) {
    for (std::size_t i = 0; i < bound.parameters.size(); ++i) {
      const ast::Name& written = bound.parameters[i].name;
      if (written.text != "_" && !names.insert(written.text).second)
        error(written.span, fmt::format("`{}` is declared twice", written.text), "rename one of them");
      const auto& types = table_.symbols[bound.symbol].parameters;
      tree::Local* local =
          checker_.declare(written, i < types.size() ? types[i] : basic(Invalid), tree::Local::Role::Parameter);
      // A pattern must name every parameter in order to match.
      local->is_used = true;
      rule.parameters.push_back({local});
    }
  }
  rule.body = check_body();
  rule.result = rule.body->type->is(Never) ? basic(Void) : rule.body->type;
  checker_.frames_.pop_back();
  made_->rules.push_back(&rule);
  return static_cast<std::uint32_t>(made_->rules.size() - 1);
}

Production GeneratorChecker::start_production(const ast::Production& syntax, const ast::Name& predecessor,
                                              std::span<const Bound> symbols) {
  Production production{.is_weighted = syntax.weight != nullptr, .place = add_place(predecessor.span)};
  if (!syntax.condition && !syntax.weight) return production;
  production.guard = add_rule(predecessor.text, symbols, [&] {
    const Span& span = predecessor.span;
    const Type* verdict = types_.optional(basic(Float));
    ExprPtr condition = syntax.condition ? check_as(*syntax.condition, basic(Bool)) : checker_.boolean(true, span);
    ExprPtr weight =
        syntax.weight ? check_as(*syntax.weight, basic(Float)) : tree::make(basic(Float), span, tree::Literal{1.0});
    return tree::make(verdict, span,
                      tree::If{std::move(condition), checker_.coerce(std::move(weight), verdict),
                               tree::make(verdict, span, tree::Literal{})});
  });
  return production;
}

void GeneratorChecker::add_production(Production production, Yield yield) {
  using enum ast::Production::Section;
  if (table_.productions.size() == max_table_size) {
    error(function_.span, fmt::format("`{}` has more than {} productions", function_.name, max_table_size));
    return;
  }
  SymbolInfo& symbol = table_.symbols[production.predecessor];
  const ast::Production::Section section = yield.syntax->section;
  (section == Main        ? symbol.productions
   : section == Decompose ? symbol.decompositions
                          : symbol.interpretations)
      .push_back(static_cast<std::uint32_t>(table_.productions.size()));
  table_.productions.push_back(std::move(production));
  yields_.push_back(std::move(yield));
}

std::uint32_t GeneratorChecker::add_place(const Span& span) {
  made_->places.push_back(span);
  return static_cast<std::uint32_t>(made_->places.size() - 1);
}

void GeneratorChecker::declare_reading(const ast::Name& name, const Type* type,
                                       std::function<ExprPtr(const Span&)> spelling) {
  tree::Local& local = session_.program.locals.emplace_back(
      tree::Local{name.text, name.span, type, tree::Local::Role::Let, false, nullptr, std::move(spelling)});
  std::vector<tree::Local*>& locals = checker_.frames_.front().locals;
  locals.insert(name.span.file ? locals.end() : locals.begin(), &local);
}

void GeneratorChecker::declare_token(const std::string& name, std::string_view type_name, std::int64_t value) {
  const Type* type = session_.symbols.builtin_type(type_name);
  declare_reading({name}, type, [=](const Span& span) { return tree::make(type, span, tree::Literal{value}); });
}

ExprPtr GeneratorChecker::bundle(const Span& span, std::vector<ExprPtr> values) {
  Type& type = types_.declare(Struct, "parameters");
  tree::Function& constructor = checker_.new_function(type.name, span, &type);
  constructor.kind = tree::Function::Kind::Constructor;
  tree::Call made{&constructor};
  for (ExprPtr& value : values) {
    type.fields.push_back({"$value", value->type});
    constructor.parameters.push_back({checker_.temporary(value->type)});
    made.arguments.push_back({made.arguments.size(), std::move(value)});
  }
  return tree::make(&type, span, std::move(made));
}

const tree::Local* GeneratorChecker::hold(ExprPtr value, std::vector<ExprPtr>& statements) {
  const tree::Local* local = checker_.temporary(value->type);
  statements.push_back(checker_.let(local, std::move(value)));
  return local;
}

bool GeneratorChecker::names_generator(const Lookup& lookup, std::string_view name) {
  const tree::Local* local = lookup.inside ? nullptr : find_local(name);
  return (local && local->type == function_.result) ||
         std::ranges::any_of(session_.symbols.find_functions(lookup, name), is_generator);
}

ExprPtr GeneratorChecker::check_hand_over(const Lookup& lookup, const ast::Name& name, Arguments arguments,
                                          const Span& span) {
  if (const tree::Local* local = lookup.inside ? nullptr : find_local(name.text);
      local && local->type == function_.result) {
    session_.note(name, local);
    if (!arguments.empty()) return error(span, fmt::format("`{}` has its arguments already", name.text));
    return read(checker_.use_local(name.text), span);
  }
  std::vector<Candidate> candidates = session_.symbols.find_functions(lookup, name.text);
  if (candidates.empty()) {
    session_.symbols.report_unknown(lookup, name, Symbols::Wanted::Function);
    return checker_.invalid(span);
  }
  std::erase_if(candidates, std::not_fn(is_generator));
  if (candidates.empty()) return error(name.span, fmt::format("`{}` is no generator", name.text));
  std::vector<Argument> given;
  for (const ast::Argument& one : arguments)
    given.push_back({one.name ? &*one.name : nullptr, one.value->span, one.value.get()});
  return CallResolver(checker_, name, std::move(given), span, nullptr).resolve(candidates);
}

const ast::Setting* GeneratorChecker::find_setting(std::string_view name) {
  const ast::Setting* found = nullptr;
  for (const ast::Setting& setting : syntax_.settings) {
    if (setting.name.text != name) continue;
    if (found) error(setting.name.span, fmt::format("`{}` is set twice", name), "remove one of them");
    found = &setting;
  }
  return found;
}

ExprPtr GeneratorChecker::finish(std::span<const SymbolId> start) {
  if (session_.diagnostics.error_count() == errors_before_ && !module_.is_library()) warn_of_dead_productions(start);
  return tree::make(function_.result, function_.span, std::move(made_));
}

}  // namespace pfl::checker
