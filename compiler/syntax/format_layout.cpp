#include "compiler/syntax/format_layout.h"

#include <algorithm>
#include <climits>
#include <set>
#include <span>
#include <utility>

#include "runtime/base/text.h"

namespace pfl::syntax {
namespace {

using Bracket = FormatToken::Bracket;
using Item = FormatToken::Item;

constexpr std::size_t indent_step = 2;
constexpr std::size_t comment_gap = 2;
/// Code that is wider than the first is broken to fit the second. Between them, the author is taken to have chosen.
constexpr std::size_t tolerated_width = 140, usual_width = 120;
/// In tokens. It keeps the time linear in an item of very many lines.
constexpr std::size_t farthest_guide = 500;

/// An arrow or a comment, in one of a run of lines.
struct Cell {
  /// Of what stands before it.
  std::size_t width;
  const Written* written;
};

/// The column that the author has lined some of the cells up in, as near as it can be. 0 if there is none.
std::size_t shared_column(std::span<const Cell> cells, std::size_t least_gap) {
  std::set<std::optional<std::size_t>> columns;
  for (const Cell& cell : cells)
    if (cell.written->gap > least_gap) columns.insert(cell.written->column);
  std::size_t column = 0;
  for (const Cell& cell : cells)
    if (columns.contains(cell.written->column)) column = std::max(column, cell.width + least_gap);
  return column;
}

struct Line {
  std::string code;
  const Comment* comment = nullptr;
};

std::string joined(std::span<const Line> lines) {
  std::string text;
  for (std::size_t first = 0; first < lines.size();) {
    std::vector<Cell> cells;
    for (std::size_t i = first; i < lines.size() && lines[i].comment; ++i)
      cells.push_back({count_characters(lines[i].code), &lines[i].comment->written});
    const std::size_t column = shared_column(cells, comment_gap);
    if (cells.empty()) text.append(lines[first++].code).append("\n");
    for (const Cell& cell : cells) {
      const Line& line = lines[first++];
      text.append(line.code).append(std::max(column, cell.width + comment_gap) - cell.width, ' ');
      text.append(line.comment->text).append("\n");
    }
  }
  return text;
}

class Layout {
 public:
  explicit Layout(const std::vector<FormatToken>& tokens) : tokens_(tokens), places_(tokens.size()) {}

  std::string run() {
    choose_breaks();
    align_arrows();
    levels_.push_back({.opener = tokens_.size()});
    for (std::size_t i = 0; i < tokens_.size(); ++i) write(i);
    return joined(lines_);
  }

 private:
  struct Place {
    /// 2 leaves a blank line.
    std::size_t breaks = 0;
    std::size_t spaces = 0, column = 0;
    /// What a bracket that it heads is indented from.
    std::size_t base = 0;
    /// The opener of the level that it is in.
    std::size_t level = 0;
    bool is_aligned = false;
  };

  /// A bracket that is open, or the whole file.
  struct Level {
    std::size_t opener;
    /// Of its closer, and of its items.
    std::size_t outer = 0, inner = 0;
    /// The first token of the item that is being written.
    std::size_t item = 0;
    bool is_in_header = false;
  };

  std::size_t end() const { return tokens_.size() - 1; }
  std::size_t width(std::size_t i) const { return count_characters(tokens_[i].text); }
  bool opens_block(std::size_t i) const { return tokens_[i].opens && tokens_[i].bracket == Bracket::Block; }
  bool starts_line(std::size_t i) const { return i == 0 || places_[i].breaks > 0; }
  /// The next token that is not within this one's bracket.
  std::size_t skip(std::size_t i) const { return (tokens_[i].opens ? tokens_[i].partner : i) + 1; }
  void break_before(std::size_t i) { places_[i].breaks = std::max<std::size_t>(places_[i].breaks, 1); }

  bool belongs_to_line_before(std::size_t i) const {
    const FormatToken& token = tokens_[i];
    if (i == 0 || !token.comments_before.empty()) return false;
    const bool is_empty = token.closes() && token.partner + 1 == i;
    const bool opens_parts = token.opens && token.bracket == Bracket::Parts && token.head < i;
    return is_empty || opens_block(i) || opens_parts || token.text == ";" ||
           (token.text == "else" && starts_line(i - 1));
  }

  void choose_breaks() {
    // How many of the tokens up to each start a line.
    std::vector<std::size_t> line_numbers(tokens_.size());
    for (std::size_t i = 0, line = 0; i < tokens_.size(); ++i) {
      places_[i].spaces = tokens_[i].spaces_before;
      places_[i].breaks = belongs_to_line_before(i) ? 0 : std::min<std::size_t>(tokens_[i].written.breaks, 2);
      line_numbers[i] = line += starts_line(i) ? 1 : 0;
      if (tokens_[i].closes() && opens_block(tokens_[i].partner) && line > line_numbers[tokens_[i].partner])
        unfold(tokens_[i].partner);
    }
    break_before(end());
    bool follows_declaration = false;
    for (std::size_t i = 0; i < end(); i = skip(i)) {
      if (tokens_[i].starts < Item::Statement) continue;
      const bool is_declaration = tokens_[i].starts == Item::Declaration;
      if (!starts_line(i)) {
        places_[i].breaks = is_declaration || follows_declaration ? 2 : 1;
        if (is_declaration) unfold_if_long(i);
      }
      follows_declaration = is_declaration;
    }
  }

  /// For a declaration that had no line of its own, and so no layout that its author chose.
  void unfold_if_long(std::size_t declaration) {
    std::size_t opener = declaration;
    while (!opens_block(opener)) opener = skip(opener);
    std::size_t statements = 0;
    for (std::size_t i = opener + 1; i < tokens_[opener].partner; i = skip(i))
      statements += tokens_[i].starts == Item::Statement ? 1 : 0;
    if (statements > 1) unfold(opener);
  }

  /// Gives lines of their own to a block's braces and statements, and to its entries if the author has parted none.
  void unfold(std::size_t opener) {
    const std::size_t closer = tokens_[opener].partner;
    bool is_arranged = false;
    for (std::size_t i = opener + 1; i < closer; i = skip(i))
      is_arranged |= tokens_[i].starts >= Item::Entry && starts_line(i);
    const Item least = is_arranged ? Item::Statement : Item::Entry;
    for (std::size_t i = opener + 1, item = i; i < closer; i = skip(i)) {
      if (tokens_[i].starts < Item::Entry) continue;
      if (tokens_[i].starts >= least || tokens_[item].starts >= least) break_before(i);
      item = i;
    }
    break_before(opener + 1);
    break_before(closer);
    if (tokens_[closer + 1].text == "else" && tokens_[closer + 1].comments_before.empty())
      places_[closer + 1].breaks = 0;
  }

  /// Of the item that starts there, if it has one in its first line. `head` gets the width before it.
  std::optional<std::size_t> find_arrow(std::size_t first, std::size_t& head) const {
    head = width(first);
    for (std::size_t i = first + 1; !starts_line(i) && !opens_block(i) && tokens_[i].starts < Item::Entry; ++i) {
      if (tokens_[i].is_arrow) return i;
      head += places_[i].spaces + width(i);
    }
    return std::nullopt;
  }

  void align_arrows() {
    for (std::size_t opener = 0; opener < end(); ++opener) {
      if (!opens_block(opener)) continue;
      std::vector<Cell> cells;
      std::vector<std::size_t> arrows;
      const auto align = [&] {
        const std::size_t column = shared_column(cells, 1);
        for (std::size_t i = 0; i < cells.size(); ++i)
          places_[arrows[i]].spaces = std::max(column, cells[i].width + 1) - cells[i].width;
        cells.clear();
        arrows.clear();
      };
      for (std::size_t i = opener + 1; i < tokens_[opener].partner; i = skip(i)) {
        if (tokens_[i].starts < Item::Entry || !starts_line(i)) continue;
        const std::vector<Comment>& comments = tokens_[i].comments_before;
        if (places_[i].breaks > 1 || std::ranges::any_of(comments, [](auto& one) { return one.written.breaks > 1; }))
          align();
        std::size_t head = 0;
        if (const auto arrow = find_arrow(i, head)) {
          cells.push_back({head, &tokens_[*arrow].written});
          arrows.push_back(*arrow);
        }
      }
      align();
    }
  }

  /// An earlier token that the author has put this one below, and that makes sense there.
  std::optional<std::size_t> find_guide(std::size_t i) const {
    const FormatToken& token = tokens_[i];
    const Level& level = levels_.back();
    const auto is_above = [&](std::size_t other) {
      return token.written.breaks > 0 && token.written.column && tokens_[other].written.column == token.written.column;
    };
    if (starts_item(i)) {
      if (token.text == "|" && is_in(Bracket::Parts) && is_above(level.opener)) return level.opener;
      const std::size_t first = level.opener + 1;
      return first < i && !starts_line(first) && is_above(first) ? std::optional(first) : std::nullopt;
    }
    const std::size_t earliest = std::max(level.item, i - std::min(i, farthest_guide));
    for (std::size_t other = i; other-- > earliest;) {
      if (places_[other].level != level.opener || !is_above(other)) continue;
      const std::string_view text = tokens_[other].text;
      if (token.text == "else" && (text == "if" || text == "else")) return other;
      if (starts_line(other) ? places_[other].is_aligned : tokens_[other].is_guide || text == token.text) return other;
    }
    return std::nullopt;
  }

  bool starts_item(std::size_t i) const {
    const bool follows_bar = i > 0 && tokens_[i - 1].starts == Item::Element && tokens_[i - 1].text == "|";
    return i == end() || i == levels_.back().opener + 1 ||
           (tokens_[i].starts != Item::None && (!follows_bar || starts_line(i)));
  }

  bool is_in(Bracket kind) const { return levels_.size() > 1 && tokens_[levels_.back().opener].bracket == kind; }
  bool closes_level(std::size_t i) const { return tokens_[i].closes() && tokens_[i].partner == levels_.back().opener; }

  std::size_t indent_of(std::size_t i) {
    const Level& level = levels_.back();
    if (closes_level(i)) return level.outer;
    if (const auto guide = find_guide(i)) {
      places_[i].is_aligned = tokens_[i].text != "else";
      return places_[*guide].column;
    }
    if (starts_item(i) || is_in(Bracket::Branch)) return level.inner;
    const std::size_t base = places_[level.item].base;
    if (level.is_in_header && (tokens_[i].text == "else" || opens_block(i))) return base;
    // Deeper than the block that follows.
    return base + indent_step * (level.is_in_header ? 2 : 1);
  }

  /// From `first` at that indent, the first token that ends beyond the width.
  std::optional<std::size_t> find_overflow(std::size_t first, std::size_t indent, std::size_t most) const {
    for (std::size_t i = first, column = indent; i == first || !starts_line(i); ++i) {
      column += (i == first ? 0 : places_[i].spaces) + width(i);
      if (column > most) return i;
    }
    return std::nullopt;
  }

  /// With the other branches of its `if`.
  void unfold_branches(std::size_t opener) {
    unfold(opener);
    while (tokens_[skip(opener)].text == "else") {
      for (opener = skip(opener); !opens_block(opener);) opener = skip(opener);
      if (tokens_[opener].partner > opener + 1) unfold(opener);
    }
  }

  /// The first bracket of a long line that reads better with lines of its own than broken within.
  bool unfold_a_bracket(std::size_t first, std::size_t overflow) {
    int depth = is_in(Bracket::List) ? 1 : 0;
    for (std::size_t i = first; i <= overflow; ++i) {
      const FormatToken& token = tokens_[i];
      if (token.closes()) --depth;
      if (!token.opens) continue;
      const bool is_outermost = depth++ <= 0 || token.head == first;
      if (starts_line(i + 1) || token.partner == i + 1) continue;
      const bool is_cut = token.partner >= overflow;
      const std::string_view last = tokens_[token.partner - 1].text;
      if (opens_block(i)) {
        const bool is_choice = tokens_[token.head].text == "if" || tokens_[token.head].text == "else";
        if (last != ";" && (!is_cut || (is_choice && !is_outermost))) continue;
        unfold_branches(i);
        return true;
      }
      if (is_cut && (last == "," || (token.bracket == Bracket::Parts && token.head < i))) {
        break_before(i + 1);
        break_before(token.partner);
        return true;
      }
    }
    return false;
  }

  /// At the outermost and loosest place in the last two thirds of what fits, or else wherever it can.
  bool wrap(std::size_t first, std::size_t overflow) {
    std::optional<std::size_t> best;
    std::pair<int, std::size_t> best_cost;
    int depth = 0;
    for (std::size_t i = first + 1; !starts_line(i) && (i <= overflow || !best); ++i) {
      if (tokens_[i - 1].opens) ++depth;
      if (tokens_[i].closes()) --depth;
      const std::pair cost(3 * (i - first) < overflow - first ? INT_MAX : depth, tokens_[i].wrap_rank);
      if (cost.second > 0 && !tokens_[i].closes() && !tokens_[i - 1].opens && (!best || cost <= best_cost)) {
        best = i;
        best_cost = cost;
      }
      if (!opens_block(i) || starts_line(i + 1)) continue;
      i = tokens_[i].partner;
    }
    if (best) break_before(*best);
    return best.has_value();
  }

  void fit(std::size_t first, std::size_t indent) {
    if (!std::exchange(is_rest_of_long_line_, false) && !find_overflow(first, indent, tolerated_width)) return;
    while (const auto overflow = find_overflow(first, indent, usual_width)) {
      if (unfold_a_bracket(first, *overflow)) continue;
      is_rest_of_long_line_ |= wrap(first, *overflow);
      return;
    }
  }

  /// No blank line starts or ends a bracket or the file.
  void start_line(std::size_t indent, bool wants_blank_line) {
    if (wants_blank_line && !is_first_in_level_) lines_.emplace_back();
    is_first_in_level_ = false;
    lines_.push_back({std::string(indent, ' ')});
  }

  void write_comments(std::size_t i, std::size_t indent) {
    for (const Comment& comment : tokens_[i].comments_before) {
      if (comment.written.breaks == 0 && !lines_.empty()) {
        lines_.back().comment = &comment;
      } else {
        start_line(indent, comment.written.breaks > 1);
        lines_.back().code += comment.text;
      }
    }
  }

  void write(std::size_t i) {
    const FormatToken& token = tokens_[i];
    Place& place = places_[i];
    if (starts_line(i)) {
      place.column = base_ = indent_of(i);
      write_comments(i, closes_level(i) ? levels_.back().inner : place.column);
      if (i == end()) return;
      start_line(place.column, place.breaks > 1 && !closes_level(i));
      fit(i, place.column);
    } else {
      place.column = places_[i - 1].column + width(i - 1) + place.spaces;
      lines_.back().code.append(place.spaces, ' ');
    }
    lines_.back().code += token.text;
    is_first_in_level_ = token.opens;

    if (closes_level(i)) {
      base_ = levels_.back().outer;
      levels_.pop_back();
    } else if (starts_item(i)) {
      levels_.back().item = i;
      levels_.back().is_in_header = token.starts_header;
    }
    place.base = base_;
    place.level = levels_.back().opener;
    if (token.opens && (token.bracket != Bracket::Branch || starts_line(i + 1))) open_level(i);
  }

  void open_level(std::size_t i) {
    const std::size_t outer = places_[tokens_[i].head].base;
    const Level& around = levels_.back();
    const bool runs_on = around.is_in_header && !opens_block(i) && !starts_line(i + 1) && outer == around.inner;
    levels_.push_back({i, outer, outer + indent_step * (runs_on ? 2 : 1), i + 1});
  }

  const std::vector<FormatToken>& tokens_;
  std::vector<Place> places_;
  std::vector<Level> levels_;
  std::vector<Line> lines_;
  /// The indent of this line, or of the line that opened a bracket which has closed in this one.
  std::size_t base_ = 0;
  bool is_first_in_level_ = true, is_rest_of_long_line_ = false;
};

}  // namespace

std::string lay_out(const std::vector<FormatToken>& tokens) { return Layout(tokens).run(); }

}  // namespace pfl::syntax
