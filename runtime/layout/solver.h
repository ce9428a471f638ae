// Finds places for things of one class, one after the other. It never moves what it has placed, so asking for more
// keeps what there was. docs/layout.md describes the search.
#pragma once

#include <deque>
#include <map>

#include "runtime/layout/posing.h"

namespace pfl::layout {

struct Request {
  /// Places are on it, or on what stands on it.
  ObjectId target = Scene::root;
  ClassId kind = object_class;
  std::vector<Rule> rules;
  /// Whether the relations of the class count too.
  bool follows_class = true;
  std::uint64_t key = 0;
  /// Taken out of the scene: a thing that is being moved, and what it carries.
  std::vector<ObjectId> absent;
  /// The chance that a thing may be put on that object there.
  std::function<double(ObjectId, const Vec3&)> openness;
};

class Solver {
 public:
  Solver(Venue& venue, Request request);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver() = default;

  /// After it has found none, it looks everywhere again for the next bulk.
  std::optional<Pose> find(const Bulk& bulk);
  /// Call when the thing is in the scene.
  void note_placed(ObjectId id);
  /// Why the last search failed.
  std::string obstacle() const;

 private:
  /// One way to get places.
  struct Source {
    Hosts hosts;
    /// The rule that proposes them, or null for darts anywhere.
    const Rule* rule = nullptr;
    std::unique_ptr<Proposer> proposer;
    bool is_exhausted = false;
  };
  struct Ranked {
    double score;
    Attempt attempt;
  };

  bool lacks_partners(const Rule& rule) const;
  void add_hosts();
  void add_sources(const Partners* partners, bool is_hanging);
  std::unique_ptr<Proposer> proposer_of(const Source& source) const;
  std::optional<Pose> search(Source& source, const Bulk& bulk);
  std::optional<Ranked> consider(Source& source, const Poser& poser);
  Verdict broken_rule(const Source& source, const Bulk& bulk, const Pose& pose) const;
  std::optional<Pose> fit(const Source& source, const Poser& poser, const Attempt& attempt);
  Verdict judge(const Source& source, const Poser& poser, Pose& pose) const;
  void count(const Hindrance& hindrance);

  Venue& venue_;
  Request request_;
  Obstacles obstacles_;
  Dice dice_;
  /// The kinds of support that the class has, which the sources point into.
  std::deque<Partners> usual_hosts_;
  std::vector<Source> sources_;
  std::uint64_t round_ = 0;
  /// Of the last search, by kind and by the rule or class that was in the way.
  std::map<std::pair<Hindrance::Kind, std::uint32_t>, int> hindrances_;
};

}  // namespace pfl::layout
