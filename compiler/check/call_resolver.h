// Picks one of the functions of a name for a call, and fits the arguments to it.
#pragma once

#include "compiler/check/body_checker.h"

namespace pfl::checker {

class CallResolver {
 public:
  CallResolver(BodyChecker& checker, const ast::Name& name, std::vector<Argument> arguments, const Span& span,
               const Type* expected)
      : checker_(checker),
        types_(checker.types_),
        name_(name),
        arguments_(std::move(arguments)),
        span_(span),
        expected_(expected) {}

  ExprPtr resolve(const std::vector<Candidate>& candidates);

 private:
  /// One way to read the call.
  struct Reading {
    Candidate candidate;
    /// For each argument.
    std::vector<std::size_t> parameters;
    /// Why the arguments do not go with the parameters, by number or by name.
    std::optional<Error> misfit;
    Span misfit_span;

    tree::Function& function() const { return *candidate.function; }
    const Type* pattern(std::size_t argument) const { return function().parameters[parameters[argument]].local->type; }
  };

  /// Lower is better: the first argument's conversion, the distance of the declaration, all conversions, defaults used.
  using Rank = std::tuple<int, int, int, std::size_t>;

  ExprPtr choose_and_build(std::vector<Reading> readings, const std::vector<Candidate>& candidates);
  void note_reading(const tree::Function& function) const;
  /// For an editor: the function that a failed call most likely means, and the names in its closures.
  void note_failure(const std::vector<Reading>& readings);
  Reading match_names(const Candidate& candidate) const;
  void check_plain_argument(std::size_t index, const std::vector<Reading>& readings);
  bool accepts_first(const tree::Function& function) const;
  Bindings bind(const Reading& reading) const;
  /// Whether `hinted` changes the type of a closure's or a function's parameter that `plain` has as it is written.
  bool overrules_written_type(const Reading& reading, const Bindings& plain, const Bindings& hinted) const;
  std::optional<Rank> rank(const Reading& reading, const Bindings& bindings) const;
  const Reading* pick(const std::vector<Reading>& readings);
  ExprPtr report_no_overload(const std::vector<Candidate>& candidates);
  void check_function_argument(std::size_t index, const Reading& reading, Bindings& bindings);
  bool close_bindings(const tree::Function& function, Bindings& bindings);
  ExprPtr fill_default(const tree::Function& function, std::size_t parameter, const Type* type) const;
  ExprPtr build(const Reading& reading);

  BodyChecker& checker_;
  TypeTable& types_;
  const ast::Name& name_;
  std::vector<Argument> arguments_;
  Span span_;
  const Type* expected_;
  bool is_built_ = false;
};

}  // namespace pfl::checker
