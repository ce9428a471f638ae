#include "compiler/embed/host_block.h"

#include <chrono>

#include "compiler/embed/meshes.h"
#include "runtime/base/text.h"
#include "runtime/builtins/scene_marshal.h"

namespace pfl::api {
namespace {

using detail::Access;
using detail::Kind;
using detail::Value;
using Described = detail::Type;

thread_local const Turn* held_turn = nullptr;

const Type* type_of(const Described& described, TypeTable& table) {
  switch (described.kind) {
    case Kind::Void: return table.basic(TypeKind::Void);
    case Kind::Bool: return table.basic(TypeKind::Bool);
    case Kind::Int: return table.basic(TypeKind::Int);
    case Kind::Float: return table.basic(TypeKind::Float);
    case Kind::String: return table.basic(TypeKind::String);
    case Kind::Vec2: return table.vector(2);
    case Kind::Vec3: return table.vector(3);
    case Kind::Vec4: return table.vector(4);
    case Kind::Color: return Marshal<pfl::Color>::type(table);
    case Kind::Object: return table.any_object();
    case Kind::Mesh: return Marshal<Shape>::type(table);
    case Kind::List: return table.list(type_of(*described.item, table));
    case Kind::Optional:
      if (described.item->kind == Kind::Optional) fail("an optional cannot hold another");
      return table.optional(type_of(*described.item, table));
  }
  throw InternalError("a block has a type of an unknown kind");
}

bool holds_objects(const Described* described) {
  return described && (described->kind == Kind::Object || holds_objects(described->item));
}

/// Copies the arguments of one call.
class Reader {
 public:
  Reader(Context& context, std::string_view name) : context_(context), name_(name) {}

  Value read(const Described& described, const Type* type, const Slot* slots) {
    switch (described.kind) {
      case Kind::Void: break;
      case Kind::Bool: return {slots->integer != 0};
      case Kind::Int:
        if (slots->integer < described.least || slots->integer > described.most)
          fail("`{}` takes an int from {} to {} here, not {}", name_, described.least, described.most, slots->integer);
        return {slots->integer};
      case Kind::Float: return {Bitwise<double>::read(context_, type, slots)};
      case Kind::String: {
        const std::string_view text = Marshal<std::string_view>::read(context_, type, slots);
        count(text.size());
        return {std::string(text)};
      }
      case Kind::Vec2: return {Bitwise<Vec2>::read(context_, type, slots)};
      case Kind::Vec3: return {Bitwise<Vec3>::read(context_, type, slots)};
      case Kind::Vec4: return {Bitwise<Vec4>::read(context_, type, slots)};
      case Kind::Color: return {Bitwise<Color>::read(context_, type, slots)};
      case Kind::Object: {
        const Target target = Marshal<Target>::read(context_, type, slots);
        return {Access::object(target.scene, target.id)};
      }
      case Kind::Mesh: {
        const Shape shape = Marshal<Shape>::read(context_, type, slots);
        count(shape->mesh().byte_size());
        return {std::make_shared<Mesh>(public_mesh(shape->mesh(), context_.budget()))};
      }
      case Kind::List: {
        auto* list = cell_in<List>(*slots);
        count(static_cast<std::size_t>(list->length) * sizeof(Value));
        std::vector<Value> items;
        items.reserve(static_cast<std::size_t>(list->length));
        for (std::int64_t i = 0; i < list->length; ++i)
          items.push_back(read(*described.item, type->item(), list->item(i)));
        return {std::move(items)};
      }
      case Kind::Optional:
        if (slots->integer) return read(*described.item, type->item(), slots + 1);
    }
    return {};
  }

 private:
  /// A script's values share their parts, so their copies can be far larger.
  void count(std::size_t bytes) {
    bytes_ += bytes;
    context_.budget().check_room(bytes_, 2, "a copy of these arguments");
    context_.budget().poll();
  }

  Context& context_;
  std::string_view name_;
  std::size_t bytes_ = 0;
};

void write(Context& context, const Described& described, const Type* type, Slot* slots, const Value& value) {
  const auto copy_doubles = [&]<typename T>() { Bitwise<T>::write(context, type, slots, std::get<T>(value.data)); };
  switch (described.kind) {
    case Kind::Void: break;
    case Kind::Bool: slots->integer = std::get<bool>(value.data); break;
    case Kind::Int: slots->integer = std::get<std::int64_t>(value.data); break;
    case Kind::Float: copy_doubles.operator()<double>(); break;
    case Kind::String:
      if (find_invalid_utf8(std::get<std::string>(value.data))) fail("its text is not UTF-8");
      Marshal<std::string>::write(context, type, slots, std::get<std::string>(value.data));
      break;
    case Kind::Vec2: copy_doubles.operator()<Vec2>(); break;
    case Kind::Vec3: copy_doubles.operator()<Vec3>(); break;
    case Kind::Vec4: copy_doubles.operator()<Vec4>(); break;
    case Kind::Color: copy_doubles.operator()<Color>(); break;
    case Kind::Object: {
      const auto& object = std::get<Object>(value.data);
      const pfl::Scene& scene = static_cast<RunContext&>(context).scene;
      if (&Access::scene_of(object) != &scene || Access::id_of(object) >= scene.id_count())
        throw Error("its object is not of this run", "give only objects that are reached from the arguments");
      slots->integer = Access::id_of(object);
      break;
    }
    case Kind::Mesh:
      Marshal<Shape>::write(context, type, slots,
                            shape_of(inner_mesh(*std::get<std::shared_ptr<Mesh>>(value.data), context.budget())));
      break;
    case Kind::List: {
      const auto& items = std::get<std::vector<Value>>(value.data);
      List* list = context.heap().new_list(type, items.size());
      for (const Value& item : items) write(context, *described.item, type->item(), list->item(list->length++), item);
      slots->cell = list;
      break;
    }
    case Kind::Optional:
      std::fill_n(slots, type->width(), Slot{});
      slots->integer = value.data.index() != 0;
      if (slots->integer) write(context, *described.item, type->item(), slots + 1, value);
  }
}

}  // namespace

void call_host(std::string_view name, const std::function<void()>& work) {
  const auto blamed = [&](std::string_view message) { return fmt::format("`{}` failed: {}", name, message); };
  try {
    work();
  } catch (const Failure& failure) {
    throw Error(blamed(failure.errors().at(0).message), failure.errors().at(0).hint);
  } catch (const std::exception& thrown) {
    throw Error(blamed(printable(thrown.what())));
  } catch (...) {
    throw Error(blamed("it threw what is not a std::exception"));
  }
}

Signature HostBlock::types(TypeTable& table) const {
  Signature all{.result = type_of(*block_.result, table)};
  for (const Described* parameter : block_.parameters) all.parameters.push_back(type_of(*parameter, table));
  return all;
}

bool HostBlock::sees_objects() const {
  return holds_objects(block_.result) || std::ranges::any_of(block_.parameters, holds_objects);
}

const Turn* HostBlock::turn_of_this_thread() { return held_turn; }

bool HostBlock::call(Machine* machine, std::uint32_t index, const Slot* arguments, Slot* results) noexcept {
  Context& context = Context::of(machine);
  return context.guard([&] {
    const NativeCall& native = context.tables().native_calls[index];
    const auto& self = static_cast<const HostBlock&>(*static_cast<const HostBuiltin*>(native.state));
    Reader reader(context, native.name);
    std::vector<Value> values;
    values.reserve(native.parameters.size());
    for (std::size_t i = 0; i < native.parameters.size(); ++i) {
      values.push_back(reader.read(*self.block_.parameters[i], native.parameters[i], arguments));
      arguments += native.parameters[i]->width();
    }
    const Value result = self.call_in_turn(values, native.name, context.budget());
    context.budget().poll();
    try {
      write(context, *self.block_.result, native.result, results, result);
    } catch (const Error& error) {
      throw Error(fmt::format("the result of `{}` is refused: {}", native.name, error.what()), error.hint());
    }
  });
}

Value HostBlock::call_in_turn(std::vector<Value>& arguments, std::string_view name, const Budget& budget) const {
  std::unique_lock<Turn> lock;
  if (turn_) {
    // A run that waits for another's slow block can still be cancelled.
    lock = std::unique_lock(*turn_, std::try_to_lock);
    while (!lock.owns_lock() && !lock.try_lock_for(std::chrono::milliseconds(20))) budget.poll();
  }
  const std::unique_ptr<const Turn, void (*)(const Turn*)> mark(held_turn = turn_.get(),
                                                                [](const Turn*) { held_turn = nullptr; });
  Value result;
  call_host(name, [&] { result = block_.call(arguments); });
  return result;
}

}  // namespace pfl::api
