#include "compiler/assist/calls.h"

#include <algorithm>

namespace pfl::assist {
namespace {

bool is_one_of(const Span& token, std::string_view signs) {
  return token.end == token.begin + 1 && signs.find(token.text()[0]) != std::string_view::npos;
}

/// `tokens` start after the parenthesis.
void read_arguments(std::span<const Span> tokens, const Span& word, OpenCall& call) {
  int depth = 0;
  bool is_in_closure_head = false;
  bool is_past_cursor = false;
  call.is_at_start = true;
  for (std::size_t start = 0, i = 0; i < tokens.size(); ++i) {
    const Span& token = tokens[i];
    const bool is_before = token.begin < word.begin;
    depth += int{is_one_of(token, "([{")} - int{is_one_of(token, ")]}")};
    if (depth < 0 || (depth == 0 && is_one_of(token, ";"))) break;
    if (is_before) call.is_at_start = false;
    if (depth > 0) continue;
    if (is_one_of(token, "|"))
      is_in_closure_head = !is_in_closure_head && (i == start || is_one_of(tokens[i - 1], "="));
    if (is_one_of(token, "=") && i == start + 1) {
      const std::string label(tokens[start].text());
      is_past_cursor ? void(call.other_labels.insert(label)) : void(call.label = label);
    }
    if (!is_one_of(token, ",") || is_in_closure_head) continue;
    start = i + 1;
    is_past_cursor = !is_before;
    if (is_past_cursor) continue;
    call.is_at_start = true;
    call.follows_label |= !call.label.empty();
    call.label.empty() ? void(++call.position) : void(call.other_labels.insert(std::exchange(call.label, {})));
  }
}

bool names_class(Analysis& analysis, const Span& token) {
  return std::ranges::any_of(analysis.occurrences_at(token.begin), [&](const Occurrence& one) {
    return one.span.end == token.end && kind_of(one.meaning) == Kind::Class;
  });
}

}  // namespace

std::optional<std::size_t> OpenCall::parameter_of(const tree::Function& function) const {
  const std::size_t unnamed = position + (site->has_receiver ? 1 : 0);
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const std::string& name = function.parameters[i].local->name;
    if (label.empty() ? i >= unnamed && !(follows_label && other_labels.contains(name)) : name == label) return i;
  }
  return std::nullopt;
}

std::optional<OpenCall> open_call(Analysis& analysis) {
  const std::vector<Span>& tokens = analysis.unfinished().tokens;
  const Span word = analysis.unfinished().word.value_or(Span{});
  auto index =
      static_cast<std::size_t>(std::ranges::lower_bound(tokens, word.begin, {}, &Span::begin) - tokens.begin());
  for (std::size_t closed = 0; index-- > 1;) {
    const Span& token = tokens[index];
    if (is_one_of(token, ")]}")) ++closed;
    if (closed > 0) {
      closed -= is_one_of(token, "([{") ? 1 : 0;
      continue;
    }
    if (is_one_of(token, ";{")) break;
    if (!is_one_of(token, "(")) continue;
    OpenCall call{tokens[index - 1]};
    for (const checker::CallSite& site : analysis.mentions().calls)
      if (site.name.end == call.callee.end && site.name.begin < site.name.end) call.site = &site;
    if (!call.site && !names_class(analysis, call.callee)) continue;
    read_arguments(std::span(tokens).subspan(index + 1), word, call);
    return call;
  }
  return std::nullopt;
}

SignatureHelp signature_help(const Draft& draft, std::uint32_t offset) {
  Analysis analysis(draft, offset);
  const std::optional<OpenCall> call = open_call(analysis);
  SignatureHelp help;
  if (!call || !call->site) return help;
  if (const Type* type = call->site->value_type) {
    SignatureHelp::Overload& only = help.overloads.emplace_back();
    std::string& text = only.heading.text = "fn(";
    for (const Type* parameter : type->parameters()) {
      if (!only.heading.parameters.empty()) text += ", ";
      only.heading.parameters.emplace_back(text.size(), text.size() + parameter->spelling().size());
      text += parameter->spelling();
    }
    text += type->item()->is(TypeKind::Void) ? ")" : ") -> " + type->item()->spelling();
    const std::size_t index = call->position + (call->site->has_receiver ? 1 : 0);
    if (index < type->parameters().size()) only.parameter = index;
    return help;
  }
  int best_score = -1;
  for (const tree::Function* function : call->site->overloads) {
    const std::optional<std::size_t> parameter = call->parameter_of(*function);
    const bool is_chosen = std::ranges::any_of(analysis.mentions().all, [&](const checker::Mention& one) {
      const auto* meant = std::get_if<const tree::Function*>(&one.meaning);
      return one.span.begin == call->site->name.begin && meant && *meant == function;
    });
    if (const int score = 2 * int{parameter.has_value()} + int{is_chosen}; score > best_score) {
      best_score = score;
      help.likeliest = help.overloads.size();
    }
    help.overloads.push_back(
        {heading_of(analysis, *function), describe(analysis, function, function->name).doc, parameter});
  }
  return help;
}

}  // namespace pfl::assist
