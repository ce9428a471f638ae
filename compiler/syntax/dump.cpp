// The AST as text, for `--dump ast`.
#include <array>

#include "compiler/syntax/parse.h"

namespace pfl {
namespace {

std::string annotation(const std::optional<ast::Type>& type) {
  return type ? fmt::format(": {}", type->span.text()) : std::string();
}

class Dumper {
 public:
  std::string run(const ast::Script& script) {
    for (const ast::Import& import : script.imports)
      entry(fmt::format("import {}{}", import.target, import.alias ? " as " + import.alias->text : ""));
    for (const ast::Declaration& declaration : script.declared())
      std::visit([&](const auto& form) { declare(declaration, form); }, declaration.form);
    write(script.statements);
    for (const auto& test : script.tests)
      entry(fmt::format("test {:?}{}", test->name.text, test->scene_file ? " in " + test->scene_file->text : ""),
            test->body);
    return std::move(text_);
  }

 private:
  template <typename... Children>
  void entry(std::string_view label, const Children&... children) {
    text_.append(2 * depth_, ' ').append(label).append("\n");
    ++depth_;
    (write(children), ...);
    --depth_;
  }

  template <typename T>
  void write(const std::vector<T>& items) {
    for (const T& item : items) this->write(item);
  }
  void write(const ast::NodePtr& node) { write(node.get()); }
  void write(const std::shared_ptr<const ast::Node>& node) { write(node.get()); }
  void write(const ast::Node* node) {
    if (node) std::visit([&](const auto& form) { this->write(*node, form); }, node->form);
  }
  void write(const ast::Name& name) { entry(name.text); }
  void write(const ast::Argument& a) { a.name ? entry(a.name->text + " =", a.value) : write(a.value); }
  void write(const ast::Interpolation::Piece& p) {
    p.format ? entry("format " + p.format->text, p.value) : write(p.value);
  }
  void write(const ast::Match::Arm& arm) { entry("arm", arm.patterns, arm.body); }
  void write(const ast::Field& f) { entry("field " + f.name.text + annotation(f.type), f.default_value); }
  void write(const ast::Parameter& p) {
    entry(fmt::format("parameter {}{}{}", p.is_var ? "var " : "", p.name.text, annotation(p.type)), p.default_value,
          p.bounds);
  }

  void write(const ast::WordItem& item) { entry(item.span.text(), item.parameters, item.arguments); }
  void write(const ast::Setting& s) { entry(s.name.text, s.values, s.word, s.steps); }
  void write(const ast::Step& s) {
    entry((s.module ? s.module->text + "." : "") + s.name.text, s.arguments, s.steps, s.parts);
  }
  void write(const ast::Part& p) {
    constexpr std::array kinds = {"absolute", "fraction", "floating", "repeat", "group"};
    entry(p.kind == ast::Part::Kind::Component ? p.selector.text : kinds.at(static_cast<std::size_t>(p.kind)), p.size,
          p.steps, p.parts);
  }
  void write(const ast::Production& p) {
    constexpr std::array sections = {"production", "decomposition", "interpretation"};
    entry(sections.at(static_cast<std::size_t>(p.section)), p.predecessor);
    ++depth_;
    if (p.priority != 0) entry(fmt::format("priority {}", p.priority));
    if (!p.left.empty()) entry("left context", p.left);
    if (!p.right.empty()) entry("right context", p.right);
    if (p.condition) entry("condition", p.condition);
    entry("successor", p.word, p.steps);
    if (p.weight) entry("weight", p.weight);
    --depth_;
  }

  void write(const ast::Node& node, const ast::Literal& literal) {
    const auto* text = std::get_if<std::string>(&literal.value);
    entry(text ? fmt::format("{:?}", *text) : std::string(node.span.text()));
  }
  void write(const ast::Node& node, const ast::Jump& n) { entry(n.value ? "return" : node.span.text(), n.value); }
  void write(const ast::Node&, const ast::Interpolation& n) { entry("interpolate", n.pieces); }
  void write(const ast::Node&, const ast::ListLiteral& n) { entry("list", n.items); }
  void write(const ast::Node&, const ast::MapLiteral& n) { entry("map of keys, then values", n.keys, n.values); }
  void write(const ast::Node&, const ast::Reference& n) { entry(n.name); }
  void write(const ast::Node&, const ast::Member& n) { entry("." + n.name.text, n.base); }
  void write(const ast::Node&, const ast::Index& n) { entry("index", n.base, n.index); }
  void write(const ast::Node&, const ast::Call& n) { entry("call", n.callee, n.arguments); }
  void write(const ast::Node&, const ast::Unary& n) { entry(ast::spelling(n.op), n.operand); }
  void write(const ast::Node&, const ast::Binary& n) { entry(ast::spelling(n.op), n.left, n.right); }
  void write(const ast::Node&, const ast::Closure& n) { entry("closure", n.parameters, n.body); }
  void write(const ast::Node&, const ast::Block& n) { entry("block", n.statements); }
  void write(const ast::Node&, const ast::Match& n) { entry("match", n.subject, n.arms); }
  void write(const ast::Node&, const ast::Assign& n) { entry(n.op_span.text(), n.target, n.value); }
  void write(const ast::Node&, const ast::While& n) { entry("while", n.condition, n.body); }
  void write(const ast::Node&, const ast::Query& n) {
    entry((n.body ? "for " : "select ") + n.variable.text + annotation(n.classes), n.target, n.condition, n.body);
  }
  void write(const ast::Node&, const ast::If& n) {
    entry(n.binding ? "if let " + n.binding->text : "if", n.condition, n.then, n.otherwise);
  }
  void write(const ast::Node&, const ast::Let& n) {
    entry((n.is_var ? "var " : n.is_const ? "const " : "let ") + n.name.text + annotation(n.type), n.value);
  }
  void write(const ast::Node&, const ast::For& n) {
    entry("for " + (n.key ? n.key->text + ", " : "") + n.item.text, n.source, n.body);
  }

  static std::string heading(const ast::Declaration& d, std::string_view keyword) {
    return fmt::format("{}{} {}", d.is_public ? "pub " : "", keyword, d.name.text);
  }
  void declare(const ast::Declaration& d, const ast::Function& f) {
    if (const ast::Generator* g = f.generator.get()) {
      entry(heading(d, g->is_grammar ? "grammar" : "lsystem") + annotation(g->made_class), f.parameters,
            g->class_arguments, g->settings, g->attributes, g->productions);
      return;
    }
    entry(heading(d, f.is_filter ? "filter" : "fn") + annotation(f.result), f.type_parameters, f.parameters, f.body);
  }
  void declare(const ast::Declaration& d, const ast::Global& g) {
    entry(heading(d, g.is_param ? "param" : "const") + annotation(g.type), g.value, g.bounds);
  }
  void declare(const ast::Declaration& d, const ast::Struct& s) { entry(heading(d, "struct"), s.fields); }
  void declare(const ast::Declaration& d, const ast::Class& c) {
    entry(heading(d, "class") + annotation(c.parent), c.attributes);
  }
  void declare(const ast::Declaration& d, const ast::Enum& e) { entry(heading(d, "enum"), e.cases); }

  std::string text_;
  std::size_t depth_ = 0;
};

}  // namespace

std::string dump(const ast::Script& script) { return Dumper().run(script); }

}  // namespace pfl
