// The checking of an `lsystem`.
#include <algorithm>

#include "compiler/check/generators/generator_checker.h"
#include "compiler/check/generators/words.h"
#include "runtime/derive/lsystem/turtle.h"

namespace pfl::checker {
namespace {

using enum TypeKind;

class LSystemChecker : GeneratorChecker {
 public:
  using GeneratorChecker::GeneratorChecker;

  ExprPtr run() {
    symbol_id({"["}, {});
    symbol_id({"]"}, {});
    // Settings are evaluated before there is a turtle.
    table_.settings = add_rule(function_.name, {}, [&] { return check_settings(); });
    const Type* pose = session_.symbols.builtin_type("Turtle");
    declare_reading({"turtle"}, pose, [this, pose](const Span& span) { return call("$turtle", pose, span); });

    const std::vector<Patterns> patterns = read_patterns();
    if (const ast::Setting* axiom = find_setting("axiom")) {
      table_.axiom.place = add_place(axiom->name.span);
      check_successor(axiom->word, function_.name, {}, table_.axiom);
    } else {
      error(function_.span, fmt::format("`{}` has no axiom", function_.name),
            "add the word that it starts from, as in `axiom A;`");
    }
    for (const Patterns& one : patterns) check_production(one);
    mark_ignored();
    return finish(table_.axiom.successor);
  }

 private:
  struct Patterns {
    const ast::Production* syntax;
    std::vector<WrittenSymbol> left;
    WrittenSymbol predecessor;
    std::vector<WrittenSymbol> right;
  };

  Lookup lookup_in(std::string_view alias) {
    return {&module_, alias.empty() ? nullptr : Symbols::find_alias(module_, alias)};
  }

  void note_symbol(const WrittenSymbol& symbol) {
    if (!symbol.is_generator && alphabet_.predecessors.contains(symbol.name.text))
      session_.note(symbol.name, SymbolOf{&function_});
    if (symbol.module.empty()) return;
    const Span& name = symbol.name.span;
    const Span alias{name.file, name.begin - 1 - static_cast<std::uint32_t>(symbol.module.size()), name.begin - 1};
    session_.note({symbol.module, alias}, lookup_in(symbol.module).inside);
  }

  void offer_symbols(const ast::Word& word) {
    for (std::size_t i = 0; session_.mentions && i < word.size(); ++i) {
      const bool is_qualified = i >= 2 && word[i - 1].span.text() == ".";
      offer(word[i].span, Sight::Wanted::Symbol, alphabet_.predecessors,
            is_qualified ? lookup_in(word[i - 2].span.text()).inside : nullptr);
    }
  }

  /// As the runtime's `evaluate_settings` reads them.
  ExprPtr check_settings() {
    std::vector<ExprPtr> values;
    const auto add = [&](std::string_view name, std::initializer_list<const Type*> types) {
      const ast::Setting* setting = find_setting(name);
      if (setting && setting->values.size() > types.size())
        error(setting->values.back()->span, fmt::format("`{}` takes one value", name));
      for (std::size_t i = 0; const Type* type : types) {
        const Type* optional = types_.optional(type);
        values.push_back(setting && i < setting->values.size() ? check_as(*setting->values[i], optional)
                                                               : tree::make(optional, function_.span, tree::Literal{}));
        ++i;
      }
    };
    for (const std::string_view name : {"steps", "angle", "step", "width"}) add(name, {basic(Float)});
    add("tropism", {types_.vector(3), basic(Float)});
    add("sides", {basic(Int)});
    add("materials", {types_.list(session_.symbols.builtin_type("Material"))});
    return bundle(function_.span, std::move(values));
  }

  std::optional<WrittenSymbol> read_predecessor(const ast::Word& word) {
    const ast::WordItem& item = word[0];
    const std::string name(item.span.text());
    if (word.size() > 1) {
      error(item.span.to(word.back().span), "a production rewrites one symbol, but this is several",
            word.back().span.text() == "-" ? "the arrow is `->`, with one dash"
                                           : "a setting ends with `;`, and context is written `left < Symbol > right`");
    } else if (name == "[" || name == "]" || name == "%") {
      error(item.span, fmt::format("`{}` cannot be rewritten", name));
    } else {
      alphabet_.predecessors.insert(name);
      return WrittenSymbol{{name, item.span}, {}, false, &item};
    }
    return std::nullopt;
  }

  std::vector<WrittenSymbol> read_context(const ast::Production& syntax, const ast::Word& word) {
    const Alphabet plain{alphabet_.predecessors, [](std::string_view, std::string_view) { return false; }};
    std::vector<WrittenSymbol> symbols = split_word(word, plain, session_.diagnostics);
    if (!word.empty() && syntax.section != ast::Production::Section::Main)
      error(word[0].span, "a production in `decompose` or `interpret` cannot have a context");
    return symbols;
  }

  std::vector<Patterns> read_patterns() {
    std::vector<Patterns> all;
    for (const ast::Production& syntax : syntax_.productions)
      if (auto predecessor = read_predecessor(syntax.predecessor)) all.push_back({&syntax, {}, *predecessor});
    for (auto& [syntax, left, predecessor, right] : all) {
      declare_pattern(predecessor.name, predecessor.parameters());
      offer(predecessor.name.span, Sight::Wanted::Word, alphabet_.predecessors);
      note_symbol(predecessor);
      if (syntax->left.empty() && syntax->right.empty()) continue;
      left = read_context(*syntax, syntax->left);
      right = read_context(*syntax, syntax->right);
      match_brackets(right, true, session_.diagnostics);
      if (const auto bracket = std::ranges::find_if(left, &WrittenSymbol::is_bracket); bracket != left.end())
        error(bracket->name.span, "a left context cannot have brackets", "it is the path from the root to the symbol");
      for (const auto* context : {&left, &right})
        for (const WrittenSymbol& symbol : *context) {
          declare_pattern(symbol.name, symbol.parameters());
          note_symbol(symbol);
        }
    }
    close_patterns();
    return all;
  }

  void check_production(const Patterns& patterns) {
    std::vector<Bound> bound;
    const auto bind = [&](std::span<const WrittenSymbol> symbols) {
      std::vector<SymbolId> ids;
      for (const WrittenSymbol& symbol : symbols) {
        ids.push_back(find_declared(symbol.name.text, symbol.parameters().size()).value_or(0));
        bound.push_back({ids.back(), symbol.parameters()});
      }
      return ids;
    };
    std::vector<SymbolId> left = bind(patterns.left);
    const SymbolId predecessor = bind({&patterns.predecessor, 1})[0];
    std::vector<SymbolId> right = bind(patterns.right);

    Production production = start_production(*patterns.syntax, patterns.predecessor.name, bound);
    production.left = std::move(left);
    production.predecessor = predecessor;
    production.right = std::move(right);
    check_successor(patterns.syntax->word, patterns.predecessor.name.text, bound, production);
    Yield yield{patterns.syntax, production.successor};
    add_production(std::move(production), std::move(yield));
  }

  void check_successor(const ast::Word& word, const std::string& name, std::span<const Bound> bound,
                       Production& production) {
    bool has_values = false;
    const std::uint32_t body = add_rule(name, bound, [&] {
      offer_symbols(word);
      const std::vector<WrittenSymbol> symbols = split_word(word, alphabet_, session_.diagnostics);
      match_brackets(symbols, false, session_.diagnostics);
      std::vector<ExprPtr> values;
      for (const WrittenSymbol& symbol : symbols) production.successor.push_back(check_symbol(symbol, values));
      has_values = !values.empty();
      return bundle(word[0].span, std::move(values));
    });
    if (has_values) {
      production.body = body;
    } else {
      made_->rules.pop_back();
    }
  }

  /// Appends its parameters to `values`.
  SymbolId check_symbol(const WrittenSymbol& symbol, std::vector<ExprPtr>& values) {
    const ast::Name& name = symbol.name;
    note_symbol(symbol);
    if (symbol.is_generator) {
      values.push_back(check_hand_over(lookup_in(symbol.module), name, symbol.arguments(), name.span));
      return symbol_id({symbol.module + (symbol.module.empty() ? "" : ".") + name.text}, {function_.result}, true);
    }
    std::vector<const ast::Node*> nodes;
    for (const ast::Argument& argument : symbol.arguments()) {
      if (argument.name)
        error(argument.name->span, fmt::format("the parameters of the symbol `{}` have no names", name.text),
              "give them in order");
      nodes.push_back(argument.value.get());
    }
    const std::optional<SymbolId> declared = find_declared(name.text, nodes.size());
    std::vector<const Type*> types;
    for (ExprPtr& value : check_parameters(name, declared, nodes)) {
      types.push_back(value->type);
      values.push_back(std::move(value));
    }
    const bool is_checked = std::ranges::none_of(types, [](const Type* type) { return type->mentions(Invalid); });
    if (const auto refusal = declared || !is_checked ? std::nullopt : turtle_refuses(name.text, types))
      session_.diagnostics.error(name.span, *refusal);
    return declared ? *declared : symbol_id(name, std::move(types));
  }

  void mark_ignored() {
    const ast::Setting* ignore = find_setting("ignore");
    const ast::Setting* consider = find_setting("consider");
    if (ignore && consider) error(consider->name.span, "an L-system has `ignore` or `consider`, but not both");
    const ast::Setting* setting = ignore ? ignore : consider;
    if (!setting) return;
    std::set<std::string> listed;
    for (const WrittenSymbol& symbol : split_word(setting->word, alphabet_, session_.diagnostics)) {
      if (symbol.item || symbol.is_bracket())
        error(symbol.name.span,
              fmt::format("`{}` lists only names, without parameters or brackets", setting->name.text));
      listed.insert(symbol.name.text);
      note_symbol(symbol);
    }
    for (SymbolInfo& symbol : std::span(table_.symbols).subspan(branch_end + 1))
      symbol.is_ignored = listed.contains(symbol.name) == (setting == ignore);
  }

  bool is_meant_for_generator(std::string_view alias, std::string_view name) {
    const Lookup lookup = lookup_in(alias);
    if (!alias.empty() && !lookup.inside) return false;
    // `f.F` can be a step, a vertex and a line, but `town.Shrb` can only be a slip.
    return names_generator(lookup, name) || (alias.size() > 1 && !alphabet_.predecessors.contains(alias));
  }

  Alphabet alphabet_{
      {},
      [this](std::string_view alias, std::string_view name) { return is_meant_for_generator(alias, name); },
      [this](std::string_view name) { return session_.symbols.hint_at_import({&module_}, name); }};
};

}  // namespace

ExprPtr check_lsystem(BodyChecker& checker, tree::Function& function) {
  return LSystemChecker(checker, function).run();
}

}  // namespace pfl::checker
