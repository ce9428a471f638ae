#include "runtime/derive/lsystem/turtle.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/derive/lsystem/turtle_bearing.h"
#include "runtime/derive/lsystem/turtle_commands.h"
#include "runtime/derive/lsystem/turtle_pen.h"
#include "runtime/math/directions.h"
#include "runtime/math/transform.h"

namespace pfl {
namespace {

using namespace turtle;
using Kind = Operand::Kind;

/// Of a bare `!`. Two such branches have about the cross-section of their parent.
constexpr double narrowing = 0.7;
/// No sum of such numbers is too large for a file's 32-bit floats.
constexpr double largest_parameter = 1e15;

/// A symbol with its parameters, which are checked as they are read.
struct Order {
  const SymbolInfo& symbol;
  const Command& command;
  const Slot* values;
  double share;
  std::uint64_t key;

  const Operand& operator[](std::size_t index) const { return command.operands[index]; }
  const Slot* slots(std::size_t index) const { return values + command.operands[index].offset; }

  double checked(double value) const {
    if (!(std::abs(value) <= largest_parameter)) refuse(value);
    return value;
  }
  [[noreturn]] void refuse(double value) const {
    fail("the turtle cannot follow `{}` with a parameter of {}", symbol.name, format_float(value));
  }
  double number(std::size_t index) const {
    return checked((*this)[index].is(Kind::Int) ? static_cast<double>(slots(index)->integer) : slots(index)->real);
  }
  double width(std::size_t index) const {
    const double value = number(index);
    if (value < 0) fail("the width that `{}` sets cannot be negative, but is {}", symbol.name, format_float(value));
    return value;
  }
  Vec3 vector(std::size_t index) const {
    return {checked(slots(index)[0].real), checked(slots(index)[1].real), checked(slots(index)[2].real)};
  }
};

/// All that `[` saves. It is in the frame that the turtle started in.
struct State {
  Vec3 position{0};
  Bearing bearing;
  double width = 0;
  /// The tropism times the susceptibility.
  Vec3 pull{0};
  Ink ink;
  /// Among the `materials` of the settings.
  std::size_t listed_material = 0;
};

/// Exact when nothing is growing.
template <typename T>
T part_way(const T& from, const T& to, double share) {
  return share == 1 ? to : from + (to - from) * share;
}

}  // namespace

class Turtle::Walk {
 public:
  Walk(Worker& worker, const GeneratorTable& table, const GrowthSettings& settings, const Piece& start, Task task)
      : worker_(worker),
        table_(table),
        settings_(settings),
        frame_(pivot_frame(start.form)),
        to_world_(start.site ? start.site->to_world * frame_.matrix() : frame_.matrix()),
        from_world_(is_finite(glm::inverse(to_world_)) ? glm::inverse(to_world_) : Mat4(1)),
        is_drawing_(task == Task::Draw),
        default_angle_(Angle::of(settings.angle)),
        canvas_(worker.context.budget()),
        lines_(canvas_, worker.context.budget(), settings.sides),
        polygons_(canvas_, worker.context.budget()) {
    for (const SymbolInfo& symbol : table.symbols) commands_.push_back(command_for(symbol));
    state_.width = settings.width;
    set_tropism(settings.tropism, settings.susceptibility, 1);
    if (!is_drawing_) return;
    for (const Material& material : settings.materials) listed_materials_.push_back(canvas_.number_of(material));
    if (listed_materials_.empty()) canvas_.number_of(worker.scene.material(Scene::default_material));
  }

  void follow(SymbolId symbol, const Slot* values, double share, std::uint64_t key) {
    const Order order{table_.symbols[symbol], commands_[symbol], values, share, key};
    switch (order.command.action) {
      case Action::Nothing: break;
      case Action::Draw:
      case Action::DrawUnmarked:
      case Action::Move: advance(order); break;
      case Action::Turn: state_.bearing.turn_left(angle_of(order)); break;
      case Action::Pitch: state_.bearing.pitch_up(angle_of(order)); break;
      case Action::Roll: state_.bearing.roll_left(angle_of(order)); break;
      case Action::TurnAround: state_.bearing.turn_left(share == 1 ? Angle{-1, 0} : Angle::of(180 * share)); break;
      case Action::Level: state_.bearing.roll_towards(local_direction({0, 1, 0}), share); break;
      case Action::Aim: aim(order); break;
      case Action::SetTropism: set_tropism(order.vector(0), order.number(1), share); break;
      case Action::Save: save(); break;
      case Action::Restore: restore(); break;
      case Action::SetWidth: set_width(order); break;
      default:
        if (is_drawing_) decorate(order);
    }
  }

  Pose pose() const {
    const auto world = [&](const Vec3& axis) { return unit_or(Mat3(to_world_) * axis, axis); };
    const auto& [heading, left, up] = state_.bearing;
    return {transform_point(to_world_, state_.position), world(heading), world(left), world(up), state_.width,
            static_cast<std::int64_t>(saved_.size())};
  }

  Drawing finish() {
    lines_.end_lines(0);
    // A cut may have taken the `}`.
    while (polygons_.is_open()) polygons_.close(state_.ink);
    return canvas_.finish();
  }

 private:
  /// What leaves the turtle's pose as it is.
  void decorate(const Order& order) {
    const Action action = order.command.action;
    if (action == Action::OpenPolygon) polygons_.open(state_.bearing.heading);
    if (action == Action::MarkCorner) polygons_.mark(state_.position);
    if (action == Action::ClosePolygon) close_polygon();
    if (order.share <= 0) return;
    if (action == Action::Paint) paint(order);
    if (action == Action::PlaceShape || action == Action::PlaceAsset) place(order);
    if (action == Action::HandOver)
      canvas_.add_hand_over({worker_.context.tables().generator_in(order.values),
                             {frame_.place(state_.position), frame_.axes * state_.bearing.axes()},
                             order.key});
  }

  Vec3 local_direction(const Vec3& world) const { return unit_or(Mat3(from_world_) * world, Vec3(0)); }

  Angle angle_of(const Order& order) const {
    const bool is_stated = order[0].is_number();
    if (!is_stated && order.share == 1) return default_angle_.times_sign(order.command.sign);
    return Angle::of((is_stated ? order.number(0) : settings_.angle) * order.share).times_sign(order.command.sign);
  }

  void advance(const Order& order) {
    const LineJoint from{state_.position, order.checked(state_.width)};
    const bool has_goal = order[0].is(Kind::Vector);
    if (has_goal) {
      state_.position = part_way(from.position, transform_point(from_world_, order.vector(0)), order.share);
    } else {
      state_.position += state_.bearing.heading *
                         ((order[0].is_number() ? order.number(0) : order.checked(settings_.step)) * order.share);
    }
    const Action action = order.command.action;
    if (is_drawing_ && action != Action::DrawUnmarked) polygons_.trace(from.position, state_.position);
    if (action == Action::Move) return;

    const bool tapers = order[1].is_number();
    const LineJoint to{state_.position, tapers ? order.width(1) : from.width};
    state_.width = part_way(from.width, to.width, order.share);
    if (is_drawing_) lines_.draw({from, to, state_.bearing.left, state_.ink, tapers, order.share}, saved_.size());
    if (!has_goal && state_.pull != Vec3(0)) state_.bearing.bend(state_.pull * order.share);
  }

  void aim(const Order& order) {
    const Vec3 heading = local_direction(order.vector(0));
    if (heading == Vec3(0)) fail("the turtle cannot follow `$` with a heading of no length");
    state_.bearing.aim(heading, order.share);
    if (order[1].is(Kind::Vector)) state_.bearing.roll_towards(local_direction(order.vector(1)), order.share);
  }

  void set_tropism(const Vec3& world, double susceptibility, double share) {
    state_.pull = part_way(state_.pull, local_direction(world) * (glm::length(world) * susceptibility), share);
  }

  void set_width(const Order& order) {
    state_.width =
        part_way(state_.width, order[0].is_number() ? order.width(0) : state_.width * narrowing, order.share);
  }

  void save() {
    if (saved_.size() == saved_.capacity())
      worker_.context.budget().check_room(2 * saved_.size(), sizeof(State), "open branches");
    saved_.push_back(state_);
  }

  void restore() {
    if (saved_.empty()) throw InternalError("the turtle was given a `]` without a `[`");
    lines_.end_lines(saved_.size());
    state_ = saved_.back();
    saved_.pop_back();
  }

  void close_polygon() {
    if (!polygons_.is_open())
      throw Error("the turtle came to a `}` with no polygon open", "a `{` must come before it in the word");
    polygons_.close(state_.ink);
  }

  void paint(const Order& order) {
    if (order[0].is(Kind::Missing) && !listed_materials_.empty())
      take_listed(std::min(state_.listed_material + 1, listed_materials_.size() - 1));
    for (std::size_t i = 0; i < order.command.operands.size(); ++i) {
      if (i == 0 && order[i].is_number()) take_numbered(order.number(i));
      if (order[i].is(Kind::Color)) take_color(order, order.slots(i));
      if (order[i].is(Kind::Material))
        state_.ink.material = canvas_.number_of(worker_.material_in(order[i].type, order.slots(i)));
      if (order[i].is(Kind::Class)) take_class(order, i);
    }
  }

  void take_class(const Order& order, std::size_t index) {
    const auto& classes = worker_.context.tables().all_types->classes();
    state_.ink.made_class = &classes[static_cast<std::size_t>(order.slots(index)->integer)];
    if (index == 0 && order[1].is_number()) take_numbered(order.number(1));
  }

  void take_listed(std::size_t index) {
    state_.listed_material = index;
    state_.ink.material = listed_materials_[index];
  }

  void take_numbered(double number) {
    if (listed_materials_.empty()) return;
    if (number < 0 || number >= static_cast<double>(listed_materials_.size()))
      throw Error(fmt::format("`'({})` asks for a material that `{}` does not have", format_float(number), table_.name),
                  fmt::format("its `materials` are numbered from 0 to {}", listed_materials_.size() - 1));
    take_listed(static_cast<std::size_t>(number));
  }

  void take_color(const Order& order, const Slot* channels) {
    const auto channel = [&](int i) { return std::clamp(order.checked(channels[i].real), 0.0, 1.0); };
    Material material = canvas_.material(state_.ink.material);
    material.color = {channel(0), channel(1), channel(2), channel(3)};
    state_.ink.material = canvas_.number_of(material);
  }

  void place(const Order& order) {
    Vec3 scale(order.share);
    if (order[1].is_number()) scale *= order.number(1);
    if (order[1].is(Kind::Vector)) scale *= order.vector(1);
    if (scale == Vec3(0)) return;
    const Mat3 axes = state_.bearing.axes();
    const Mat4 transform = Frame{state_.position, {axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z}}.matrix();
    if (order.command.action == Action::PlaceShape) {
      canvas_.add_shape(state_.ink, content_of<Geometry>(*order.slots(0)), transform, order.key);
    } else {
      canvas_.add_asset(state_.ink, {content_of<Scene>(*order.slots(0)), transform, order.key});
    }
  }

  Worker& worker_;
  const GeneratorTable& table_;
  const GrowthSettings& settings_;
  Frame frame_;
  Mat4 to_world_, from_world_;
  bool is_drawing_;
  Angle default_angle_;
  /// In step with the table's symbols, and with the settings' materials.
  std::vector<Command> commands_;
  std::vector<std::uint32_t> listed_materials_;

  State state_;
  std::vector<State> saved_;
  Canvas canvas_;
  LinePen lines_;
  PolygonPen polygons_;
};

Turtle::Turtle(Worker& worker, const GeneratorTable& table, const GrowthSettings& settings, const Piece& start,
               Task task)
    : walk_(std::make_unique<Walk>(worker, table, settings, start, task)) {}

Turtle::~Turtle() = default;

void Turtle::follow(SymbolId symbol, const Slot* values, double share, std::uint64_t key) {
  walk_->follow(symbol, values, share, key);
}

Pose Turtle::pose() const { return walk_->pose(); }

Drawing Turtle::finish() { return walk_->finish(); }

}  // namespace pfl
