#include "runtime/scene/history.h"

#include <algorithm>
#include <array>

namespace pfl {

std::string_view name_of(Deed deed) {
  constexpr std::array names{"added", "removed", "moved", "reshaped", "repainted", "relabelled"};
  return names[static_cast<std::size_t>(deed)];
}

void History::start(const Scene& scene) {
  scene_ = &scene;
  unclaimed_ = static_cast<ObjectId>(scene.id_count());
}

History::Chain History::chain_of(Link link) {
  const auto [entry, is_new] = chains_.try_emplace(std::move(link), static_cast<Chain>(links_.size()));
  if (is_new) links_.push_back(entry->first);
  return entry->second;
}

void History::turn_to(Chain next) {
  const auto count = static_cast<ObjectId>(scene_->id_count());
  if (count > unclaimed_) makers_[std::exchange(unclaimed_, count)] = present_;
  present_ = next;
}

void History::enter(Author filter) { turn_to(chain_of({present_, std::move(filter)})); }

void History::leave() { turn_to(links_[present_].outer); }

void History::move_to(const std::string& file, std::size_t line) {
  if (links_[present_].author.line == line && links_[present_].author.file == file) return;
  Link moved = links_[present_];
  moved.author.file = file;
  moved.author.line = line;
  turn_to(chain_of(std::move(moved)));
}

void History::note(ObjectId id, Deed deed, Chain chain) {
  const std::lock_guard lock(noting_);
  std::vector<Chain>& chains = notes_[{id, deed}];
  // Chains are numbered as they first occur, so this is their order in time, whichever thread comes first.
  if (const auto place = std::ranges::lower_bound(chains, chain); place == chains.end() || *place != chain)
    chains.insert(place, chain);
}

void History::note_rule(ObjectId id, const Author& rule) { rules_[id] = chain_of({0, rule}); }

Authors History::spelled_out(Chain chain) const {
  Authors authors;
  for (; chain != 0; chain = links_[chain].outer) authors.push_back(links_[chain].author);
  std::ranges::reverse(authors);
  return authors;
}

std::vector<Authors> History::makers_of(const Scene& scene, ObjectId id) const {
  const auto after = makers_.upper_bound(id);
  if (after == makers_.begin() || id >= unclaimed_) return {};
  const auto& [first, chain] = *std::prev(after);
  Authors authors = spelled_out(chain);
  const auto outer_count = std::ssize(authors);
  for (ObjectId at = id; at != no_id && at >= first; at = scene[at].parent) {
    const auto rule = rules_.find(at);
    if (rule == rules_.end()) continue;
    const Author& author = links_[rule->second].author;
    if (std::ranges::count(authors, author) == 0) authors.insert(authors.begin() + outer_count, author);
  }
  return {std::move(authors)};
}

std::vector<Authors> History::authors_of(const Scene& scene, ObjectId id, Deed deed) const {
  if (deed == Deed::Added) return makers_of(scene, id);
  for (; id != no_id; id = scene[id].parent) {
    for (ObjectId holder = id; holder != no_id; holder = scene[holder].group) {
      const auto found = notes_.find({holder, deed});
      if (found == notes_.end()) continue;
      std::vector<Authors> all(found->second.size());
      std::ranges::transform(found->second, all.begin(), [this](Chain chain) { return spelled_out(chain); });
      return all;
    }
    // These two are done to each object by itself.
    if (deed == Deed::Repainted || deed == Deed::Relabelled) break;
  }
  return {};
}

}  // namespace pfl
