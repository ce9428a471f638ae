#include "runtime/layout/solver.h"

#include <algorithm>

#include "runtime/base/hash.h"
#include "runtime/base/text.h"
#include "runtime/layout/clearance.h"
#include "runtime/layout/walkways.h"

namespace pfl::layout {
namespace {

using Kind = Hindrance::Kind;

/// In a row, before a source counts as full. Slots are fewer than that, unless they cover a field.
constexpr int most_darts = 600;
constexpr int most_slots = 20'000;
/// With weighted rules, it takes the best of this many, or the first that is nearly perfect.
constexpr int darts_to_choose_from = 96;
constexpr int darts_at_once = 12;
constexpr double nearly_perfect = 0.97;

bool is_mount(const Rule& rule) { return rule.link == Link::On || rule.link == Link::HangingFrom; }

std::string wording_of(Kind kind, std::string_view other) {
  switch (kind) {
    case Kind::Rule: return fmt::format("break the rule {}", other);
    case Kind::Locked: return "be on what is locked or masked";
    case Kind::TooSteep: return "be too steep";
    case Kind::Overhangs: return "overhang the support";
    case Kind::CutsInto: return fmt::format("cut into {}", other);
    case Kind::ShutIn: return fmt::format("be inside {}", other);
    case Kind::InClearance: return fmt::format("be in the clearance of {}", other);
    case Kind::Crowded: return fmt::format("have {} in its own clearance", other);
    case Kind::BlocksTheWay: return "cut off a door or a part of the floor";
  }
  return {};
}

}  // namespace

Solver::Solver(Venue& venue, Request request)
    : venue_(venue), request_(std::move(request)), obstacles_(venue, request_.absent), dice_(request_.key) {
  std::vector<Rule>& rules = request_.rules;
  if (request_.follows_class) add_usual_rules(venue, request_.kind, rules);
  // A wish that no place can meet would only make each search longer.
  std::erase_if(rules, [&](const Rule& rule) { return rule.weight && lacks_partners(rule); });
  add_hosts();
}

bool Solver::lacks_partners(const Rule& rule) const {
  return !is_mount(rule) && !rule.partners.classes.empty() && rule.link != Link::FarFrom &&
         partners_near(obstacles_, request_.target, rule.partners, 0, rule.lengths.x).empty();
}

// The kinds of support are tried in turn, each until it is full.
void Solver::add_hosts() {
  const std::vector<Rule>& rules = request_.rules;
  for (const Rule& rule : rules) {
    if (!is_mount(rule)) continue;
    const bool is_any = std::ranges::count(rule.partners.classes, object_class) > 0;
    add_sources(is_any ? nullptr : &rule.partners, rule.link == Link::HangingFrom);
    if (!rule.weight) return;
  }
  const std::vector<ClassId> below = venue_.related(request_.kind, "On");
  const std::vector<ClassId> above = venue_.related(request_.kind, "HangingFrom");
  const bool has_point = std::ranges::count(rules, Link::At, &Rule::link) > 0;
  if (has_point || !request_.follows_class || (below.empty() && above.empty())) {
    add_sources(nullptr, below.empty() && !above.empty());
    return;
  }
  for (const ClassId kind : below) add_sources(&usual_hosts_.emplace_back(Partners{{kind}}), false);
  for (const ClassId kind : above) add_sources(&usual_hosts_.emplace_back(Partners{{kind}}), true);
  const Traits& target = venue_.traits_of(venue_.scene()[request_.target].class_id);
  if (request_.target != Scene::root && !below.empty() && (!target.is_built_in || target.is_land))
    add_sources(&usual_hosts_.emplace_back(Partners{.objects = {request_.target}}), false);
}

void Solver::add_sources(const Partners* partners, bool is_hanging) {
  Hosts hosts{&obstacles_, request_.target, partners, is_hanging};
  // A balloon does not stick to the side of a ledge, nor a picture to its underside.
  if (std::vector<ClassId> holders = venue_.related(request_.kind, "HangingFrom"); is_hanging && !holders.empty()) {
    const auto is_ceiling = [&](ClassId kind) { return venue_.traits_of(kind).is_ceiling; };
    const auto is_wall = [&](ClassId kind) { return venue_.traits_of(kind).is_wall; };
    const std::span<const ClassId> named = partners ? std::span(partners->classes) : std::span<const ClassId>();
    hosts.has_undersides = std::ranges::any_of(holders, is_ceiling) || std::ranges::any_of(named, is_ceiling);
    hosts.has_sides = !std::ranges::all_of(holders, is_ceiling) || std::ranges::any_of(named, is_wall);
  }
  const bool has_wall = std::ranges::count(request_.rules, Link::Against, &Rule::link) > 0;
  for (const bool is_hard : {true, false}) {
    for (const Link link : {Link::At, Link::Around, Link::Beside, Link::InRows, Link::Under, Link::Near}) {
      for (const Rule& rule : request_.rules) {
        if (rule.link != link || rule.weight.has_value() == is_hard) continue;
        sources_.push_back({hosts, &rule});
        // A row along a wall has to start somewhere.
        if (is_hard && (link != Link::InRows || !has_wall)) return;
      }
    }
  }
  sources_.push_back({hosts});
}

std::unique_ptr<Proposer> Solver::proposer_of(const Source& source) const {
  const std::uint64_t key = hash_combine(request_.key, round_);
  if (!source.rule) return darts_on(source.hosts, key);
  const std::vector<Rule>& rules = request_.rules;
  const auto& [link, partners, lengths, weight, name, score] = *source.rule;
  auto aim = std::ranges::find(rules, Link::Heading, &Rule::link);
  if (aim == rules.end()) aim = std::ranges::find(rules, Link::Facing, &Rule::link);
  switch (link) {
    case Link::At: return darts_at(source.hosts, *partners.point, lengths.x, key);
    case Link::Around: return slots_around(source.hosts, partners, lengths.x, key);
    case Link::Beside: return slots_beside(source.hosts, partners, lengths.x, false, key);
    case Link::InRows:
      if (std::ranges::count(rules, Link::Against, &Rule::link) > 0)
        return slots_beside(source.hosts, {}, lengths.x, true, key);
      return slots_in_rows(source.hosts, lengths, aim == rules.end() ? nullptr : &*aim, key);
    default: return darts_near(source.hosts, partners, link == Link::Near ? std::max(lengths.x, hair) : 0, key);
  }
}

std::optional<Pose> Solver::find(const Bulk& bulk) {
  hindrances_.clear();
  for (Source& source : sources_) {
    if (source.is_exhausted) continue;
    if (!source.proposer) source.proposer = proposer_of(source);
    if (const std::optional<Pose> pose = search(source, bulk)) return pose;
    // Slots that have run out may come back with the next thing.
    source.is_exhausted = !source.proposer->is_spent();
  }
  ++round_;
  for (Source& source : sources_) source = {source.hosts, source.rule};
  return std::nullopt;
}

void Solver::note_placed(ObjectId id) {
  for (Source& source : sources_)
    if (source.proposer) source.proposer->note_placed(id);
}

// Scoring a place is cheap and fitting a thing is not, so the best of a batch is fitted first.
std::optional<Pose> Solver::search(Source& source, const Bulk& bulk) {
  const bool has_slots = source.rule && source.rule->has_slots();
  const bool chooses = !has_slots && std::ranges::any_of(request_.rules, [](const Rule& rule) {
    return rule.weight && !is_mount(rule) && !rule.has_slots();
  });
  const Poser poser{source.hosts, request_.rules, venue_.traits_of(request_.kind), bulk, dice_};
  std::optional<Pose> best;
  double best_score = -1;
  for (int tries = 0; tries < (has_slots ? most_slots : most_darts) && !source.proposer->is_spent();) {
    venue_.scene().budget().poll();
    std::vector<Ranked> batch;
    for (const int end = tries + (chooses ? darts_at_once : 1); tries < end && !source.proposer->is_spent(); ++tries)
      if (std::optional<Ranked> ranked = consider(source, poser)) batch.push_back(*ranked);
    std::ranges::stable_sort(batch, std::greater(), &Ranked::score);
    for (std::size_t i = 0; i < batch.size() && batch[i].score > best_score; ++i) {
      if (const std::optional<Pose> pose = fit(source, poser, batch[i].attempt)) {
        best = pose;
        best_score = batch[i].score;
      }
    }
    if (best && (!chooses || best_score > nearly_perfect || tries >= darts_to_choose_from)) break;
  }
  return best;
}

std::optional<Solver::Ranked> Solver::consider(Source& source, const Poser& poser) {
  const bool has_slots = source.rule && source.rule->has_slots();
  const std::optional<Proposal> proposal = source.proposer->next(poser.bulk);
  if (!proposal) return std::nullopt;
  std::optional<Attempt> attempt = poser.pose_at(*proposal, !has_slots);
  // The wish for a wall gives way to a rule that must hold.
  const auto wishes_for_wall = [](const Rule& rule) { return rule.link == Link::Against && rule.weight; };
  if (attempt && !has_slots && std::ranges::any_of(request_.rules, wishes_for_wall) &&
      broken_rule(source, poser.bulk, attempt->pose))
    attempt = poser.pose_at(*proposal, false);
  if (!attempt && !source.hosts.is_hanging) count({Kind::TooSteep});
  if (!attempt || !source.hosts.is_in_target(attempt->pose.support, attempt->pose.frame[3])) return std::nullopt;
  const bool is_open =
      !request_.openness || dice_.roll() < request_.openness(attempt->pose.support, attempt->pose.frame[3]);
  if (const Verdict verdict = is_open ? broken_rule(source, poser.bulk, attempt->pose) : Hindrance{Kind::Locked}) {
    count(*verdict);
    return std::nullopt;
  }
  double score = 0;
  double total = 0;
  for (const Rule& rule : request_.rules) {
    if (has_slots || !rule.weight || is_mount(rule) || rule.has_slots()) continue;
    score += *rule.weight * obedience(obstacles_, rule, poser.bulk, attempt->pose);
    total += *rule.weight;
  }
  return Ranked{total > 0 ? score / total : 1, *attempt};
}

Verdict Solver::broken_rule(const Source& source, const Bulk& bulk, const Pose& pose) const {
  for (std::uint32_t i = 0; i < request_.rules.size(); ++i) {
    const Rule& rule = request_.rules[i];
    if (rule.weight) continue;
    const bool starts_row = rule.link == Link::InRows && !(source.rule && source.rule->has_slots());
    if (rule.has_slots() ? source.rule != &rule && !starts_row : obedience(obstacles_, rule, bulk, pose) < 1)
      return Hindrance{Kind::Rule, i};
  }
  return std::nullopt;
}

std::optional<Pose> Solver::fit(const Source& source, const Poser& poser, const Attempt& attempt) {
  Verdict verdict;
  for (const double share : {0.0, 0.3, 0.65, 1.0}) {
    Pose pose = attempt.pose;
    pose.frame[3] += Vec4(attempt.retreat * share, 0);
    verdict = judge(source, poser, pose);
    if (!verdict) return pose;
    if (attempt.retreat == Vec3(0) || (verdict->kind != Kind::CutsInto && verdict->kind != Kind::Overhangs)) break;
  }
  count(*verdict);
  return std::nullopt;
}

Verdict Solver::judge(const Source& source, const Poser& poser, Pose& pose) const {
  constexpr double thin = 0.12;
  const Bulk& bulk = poser.bulk;
  const Scene& scene = venue_.scene();
  const auto is_partner = [&](ObjectId id) {
    return source.rule && source.rule->link == Link::Around && source.rule->partners.includes(scene, id);
  };
  Verdict verdict = poser.settle(pose);
  if (!verdict) verdict = obstacles_.collide(bulk, pose.frame);
  if (!verdict && (!pose.is_hanging || bulk.size().z > thin))
    verdict = check_clearances(obstacles_, request_.kind, bulk, pose.frame, is_partner);
  if (!verdict) verdict = broken_rule(source, bulk, pose);
  if (verdict || pose.is_hanging || venue_.traits_at(pose.support).is_furnishing) return verdict;
  return blocks_the_way(obstacles_, {pose.frame, bulk.box}) ? Verdict(Hindrance{Kind::BlocksTheWay}) : std::nullopt;
}

void Solver::count(const Hindrance& hindrance) {
  const Scene& scene = venue_.scene();
  std::uint32_t other = hindrance.other;
  if (hindrance.kind != Kind::Rule && other != no_id) {
    const ObjectId known = classed_holder(scene, other);
    other = known == no_id ? object_class : scene[known].class_id;
  }
  ++hindrances_[{hindrance.kind, other}];
}

std::string Solver::obstacle() const {
  constexpr std::size_t most_named = 3;
  const Vocabulary& vocabulary = venue_.scene().vocabulary();
  for (const Rule& rule : request_.rules)
    if (!rule.weight && lacks_partners(rule))
      return fmt::format("there is nothing in reach for the rule {}", describe(rule, vocabulary));
  const Source& first = sources_.front();
  if (hindrances_.empty()) {
    std::vector<std::string> kinds;
    for (const Source& source : sources_)
      for (std::size_t i = 0; source.hosts.partners && i < source.hosts.partners->classes.size(); ++i)
        if (const std::string name = fmt::format("`{}`", spelling_of(vocabulary, source.hosts.partners->classes[i]));
            std::ranges::count(kinds, name) == 0)
          kinds.push_back(name);
    const auto has_surface = [](const Source& source) { return !patches_of(source.hosts).empty(); };
    if (first.rule && (first.rule->link == Link::At || std::ranges::any_of(sources_, has_surface)))
      return fmt::format("the rule {} offers no more places", describe(*first.rule, vocabulary));
    return fmt::format("there is {} to {}", kinds.empty() ? "nothing" : "no " + list_in_words(kinds, "or"),
                       first.hosts.is_hanging ? "hang from" : "stand on");
  }
  std::vector<std::pair<int, std::string>> reasons;
  int total = 0;
  for (const auto& [what, count] : hindrances_) {
    const auto [kind, other] = what;
    const std::string name = kind == Kind::Rule ? describe(request_.rules[other], vocabulary)
                             : other == no_id   ? ""
                                                : fmt::format("`{}`", spelling_of(vocabulary, other));
    reasons.emplace_back(count, wording_of(kind, name));
    total += count;
  }
  std::ranges::sort(reasons, std::greater());
  std::vector<std::string> named;
  for (std::size_t i = 0; i < std::min(reasons.size(), most_named); ++i)
    named.push_back(fmt::format("{} would {}", reasons[i].first, reasons[i].second));
  const bool is_confined = first.rule && !first.rule->weight && first.rule->has_slots() &&
                           first.rule->link != Link::At && sources_.back().rule == first.rule;
  return fmt::format(
      "of {} {} {}, {}", total, total == 1 ? "place" : "places",
      is_confined ? fmt::format("that the rule {} offers", describe(*first.rule, vocabulary)) : "tried for the next",
      list_in_words(named, "and"));
}

}  // namespace pfl::layout
