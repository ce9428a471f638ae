// What a derivation has made, before it is put in the scene. Tasks write it side by side, yet it reads as written.
#pragma once

#include <deque>
#include <forward_list>
#include <variant>

#include "runtime/derive/grammar/step.h"
#include "runtime/derive/lsystem/drawing.h"
#include "runtime/scene/reports.h"

namespace pfl {

/// The part of a piece that can be seen.
struct Shown {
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
};

struct Drawn {
  Frame frame;
  const Drawing* drawing;
  std::uint64_t key;
};

struct Chapter;

/// The lines for one step, and all that came of it.
struct Passage {
  Chapter* chapter = nullptr;
  std::size_t begin = 0, end = 0;
};

struct Line {
  /// How many objects are above it, not counting the group.
  std::uint32_t level;
  /// A passage stands in for a step that was put off.
  std::variant<NewObject, Shown, Drawn, const Passage*> content;
};

/// What one task wrote.
struct Chapter {
  std::vector<Line> lines;
  std::forward_list<Passage> put_off;
  /// Of its own passages. The reader frees the lines after the last.
  std::size_t unread_count = 0;
};

struct Transcript {
  struct Root {
    Passage passage;
    Reports reports;
  };

  std::deque<Chapter> chapters;
  std::vector<Root> roots;
};

}  // namespace pfl
