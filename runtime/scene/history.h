// Which filters, rules and lines of a run have made or changed each object.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/scene/scene.h"

namespace pfl {

enum class Deed : std::uint8_t {
  Added,
  Removed,
  Moved,
  Reshaped,
  Repainted,
  /// Another name, class or attribute.
  Relabelled,
};

/// As reports write it, in lower case.
std::string_view name_of(Deed deed);

struct Author {
  /// `script`, `filter`, `grammar`, `lsystem` or `rule`.
  std::string_view kind = "script";
  std::string name, file;
  /// Of the call that it was making, if that is known, and else of its declaration. 0 for neither.
  std::size_t line = 0;

  auto operator<=>(const Author&) const = default;
};

/// Authors that have called each other, the outermost first.
using Authors = std::vector<Author>;

class History {
 public:
  /// Stands for some `Authors`.
  using Chain = std::uint32_t;

  /// The scene must outlive the run. Its objects so far are nobody's work.
  void start(const Scene& scene);
  void enter(Author filter);
  void leave();
  /// The innermost author is about to make a call there.
  void move_to(const std::string& file, std::size_t line);
  Chain present() const { return present_; }

  /// Objects that are added need no note. Safe on several threads.
  void note(ObjectId id, Deed deed, Chain chain);
  /// For an object that a generator has just made. It holds for those below it that have no note of their own.
  void note_rule(ObjectId id, const Author& rule);
  void finish() { turn_to(0); }

  bool has_own_note(ObjectId id, Deed deed) const { return notes_.contains({id, deed}); }
  /// Who has tried to do that to the object or, if nobody has, to the nearest one that holds it. In order of time.
  std::vector<Authors> authors_of(const Scene& scene, ObjectId id, Deed deed) const;

 private:
  struct Link {
    Chain outer = 0;
    Author author;

    auto operator<=>(const Link&) const = default;
  };

  Chain chain_of(Link link);
  void turn_to(Chain next);
  Authors spelled_out(Chain chain) const;
  std::vector<Authors> makers_of(const Scene& scene, ObjectId id) const;

  const Scene* scene_ = nullptr;
  /// By chain. The first is the script, at no line.
  std::vector<Link> links_{Link()};
  std::map<Link, Chain> chains_;
  Chain present_ = 0;
  /// Who has added the objects from each id on, and the first id that is in none of those runs.
  std::map<ObjectId, Chain> makers_;
  ObjectId unclaimed_ = 0;
  std::map<ObjectId, Chain> rules_;
  std::mutex noting_;
  std::map<std::pair<ObjectId, Deed>, std::vector<Chain>> notes_;
};

}  // namespace pfl
