#include "runtime/derive/grammar/transcript.h"

#include <utility>

namespace pfl {
namespace {

constexpr std::size_t most_blanks = 32;

}  // namespace

Page* Transcript::add_page() {
  const std::lock_guard lock(adding_);
  Page& page = pages_.emplace_back();
  if (blanks_.empty()) {
    page.lines.reserve(Page::line_count);
  } else {
    page.lines = std::move(blanks_.back());
    blanks_.pop_back();
  }
  return &page;
}

void Transcript::recycle(Page& page) {
  std::vector<Line> lines = std::move(page.lines);
  lines.clear();
  if (blanks_.size() < most_blanks) blanks_.push_back(std::move(lines));
}

void Transcript::read(const Passage& passage, const std::function<void(Line&)>& visit) {
  std::vector<Passage> unread{passage};
  while (!unread.empty()) {
    Passage& rest = unread.back();
    if (rest.count == 0) {
      unread.pop_back();
      continue;
    }
    Page& page = *rest.page;
    Line& line = page.lines[rest.first];
    rest = rest.first + 1 < Page::line_count ? Passage{&page, rest.first + 1, rest.count - 1}
                                             : Passage{page.next, 0, rest.count - 1};
    if (const auto* later = std::get_if<const Passage*>(&line.content)) {
      unread.push_back(**later);
    } else {
      visit(line);
    }
    if (++page.read_count == page.lines.size()) recycle(page);
  }
}

}  // namespace pfl
