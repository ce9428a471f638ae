#include "runtime/derive/grammar/successor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/derive/appearance.h"
#include "runtime/derive/choice.h"
#include "runtime/derive/grammar/attributes.h"

namespace pfl {
namespace {

std::size_t byte_size(const Polyhedron& polyhedron) {
  std::size_t bytes = sizeof(Polyhedron);
  for (const Face& face : polyhedron.faces)
    for (const auto& ring : face.rings) bytes += sizeof(Face) + sizeof(decltype(ring)) + ring.size() * sizeof(Vec3);
  return bytes;
}

void freeze(Heap& heap, const Type* type, const Slot* value) {
  for (const std::uint32_t offset : type->ref_offsets) heap.freeze(value[offset].cell);
}

/// As `slice`, but in place: most forms fill their scopes, and a copy would cost more than the cut.
bool narrow(Form& form, int axis, const Stretch& stretch) {
  if (form.faces) {
    std::optional<Form> part = slice(form, axis, stretch.from, stretch.to);
    if (part) form = std::move(*part);
    return part.has_value();
  }
  form.frame.origin += form.frame.axes[axis] * stretch.from;
  form.size[axis] = stretch.to - stretch.from;
  form.is_centered = {};
  return true;
}

}  // namespace

bool Successor::rewrite(Step& step) {
  const Production* production = &step.generator.table->axiom;
  if (step.kind == Step::Kind::Symbol) {
    Slot closure{};
    Slot* arguments = step.arguments.empty() ? &closure : step.arguments.data();
    worker_.focus = {.piece = &step.piece, .neighbours = worker_.focus.neighbours};
    production =
        choose(worker_, step.generator, step.info().productions, step.key, [&](const auto&) { return arguments; });
  }
  if (production) perform(step, *production);
  return production != nullptr;
}

void Successor::perform(Step& step, const Production& production) {
  generator_ = step.generator;
  piece_ = std::move(step.piece);
  keys_ = {step.key};
  depth_ = step.depth + 1;
  level_ = step.level + (step.made_class() ? 1 : 0);
  charged_faces_ = nullptr;
  if (!step.made_class()) ledger_.release(step.bytes);
  ledger_.rule = {generator_.table, &production};
  if (!production.body) return;

  Slot closure{};
  std::vector<Slot> arguments = std::move(step.arguments);
  worker_.focus = {.piece = &piece_, .edited = &piece_, .successor = this, .neighbours = worker_.focus.neighbours};
  worker_.start_stream(keys_.base);
  worker_.call(generator_, *production.body, arguments.empty() ? &closure : arguments.data(), nullptr);
}

Step& Successor::add_step(Step::Kind kind, const Generator& generator, SymbolId symbol) {
  Step& step =
      steps_.emplace_back(piece_, generator, keys_.next(), depth_, level_, kind, symbol, ledger_.rule.production->place,
                          arguments_, nullptr, sizeof(Step) + arguments_.size() * sizeof(Slot));
  if (const Polyhedron* faces = piece_.form.faces.get(); faces && std::exchange(charged_faces_, faces) != faces)
    step.bytes += byte_size(*faces);
  ledger_.count(step);
  return step;
}

void Successor::add_argument(const Type* type, const Slot* value) {
  freeze(worker_.context.heap(), type, value);
  if (arguments_.empty()) arguments_.emplace_back();
  arguments_.insert(arguments_.end(), value, value + type->width());
}

void Successor::name_object(std::string_view name) {
  ledger_.use(sizeof(Labels) + name.size());
  (labels_ ? *labels_ : labels_.emplace()).name = name;
}

void Successor::label_object(AttributeId attribute, Datum value) {
  ledger_.use(sizeof(Labels) + sizeof(Datum));
  (labels_ ? *labels_ : labels_.emplace()).attributes.emplace_back(attribute, std::move(value));
}

const Labels* Successor::take_labels() {
  return labels_ ? worker_.keep(*std::exchange(labels_, std::nullopt)) : nullptr;
}

void Successor::add_symbol(SymbolId symbol) {
  add_step(Step::Kind::Symbol, generator_, symbol).labels = take_labels();
  arguments_.clear();
}

void Successor::hand_over(const Generator& generator) {
  worker_.context.heap().freeze(generator.closure);
  add_step(Step::Kind::Start, generator);
}

void Successor::keep() { add_step(Step::Kind::Keep, generator_); }

Step Successor::start_of(const Generator& generator, const Piece& piece) {
  worker_.context.heap().freeze(generator.closure);
  return {.piece = piece, .generator = generator, .key = keys_.next(), .depth = depth_};
}

void Successor::restore() {
  piece_ = std::move(saved_.back());
  saved_.pop_back();
}

void Successor::set_attribute(std::int64_t id, const Type* type, const Slot* value) {
  freeze(worker_.context.heap(), type, value);
  ledger_.use(2 * sizeof(AttributeLink) + type->width() * sizeof(Slot));
  piece_.attributes = worker_.keep(
      AttributeLink{id, {value, value + type->width()}, std::exchange(is_default_next_, false), piece_.attributes});
}

// ---- Splits and components

void Successor::add_part(SplitPart::Kind kind, double size) {
  parts_.push_back({.kind = kind, .size = checked_split_size(size), .number = part_count_++});
}

void Successor::open_repeat() {
  open_repeats_.push_back(parts_.size());
  parts_.push_back({.kind = SplitPart::Kind::Repeat});
}

void Successor::close_repeat() {
  const std::size_t repeat = open_repeats_.back();
  open_repeats_.pop_back();
  parts_[repeat].inner_count = static_cast<std::uint32_t>(parts_.size() - repeat - 1);
}

void Successor::prepare_division() {
  is_dissolved_ = piece_.insert != nullptr;
  if (!is_dissolved_) return;
  save();
  dissolve_insert(piece_);
}

void Successor::check_divisible(std::string_view verb) const {
  // What an offset has shrunk to nothing has no size either, and just gives no pieces.
  if (piece_.form.size == Vec3(0) && !piece_.form.faces)
    throw Error(fmt::format("{} has only a point to {}", ledger_.rule_name(), verb),
                "give `spawn` a shape, as in `on = rect(10, 8)`, or give the scope a size first");
}

void Successor::split(int axis, std::optional<std::string_view> snap, std::optional<double> reach) {
  prepare_division();
  check_divisible("split");
  if (reach && (std::isnan(*reach) || *reach < 0)) fail("the reach of a split must be 0 or more, but is {}", *reach);
  const double length = piece_.form.size[axis];
  if (length == 0 && piece_.form.size != Vec3(0)) {
    std::vector<std::string>& warnings = worker_.context.warnings;
    const std::string warning = fmt::format("{} splits a shape along {}, in which it is flat, and so leaves nothing",
                                            ledger_.rule_name(), "xyz"[axis]);
    if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
  }
  const std::size_t first = stretches_.size();
  const bool is_one_repeat = parts_.size() > 1 && parts_[0].inner_count + 1 == parts_.size();
  if (snap && !reach && is_one_repeat) {
    lay_out_between_planes(axis, *snap);
  } else {
    lay_out(parts_, length, {0, length}, worker_.context.budget(), stretches_);
    if (snap) snap_cuts(first, axis, *snap, reach);
  }
  parts_.clear();
  start_loop(axis, first, std::exchange(part_count_, 0));
}

void Successor::lay_out_between_planes(int axis, std::string_view label) {
  const double length = piece_.form.size[axis];
  std::vector<double> ends = worker_.focus.neighbours->planes_across(piece_, axis, label);
  ends.push_back(length);
  for (double from = 0; const double to : ends)
    lay_out(parts_, length, {std::exchange(from, to), to}, worker_.context.budget(), stretches_);
}

void Successor::snap_cuts(std::size_t first, int axis, std::string_view label, std::optional<double> reach) {
  const std::span<Stretch> own = std::span(stretches_).subspan(first);
  std::vector<double> cuts;
  for (const Stretch& stretch : own)
    if (stretch.to < piece_.form.size[axis]) cuts.push_back(stretch.to);
  worker_.focus.neighbours->snap(piece_, axis, label, reach, cuts);
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    own[i].to = cuts[i];
    if (i + 1 < own.size()) own[i + 1].from = cuts[i];
  }
  const auto empty = std::ranges::remove_if(own, [](const Stretch& stretch) { return stretch.to <= stretch.from; });
  stretches_.resize(stretches_.size() - empty.size());
}

void Successor::take_apart(Component kind) {
  prepare_division();
  if (kind != Component::Vertices) check_divisible("take apart");
  const std::size_t first = components_.size();
  pfl::take_apart(piece_.form, kind, selectors_, piece_.site->streets, components_);
  const std::span<const Selector> face_selectors(selectors_.data(), kind == Component::Faces ? selectors_.size() : 0);
  start_loop(std::nullopt, first, selectors_.size(), ledger_.add_mass(worker_, piece_, face_selectors));
  selectors_.clear();
}

void Successor::start_loop(std::optional<int> axis, std::size_t first, std::size_t part_count, const MassLink* mass) {
  const std::uint64_t key = keys_.next();
  loops_.emplace_back(std::move(piece_), keys_, key, axis, first, first, turns_.size(), mass, is_dissolved_);
  turns_.resize(turns_.size() + part_count);
}

std::int64_t Successor::next_piece() {
  Loop& loop = loops_.back();
  const std::int64_t part = loop.axis ? next_stretch(loop) : next_component(loop);
  if (part >= 0) {
    const auto number = static_cast<std::uint64_t>(part);
    // By its part, so that a door keeps its draws when the repeat before it gets one more window.
    keys_ = {hash_combine(loop.key, number << 32U | turns_[loop.first_turn + number]++)};
    return part;
  }
  loop.axis ? stretches_.resize(loop.first) : components_.resize(loop.first);
  turns_.resize(loop.first_turn);
  piece_ = std::move(loop.whole);
  if (loop.is_dissolved) restore();
  keys_ = loop.outer_keys;
  loops_.pop_back();
  return -1;
}

std::int64_t Successor::next_stretch(Loop& loop) {
  while (loop.next < stretches_.size()) {
    const auto index = static_cast<std::uint32_t>(loop.next - loop.first);
    const Stretch& stretch = stretches_[loop.next++];
    piece_ = loop.whole;
    if (!narrow(piece_.form, *loop.axis, stretch)) continue;
    piece_.split = {index, static_cast<std::uint32_t>(stretches_.size() - loop.first)};
    return stretch.part;
  }
  return -1;
}

std::int64_t Successor::next_component(Loop& loop) {
  if (loop.next == components_.size()) return -1;
  const auto index = static_cast<std::uint32_t>(loop.next - loop.first);
  SelectedForm& component = components_[loop.next++];
  piece_ = loop.whole;
  piece_.form = std::move(component.form);
  piece_.comp = {index, static_cast<std::uint32_t>(components_.size() - loop.first)};
  if (loop.mass) piece_.masses = loop.mass;
  return static_cast<std::int64_t>(component.selector);
}

}  // namespace pfl
