// From the syntax of a routine, and what the checker has noted of it, to its graph.
#include <algorithm>

#include "compiler/graph/graph.h"
#include "runtime/base/overloaded.h"
#include "runtime/base/text.h"

namespace pfl::graph {
namespace {

using Kind = Block::Kind;

/// An output of a block.
struct Source {
  std::string block, output;
  const Type* type = nullptr;
};

class Builder {
 public:
  Builder(assist::Analysis& analysis, const ast::Declaration* declaration) : analysis_(analysis) {
    graph_.declaration = declaration;
    if (declaration) graph_.name = declaration->name.text;
  }

  Graph build() {
    const SourceFile& file = analysis_.file();
    const Span whole =
        graph_.declaration ? graph_.declaration->span : Span{&file, 0, static_cast<std::uint32_t>(file.text().size())};
    Block& start =
        graph_.blocks.emplace_back(Block{"start", Kind::Start, graph_.declaration ? graph_.name : "script", whole});
    if (graph_.declaration) {
      const auto& function = std::get<ast::Function>(graph_.declaration->form);
      start.doc = graph_.declaration->doc;
      for (const ast::Parameter& parameter : function.parameters) add_parameter(start, parameter, function.body->span);
      add_body(start, "body", function.body.get());
    } else {
      declare(start, {"scene", analysis_.session().types.any_object(), true, {}, whole});
      start.exits.push_back({"body"});
      add_steps(start, "body", analysis_.script().statements, whole);
    }
    for (const Diagnostic& problem : analysis_.problems()) attach(problem);
    return std::move(graph_);
  }

 private:
  const Type* type_of(const ast::Node& node) const {
    const auto found = analysis_.mentions().types.find(&node);
    return found == analysis_.mentions().types.end() ? nullptr : found->second;
  }

  /// What the name that starts there means, or null.
  template <typename T>
  const T* meaning(const Span& name) const {
    for (const assist::Occurrence& one : analysis_.occurrences_at(name.begin))
      if (const auto* found = std::get_if<const T*>(&one.meaning); found && one.span.begin == name.begin) return *found;
    return nullptr;
  }

  void declare(Block& block, Output output) {
    variables_[output.declared.file ? output.declared.begin : scene_key] = {block.id, output.name, output.type};
    block.outputs.push_back(std::move(output));
  }

  void declare(Block& block, const ast::Name& name, const Span& scope, std::string field) {
    const auto* local = meaning<tree::Local>(name.span);
    declare(block, {name.text, local ? local->type : nullptr, true, name.span, scope});
    if (!field.empty()) block.fields.push_back({std::move(field), name.span});
  }

  void add_parameter(Block& start, const ast::Parameter& parameter, const Span& body) {
    declare(start, parameter.name, body, {});
    Span whole = parameter.type ? parameter.name.span.to(parameter.type->span) : parameter.name.span;
    for (const ast::Node* part : {parameter.default_value.get(), parameter.bounds.get()})
      if (part) whole = whole.to(part->span);
    start.fields.push_back({"parameter " + parameter.name.text, whole});
  }

  Source global(const std::string& name, const Type* type, const std::string& doc, const Span& use) {
    const std::string id = "global:" + name;
    if (std::ranges::count(graph_.blocks, id, &Block::id) == 0)
      graph_.blocks.push_back({.id = id,
                               .kind = Kind::Global,
                               .title = name,
                               .span = use.just_after(),
                               .outputs = {{name, type, true, {}, graph_.blocks[0].span}},
                               .doc = doc});
    return {id, name, type};
  }

  /// Nothing if the name is no variable that the graph shows.
  std::optional<Source> variable(const Span& name) {
    if (const auto* local = meaning<tree::Local>(name)) {
      const auto found = local->span.file == name.file ? variables_.find(local->span.begin) : variables_.end();
      return found == variables_.end() ? std::nullopt : std::optional(found->second);
    }
    if (const auto* one = meaning<tree::Global>(name)) return global(one->name, one->type, one->doc, name);
    if (name.text() != "scene") return std::nullopt;
    if (variables_.contains(scene_key)) return variables_.at(scene_key);
    return global("scene", analysis_.session().types.any_object(), "The whole scene.", name);
  }

  bool is_constant(const ast::Node& node) const {
    const auto are_constant = [this](const auto& all, const auto& node_of) {
      return std::ranges::all_of(all, [&](const auto& one) { return is_constant(*std::invoke(node_of, one)); });
    };
    const auto names_no_variable = [&](const ast::Reference& form) {
      return form.name != "scene" && !meaning<tree::Local>(node.span) && !meaning<tree::Global>(node.span);
    };
    const auto builds_plain_value = [&](const ast::Call& form) {
      const auto* callee = form.callee->as<ast::Reference>();
      const bool is_maker = callee && (callee->name == "color" || callee->name.starts_with("vec"));
      return is_maker && are_constant(form.arguments, &ast::Argument::value);
    };
    return std::visit(
        Overloaded{
            [](const ast::Literal&) { return true; }, names_no_variable, builds_plain_value,
            [&](const ast::Member& form) { return form.base->as<ast::Reference>() && is_constant(*form.base); },
            [&](const ast::Unary& form) { return form.op == ast::Operator::Negate && is_constant(*form.operand); },
            [&](const ast::Binary& form) {
              return is_range(form.op) && is_constant(*form.left) && is_constant(*form.right);
            },
            [&](const ast::ListLiteral& form) { return are_constant(form.items, std::identity()); },
            [](const auto&) { return false; }},
        node.form);
  }

  void connect(Block& block, Input input, const std::optional<Source>& source) {
    input.is_wired = source.has_value();
    if (source)
      graph_.wires.push_back(
          {source->block, source->output, block.id, input.name, source->type ? source->type : unknown()});
    block.inputs.push_back(std::move(input));
  }

  const Type* unknown() const { return analysis_.session().types.basic(TypeKind::Invalid); }

  void add_input(Block& block, Input input) {
    const ast::Node* value = input.value;
    if (value && (!input.type || input.type->mentions(TypeKind::Parameter))) input.type = type_of(*value);
    std::optional<Source> source;
    if (value && value->as<ast::Reference>()) {
      source = variable(value->span);
    } else if (value && !is_constant(*value)) {
      Block& maker = new_block(block.id + "/" + input.name, *value, *block.statement);
      describe_value(maker, *value);
      maker.outputs.push_back({"value", type_of(*value)});
      source = {maker.id, "value", type_of(*value)};
    }
    connect(block, std::move(input), source);
  }

  void add_input(Block& block, std::string name, const ast::NodePtr& value) {
    add_input(block, {std::move(name), nullptr, value.get()});
  }

  Block& new_block(std::string id, const ast::Node& node, const ast::Node& statement) {
    return graph_.blocks.emplace_back(Block{std::move(id), Kind::Code, {}, node.span, &node, &statement});
  }

  void describe_value(Block& block, const ast::Node& node) {
    block.node = &node;
    const auto become = [&](Kind kind, std::string_view title) {
      block.kind = kind;
      block.title = title;
    };
    std::visit(Overloaded{[&](const ast::Call& form) { describe_call(block, form); },
                          [&](const ast::Member& form) {
                            become(Kind::Attribute, "." + form.name.text);
                            add_input(block, "of", form.base);
                            block.fields.push_back({"attribute", form.name.span});
                          },
                          [&](const ast::Index& form) {
                            become(Kind::Operator, "[ ]");
                            add_input(block, "of", form.base);
                            add_input(block, "index", form.index);
                          },
                          [&](const ast::Unary& form) {
                            become(Kind::Operator, spelling(form.op));
                            add_input(block, "a", form.operand);
                          },
                          [&](const ast::Binary& form) {
                            become(Kind::Operator, spelling(form.op));
                            add_input(block, "a", form.left);
                            add_input(block, "b", form.right);
                          },
                          [&](const auto&) { describe_code(block, node.span); }},
               node.form);
  }

  void describe_code(Block& block, const Span& span) {
    block.title = "code";
    block.fields.push_back({"code", span});
    for (const assist::Occurrence& one : analysis_.occurrences()) {
      if (!span.holds(one.span.begin) || std::ranges::count(block.inputs, one.span.text(), &Input::name) > 0) continue;
      if (const std::optional<Source> source = variable(one.span))
        connect(block, {.name = std::string(one.span.text()), .type = source->type, .is_fixed = true}, source);
    }
  }

  static std::vector<Input> inputs_of(const tree::Function& function) {
    std::vector<Input> inputs;
    for (const tree::Function::Parameter& parameter : function.parameters) {
      const std::size_t index = inputs.size();
      Input& input = inputs.emplace_back(Input{parameter.local->name, parameter.local->type});
      const ast::Parameter* written = function.syntax ? &function.syntax->parameters[index] : nullptr;
      if (written) input.bounds = written->bounds.get();
      if (!parameter.has_default) continue;
      input.default_text = written            ? written->default_value->span.text()
                           : function.builtin ? function.builtin->parameters()[index].default_text
                                              : "";
    }
    return inputs;
  }

  void describe_call(Block& block, const ast::Call& call) {
    const auto* member = call.callee->as<ast::Member>();
    const Span name = member ? member->name.span : call.callee->span;
    const auto* function = meaning<tree::Function>(name);
    if (!member && !call.callee->as<ast::Reference>()) {
      describe_code(block, block.node->span);
      return;
    }
    block.title = name.text();
    block.kind = function && function->kind == tree::Function::Kind::Filter ? Kind::Filter : Kind::Call;
    if (function) block.doc = function->builtin ? std::string(function->builtin->doc) : function->doc;
    if (function && function->syntax && function->syntax->body) block.callee = function;

    std::vector<Input> inputs = function ? inputs_of(*function) : std::vector<Input>();
    std::size_t position = 0;
    const auto give = [&](const std::string& label, const ast::Node& value) {
      auto input = label.empty() ? inputs.begin() + static_cast<std::ptrdiff_t>(std::min(position++, inputs.size()))
                                 : std::ranges::find(inputs, label, &Input::name);
      if (input == inputs.end() || input->value)
        input = inputs.insert(
            inputs.end(),
            {.name = fmt::format("{} {}", label.empty() ? "argument" : label, inputs.size() + 1), .default_text = ""});
      input->value = &value;
    };
    if (member && !(member->base->as<ast::Reference>() && meaning<tree::Module>(member->base->span)))
      give({}, *member->base);
    for (const ast::Argument& argument : call.arguments)
      give(argument.name ? argument.name->text : "", *argument.value);
    if (const auto held = member || function ? std::nullopt : variable(name))
      connect(block, {.name = "function", .type = held->type, .is_fixed = true}, held);
    for (Input& input : inputs) add_input(block, std::move(input));
  }

  void add_body(Block& owner, const std::string& exit, const ast::Node* body) {
    owner.exits.push_back({exit, body});
    if (!body) return;
    const auto* block = body->as<ast::Block>();
    block ? add_steps(owner, exit, block->statements, body->span)
          : add_steps(owner, exit, std::array{body}, body->span);
  }

  void add_steps(const Block& owner, const std::string& exit, const auto& statements, const Span& within) {
    const std::string prefix = owner.kind == Kind::Start ? "" : fmt::format("{}.{}.", owner.id, exit);
    Source last{owner.id, exit};
    for (std::size_t index = 0; const auto& statement : statements) {
      Block& step = new_block(prefix + std::to_string(index++), *statement, *statement);
      step.is_step = true;
      graph_.wires.push_back({last.block, last.output, step.id, std::string(order_port)});
      describe_step(step, *statement, {within.file, statement->span.end, within.end});
      if (statement->span.begin != within.begin || owner.kind == Kind::Start)
        step.exits.push_back({std::string(next_exit)});
      last = {step.id, std::string(next_exit)};
    }
  }

  /// `rest` is all that follows it in its block.
  void describe_step(Block& step, const ast::Node& node, const Span& rest) {
    const auto become = [&](Kind kind, std::string_view title) {
      step.kind = kind;
      step.title = title;
    };
    const Type* truth = analysis_.session().types.basic(TypeKind::Bool);
    std::visit(Overloaded{[&](const ast::Let& form) {
                            if (is_constant(*form.value) || form.value->as<ast::Reference>()) {
                              become(Kind::Value, form.is_var ? "variable" : "value");
                              add_input(step, "is", form.value);
                            } else {
                              describe_value(step, *form.value);
                            }
                            declare(step, form.name, rest, "name");
                          },
                          [&](const ast::Assign& form) { describe_assignment(step, form); },
                          [&](const ast::Query& form) {
                            if (!form.body) {
                              describe_code(step, node.span);
                              return;
                            }
                            become(Kind::Loop, "for each");
                            add_input(step, "in", form.target);
                            declare(step, form.variable, form.target->span.just_after().to(node.span), "name");
                            step.fields.push_back({"classes", form.classes.span});
                            add_input(step, {"where", truth, form.condition.get(), false, "true"});
                            add_body(step, "body", form.body.get());
                          },
                          [&](const ast::For& form) {
                            become(Kind::Loop, "repeat");
                            add_input(step, "in", form.source);
                            if (form.key) declare(step, *form.key, form.body->span, "index");
                            declare(step, form.item, form.body->span, "name");
                            add_body(step, "body", form.body.get());
                          },
                          [&](const ast::While& form) {
                            become(Kind::Loop, "while");
                            add_input(step, {"condition", truth, form.condition.get()});
                            add_body(step, "body", form.body.get());
                          },
                          [&](const ast::If& form) {
                            become(Kind::Choice, form.binding ? "if there is" : "if");
                            add_input(step, {"condition", form.binding ? nullptr : truth, form.condition.get()});
                            if (form.binding) declare(step, *form.binding, form.then->span, "name");
                            add_body(step, "then", form.then.get());
                            add_body(step, "else", form.otherwise.get());
                          },
                          [&](const ast::Jump& form) {
                            constexpr std::array words{"break", "continue", "return"};
                            become(Kind::Choice, words[static_cast<std::size_t>(form.kind)]);
                            if (form.value) add_input(step, "value", form.value);
                          },
                          [&](const auto&) {
                            describe_value(step, node);
                            const Type* type = type_of(node);
                            if (type && !type->is(TypeKind::Void) && !type->is(TypeKind::Invalid))
                              step.outputs.push_back({"value", type});
                          }},
               node.form);
  }

  void describe_assignment(Block& step, const ast::Assign& form) {
    step.kind = Kind::Assignment;
    const auto* member = form.target->as<ast::Member>();
    step.title = member ? "set ." + member->name.text : "set";
    if (member) step.fields.push_back({"attribute", member->name.span});
    add_input(step, member ? "of" : "place", member ? member->base : form.target);
    add_input(step, {form.op ? std::string(form.op_span.text()) : "to", form.op ? nullptr : type_of(*form.target),
                     form.value.get()});
  }

  /// To the smallest block that holds its place.
  void attach(const Diagnostic& problem) {
    if (!problem.place) return;
    const std::uint32_t offset = problem.place->begin;
    const auto is_there = [&](const ast::Declaration& other) { return other.span.holds(offset); };
    if (!graph_.declaration && std::ranges::any_of(analysis_.script().declared(), is_there)) return;
    Block* smallest = nullptr;
    for (Block& block : graph_.blocks) {
      const bool holds_all = block.span.holds(offset) && problem.place->end <= block.span.end;
      if (holds_all && (!smallest || block.span.text().size() <= smallest->span.text().size())) smallest = &block;
    }
    if (smallest) smallest->messages.push_back(problem);
  }

  static constexpr std::uint32_t scene_key = UINT32_MAX;

  assist::Analysis& analysis_;
  Graph graph_;
  /// By the place of their declarations.
  std::map<std::uint32_t, Source> variables_;
};

}  // namespace

Graph graph_of(assist::Analysis& analysis, std::string_view name) {
  if (name.empty()) return Builder(analysis, nullptr).build();
  std::vector<std::string> names;
  for (const ast::Declaration* declaration : routines_in(analysis.script())) {
    if (declaration->name.text == name) return Builder(analysis, declaration).build();
    names.push_back(declaration->name.text);
  }
  const std::string hint = suggest(name, names);
  throw Error(fmt::format("{} declares no filter or function `{}`", analysis.file().name(), printable(name)),
              hint.empty() && !names.empty() ? "it has " + list_in_words(names, "and") : hint);
}

}  // namespace pfl::graph
