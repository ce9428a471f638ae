// Stands between a running script and the scene. Whatever changes an object asks here first, so that locks, strengths
// and the care for colliders hold in every filter, whoever wrote it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "runtime/base/diagnostic.h"
#include "runtime/direction/directions.h"
#include "runtime/math/random.h"
#include "runtime/scene/roles.h"

namespace pfl {

class History;

enum class Change : std::uint8_t {
  /// Of its own materials, light or camera.
  Paint,
  /// Of its mesh, and perhaps of all below it.
  Reshape,
  Move,
  Remove,
  /// Of its name or class, which give it its role.
  Rename,
  SetAttribute,
};

class Director {
 public:
  Director(Scene& scene, RandomStreams& streams, Directions directions);

  /// From here on, it notes there who changes what. The history must outlive the run.
  void keep(History& history);
  /// Null unless one is kept.
  History* history() const { return history_; }

  /// A change that is not allowed is left out, and the script goes on.
  bool allows(Change change, ObjectId id);
  /// The same for a change that may come to nothing, which is therefore not noted in the history.
  bool allows_attempt(Change change, ObjectId id);
  /// For what has come of an attempt.
  void note(Change change, ObjectId id) const;
  /// If that is allowed, calls `movement`, and takes along the colliders and the like of all that it has moved.
  void move(ObjectId id, const std::function<void()>& movement);
  /// If that is allowed, removes the object with its colliders and the like.
  void remove(ObjectId id);
  /// For an object that a builtin has found to go with a change that was allowed.
  void remove_unasked(ObjectId id);
  /// Call after adding an object. One that may not be there lasts until its filter ends, so that the script can go on.
  void note_added(ObjectId id);
  /// The same for one that is put on `base`, wherever it hangs in the tree.
  void note_put_on(ObjectId id, ObjectId base);
  /// Whether things may be put on the object.
  bool can_bear(ObjectId id) const { return scene_[id].role == Role::Visible && is_open(id); }

  /// The calls of filters and the loops over objects, each of which has a random stream. `name` is a `hash_text`.
  void enter(std::uint64_t name, ObjectId target);
  void leave();
  /// Starts an object's turn in the loop entered last. `is_named` if that asks for a class other than `Object`.
  void visit(ObjectId id, bool is_named, bool may_repeat);

  /// How strongly the running filter is to act on an object, beyond what its callers have put into its arguments.
  double strength(ObjectId id) const;
  /// Those that the running filters have on an object.
  Masks masks(ObjectId id) const;
  /// What to multiply the running filter's `amount` by, for the object whose turn it is.
  double amount_factor() const { return factor_if(StrengthUse::Amount, subject()); }
  /// What to multiply a change by: 1, unless the running filter has no way to take a strength.
  double change_factor(ObjectId id) const { return id < loaded_count_ ? factor_if(StrengthUse::Changes, id) : 1; }
  /// The same for the cover of paint. An `amount` has only the strength of the object whose turn it is, so what is
  /// weaker than that gets thinner paint.
  double cover_factor(ObjectId id) const;
  /// Whether the arguments of the running filter have been multiplied by a strength.
  bool has_scaled_arguments() const { return callers_strength() != 1; }

  /// Call when the script has ended well.
  void finish(Diagnostics& diagnostics);
  /// Does to a copy of the scene what `finish` will do to the scene.
  void tidy(Scene& copy) const;

 private:
  struct Frame {
    std::uint64_t name;
    /// Null for a loop.
    const DirectedFilter* filter;
    /// The target, or the object whose turn it is.
    ObjectId subject;
    bool is_named = false, has_visited = false;
    /// The script's streams, while those of a seeded object stand in for them.
    std::unique_ptr<RandomStreams> set_aside;
  };
  /// Of all calls of one filter from outside any other.
  struct Outcome {
    bool has_tried = false, has_changed = false;
    /// By the name of a loop.
    std::map<std::uint64_t, bool> has_visited;
  };

  ObjectId subject() const { return frames_.empty() ? Scene::root : frames_.back().subject; }
  /// The object itself or, if the script made it, the loaded one that it hangs from.
  ObjectId loaded_base(ObjectId id) const;
  bool is_held(ObjectId id) const;
  bool is_open(ObjectId id) const;
  bool holds_held(ObjectId id);
  bool directions_allow(Change change, ObjectId id);
  bool role_allows(Change change, ObjectId id);
  bool record(bool is_allowed);
  double product_of_strengths(std::size_t filter_count, ObjectId id) const;
  double callers_strength() const;
  double factor_if(StrengthUse use, ObjectId id) const;
  /// Those whose owner or follower, but not both, is within the object. With each, whether that is the owner.
  std::vector<std::pair<Attachment, bool>> attachments_across(ObjectId id);
  const std::multimap<ObjectId, Attachment>& attachments();
  void start_seeded_stream();
  void end_seeded_stream();
  void discard_unwanted();

  Scene& scene_;
  RandomStreams& streams_;
  Directions directions_;
  History* history_ = nullptr;
  std::size_t loaded_count_;
  bool has_strengths_ = false, has_seeds_ = false;

  std::vector<Frame> frames_;
  /// Indices of the frames that are filters.
  std::vector<std::size_t> filter_frames_;
  std::map<std::string, Outcome> outcomes_;
  Outcome* outcome_ = nullptr;
  /// By owner, and again by follower.
  std::optional<std::multimap<ObjectId, Attachment>> attachments_;
  /// How many objects there were when those were found, and how many have been looked at for a role.
  std::size_t attached_count_ = 0;
  ObjectId scanned_count_ = 0, last_with_role_ = no_id;
  std::map<std::uint64_t, std::uint64_t> seeded_visits_;
  std::vector<ObjectId> unwanted_;
  /// The first collider or helper that the script seemed to mean, and could not change.
  std::optional<ObjectId> spared_;
};

}  // namespace pfl
