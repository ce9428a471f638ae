#include "compiler/cli/repl/presentation.h"

#include <algorithm>
#include <vector>

#include <fmt/core.h>

#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

constexpr std::size_t most_lines = 24, indent_step = 2;

/// `head` ends in the first bracket that is in no string.
struct Bracketed {
  std::string_view head;
  std::vector<std::string_view> items;
  std::string_view tail;
};

Bracketed take_apart(std::string_view value) {
  Bracketed parts;
  std::size_t depth = 0;
  std::size_t start = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < value.size(); ++at) {
    const char c = value[at];
    if (c == '\\') ++at;
    if (c == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    if ((c == '(' || c == '[') && depth++ == 0) parts.head = value.substr(0, start = at + 1);
    const bool closes = (c == ')' || c == ']') && depth > 0;
    if (closes) --depth;
    const bool ends = closes && depth == 0;
    if (ends || (c == ',' && depth == 1)) parts.items.push_back(trim(value.substr(start, at - start)));
    if (c == ',' && depth == 1) start = at + 1;
    if (!ends) continue;
    parts.tail = value.substr(at);
    // Such as a word of an L-system, whose brackets are symbols.
    return parts.tail.size() == 1 ? parts : Bracketed();
  }
  return {};
}

class Layout {
 public:
  explicit Layout(std::size_t width) : width_(width) {}

  void add(std::string_view value, std::size_t indent) {
    const Bracketed parts =
        indent + count_characters(value) < width_ || 2 * indent > width_ ? Bracketed() : take_apart(value);
    if (parts.items.empty()) {
      add_whole(value);
      return;
    }
    text += parts.head;
    const bool are_short = std::ranges::all_of(parts.items, [&](auto item) { return 3 * item.size() < width_; }) &&
                           parts.head.ends_with('[');
    for (std::size_t i = 0; i < parts.items.size(); ++i) {
      const bool fits = are_short && i > 0 && last_line_width() + count_characters(parts.items[i]) + 2 < width_;
      fits ? void(text += ' ') : start_line(indent + indent_step);
      if (line_count_ > most_lines && !fits) {
        text += fmt::format("… and {} more", parts.items.size() - i);
        break;
      }
      add(parts.items[i], indent + indent_step);
      text += ',';
    }
    start_line(indent);
    text += parts.tail;
  }

  std::string text;

 private:
  std::size_t last_line_width() const { return count_characters(std::string_view(text).substr(text.rfind('\n') + 1)); }

  void start_line(std::size_t indent) {
    text.append("\n").append(indent, ' ');
    ++line_count_;
  }

  void add_whole(std::string_view value) {
    const std::size_t shown = first_bytes(value, most_lines * width_).size();
    text += value.substr(0, shown);
    line_count_ += shown / width_;
    if (shown < value.size()) text += "… and " + counted(count_characters(value.substr(shown)), "more character");
  }

  std::size_t width_, line_count_ = 0;
};

}  // namespace

std::string laid_out(std::string_view value, std::size_t width) {
  Layout layout(width);
  layout.add(value, 0);
  return std::move(layout.text);
}

std::string in_columns(std::span<const std::string> names, std::size_t width) {
  std::size_t widest = 0;
  for (const std::string& name : names) widest = std::max(widest, count_characters(name) + 2);
  const std::size_t columns = std::max<std::size_t>(width / std::max<std::size_t>(widest, 1), 1);
  const std::size_t shown = std::min(names.size(), most_lines * columns);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    text += printable(names[i]);
    text += (i + 1) % columns == 0 || i + 1 == shown ? "\n" : std::string(widest - count_characters(names[i]), ' ');
  }
  return shown == names.size() ? text : fmt::format("{}… and {} more\n", text, names.size() - shown);
}

}  // namespace pfl::cli
