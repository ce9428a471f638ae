#include "runtime/direction/director.h"

#include <algorithm>
#include <set>
#include <utility>

#include "runtime/base/hash.h"
#include "runtime/math/transform.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/history.h"

namespace pfl {
namespace {

bool is_within(const Scene& scene, ObjectId id, ObjectId top) {
  while (id > top) id = scene[id].parent;
  return id == top;
}

Deed deed_of(Change change) {
  constexpr std::array deeds{Deed::Repainted, Deed::Reshaped,   Deed::Moved,
                             Deed::Removed,   Deed::Relabelled, Deed::Relabelled};
  return deeds[static_cast<std::size_t>(change)];
}

}  // namespace

Director::Director(Scene& scene, RandomStreams& streams, Directions directions)
    : scene_(scene), streams_(streams), directions_(std::move(directions)), loaded_count_(scene.id_count()) {
  for (const auto& [name, filter] : directions_.filters) {
    has_strengths_ |= !filter.strengths.empty();
    has_seeds_ |= !filter.seeds.empty();
  }
}

ObjectId Director::loaded_base(ObjectId id) const {
  while (id >= loaded_count_) id = scene_[id].parent;
  return id;
}

bool Director::is_held(ObjectId id) const {
  if (id >= loaded_count_) return false;
  return (!directions_.access.empty() && directions_.access[id] == Access::Locked) ||
         product_of_strengths(filter_frames_.size(), id) == 0;
}

bool Director::is_open(ObjectId id) const {
  return id >= loaded_count_ ||
         ((directions_.access.empty() || directions_.access[id] == Access::Open) && !is_held(id));
}

bool Director::holds_held(ObjectId id) {
  if (directions_.access.empty() && !has_strengths_) return false;
  return std::ranges::any_of(contents_of(scene_, id), [&](ObjectId within) { return is_held(within); }) ||
         std::ranges::any_of(attachments_across(id),
                             [&](const auto& across) { return across.second && is_held(across.first.follower); });
}

bool Director::directions_allow(Change change, ObjectId id) {
  if (!is_open(id))
    return change == Change::SetAttribute && !is_held(id) && directions_.access[id] == Access::AboveChosen;
  const bool reaches_below = change == Change::Reshape || change == Change::Move || change == Change::Remove;
  return !reaches_below || !holds_held(id);
}

bool Director::role_allows(Change change, ObjectId id) {
  const Role role = scene_[id].role;
  if (role == Role::Visible || change == Change::SetAttribute) return true;
  if (role == Role::LowerDetail) return change != Change::Move && change != Change::Remove;
  const bool is_named =
      std::ranges::any_of(frames_, [&](const Frame& frame) { return frame.is_named && frame.subject == id; });
  const bool is_free = role == Role::VisibleCollider || (is_named && scene_[scene_[id].parent].model == no_id);
  const bool is_taking_away = change == Change::Remove || change == Change::Rename;
  if (is_taking_away && is_named) return true;
  if ((is_taking_away || change == Change::Move) && is_free && !attachments().contains(id)) return true;
  // A loop over every object meets colliders by the way, and that is no mistake.
  if (!spared_ && (is_named || is_taking_away)) spared_ = id;
  return false;
}

bool Director::record(bool is_allowed) {
  if (outcome_) {
    outcome_->has_tried = true;
    outcome_->has_changed |= is_allowed;
  }
  return is_allowed;
}

void Director::keep(History& history) { (history_ = &history)->start(scene_); }

void Director::note(Change change, ObjectId id) const {
  if (history_) history_->note(id, deed_of(change), history_->present());
}

bool Director::allows(Change change, ObjectId id) {
  const bool is_allowed = allows_attempt(change, id);
  if (is_allowed) note(change, id);
  return is_allowed;
}

bool Director::allows_attempt(Change change, ObjectId id) {
  if (!role_allows(change, id)) return false;
  const bool is_allowed = directions_allow(change, id);
  // To set the age of the whole target is not yet to have matched anything.
  return change == Change::SetAttribute && id == Scene::root ? is_allowed : record(is_allowed);
}

const std::multimap<ObjectId, Attachment>& Director::attachments() {
  if (attachments_) return *attachments_;
  attachments_.emplace();
  attached_count_ = scene_.id_count();
  for (const Attachment& one : find_attachments(scene_))
    for (const ObjectId end : {one.owner, one.follower}) attachments_->emplace(end, one);
  return *attachments_;
}

std::vector<std::pair<Attachment, bool>> Director::attachments_across(ObjectId id) {
  for (; scanned_count_ < scene_.id_count(); ++scanned_count_)
    if (scene_[scanned_count_].role != Role::Visible) last_with_role_ = scanned_count_;
  if (last_with_role_ == no_id) return {};
  // The copy of an asset brings its own, which matter only once something moves within that copy.
  if (id != Scene::root && std::min(last_with_role_, scene_[id].parent) >= attached_count_) attachments_.reset();
  if (attachments().empty()) return {};
  std::vector<ObjectId> contents = contents_of(scene_, id);
  std::ranges::sort(contents);
  std::vector<std::pair<Attachment, bool>> across;
  for (const ObjectId within : contents) {
    for (auto [next, end] = attachments_->equal_range(within); next != end; ++next) {
      const bool is_owner = next->second.owner == within;
      const ObjectId other = is_owner ? next->second.follower : next->second.owner;
      if (!scene_[other].is_removed && !std::ranges::binary_search(contents, other))
        across.emplace_back(next->second, is_owner);
    }
  }
  return across;
}

void Director::move(ObjectId id, const std::function<void()>& movement) {
  if (!allows(Change::Move, id)) return;
  const auto across = attachments_across(id);
  std::vector<std::pair<Mat4, Mat4>> before;
  before.reserve(across.size());
  for (const auto& [one, has_owner] : across)
    before.emplace_back(scene_.world_transform(one.owner), scene_.world_transform(one.follower));
  movement();
  for (std::size_t i = 0; i < across.size(); ++i) {
    const auto [owner, follower] = across[i].first;
    const auto& [old_owner, old_follower] = before[i];
    const Mat4 new_owner = scene_.world_transform(owner);
    if (new_owner == old_owner && scene_.world_transform(follower) == old_follower) continue;
    const ObjectId parent = scene_[follower].parent;
    const Mat4 transform =
        parent == scene_[owner].parent && old_owner == old_follower
            ? scene_[owner].transform.matrix()
            : glm::inverse(scene_.world_transform(parent)) * new_owner * glm::inverse(old_owner) * old_follower;
    if (is_finite(transform)) scene_.set_transform(follower, transform);
    note(Change::Move, follower);
  }
}

void Director::remove(ObjectId id) {
  if (!allows(Change::Remove, id)) return;
  const auto across = attachments_across(id);
  scene_.remove(id);
  for (const auto& [one, has_owner] : across)
    if (has_owner && !scene_[one.follower].is_removed) remove_unasked(one.follower);
}

void Director::remove_unasked(ObjectId id) {
  scene_.remove(id);
  note(Change::Remove, id);
}

void Director::note_added(ObjectId id) {
  const ObjectId parent = scene_[id].parent;
  // What a filter adds to the scene as a whole, it adds for the object whose turn it is.
  const ObjectId base = is_within(scene_, subject(), parent) ? subject() : parent;
  const bool is_on_visible = scene_[parent].role == Role::Visible && scene_[base].role == Role::Visible;
  const bool is_on_collider = scene_[base].role != Role::Visible && scene_[base].role != Role::LowerDetail;
  if (is_on_collider && !spared_ && !frames_.empty() && frames_.back().is_named) spared_ = base;
  if (!is_on_visible || !record(!is_held(parent) && is_open(base))) unwanted_.push_back(id);
}

void Director::note_put_on(ObjectId id, ObjectId base) {
  if (!record(can_bear(base) && !is_held(scene_[id].parent))) unwanted_.push_back(id);
}

void Director::discard_unwanted() {
  for (const ObjectId id : std::exchange(unwanted_, {}))
    if (!scene_[id].is_removed) scene_.remove(id);
}

void Director::enter(std::uint64_t name, ObjectId target) {
  streams_.enter(hash_combine(name, scene_[target].identity));
  const auto found = directions_.filters.find(name);
  if (found == directions_.filters.end()) {
    frames_.push_back({name, nullptr, subject()});
    return;
  }
  if (filter_frames_.empty()) outcome_ = &outcomes_[found->second.name];
  filter_frames_.push_back(frames_.size());
  frames_.push_back({name, &found->second, target});
  if (history_) history_->enter({"filter", found->second.name, found->second.file, found->second.line});
  start_seeded_stream();
}

void Director::leave() {
  end_seeded_stream();
  streams_.leave();
  const Frame& frame = frames_.back();
  if (frame.filter) {
    filter_frames_.pop_back();
    if (history_) history_->leave();
    if (filter_frames_.empty()) outcome_ = nullptr;
    if (frames_.size() == 1) discard_unwanted();
  } else if (outcome_ && !outcome_->has_tried) {
    outcome_->has_visited[frame.name] |= frame.has_visited;
  }
  frames_.pop_back();
}

void Director::visit(ObjectId id, bool is_named, bool may_repeat) {
  end_seeded_stream();
  may_repeat ? streams_.revisit(scene_[id].identity) : streams_.visit(scene_[id].identity);
  Frame& frame = frames_.back();
  frame.subject = id;
  frame.is_named = is_named;
  frame.has_visited = true;
  start_seeded_stream();
}

void Director::start_seeded_stream() {
  if (!has_seeds_) return;
  const ObjectId id = subject();
  // Neither the run's seed nor anything outside the filter is in the key, so that the look stays.
  std::optional<std::uint64_t> key;
  for (const Frame& frame : frames_) {
    if (key) key = hash_combine(*key, frame.name);
    if (!frame.filter) continue;
    if (const auto seed = frame.filter->seeds.find(loaded_base(id)); seed != frame.filter->seeds.end())
      key = hash_combine(key.value_or(frame.name), seed->second);
  }
  if (!key) return;
  key = hash_combine(*key, scene_[id].identity);
  frames_.back().set_aside = std::make_unique<RandomStreams>(
      std::exchange(streams_, RandomStreams(hash_combine(*key, seeded_visits_[*key]++))));
}

void Director::end_seeded_stream() {
  if (const auto set_aside = std::move(frames_.back().set_aside)) streams_ = std::move(*set_aside);
}

double Director::product_of_strengths(std::size_t filter_count, ObjectId id) const {
  if (!has_strengths_) return 1;
  double product = 1;
  std::set<const DirectedFilter*> counted;
  for (const std::size_t index : std::span(filter_frames_).first(filter_count)) {
    const DirectedFilter* filter = frames_[index].filter;
    const auto found = filter->strengths.find(loaded_base(id));
    if (found != filter->strengths.end() && counted.insert(filter).second) product *= found->second;
  }
  return product;
}

double Director::callers_strength() const {
  if (!has_strengths_ || filter_frames_.empty()) return 1;
  for (std::size_t count = filter_frames_.size() - 1; count > 0; --count)
    if (frames_[filter_frames_[count - 1]].filter->use != StrengthUse::Changes)
      return product_of_strengths(count, frames_[filter_frames_[count] - 1].subject);
  return 1;
}

double Director::strength(ObjectId id) const {
  const double passed_on = callers_strength();
  const double whole = product_of_strengths(filter_frames_.size(), id);
  return passed_on > 0 ? whole / passed_on : whole;
}

Masks Director::masks(ObjectId id) const {
  Masks all;
  for (const std::size_t index : filter_frames_) {
    const auto& masks = frames_[index].filter->masks;
    const auto found = masks.empty() ? masks.end() : masks.find(loaded_base(id));
    if (found != masks.end() && std::ranges::count(all.sources, found->second) == 0)
      all.sources.push_back(found->second);
  }
  return all;
}

double Director::factor_if(StrengthUse use, ObjectId id) const {
  if (!has_strengths_ || filter_frames_.empty()) return 1;
  return frames_[filter_frames_.back()].filter->use == use ? strength(id) : 1;
}

double Director::cover_factor(ObjectId id) const {
  const double given = amount_factor();
  return change_factor(id) * (given > 0 ? std::min(factor_if(StrengthUse::Amount, id) / given, 1.0) : 1);
}

void Director::tidy(Scene& copy) const {
  for (const ObjectId id : unwanted_)
    if (!copy[id].is_removed) copy.remove(id);
  // Until now the script was free to shape the colliders that it made. A picture must not show them.
  std::vector<Role> roles(copy.vocabulary().class_count());
  for (ClassId id = 0; id < roles.size(); ++id) roles[id] = role_of_class(copy.vocabulary(), id);
  const bool has_roles = std::ranges::any_of(roles, [](Role role) { return role != Role::Visible; });
  for (ObjectId id = 0; has_roles && id < copy.id_count(); ++id)
    if (copy[id].role == Role::Visible) copy.set_role(id, roles[copy[id].class_id]);
}

void Director::finish(Diagnostics& diagnostics) {
  tidy(scene_);
  if (history_) history_->finish();
  if (spared_)
    diagnostics.warning({}, fmt::format("`{}` is a collider or helper, so it was left as it is", scene_[*spared_].name),
                        "none is painted or built upon, and each moves with its object; a query for `Collider | "
                        "Helper` can remove or rename them, and a map can give one another class");
  if (!scene_.document()) return;
  constexpr const char* hint = "`pfl inspect` shows what the objects are taken to be, and --map corrects that";
  for (const auto& [name, outcome] : outcomes_) {
    const bool has_empty_loop = std::ranges::any_of(outcome.has_visited, [](const auto& loop) { return !loop.second; });
    if (!outcome.has_tried && has_empty_loop)
      diagnostics.warning({}, fmt::format("`{}` matched nothing in this scene", name), hint);
    if (outcome.has_tried && !outcome.has_changed)
      diagnostics.warning({}, fmt::format("`{}` matched nothing that it may change", name),
                          "see the map's locks, --only and --except; `pfl inspect` shows the classes, names and ids");
  }
}

}  // namespace pfl
