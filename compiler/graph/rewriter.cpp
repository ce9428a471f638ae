#include "compiler/graph/rewriter.h"

#include <algorithm>

#include "compiler/syntax/forms.h"

namespace pfl::graph {
namespace {

constexpr std::string_view one_level = "  ";

/// Or a `#` in a string, which does no harm.
bool has_comment(std::string_view text) { return text.find('#') != std::string_view::npos; }

/// Each line but the first.
std::string indented(std::string_view text, const std::string& indent) {
  std::string result;
  for (const char c : text) result += c == '\n' ? "\n" + indent : std::string(1, c);
  return result;
}

}  // namespace

void Rewriter::replace(std::size_t begin, std::size_t end, std::string text) {
  changes_.push_back({begin, end, std::move(text)});
}

std::size_t Rewriter::line_start(std::size_t offset) const {
  return script_.file->line_start(script_.file->line_of(offset));
}

std::size_t Rewriter::skip_blanks(std::size_t offset) const {
  return std::min(text_.find_first_not_of(" \t", offset), text_.size());
}

std::string Rewriter::indent_at(std::size_t offset) const {
  const std::size_t start = line_start(offset);
  return text_.substr(start, skip_blanks(start) - start);
}

std::size_t Rewriter::end_of(const ast::Node& statement) const {
  const std::size_t next = text_.find_first_not_of(" \t\n", statement.span.end);
  return next != std::string::npos && text_[next] == ';' ? next + 1 : statement.span.end;
}

std::size_t Rewriter::begin_of_comments(const ast::Node& statement) const {
  std::size_t begin = statement.span.begin;
  if (skip_blanks(line_start(begin)) != begin) return begin;
  while (line_start(begin) > 0 && text_[skip_blanks(line_start(line_start(begin) - 1))] == '#')
    begin = skip_blanks(line_start(line_start(begin) - 1));
  // A comment at the top of the file is about all of it.
  return begin == 0 ? statement.span.begin : begin;
}

std::size_t Rewriter::end_of_comment(const ast::Node& statement) const {
  const std::size_t next = skip_blanks(end_of(statement));
  return text_[next] == '#' ? std::min(text_.find('\n', next), text_.size()) : end_of(statement);
}

std::size_t Rewriter::find_in_gap(std::string_view wanted, std::size_t begin, std::size_t end) const {
  for (std::size_t at = begin; at < end; at = text_[at] == '#' ? text_.find('\n', at) : at + 1)
    if (text_.compare(at, wanted.size(), wanted) == 0) return at;
  return end;
}

std::string Rewriter::comments_in_gap(std::size_t begin, std::size_t end) const {
  std::string comments;
  for (std::size_t at = 0; (at = find_in_gap("#", begin, end)) < end; comments += " " + text_.substr(at, begin - at))
    begin = skip_blanks(text_.find('\n', at) + 1);
  return comments;
}

void Rewriter::erase(std::size_t begin, const Span& value, std::size_t end) {
  replace(begin, end, comments_in_gap(begin, value.begin) + comments_in_gap(value.end, end));
}

std::string Rewriter::statement_text(const ast::Node& statement, bool with_comments) const {
  const std::size_t begin = with_comments ? begin_of_comments(statement) : statement.span.begin;
  std::string text = text_.substr(begin, statement.span.end - begin) + (ends_at_its_brace(statement) ? "" : ";");
  if (with_comments) text += text_.substr(end_of(statement), end_of_comment(statement) - end_of(statement));
  const std::string margin = "\n" + indent_at(begin);
  for (std::size_t at = 0; (at = text.find(margin, at)) != std::string::npos; ++at)
    text.replace(at, margin.size(), "\n");
  return text;
}

void Rewriter::insert_before(const ast::Node& statement, const std::string& added) {
  const std::size_t begin = begin_of_comments(statement);
  const std::string indent = indent_at(begin);
  const bool needs_line = line_start(begin) + indent.size() == begin || has_comment(added);
  replace(begin, begin, indented(added + (needs_line ? "\n" : " "), indent));
}

void Rewriter::insert_after(const ast::Node& statement, const std::string& added) {
  const std::size_t end = end_of_comment(statement);
  if (end_of(statement) == statement.span.end && !ends_at_its_brace(statement))
    replace(statement.span.just_after(), ";");
  const bool ends_line = skip_blanks(end) == text_.size() || text_[skip_blanks(end)] == '\n';
  const std::string text = ends_line ? "\n" + added : has_comment(added) ? "\n" + added + "\n" : " " + added;
  replace(end, end, indented(text, indent_at(statement.span.begin)));
}

void Rewriter::insert_into(const ast::Node& body, bool at_end, const std::string& added) {
  const std::string outer = indent_at(body.span.begin);
  const std::string inner = outer + std::string(one_level);
  const auto* block = body.as<ast::Block>();
  if (!block) {
    const std::string old = statement_text(body);
    replace(body.span,
            "{" + indented("\n" + (at_end ? old + "\n" + added : added + "\n" + old), inner) + "\n" + outer + "}");
  } else if (!block->statements.empty()) {
    at_end ? insert_after(*block->statements.back(), added) : insert_before(*block->statements.front(), added);
  } else {
    // Comments in it stay.
    const std::size_t close = body.span.end - 1;
    replace(text_.find_last_not_of(" \t\n", close - 1) + 1, close, indented("\n" + added, inner) + "\n" + outer);
  }
}

std::size_t Rewriter::place_of(const Block& block, const Exit& exit, bool at_end) const {
  if (exit.name == next_exit) return block.statement->span.end;
  if (exit.body) return at_end ? exit.body->span.end - 1 : exit.body->span.begin;
  if (block.statement) return block.statement->span.end - 1;
  return at_end || script_.statements.empty() ? text_.size() : script_.statements.front()->span.begin;
}

void Rewriter::insert_at(const Block& block, const Exit& exit, bool at_end, const std::string& added) {
  if (exit.name == next_exit) {
    insert_after(*block.statement, added);
  } else if (exit.body) {
    insert_into(*exit.body, at_end, added);
  } else if (block.statement) {
    const std::string outer = indent_at(block.span.begin);
    replace(block.span.just_after(),
            " else {" + indented("\n" + added, outer + std::string(one_level)) + "\n" + outer + "}");
  } else if (at_end || script_.statements.empty()) {
    append_statement(added);
  } else {
    insert_before(*script_.statements.front(), added);
  }
}

void Rewriter::append_statement(const std::string& added) {
  replace(text_.size(), text_.size(), (text_.empty() || text_.ends_with('\n') ? "" : "\n") + added + "\n");
}

void Rewriter::insert_declaration(const std::string& added) {
  if (script_.statements.empty()) {
    append_statement((text_.empty() ? "" : "\n") + added + "\n");
    return;
  }
  const std::size_t place = begin_of_comments(*script_.statements.front());
  replace(place, place, added + "\n\n");
}

void Rewriter::remove_statement(const ast::Node& statement, bool with_comments) {
  const std::size_t begin = with_comments ? begin_of_comments(statement) : statement.span.begin;
  const std::size_t next = skip_blanks(with_comments ? end_of_comment(statement) : end_of(statement));
  const bool fills_lines = skip_blanks(line_start(begin)) == begin && text_[next] == '\n';
  fills_lines ? replace(line_start(begin), next + 1, {}) : replace(begin, next, {});
}

void Rewriter::add_argument(const Block& block, const Input& input, const std::string& value) {
  if (const auto* loop = block.node->as<ast::Query>()) {
    const std::size_t brace = loop->body->span.begin;
    replace(brace, brace, fmt::format("{}where {} ", text_[brace - 1] == ' ' ? "" : " ", value));
    return;
  }
  const auto& call = std::get<ast::Call>(block.node->form);
  const std::size_t close = block.node->span.end - 1;
  std::size_t place = call.arguments.empty() ? call.callee->span.end : call.arguments.back().value->span.end;
  // Past the brackets and the comma that may follow, but not past a comment.
  for (std::size_t at = place; at < close; at = text_[at] == '#' ? text_.find('\n', at) : at + 1)
    if (std::string_view("(),").find(text_[at]) != std::string_view::npos) place = at + 1;
  const std::string_view lead = call.arguments.empty() ? "" : text_[place - 1] == ',' ? " " : ", ";
  replace(place, place, fmt::format("{}{} = {}", lead, input.name, value));
}

bool Rewriter::remove_argument(const Block& block, const Input& input) {
  const Span& value = input.value->span;
  if (const auto* loop = block.node->as<ast::Query>()) {
    erase(find_in_gap("where", loop->target->span.end, value.begin), value, loop->body->span.begin);
    return true;
  }
  const auto& call = std::get<ast::Call>(block.node->form);
  const auto argument =
      std::ranges::find(call.arguments, input.value, [](const ast::Argument& one) { return one.value.get(); });
  if (argument == call.arguments.end()) return false;
  const bool is_last = argument + 1 == call.arguments.end();
  if (!argument->name && !is_last && !(argument + 1)->name) return false;
  const std::size_t close = block.node->span.end - 1;
  const std::size_t end = is_last ? close : find_in_gap(",", value.end, close);
  if (argument == call.arguments.begin()) {
    erase(find_in_gap("(", call.callee->span.end, close) + 1, value, is_last ? close : skip_blanks(end + 1));
  } else {
    erase(find_in_gap(",", (argument - 1)->value->span.end, close), value, end);
  }
  return true;
}

std::string Rewriter::result() const {
  std::vector<Change> changes = changes_;
  std::ranges::stable_sort(changes, {}, [](const Change& change) { return std::pair(change.begin, change.end); });
  std::string text;
  std::size_t done = 0;
  for (const auto& [begin, end, replacement] : changes) {
    // What is inserted into text that goes takes its place.
    if (begin < done && end > begin) throw Error("that cannot be done in one step", "change the text instead");
    text.append(text_, done, std::max(begin, done) - done).append(replacement);
    done = std::max(done, end);
  }
  return text.append(text_, done);
}

}  // namespace pfl::graph
