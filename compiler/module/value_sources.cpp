#include "compiler/module/value_sources.h"

namespace pfl {
namespace {

using tree::Expr;
using tree::ExprPtr;

class Indexer {
 public:
  Indexer(ValueSources& sources, const tree::Function& function) : sources_(sources), function_(function) {}

  void visit(const ExprPtr& expr) {
    if (expr) std::visit([this](const auto& form) { add(form); }, expr->form);
  }

 private:
  template <typename... More>
  void visit(const ExprPtr& first, const ExprPtr& second, const More&... more) {
    visit(first);
    visit(second);
    (visit(more), ...);
  }
  void visit_all(const std::vector<ExprPtr>& all) {
    for (const ExprPtr& one : all) visit(one);
  }

  void store(const tree::Local* local, const Expr* value) {
    if (local) sources_.stored[local].push_back({value});
  }

  void store_in(const Expr& place, ValueSource source) {
    if (const auto* read = place.as<tree::LocalRead>()) {
      sources_.stored[read->local].push_back(std::move(source));
    } else if (const auto* fields = place.as<tree::Fields>()) {
      source.fields.emplace_back(fields->base->type, fields->indices[0]);
      store_in(*fields->base, std::move(source));
    } else if (const auto* item = place.as<tree::Item>()) {
      store_in(*item->base, {item->index.get()});
      store_in(*item->base, std::move(source));
    }
  }

  /// A generic function cannot make a `T`, so what it gives to a closure or a `var` comes from its other arguments.
  void pass_on(const tree::Call& call, const tree::Call::Argument& receiver) {
    const tree::Function& callee = *call.function;
    const bool is_generic = callee.parameters[receiver.parameter].local->type->mentions(TypeKind::Parameter);
    std::vector<const Expr*> values;
    for (const tree::Call::Argument& other : call.arguments)
      if (is_generic && &other != &receiver) values.push_back(other.value.get());
    if (!is_generic || is_users_code(callee)) values.push_back(nullptr);
    const auto* closure = receiver.value->as<tree::MakeClosure>();
    for (const Expr* value : values) {
      if (!closure) store_in(*receiver.value, {value});
      for (std::size_t i = 0; closure && i < closure->function->parameters.size(); ++i)
        store(closure->function->parameters[i].local, value);
    }
  }

  void add(const tree::Call& call) {
    const tree::Function& callee = *call.function;
    if (callee.builtin) sources_.builtin_calls.push_back(&call);
    for (const tree::Call::Argument& argument : call.arguments) {
      if (is_users_code(callee)) store(callee.parameters[argument.parameter].local, argument.value.get());
      if ((argument.parameter == 0 && callee.changes_first) || argument.value->as<tree::MakeClosure>())
        pass_on(call, argument);
      visit(argument.value);
    }
  }
  void add(const tree::Let& let) {
    store(let.local, let.value.get());
    visit(let.value);
  }
  void add(const tree::Assign& assign) {
    store_in(*assign.place, {assign.value.get()});
    visit(assign.place, assign.value);
  }
  void add(const tree::Update& update) {
    store(update.old, update.place.get());
    store_in(*update.place, {update.value.get()});
    add(update.operand);
    visit(update.place, update.value);
  }
  void add(const tree::If& branch) {
    store(branch.binding, branch.condition.get());
    visit(branch.condition, branch.then, branch.otherwise);
  }
  void add(const tree::ForEach& loop) {
    store(loop.item, loop.list.get());
    visit(loop.list, loop.body);
  }
  void add(const tree::Jump& jump) {
    if (jump.value) sources_.returned[&function_].push_back(jump.value.get());
    visit(jump.value);
  }
  void add(const tree::Block& block) {
    visit_all(block.statements);
    visit(block.value);
  }
  void add(const tree::MapLiteral& map) {
    visit_all(map.keys);
    visit_all(map.values);
  }
  void add(const tree::CallValue& call) {
    visit(call.callee);
    visit_all(call.arguments);
  }
  void add(const tree::ListLiteral& list) { visit_all(list.items); }
  void add(const tree::Concatenate& whole) { visit_all(whole.parts); }
  void add(const tree::Fields& fields) { visit(fields.base); }
  void add(const tree::Item& item) { visit(item.base, item.index); }
  void add(const tree::Attribute& attribute) { visit(attribute.object); }
  void add(const tree::Property& property) { visit(property.base); }
  void add(const tree::Convert& convert) { visit(convert.operand); }
  void add(const tree::Unary& unary) { visit(unary.operand); }
  void add(const tree::Binary& binary) { visit(binary.left, binary.right); }
  void add(const tree::While& loop) { visit(loop.condition, loop.body); }
  void add(const tree::ForRange& loop) { visit(loop.low, loop.high, loop.body); }
  void add(const tree::Literal&) {}
  void add(const tree::LocalRead&) {}
  void add(const tree::GlobalRead&) {}
  // Closures and rules are functions of the program themselves.
  void add(const tree::MakeClosure&) {}
  void add(const std::unique_ptr<tree::MakeGenerator>&) {}

  ValueSources& sources_;
  const tree::Function& function_;
};

}  // namespace

bool is_users_code(const tree::Function& function) {
  return function.body && function.span.file && function.span.file->kind() != SourceKind::Library;
}

ValueSources::ValueSources(const tree::Program& program) {
  for (const tree::Function& function : program.functions) {
    if (!is_users_code(function)) continue;
    returned[&function].push_back(function.body.get());
    Indexer(*this, function).visit(function.body);
    for (const tree::Function::Parameter& parameter : function.parameters)
      if (parameter.default_value) stored[parameter.local].push_back({parameter.default_value->body.get()});
  }
}

}  // namespace pfl
