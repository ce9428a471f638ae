// What a derivation has made, before it is put in the scene. Tasks write it side by side, yet it reads as written.
#pragma once

#include <deque>
#include <forward_list>
#include <functional>
#include <mutex>
#include <variant>

#include "runtime/derive/grammar/step.h"
#include "runtime/derive/lsystem/drawing.h"
#include "runtime/scene/reports.h"

namespace pfl {

/// The part of a piece that can be seen.
struct Shown {
  Shown() = default;
  Shown(const Frame& frame) : form{frame} {}
  Shown(Piece&& piece) : form(std::move(piece.form)), look(piece.look), insert(piece.insert) {}

  Form form;
  const Look* look = nullptr;
  const Insert* insert = nullptr;
};

struct NewObject {
  Shown shape;
  const ClassInfo* made_class;
  /// Unless the labels give one.
  const std::string* name;
  const Labels* labels;
  std::uint64_t key;
  /// Whether the shape is its geometry, and nothing is below it. Otherwise only the frame counts.
  bool is_terminal;
  /// See `Step::rule`.
  std::uint32_t rule;
};

struct Drawn {
  Frame frame;
  const Drawing* drawing;
  std::uint64_t key;
};

struct Page;

/// The lines for one step, and all that came of it. They may run on over the next pages.
struct Passage {
  Page* page = nullptr;
  std::size_t first = 0, count = 0;
};

struct Line {
  template <typename Content, typename... Members>
  Line(std::uint32_t own_level, std::in_place_type_t<Content> type, Members&&... members)
      : level(own_level), content(type, std::forward<Members>(members)...) {}

  /// How many objects are above it.
  std::uint32_t level;
  /// A passage stands in for a step that was put off.
  std::variant<NewObject, Shown, Drawn, const Passage*> content;
};

struct Page {
  static constexpr std::size_t line_count = 1024;

  std::vector<Line> lines;
  std::forward_list<Passage> put_off;
  Page* next = nullptr;
  std::size_t read_count = 0;
};

/// Room for lines, kept from one derivation for the next: to get it from the system anew takes longer than to fill it.
using BlankPages = std::vector<std::vector<Line>>;

class Transcript {
 public:
  struct Root {
    Passage passage;
    Reports reports;
  };

  explicit Transcript(BlankPages& blanks) : blanks_(blanks) {}

  /// Safe on several threads.
  Page* add_page();
  /// Gives each line of the passage to `visit` in the order written, and with them those of the steps that were put
  /// off. Lines can be read only once: their memory goes while that of the objects comes.
  void read(const Passage& passage, const std::function<void(Line&)>& visit);

  std::vector<Root> roots;

 private:
  void recycle(Page& page);

  BlankPages& blanks_;
  std::mutex adding_;
  std::deque<Page> pages_;
};

/// One thread's place in a transcript.
class Scribe {
 public:
  explicit Scribe(Transcript& transcript) : transcript_(transcript), page_(transcript.add_page()) {}

  void start_passage() { passage_ = {page_, page_->lines.size(), 0}; }
  const Passage& passage() const { return passage_; }

  template <typename Content, typename... Members>
  Content& write(std::uint32_t level, Members&&... members) {
    Line& line = page_->lines.emplace_back(level, std::in_place_type<Content>, std::forward<Members>(members)...);
    ++passage_.count;
    if (page_->lines.size() == Page::line_count) page_ = page_->next = transcript_.add_page();
    return std::get<Content>(line.content);
  }
  /// Refers to a passage that will be written later, and gives that.
  Passage* leave_gap(std::uint32_t level) {
    Passage* later = &page_->put_off.emplace_front();
    write<const Passage*>(level, later);
    return later;
  }

 private:
  Transcript& transcript_;
  Page* page_;
  Passage passage_;
};

}  // namespace pfl
