#include "compiler/graph/edits.h"

#include <algorithm>

#include "compiler/graph/palette.h"
#include "compiler/graph/rewriter.h"
#include "compiler/syntax/format.h"
#include "runtime/base/text.h"

namespace pfl::graph {
namespace {

/// How tightly an expression holds together. The higher, the tighter.
enum class Binding : std::uint8_t {
  Loose,
  Or,
  And,
  Not,
  Comparison,
  Fallback,
  Range,
  Sum,
  Product,
  Sign,
  Power,
  Whole
};

Binding binding_of(const ast::Node& node) {
  using enum ast::Operator;
  if (const auto* unary = node.as<ast::Unary>()) return unary->op == Not ? Binding::Not : Binding::Sign;
  const auto* binary = node.as<ast::Binary>();
  if (!binary) return node.as<ast::Closure>() || node.as<ast::Query>() ? Binding::Loose : Binding::Whole;
  switch (binary->op) {
    case Or: return Binding::Or;
    case And: return Binding::And;
    case Fallback: return Binding::Fallback;
    case Add:
    case Subtract: return Binding::Sum;
    case Multiply:
    case Divide:
    case Remainder: return Binding::Product;
    case Power: return Binding::Power;
    default: return is_range(binary->op) ? Binding::Range : Binding::Comparison;
  }
}

/// The text of the value, in brackets if it needs them at that input.
std::string fitted(const ast::Node& value, const Block& block, const Input& input) {
  const Binding own = binding_of(value);
  const auto* call = block.node->as<ast::Call>();
  const auto* member = call ? call->callee->as<ast::Member>() : nullptr;
  bool needs_brackets = false;
  if (input.name == "of" || (member && member->base.get() == input.value)) {
    needs_brackets = own != Binding::Whole;
  } else if (block.kind == Block::Kind::Operator && !block.node->as<ast::Index>()) {
    const Binding outer = binding_of(*block.node);
    const bool goes_left_to_right = outer == Binding::Sum || outer == Binding::Product || outer <= Binding::And;
    needs_brackets = own < outer || (own == outer && (input.name == "b" || !goes_left_to_right));
  }
  return fmt::format(fmt::runtime(needs_brackets ? "({})" : "{}"), value.span.text());
}

bool holds(const Span& outer, const Span& inner) { return outer.begin <= inner.begin && inner.end <= outer.end; }

void check_syntax(const Diagnostics& errors) {
  if (errors.error_count() == 0) return;
  const Diagnostic first = errors.in_reading_order().front();
  throw Error(first.message, first.hint);
}

template <typename Items>
const auto& named(const Items& items, const Port& port) {
  const auto found = std::ranges::find(items, port.name, &Items::value_type::name);
  if (found == items.end()) fail("the block has no `{}`", printable(port.name));
  return *found;
}

class Editor {
 public:
  Editor(assist::Analysis& analysis, std::string_view routine)
      : analysis_(analysis), graph_(graph_of(analysis, routine)), rewriter_(analysis.script()) {}

  std::string perform(const Edit& edit) {
    const std::string text(trim(edit.text));
    switch (edit.kind) {
      case Edit::Kind::AddFilter: add_filter(text); break;
      case Edit::Kind::AddParameter: add_parameter(text); break;
      case Edit::Kind::AddBlock: add_block(edit.to, text); break;
      case Edit::Kind::Set: set(edit.to, text); break;
      case Edit::Kind::Write: write(edit.to, text); break;
      case Edit::Kind::Connect:
        edit.to.name == order_port ? move(edit.from, graph_.block(edit.to.block)) : connect(edit.from, edit.to);
        break;
      case Edit::Kind::Disconnect: disconnect(edit.to); break;
      case Edit::Kind::Remove: remove(graph_.block(edit.to.block));
    }
    return rewriter_.result();
  }

 private:
  static void check_name(const std::string& name) {
    if (!is_name(name))
      throw Error(fmt::format("`{}` cannot be a name", printable(name)), "use letters, digits and `_`, and no keyword");
  }

  void add_filter(const std::string& name) {
    check_name(name);
    if (analysis_.module().symbols.contains(name)) fail("the script has a `{}` already", name);
    rewriter_.insert_declaration(fmt::format("filter {}(target: Object) {{\n}}", name));
    rewriter_.append_statement(name + "(scene);");
  }

  void add_parameter(const std::string& text) {
    if (!graph_.declaration) {
      rewriter_.insert_declaration(fmt::format("param {};", text));
      return;
    }
    const std::vector<Field>& others = graph_.blocks[0].fields;
    const std::size_t open = analysis_.file().text().find('(', graph_.declaration->name.span.end) + 1;
    others.empty() ? rewriter_.replace(open, open, text)
                   : rewriter_.replace(others.back().span.just_after(), ", " + text);
  }

  void add_block(const Port& at, const std::string& offer) {
    const Block& block = graph_.block(at.block);
    const Exit& exit = named(block.exits, at);
    rewriter_.insert_at(block, exit, true,
                        new_statement(analysis_, graph_, rewriter_.place_of(block, exit, true), offer));
  }

  static std::size_t place_of(const Block& block, const Input& input) {
    if (input.value) return input.value->span.begin;
    const auto* loop = block.node->as<ast::Query>();
    return loop ? loop->body->span.begin - 1 : block.node->span.end - 1;
  }

  static const Input& open_input(const Block& block, const Port& port) {
    const Input& input = named(block.inputs, port);
    if (input.is_fixed) throw Error("this wire is a name within the block's code", "change the code instead");
    return input;
  }

  void give(const Block& block, const Input& input, const std::string& text) {
    input.value ? rewriter_.replace(input.value->span, text) : rewriter_.add_argument(block, input, text);
  }

  void reset(const Block& block, const Input& input) {
    if (!input.value || (input.default_text && rewriter_.remove_argument(block, input))) return;
    const bool has_default = input.default_text && !input.default_text->empty();
    give(block, input,
         has_default ? *input.default_text : placeholder(input.type, graph_, block.statement->span.begin));
  }

  void set(const Port& port, const std::string& text) {
    const Block& block = graph_.block(port.block);
    const Input& input = open_input(block, port);
    if (text.empty()) {
      reset(block, input);
      return;
    }
    const SourceFile file("the value", text);
    Diagnostics errors;
    const LoneExpression value = parse_lone_expression(file, errors);
    check_syntax(errors);
    give(block, input, fitted(*value.node, block, input));
  }

  void write(const Port& port, const std::string& text) {
    const Block& block = graph_.block(port.block);
    const Field& field = named(block.fields, port);
    const auto variable =
        std::ranges::find(block.outputs, field.span.begin, [](const Output& one) { return one.declared.begin; });
    if (variable == block.outputs.end() || !variable->declared.file) {
      rewriter_.replace(field.span, text);
    } else if (block.kind == Block::Kind::Start && text.empty() && &field != block.fields.data()) {
      if (!uses_of(*variable).empty())
        throw Error(fmt::format("`{}` is in use", variable->name), "take its wires off first");
      if (&field != &block.fields.back())
        throw Error("only the last parameter can be removed", "calls may count on the places of the others");
      rewriter_.replace((&field - 1)->span.end, field.span.end, {});
    } else {
      rename(*variable, block.kind == Block::Kind::Start ? std::string(trim(text.substr(0, text.find(':')))) : text);
      rewriter_.replace(field.span, text);
    }
  }

  std::vector<Span> uses_of(const Output& variable) {
    std::vector<Span> uses;
    for (const assist::Occurrence& one : analysis_.occurrences())
      if (one.refers_to(variable.declared) && !one.is_declaration()) uses.push_back(one.span);
    return uses;
  }

  /// Throws if the variable, under that name, would meet another of that name within those offsets.
  void check_hides_nothing(const Output& variable, const std::string& name, std::size_t begin, std::size_t end) {
    for (const assist::Occurrence& one : analysis_.occurrences()) {
      const bool is_value = std::holds_alternative<const tree::Local*>(one.meaning) ||
                            std::holds_alternative<const tree::Global*>(one.meaning);
      const bool is_other = !one.refers_to(variable.declared);
      if (is_value && is_other && one.span.text() == name && begin <= one.span.begin && one.span.begin < end &&
          !is_label(one.span))
        fail("there is a `{}` there already", name);
    }
    if (name == "scene") fail("there is a `scene` there already");
  }

  /// Of a named argument, which counts as a mention of the callee's parameter.
  bool is_label(const Span& name) const {
    return std::ranges::any_of(graph_.blocks, [&](const Block& block) {
      const auto* call = block.node ? block.node->as<ast::Call>() : nullptr;
      return call && std::ranges::any_of(call->arguments, [&](const ast::Argument& one) {
               return one.name && one.name->span.begin == name.begin;
             });
    });
  }

  /// Whether something must hold before it is worked out, so that it cannot be moved in front of its statement.
  bool is_guarded(const Block& block, const Span& value) const {
    return follows_else(step_of(block)) || std::ranges::any_of(graph_.blocks, [&](const Block& other) {
             using enum ast::Operator;
             const auto* pair = other.node ? other.node->as<ast::Binary>() : nullptr;
             return pair && (pair->op == And || pair->op == Or || pair->op == Fallback) &&
                    holds(pair->right->span, value);
           });
  }

  /// All but its declaration.
  void rename(const Output& variable, const std::string& name) {
    if (name == variable.name) return;
    check_name(name);
    check_hides_nothing(variable, name, variable.scope.begin, variable.scope.end);
    for (const Span& use : uses_of(variable)) rewriter_.replace(use, name);
  }

  /// The block that is written within the input, if there is one.
  const Block* feeder_of(const Input& input) const {
    const auto found = std::ranges::find(graph_.blocks, input.value, &Block::node);
    return input.value && found != graph_.blocks.end() ? &*found : nullptr;
  }

  /// Gives blocks that are about to lose their place one of their own.
  void keep_feeder(const Block& block, const Input& input, const std::string& name) {
    if (!feeder_of(input)) return;
    if (is_guarded(block, input.value->span))
      throw Error("what feeds this input is worked out only under a condition, so it cannot stand by itself",
                  "remove that block first");
    const std::string statement = fmt::format("let {} = {};", name, input.value->span.text());
    const auto* loop = block.statement->as<ast::Query>();
    if (loop && loop->condition && holds(loop->condition->span, input.value->span)) {
      const Block& step = step_of(block);
      rewriter_.insert_at(step, step.exits.front(), false, statement);
    } else {
      rewriter_.insert_before(*block.statement, statement);
    }
  }

  const Block& step_of(const Block& block) const {
    return *std::ranges::find_if(graph_.blocks,
                                 [&](const Block& one) { return one.is_step && one.statement == block.statement; });
  }

  void disconnect(const Port& port) {
    const Block& block = graph_.block(port.block);
    const Input& input = open_input(block, port);
    keep_feeder(block, input, unused_name(analysis_.file(), "value"));
    reset(block, input);
  }

  void check_known(const Output& variable, std::size_t place) const {
    const std::vector<const Output*> known = variables_at(graph_, place);
    const auto nearest = std::ranges::find(known, variable.name, &Output::name);
    if (nearest == known.end() || *nearest != &variable)
      throw Error(fmt::format("`{}` is not known there", variable.name),
                  "a value can be used only by later steps, and that of a loop only within the loop");
  }

  /// Throws unless all the variables that the text takes from outside mean the same at the place.
  void check_portable(const Span& text, std::size_t place) {
    for (const Block& block : graph_.blocks)
      for (const Output& output : block.outputs)
        if (output.declared.file && !holds(text, output.declared) &&
            std::ranges::any_of(uses_of(output), [&](const Span& use) { return holds(text, use); }))
          check_known(output, place);
  }

  /// Whether it only has a name because it has not been wired to anything yet.
  bool is_loose(const Block& source, const Output& output) {
    const auto* binding = source.is_step ? source.statement->as<ast::Let>() : nullptr;
    const bool has_made_up_name =
        output.name.starts_with("value") && std::ranges::all_of(output.name.substr(5), is_digit);
    return binding && !binding->is_var && !binding->type && has_made_up_name && uses_of(output).empty();
  }

  void connect(const Port& from, const Port& to) {
    const Block& source = graph_.block(from.block);
    const Output& output = named(source.outputs, from);
    const Block& block = graph_.block(to.block);
    const Input& input = open_input(block, to);
    const std::size_t place = place_of(block, input);
    if (source.node && source.node == input.value) return;
    const bool is_own_part = source.kind != Block::Kind::Loop && source.kind != Block::Kind::Choice && source.node &&
                             holds(source.node->span, block.node->span);
    if (is_own_part) fail("a block cannot feed itself");
    std::string name = unused_name(analysis_.file(), "value");
    if (!output.is_variable && input.value && holds(input.value->span, source.span)) {
      give(block, input, fitted(*source.node, block, input));
      return;
    }

    if (output.is_variable && !is_loose(source, output)) {
      check_known(output, place);
      give(block, input, output.name);
    } else if (output.is_variable) {
      const ast::Node& value = *source.statement->as<ast::Let>()->value;
      check_portable(value.span, place);
      give(block, input, fitted(value, block, input));
      rewriter_.remove_statement(*source.statement);
    } else {
      share(source, block, input, std::exchange(name, unused_name(analysis_.file(), "spare")));
    }
    keep_feeder(block, input, name);
  }

  /// The source is in use already, so it gets a name.
  void share(const Block& source, const Block& block, const Input& input, const std::string& name) {
    const std::size_t place = place_of(block, input);
    const ast::Node& statement = *source.statement;
    const auto* loop = statement.as<ast::Query>();
    // A condition is asked again and again, so it can only be asked once more.
    if (is_guarded(source, source.span) || statement.as<ast::While>() ||
        (loop && loop->condition && holds(loop->condition->span, source.span))) {
      check_portable(source.span, place);
      give(block, input, fitted(*source.node, block, input));
      return;
    }
    const std::string& id = step_of(source).id;
    if (place < statement.span.begin || !step_of(block).id.starts_with(id.substr(0, id.rfind('.') + 1)))
      throw Error("that value is not known there",
                  "it can be used only by later steps, within the same loop or choice");
    if (source.is_step) {
      rewriter_.replace(statement.span.begin, statement.span.begin, fmt::format("let {} = ", name));
    } else {
      rewriter_.insert_before(statement, fmt::format("let {} = {};", name, source.span.text()));
      rewriter_.replace(source.span, name);
    }
    give(block, input, name);
  }

  void move(const Port& from, const Block& step) {
    const Block& anchor = graph_.block(from.block);
    const Exit& exit = named(anchor.exits, from);
    const auto is_same = [&](const Wire& wire) {
      return wire.from == from.block && wire.output == from.name && wire.to == step.id;
    };
    if (std::ranges::any_of(graph_.wires, is_same)) return;
    if (!step.is_step || (anchor.statement && holds(step.span, anchor.span))) fail("a step cannot follow itself");
    const std::size_t place = rewriter_.place_of(anchor, exit, false);
    check_portable(step.span, place);
    const std::size_t end = anchor.statement ? exit.body ? exit.body->span.end : end_of_block_around(anchor) : SIZE_MAX;
    for (const Output& output : step.outputs)
      for (const Span& use : output.declared.file ? uses_of(output) : std::vector<Span>())
        if (!holds(step.span, use) && (use.begin < place || use.begin >= end))
          fail("`{}` would no longer be known where it is used", output.name);
    if (const auto* binding = step.statement->as<ast::Let>())
      check_hides_nothing(step.outputs.back(), binding->name.text, place, end);
    rewriter_.insert_at(anchor, exit, false, rewriter_.statement_text(*step.statement, true));
    remove_step(step, true);
  }

  std::size_t end_of_block_around(const Block& step) const {
    std::size_t end = SIZE_MAX;
    for (const Block& block : graph_.blocks)
      for (const Exit& exit : block.exits)
        if (exit.body && holds(exit.body->span, step.span)) end = std::min<std::size_t>(end, exit.body->span.end);
    return end;
  }

  static bool follows_else(const Block& step) { return std::ranges::count(step.exits, next_exit, &Exit::name) == 0; }

  void remove_step(const Block& step, bool with_comments = false) {
    follows_else(step) ? rewriter_.replace(step.span, "{}")
                       : rewriter_.remove_statement(*step.statement, with_comments);
  }

  void remove(const Block& block) {
    if (!block.statement) fail("this block cannot be removed");
    for (const Wire& wire : graph_.wires) {
      const Block& user = graph_.block(wire.to);
      if (wire.from == block.id && wire.type && !holds(block.span, user.span))
        reset(user, open_input(user, {user.id, wire.input}));
    }
    if (block.is_step) remove_step(block);
  }

  assist::Analysis& analysis_;
  Graph graph_;
  Rewriter rewriter_;
};

}  // namespace

std::string edited(const assist::Draft& draft, std::string_view routine, const Edit& edit) {
  const bool needs_all = edit.kind == Edit::Kind::AddBlock;
  assist::Analysis analysis(draft, {},
                            needs_all ? assist::Analysis::Library::Whole : assist::Analysis::Library::AsNeeded);
  if (analysis.has_syntax_errors()) throw Error("the script has a syntax error", "mend that in your editor first");
  const SourceFile changed(draft.path.string(), Editor(analysis, routine).perform(edit));
  Diagnostics errors;
  const std::optional<std::string> formatted = format_source(changed, errors);
  check_syntax(errors);
  const bool was_formatted = format_source(analysis.file(), errors) == analysis.file().text();
  return encoded_like(draft.text, formatted && was_formatted ? *formatted : changed.text());
}

}  // namespace pfl::graph
