// Calls, closures, and functions as values.
#include <algorithm>

#include "compiler/check/call_resolver.h"
#include "runtime/base/text.h"

namespace pfl::checker {

using enum TypeKind;

namespace {

/// The function that a name means whatever its arguments are, if there is one.
const tree::Function* only_meaning(const std::vector<Candidate>& candidates) {
  const bool is_nearest = candidates.size() == 1 || candidates[1].distance > candidates[0].distance;
  return is_nearest && candidates[0].function->type_parameters.empty() ? candidates[0].function : nullptr;
}

/// As far as is known before the arguments are checked. A closure shadows only the overloads that it stands in for.
bool may_take(const Type* function, const std::vector<Argument>& arguments) {
  if (!function->is(Function)) return true;
  if (function->parameters().size() != arguments.size()) return false;
  return arguments.empty() || !arguments[0].value || conversion_cost(*arguments[0].value, function->parameters()[0]);
}

}  // namespace

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Call& form, const Type* expected) {
  std::vector<Argument> arguments;
  arguments.reserve(form.arguments.size() + 1);
  for (const ast::Argument& argument : form.arguments)
    arguments.push_back({argument.name ? &*argument.name : nullptr, argument.value->span, argument.value.get()});
  if (const auto path = as_path(*form.callee)) return call_named(*path, std::move(arguments), node.span, expected);
  const auto* member = form.callee->as<ast::Member>();
  if (!member) return call_value(check_value(*form.callee), std::move(arguments), node.span);

  ExprPtr receiver = check_value(*member->base);
  sight_at(member->name.span, Sight::Wanted::Member, nullptr, receiver->type);
  const auto& fields = receiver->type->fields;
  const auto field = std::ranges::find(fields, member->name.text, &Field::name);
  if (field != fields.end() && field->type->is(Function))
    return call_value(check_field(std::move(receiver), member->name, form.callee->span), std::move(arguments),
                      node.span);
  const bool is_property = field != fields.end() || !session_.symbols.builtins("." + member->name.text).empty();
  // `size` is a property of objects and an operation on shapes, and only the first can be meant for an object.
  const auto is_for_scopes_only = [&](const Candidate& one) {
    const Type* scope = session_.symbols.builtin_type("Scope");
    const auto& parameters = one.function->parameters;
    return receiver->type != scope && !parameters.empty() && parameters[0].local->type == scope;
  };
  if (is_property && !has_local(member->name.text) &&
      std::ranges::all_of(session_.symbols.find_functions({&module_}, member->name.text), is_for_scopes_only))
    return error(member->name.span, fmt::format("`{}` is not a function", member->name.text),
                 fmt::format("write `.{}`, without `(…)`", member->name.text));
  arguments.insert(arguments.begin(), {nullptr, member->base->span, member->base.get(), std::move(receiver)});
  return call_named({{&module_}, member->name}, std::move(arguments), node.span, expected);
}

ExprPtr BodyChecker::call_named(const Path& path, std::vector<Argument> arguments, const Span& span,
                                const Type* expected) {
  const auto& [lookup, name] = path;
  sight_at(name.span, Sight::Wanted::Value, lookup.inside);
  const std::vector<Candidate> candidates = session_.symbols.find_functions(lookup, name.text);
  if (const tree::Local* local = lookup.inside ? nullptr : use_local(name.text, true))
    if (candidates.empty() || may_take(local->type, arguments)) {
      session_.note(name, local);
      return call_value(read(local, name.span), std::move(arguments), span);
    }
  tree::Global* global = session_.symbols.find_global(lookup, name);
  if (global && !global->type && !session_.in_progress.contains(global)) check_global(session_, *global);
  const bool global_is_function = global && global->type && global->type->is(Function);
  if (global_is_function && (candidates.empty() || (global->module == &module_ && candidates[0].distance > 0)))
    return call_value(check_path(path, nullptr), std::move(arguments), span);
  if (!candidates.empty()) return CallResolver(*this, name, std::move(arguments), span, expected).resolve(candidates);

  if (global || (!lookup.inside && has_local(name.text)))
    return call_value(check_path(path, nullptr), std::move(arguments), span);
  if (const Type* type = session_.symbols.find_type(lookup, name)) {
    session_.note(name, type);
    error(name.span,
          fmt::format("`{}` is a {}, which cannot be called", name.text, type->is(Object) ? "class" : "type"),
          type->is(Object) ? fmt::format("`scene.add({}, …)` makes an object of it", name.text) : "");
  } else {
    report_unknown(path, Symbols::Wanted::Function);
  }
  return call_value(invalid(span), std::move(arguments), span);
}

void BodyChecker::look_into(const ast::Node& argument, const std::function<void()>& check_it) {
  if (!session_.notes(argument.span)) return;
  Diagnostics messages = std::exchange(session_.diagnostics, {});
  check_it();
  session_.diagnostics = std::move(messages);
}

ExprPtr BodyChecker::call_value(ExprPtr callee, std::vector<Argument> arguments, const Span& span) {
  const Type* type = callee->type;
  if (type->is(Function) && session_.notes(callee->span))
    session_.mentions->calls.push_back(
        {.name = callee->span, .value_type = type, .has_receiver = !arguments.empty() && arguments[0].value});
  if (!type->is(Function) || type->parameters().size() != arguments.size()) {
    if (type->is(Function)) {
      error(span,
            fmt::format("this function takes {}, but is given {}", counted(type->parameters().size(), "argument"),
                        arguments.size()),
            fmt::format("it is a `{}`", type->spelling()));
    } else if (!type->is(Invalid)) {
      error(callee->span, fmt::format("this is `{}`, which cannot be called", type->spelling()));
    }
    for (const Argument& argument : arguments) {
      if (argument.value) continue;
      const auto check_it = [&] { check(*argument.syntax); };
      is_checked_last(*argument.syntax) ? look_into(*argument.syntax, check_it) : check_it();
    }
    return invalid(span);
  }
  tree::CallValue call{std::move(callee)};
  for (Argument& argument : arguments) {
    if (argument.name)
      error(argument.name->span, "the parameters of a function value have no names", "give the arguments in order");
    const Type* parameter = type->parameters()[call.arguments.size()];
    call.arguments.push_back(argument.value ? coerce(std::move(argument.value), parameter)
                                            : check_as(*argument.syntax, parameter));
  }
  return tree::make(type->item(), span, std::move(call));
}

bool BodyChecker::is_checked_last(const ast::Node& node) {
  if (node.as<ast::Closure>()) return true;
  const auto path = as_path(node);
  if (!path || (!path->lookup.inside && (path->name.text == "scene" || has_local(path->name.text)))) return false;
  const Type* type = session_.symbols.find_type(path->lookup, path->name);
  return !(type && type->is(Object)) && !session_.symbols.find_global(path->lookup, path->name) &&
         !session_.symbols.find_functions(path->lookup, path->name.text).empty();
}

std::vector<const Type*> BodyChecker::written_parameters(const ast::Node& function) {
  std::vector<const Type*> types;
  if (const auto* closure = function.as<ast::Closure>()) {
    for (const ast::Parameter& one : closure->parameters) types.push_back(one.type ? resolve(*one.type) : nullptr);
  } else if (const auto path = as_path(function)) {
    if (const tree::Function* meant = only_meaning(session_.symbols.find_functions(path->lookup, path->name.text)))
      for (const auto& one : meant->parameters) types.push_back(one.local->type);
  }
  return types;
}

ExprPtr BodyChecker::check_function_value(const ast::Node& node, const ExpectedFunction* expected) {
  const auto* closure = node.as<ast::Closure>();
  return closure ? check_closure(node, *closure, expected) : wrap_function(*as_path(node), expected);
}

ExprPtr BodyChecker::make_closure(const Span& span, const Type*& result,
                                  const std::function<ExprPtr(tree::Function&)>& check_body) {
  tree::Function& closure = new_function("closure", span, result);
  closure.kind = tree::Function::Kind::Closure;
  frames_.push_back({&closure});
  ExprPtr body = check_body(closure);
  const std::vector<const Type*> returned = std::move(frames_.back().returned);
  frames_.pop_back();
  if (!closure.result) {
    closure.result = returned.empty() ? body->type : returned[0];
    const auto widen = [&](const Type* type) {
      if (const Type* wider = join(types_, closure.result, type)) closure.result = wider;
    };
    std::ranges::for_each(returned, widen);
    widen(body->type);
    // Once more, now that each `return` can be converted.
    if (std::ranges::count(returned, closure.result) < std::ssize(returned)) {
      result = closure.result;
      return make_closure(span, result, check_body);
    }
  }
  if (closure.result->is(Int) && body->type->is(Float))
    body = error(body->span, "expected `int` as the result, but found `float`",
                 "for floats, start a `fold` from `0.0`; or make this whole with `round`");
  if (body->type->is(Void) && !closure.result->is(Void) && !closure.result->is(Invalid))
    body = error(
        span,
        fmt::format("this closure must give `{}`, but can reach its end without a value", closure.result->spelling()),
        "end it with an expression that has no `;`, or with `return`");
  closure.body = closure.result->is(Void) ? std::move(body) : coerce(std::move(body), closure.result, " as the result");

  std::vector<const Type*> parameters;
  parameters.reserve(closure.parameters.size());
  for (const auto& parameter : closure.parameters) parameters.push_back(parameter.local->type);
  return tree::make(types_.function(std::move(parameters), closure.result), span, tree::MakeClosure{&closure});
}

ExprPtr BodyChecker::wrap_function(const Path& path, const ExpectedFunction* expected) {
  const ast::Name& name = path.name;
  const std::vector<Candidate> candidates = session_.symbols.find_functions(path.lookup, name.text);
  if (candidates.size() == 1) session_.note(name, candidates[0].function);
  std::vector<const Type*> parameters;
  if (expected && std::ranges::count(expected->parameters, nullptr) == 0) {
    parameters = expected->parameters;
  } else if (const tree::Function* meant = only_meaning(candidates)) {
    for (const auto& parameter : meant->parameters) parameters.push_back(parameter.local->type);
  } else {
    return error(
        name.span, fmt::format("`{}` is a function for several types, and nothing here says which is meant", name.text),
        fmt::format("to call it, add `(…)`; to pass it on, write a closure such as `|x: float| {}(x)`", name.text));
  }
  if (std::ranges::all_of(candidates, [](const Candidate& one) { return one.function->changes_first; }))
    return error(name.span, fmt::format("`{}` changes its first argument, so it cannot be a value", name.text));
  const Type* result = expected ? expected->result : nullptr;
  return make_closure(name.span, result, [&](tree::Function& closure) {
    std::vector<Argument> arguments;
    for (const Type* type : parameters) {
      closure.parameters.push_back({temporary(type)});
      arguments.push_back({nullptr, name.span, nullptr, read(closure.parameters.back().local, name.span)});
    }
    return CallResolver(*this, name, std::move(arguments), name.span, closure.result).resolve(candidates);
  });
}

ExprPtr BodyChecker::check(const ast::Node& node, const ast::Closure& form, const Type* expected) {
  if (expected) expected = expected->without_optional();
  if (expected && expected->is(Invalid)) {
    look_into(node, [&] { check_closure(node, form, nullptr); });
    return invalid(node.span);
  }
  if (!expected || !expected->is(Function)) return check_closure(node, form, nullptr);
  const ExpectedFunction wanted{{expected->parameters().begin(), expected->parameters().end()}, expected->item()};
  return check_closure(node, form, &wanted);
}

const Type*& BodyChecker::widened_result(const ast::Node& closure, const ExpectedFunction* expected) {
  const auto is_closure = [](const Frame& frame) { return frame.function->kind == tree::Function::Kind::Closure; };
  if (std::ranges::none_of(frames_, is_closure)) widened_results_.clear();
  std::vector<const Type*> inputs;
  if (expected) inputs = expected->parameters;
  for (const Frame& frame : frames_)
    if (is_closure(frame))
      for (const tree::Local* local : frame.locals) inputs.push_back(local->type);
  return widened_results_[{&closure, std::move(inputs)}];
}

ExprPtr BodyChecker::check_closure(const ast::Node& node, const ast::Closure& form, const ExpectedFunction* expected) {
  if (expected && expected->parameters.size() != form.parameters.size()) {
    ExpectedFunction fitted{expected->parameters};
    fitted.parameters.resize(form.parameters.size());
    look_into(node, [&] { check_closure(node, form, &fitted); });
    return error(node.span, fmt::format("this closure must take {}, not {}",
                                        counted(expected->parameters.size(), "parameter"), form.parameters.size()));
  }
  const Type* given = expected ? expected->result : nullptr;
  return make_closure(node.span, given ? given : widened_result(node, expected), [&](tree::Function& closure) {
    for (const ast::Parameter& parameter : form.parameters) {
      const Type* type = parameter.type ? resolve(*parameter.type)
                         : expected     ? expected->parameters[closure.parameters.size()]
                                        : nullptr;
      if (!type)
        type = error(parameter.name.span, fmt::format("the type of `{}` cannot be told here", parameter.name.text),
                     fmt::format("write it out, as in `|{}: float|`", parameter.name.text))
                   ->type;
      closure.parameters.push_back({declare(parameter.name, type, Role::Parameter)});
    }
    return check(*form.body, closure.result);
  });
}

}  // namespace pfl::checker
