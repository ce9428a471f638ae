#include "compiler/check/call_resolver.h"

#include <algorithm>

#include "runtime/base/text.h"

namespace pfl::checker {
namespace {

const char* hint_at_class(const Type* found) {
  return found->name == "Generator" ? "`spawn` adds what a generator derives" : "name a class here, such as `Prop`";
}

}  // namespace

using enum TypeKind;

ExprPtr CallResolver::resolve(const std::vector<Candidate>& candidates) {
  std::vector<Reading> readings;
  readings.reserve(candidates.size());
  for (const Candidate& candidate : candidates) readings.push_back(match_names(candidate));
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    check_plain_argument(i, readings);
    const auto refuses_first = [&](const Reading& one) { return !accepts_first(one.function()); };
    if (i == 0 && !std::ranges::all_of(readings, refuses_first)) std::erase_if(readings, refuses_first);
  }
  if (!checker_.session_.notes(name_.span)) return choose_and_build(std::move(readings), candidates);

  const bool has_receiver = !arguments_.empty() && arguments_[0].span.begin <= name_.span.begin;
  CallSite site{
      .name = name_.span, .has_receiver = has_receiver, .is_operation = has_receiver && !arguments_[0].syntax};
  // The first argument in the parentheses may be the one that is being written.
  for (const Candidate& candidate : candidates)
    if (!has_receiver ||
        std::ranges::count(readings, candidate.function, [](const Reading& one) { return &one.function(); }) > 0)
      site.overloads.push_back(candidate.function);
  checker_.session_.mentions->calls.push_back(std::move(site));
  ExprPtr call = choose_and_build(readings, candidates);
  if (!is_built_) note_failure(readings);
  return call;
}

void CallResolver::note_reading(const tree::Function& function) const {
  checker_.session_.note(name_, &function);
  for (const Argument& argument : arguments_)
    for (const tree::Function::Parameter& parameter : function.parameters)
      if (argument.name && argument.name->text == parameter.local->name)
        checker_.session_.note(*argument.name, parameter.local);
}

void CallResolver::note_failure(const std::vector<Reading>& readings) {
  const Reading& likeliest = *std::ranges::max_element(
      readings, {}, [](const Reading& one) { return std::pair(one.parameters.size(), !one.misfit); });
  note_reading(likeliest.function());
  Bindings bindings(likeliest.function().type_parameters.size());
  for (std::size_t i = 0; i < likeliest.parameters.size(); ++i)
    if (arguments_[i].value) bindings.learn(types_, likeliest.pattern(i), arguments_[i].value->type, true);
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    if (arguments_[i].value) continue;
    checker_.look_into(*arguments_[i].syntax, [&] {
      if (i < likeliest.parameters.size()) {
        check_function_argument(i, likeliest, bindings);
      } else {
        checker_.check_function_value(*arguments_[i].syntax, nullptr);
      }
    });
  }
}

ExprPtr CallResolver::choose_and_build(std::vector<Reading> readings, const std::vector<Candidate>& candidates) {
  const auto is_misfit = [](const Reading& one) { return one.misfit.has_value(); };
  const auto insist_on = [this](const Reading& reading) {
    if (!reading.misfit) return build(reading);
    checker_.session_.diagnostics.error(reading.misfit_span, *reading.misfit);
    return checker_.invalid(span_);
  };
  if (readings.size() == 1 && readings[0].misfit) return insist_on(readings[0]);
  // Namesakes in the library must not blur what is said of the user's one function.
  const auto is_users = [](const Reading& one) {
    return one.function().module && !one.function().module->is_library();
  };
  std::optional<Reading> users;
  if (std::ranges::count_if(readings, is_users) == 1) users.emplace(*std::ranges::find_if(readings, is_users));
  std::erase_if(readings, is_misfit);
  // With one reading left, its own messages say more than a list of overloads would.
  if (readings.size() == 1 && (candidates.size() == 1 || accepts_first(readings[0].function())))
    return build(readings[0]);
  if (std::ranges::any_of(arguments_,
                          [](const Argument& one) { return one.value && one.value->type->mentions(Invalid); }))
    return checker_.invalid(span_);
  const Reading* best = pick(readings);
  return best ? build(*best) : users ? insist_on(*users) : report_no_overload(candidates);
}

CallResolver::Reading CallResolver::match_names(const Candidate& candidate) const {
  Reading reading{candidate};
  const tree::Function& function = *candidate.function;
  const auto misfit = [&](const Span& span, const std::string& message, std::string hint = {}) {
    reading.misfit.emplace(message, hint.empty() ? fmt::format("it is `{}`", function.spelling()) : std::move(hint));
    reading.misfit_span = span;
    return reading;
  };
  std::vector<std::string> names;
  names.reserve(function.parameters.size());
  for (const auto& parameter : function.parameters) names.push_back(parameter.local->name);

  bool follows_named = false;
  for (const Argument& argument : arguments_) {
    std::size_t index = reading.parameters.size();
    if (argument.name) {
      follows_named = true;
      index = static_cast<std::size_t>(std::ranges::find(names, argument.name->text) - names.begin());
      if (index == names.size())
        return misfit(argument.name->span, fmt::format("`{}` has no parameter `{}`", name_.text, argument.name->text),
                      suggest(argument.name->text, names));
      if (std::ranges::count(reading.parameters, index) > 0)
        return misfit(argument.name->span, fmt::format("`{}` is given twice", names[index]));
    } else if (follows_named) {
      return misfit(argument.span, "an argument without a name cannot follow a named one",
                    "name this one too, or put it first");
    } else if (index >= names.size()) {
      return misfit(argument.span, fmt::format("`{}` takes {}, but is given {}", name_.text,
                                               counted(names.size(), "argument"), arguments_.size()));
    }
    reading.parameters.push_back(index);
  }
  for (std::size_t i = 0; i < names.size(); ++i)
    if (!function.parameters[i].has_default && std::ranges::count(reading.parameters, i) == 0)
      return misfit(span_, fmt::format("`{}` needs a value for `{}`", name_.text, names[i]));
  return reading;
}

void CallResolver::check_plain_argument(std::size_t index, const std::vector<Reading>& readings) {
  Argument& argument = arguments_[index];
  if (argument.value || checker_.is_checked_last(*argument.syntax)) return;
  const auto fits = [](const Reading& one) { return !one.misfit; };
  const Type* hint = nullptr;
  if (std::ranges::count_if(readings, fits) == 1) {
    const Reading& only = *std::ranges::find_if(readings, fits);
    Bindings bindings(only.function().type_parameters.size());
    for (std::size_t i = 0; i < index; ++i)
      if (arguments_[i].value) bindings.learn(types_, only.pattern(i), arguments_[i].value->type, true);
    hint = bindings.apply(types_, only.pattern(index));
  }
  argument.value = checker_.check_value(*argument.syntax, hint && !hint->mentions(Never) ? hint : nullptr);
}

bool CallResolver::accepts_first(const tree::Function& function) const {
  if (arguments_.empty() || arguments_[0].name || !arguments_[0].value) return true;
  if (function.parameters.empty()) return false;
  const Type* pattern = function.parameters[0].local->type;
  Bindings bindings(function.type_parameters.size());
  bindings.learn(types_, pattern, arguments_[0].value->type, true);
  const Type* type = bindings.apply(types_, pattern);
  return type && conversion_cost(*arguments_[0].value, type);
}

Bindings CallResolver::bind(const Reading& reading) const {
  const tree::Function& function = reading.function();
  const auto from_arguments = [&](bool widens) {
    Bindings bindings(function.type_parameters.size());
    for (std::size_t i = 0; i < arguments_.size(); ++i)
      if (arguments_[i].value)
        bindings.learn(types_, reading.pattern(i), arguments_[i].value->type, widens && !function.changes_first);
    return bindings;
  };
  Bindings widened = from_arguments(true);
  if (expected_ && !expected_->is(Void) && !expected_->mentions(Never)) {
    Bindings hinted = widened;
    const bool is_wrapped =
        expected_->is(Optional) && !function.result->is(Optional) && !function.result->is(Parameter);
    hinted.learn(types_, function.result, is_wrapped ? expected_->item() : expected_, !function.changes_first);
    if (rank(reading, hinted) && !overrules_written_type(reading, widened, hinted)) return hinted;
  }
  return rank(reading, widened) ? widened : from_arguments(false);
}

bool CallResolver::overrules_written_type(const Reading& reading, const Bindings& plain, const Bindings& hinted) const {
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Type* signature = reading.pattern(i)->without_optional();
    if (arguments_[i].value || !signature->is(Function) || !signature->mentions(Parameter)) continue;
    const std::vector<const Type*> written = checker_.written_parameters(*arguments_[i].syntax);
    for (std::size_t j = 0; j < std::min(written.size(), signature->parameters().size()); ++j) {
      const Type* pattern = signature->parameters()[j];
      if (written[j] && plain.apply(types_, pattern) == written[j] &&
          !is_subtype(hinted.apply(types_, pattern), written[j]))
        return true;
    }
  }
  return false;
}

std::optional<CallResolver::Rank> CallResolver::rank(const Reading& reading, const Bindings& bindings) const {
  const tree::Function& function = reading.function();
  int first = 0;
  int total = 0;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Type* pattern = reading.pattern(i);
    const Type* type = bindings.apply(types_, pattern);
    std::optional<int> cost;
    if (arguments_[i].value) {
      cost = type ? conversion_cost(*arguments_[i].value, type) : std::nullopt;
    } else if (pattern->mentions(Function) || pattern->is(Parameter)) {
      cost = 0;
    }
    if (!cost) return std::nullopt;
    // Of two that fit as they are, the one made for this very type wins.
    *cost += pattern->is(Parameter) ? 900 : pattern->mentions(Parameter) ? 800 : 0;
    if (reading.parameters[i] == 0) first = *cost;
    total += *cost;
  }
  return Rank{first, reading.candidate.distance, total, function.parameters.size() - arguments_.size()};
}

const CallResolver::Reading* CallResolver::pick(const std::vector<Reading>& readings) {
  const Reading* best = nullptr;
  const Reading* rival = nullptr;
  Rank best_rank;
  for (const Reading& reading : readings) {
    const auto its_rank = rank(reading, bind(reading));
    if (!its_rank || (best && *its_rank > best_rank)) continue;
    if (best && *its_rank == best_rank) {
      rival = &reading;
      continue;
    }
    best = &reading;
    best_rank = *its_rank;
    rival = nullptr;
  }
  if (rival && rival->function().module && !rival->function().module->is_library()) {
    Diagnostic& error = checker_.session_.diagnostics.error(
        name_.span, fmt::format("two functions called `{}` fit this call equally well", name_.text),
        rival->function().module == best->function().module ? "rename one of them"
                                                            : "import one of the files `as` a name of its own");
    for (const Reading* one : {best, rival})
      error.add_note(fmt::format("`{}` is declared", one->function().spelling()), one->function().span);
  }
  return best;
}

ExprPtr CallResolver::report_no_overload(const std::vector<Candidate>& candidates) {
  std::string given;
  for (const Argument& argument : arguments_)
    given += fmt::format("{}{}{}", given.empty() ? "" : ", ", argument.name ? argument.name->text + " = " : "",
                         argument.value ? argument.value->type->spelling() : "a function");
  const bool has_optional =
      std::ranges::any_of(arguments_, [](const Argument& one) { return one.value && one.value->type->is(Optional); });
  Diagnostic& error = checker_.session_.diagnostics.error(
      name_.span, fmt::format("no function `{}` takes ({})", name_.text, given),
      has_optional             ? "an argument may be `none`: add `?? fallback`, or unwrap it with `if let`"
      : name_.text == "length" ? "`len` counts items and characters"
                               : "");
  for (const Candidate& candidate : candidates)
    error.add_note(fmt::format("there is `{}`", candidate.function->spelling()), {});
  return checker_.invalid(span_);
}

void CallResolver::check_function_argument(std::size_t index, const Reading& reading, Bindings& bindings) {
  Argument& argument = arguments_[index];
  const Type* pattern = reading.pattern(index);
  const Type* signature = pattern->without_optional();
  const bool is_generic_pattern = signature->is(Function);
  if (!is_generic_pattern) signature = bindings.apply(types_, signature);
  std::optional<ExpectedFunction> expected;
  if (signature && signature->is(Function)) {
    const auto known = [&](const Type* part) { return is_generic_pattern ? bindings.apply(types_, part) : part; };
    expected.emplace();
    for (const Type* parameter : signature->parameters()) expected->parameters.push_back(known(parameter));
    expected->result = known(signature->item());
  }
  argument.value = checker_.check_function_value(*argument.syntax, expected ? &*expected : nullptr);
  bindings.learn(types_, pattern, argument.value->type, false);
}

bool CallResolver::close_bindings(const tree::Function& function, Bindings& bindings) {
  for (const Argument& argument : arguments_)
    if (argument.value->type->mentions(Invalid)) return false;
  for (const Type*& bound : bindings.arguments()) {
    if (!bound && function.builtin && function.builtin->default_type_argument)
      bound = function.builtin->default_type_argument(types_);
    if (!bound) {
      checker_.error(
          span_, fmt::format("the type of the result of `{}` cannot be told here", name_.text),
          fmt::format("give it to a variable that has a type, as in `let data: [float] = {}(…);`", name_.text));
      return false;
    }
    if (bound->is(Void)) {
      checker_.error(span_, fmt::format("`{}` needs a function that gives a value", name_.text),
                     "to do something for each item, write a `for` loop");
      return false;
    }
  }
  return true;
}

ExprPtr CallResolver::fill_default(const tree::Function& function, std::size_t parameter, const Type* type) const {
  if (function.kind == tree::Function::Kind::Constructor)
    return tree::make(
        type, span_,
        tree::GlobalRead{&checker_.session_.program.globals[*function.result->fields[parameter].default_global]});
  const std::string_view text = function.builtin->parameters()[parameter].default_text;
  if (type->is(Bool)) return checker_.boolean(text == "true", span_);
  if (type->is(String)) return checker_.text(std::string(text.substr(1, text.size() - 2)), span_);
  if (type->is(Int)) return tree::make(type, span_, tree::Literal{parse_int(text).value()});
  return tree::make(type, span_, type->is(Float) ? tree::Literal{parse_float(text).value()} : tree::Literal{});
}

ExprPtr CallResolver::build(const Reading& reading) {
  tree::Function& function = reading.function();
  Symbols::mark_used(checker_.module_, function);
  is_built_ = true;
  if (checker_.session_.notes(name_.span)) note_reading(function);
  if (function.syntax && !function.body) checker_.session_.unchecked.push_back(&function);

  Bindings bindings = bind(reading);
  for (std::size_t i = 0; i < arguments_.size(); ++i)
    if (!arguments_[i].value) check_function_argument(i, reading, bindings);

  const std::size_t errors_before = checker_.session_.diagnostics.error_count();
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    ExprPtr& value = arguments_[i].value;
    const Type* type = bindings.apply(types_, reading.pattern(i));
    const std::string context = fmt::format(" for `{}`", function.parameters[reading.parameters[i]].local->name);
    if (!type) {
      if (!value->type->mentions(Invalid))
        checker_.error(value->span,
                       fmt::format("expected `{}`{}, but found `{}`", reading.pattern(i)->spelling(), context,
                                   value->type->spelling()),
                       reading.pattern(i)->is(Class) ? hint_at_class(value->type) : "");
    } else if (!function.changes_first || reading.parameters[i] != 0) {
      value = checker_.coerce(std::move(value), type, context);
    } else if (value->type == type || value->type->mentions(Invalid)) {
      checker_.check_place(*value, "change");
    } else {
      checker_.error(value->span, fmt::format("`{}` changes a `{}` in place, but this is `{}`", name_.text,
                                              type->spelling(), value->type->spelling()));
    }
  }
  if (checker_.session_.diagnostics.error_count() > errors_before || !close_bindings(function, bindings))
    return function.type_parameters.empty() ? tree::make(function.result, span_, tree::Call{&function})
                                            : checker_.invalid(span_);

  tree::Call call{&function, {}, bindings.arguments()};
  for (std::size_t i = 0; i < arguments_.size(); ++i)
    call.arguments.push_back({reading.parameters[i], std::move(arguments_[i].value)});
  for (std::size_t i = 0; i < function.parameters.size() && !function.syntax; ++i)
    if (std::ranges::count(reading.parameters, i) == 0)
      call.arguments.push_back(
          {i, fill_default(function, i, bindings.apply(types_, function.parameters[i].local->type))});
  return tree::make(bindings.apply(types_, function.result), span_, std::move(call));
}

}  // namespace pfl::checker
