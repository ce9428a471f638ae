// How each C++ type in a builtin's signature appears to scripts.
//
// `Marshal<T>` has `type(types)`, and as far as they make sense `read(context, type, slots)`, which borrows, and
// `write(context, type, slots, value)`, which gives the slots a reference of their own.
#pragma once

#include <cstring>
#include <tuple>

#include "runtime/math/vectors.h"
#include "runtime/value/collections.h"

namespace pfl {

template <typename T>
struct Marshal;

template <TypeKind Kind>
struct BasicType {
  static const Type* type(TypeTable& types) { return types.basic(Kind); }
};

/// The result of a builtin that always fails.
struct Never {};

template <>
struct Marshal<void> : BasicType<TypeKind::Void> {};

template <>
struct Marshal<Never> : BasicType<TypeKind::Never> {
  static void write(Context&, const Type*, Slot*, Never) {}
};

template <typename T>
struct InOneInteger {
  static T read(Context&, const Type*, const Slot* slots) { return static_cast<T>(slots->integer); }
  static void write(Context&, const Type*, Slot* slots, T value) { slots->integer = static_cast<std::int64_t>(value); }
};

template <>
struct Marshal<bool> : BasicType<TypeKind::Bool>, InOneInteger<bool> {};
template <>
struct Marshal<std::int64_t> : BasicType<TypeKind::Int>, InOneInteger<std::int64_t> {};

/// For what is nothing but doubles.
template <typename T>
struct Bitwise {
  static T read(Context&, const Type*, const Slot* slots) {
    T value;
    std::memcpy(static_cast<void*>(&value), slots, sizeof(T));
    return value;
  }
  static void write(Context&, const Type*, Slot* slots, const T& value) { std::memcpy(slots, &value, sizeof(T)); }
};

template <>
struct Marshal<double> : BasicType<TypeKind::Float>, Bitwise<double> {};

template <int Width>
struct Marshal<glm::vec<Width, double>> : Bitwise<glm::vec<Width, double>> {
  static const Type* type(TypeTable& types) { return types.vector(Width); }
};

inline const Type* four_of(TypeTable& types, const char* name, std::string_view letters, const Type* part) {
  Type type{.kind = TypeKind::Struct, .name = name, .is_positional = true};
  for (const char letter : letters) type.fields.push_back({{letter}, part});
  return types.builtin(std::move(type));
}

template <>
struct Marshal<Color> : Bitwise<Color> {
  static const Type* type(TypeTable& types) { return four_of(types, "color", "rgba", types.basic(TypeKind::Float)); }
};

template <>
struct Marshal<Mat4> : Bitwise<Mat4> {
  static const Type* type(TypeTable& types) { return four_of(types, "mat4", "xyzw", types.vector(4)); }
};

template <>
struct Marshal<std::string_view> : BasicType<TypeKind::String> {
  static std::string_view read(Context&, const Type*, const Slot* slots) { return cell_in<Text>(*slots)->view(); }
  static void write(Context& context, const Type* type, Slot* slots, std::string_view text) {
    slots->cell = make_text(context.heap(), type, text);
  }
};

template <>
struct Marshal<std::string> : Marshal<std::string_view> {
  static std::string read(Context&, const Type*, const Slot* slots) {
    return std::string(cell_in<Text>(*slots)->view());
  }
};

template <typename T>
struct Marshal<std::optional<T>> {
  static const Type* type(TypeTable& types) { return types.optional(Marshal<T>::type(types)); }
  static std::optional<T> read(Context& context, const Type* type, const Slot* slots) {
    return slots->integer ? std::optional(Marshal<T>::read(context, type->item(), slots + 1)) : std::nullopt;
  }
  static void write(Context& context, const Type* type, Slot* slots, const std::optional<T>& value) {
    std::fill_n(slots, type->width(), Slot{});
    slots->integer = value.has_value();
    if (value) Marshal<T>::write(context, type->item(), slots + 1, *value);
  }
};

template <typename T>
struct Marshal<std::vector<T>> {
  static const Type* type(TypeTable& types) { return types.list(Marshal<T>::type(types)); }
  static std::vector<T> read(Context& context, const Type* type, const Slot* slots) {
    auto* list = cell_in<List>(*slots);
    std::vector<T> items;
    items.reserve(static_cast<std::size_t>(list->length));
    for (std::int64_t i = 0; i < list->length; ++i)
      items.push_back(Marshal<T>::read(context, type->item(), list->item(i)));
    return items;
  }
  static void write(Context& context, const Type* type, Slot* slots, const std::vector<T>& items) {
    List* list = context.heap().new_list(type, items.size());
    for (const T& item : items) Marshal<T>::write(context, type->item(), list->item(list->length++), item);
    slots->cell = list;
  }
};

// ---- Structs

template <typename Owner, typename T>
struct Member {
  using Marshalled = Marshal<T>;
  const char* name;
  T Owner::* pointer;
};

/// Specialise with a `name`, and `members` as a tuple, to make a C++ struct a struct of the language.
template <typename T>
struct Record;

template <typename T>
  requires requires { Record<T>::members; }
struct Marshal<T> {
  static const Type* type(TypeTable& types) {
    Type type{.kind = TypeKind::Struct, .name = Record<T>::name};
    const auto add = [&](auto member) {
      type.fields.push_back({member.name, decltype(member)::Marshalled::type(types)});
    };
    std::apply([&](auto... members) { (add(members), ...); }, Record<T>::members);
    return types.builtin(std::move(type));
  }
  static T read(Context& context, const Type* type, const Slot* slots) {
    T value{};
    for_each_member(type, [&](auto member, const Type* part, std::size_t offset) {
      value.*member.pointer = decltype(member)::Marshalled::read(context, part, slots + offset);
    });
    return value;
  }
  static void write(Context& context, const Type* type, Slot* slots, const T& value) {
    for_each_member(type, [&](auto member, const Type* part, std::size_t offset) {
      decltype(member)::Marshalled::write(context, part, slots + offset, value.*member.pointer);
    });
  }

 private:
  static void for_each_member(const Type* type, const auto& visit) {
    std::size_t offset = 0;
    const Field* field = type->fields.data();
    const auto step = [&](auto member) {
      visit(member, field->type, offset);
      offset += (field++)->type->width();
    };
    std::apply([&](auto... members) { (step(members), ...); }, Record<T>::members);
  }
};

template <>
struct Record<Bounds> {
  static constexpr const char* name = "Bounds";
  static constexpr std::tuple members{Member{"min", &Bounds::min}, Member{"max", &Bounds::max}};
};

// ---- Enums

/// Specialise with a `name`, and `cases` as an array in their order, to make a C++ enum an enum of the language.
template <typename T>
struct Enumeration;

template <typename T>
  requires requires { Enumeration<T>::cases; }
struct Marshal<T> : InOneInteger<T> {
  static const Type* type(TypeTable& types) {
    const auto& cases = Enumeration<T>::cases;
    return types.builtin({.kind = TypeKind::Enum, .name = Enumeration<T>::name, .cases = {cases.begin(), cases.end()}});
  }
};

// ---- Generic values

/// A borrowed value of the builtin's first or second type parameter.
template <std::uint32_t Index = 0>
struct Any {
  const Type* type;
  const Slot* slots;
};

template <std::uint32_t Index>
struct Marshal<Any<Index>> {
  static const Type* type(TypeTable& types) { return types.parameter(Index, Index == 0 ? "T" : "V"); }
  static Any<Index> read(Context&, const Type* type, const Slot* slots) { return {type, slots}; }
  static void write(Context&, const Type* type, Slot* slots, Any<Index> value) { copy_value(type, value.slots, slots); }
};

/// The cell itself, for builtins that must not copy it: borrowed as an argument, and handed over as a result.
template <typename Kind>
struct InOneCell {
  using CellKind = Kind;
  static Kind* read(Context&, const Type*, const Slot* slots) { return cell_in<Kind>(*slots); }
  static void write(Context&, const Type*, Slot* slots, Kind* cell) { slots->cell = cell; }
};

template <>
struct Marshal<Text*> : BasicType<TypeKind::String>, InOneCell<Text> {};

/// `[T]`.
template <>
struct Marshal<List*> : InOneCell<List> {
  static const Type* type(TypeTable& types) { return types.list(Marshal<Any<0>>::type(types)); }
};

/// `[T: V]`.
template <>
struct Marshal<Map*> : InOneCell<Map> {
  static const Type* type(TypeTable& types) {
    return types.map(Marshal<Any<0>>::type(types), Marshal<Any<1>>::type(types));
  }
};

/// A result of type `T` that a function writes straight into the slots.
template <typename Write>
struct Written {
  Write write;
};

template <typename Write>
struct Marshal<Written<Write>> : Marshal<Any<0>> {
  static void write(Context&, const Type* type, Slot* slots, const Written<Write>& result) {
    result.write(type, slots);
  }
};

// ---- What only builtins look into

/// Specialise with a `name` and `byte_size(content)`, and pass `std::shared_ptr<const T>`.
template <typename T>
struct OpaqueContent;

template <typename T>
struct Marshal<std::shared_ptr<const T>> {
  static const Type* type(TypeTable& types) {
    return types.builtin({.kind = TypeKind::Opaque, .name = OpaqueContent<T>::name});
  }
  static std::shared_ptr<const T> read(Context&, const Type*, const Slot* slots) {
    return std::static_pointer_cast<const T>(
        *static_cast<const std::shared_ptr<const void>*>(cell_in<Opaque>(*slots)->owner));
  }
  static void write(Context& context, const Type* type, Slot* slots, const std::shared_ptr<const T>& content) {
    // What others hold too has been charged already.
    const std::size_t bytes = content.use_count() == 1 ? OpaqueContent<T>::byte_size(*content) : 0;
    slots->cell = context.heap().new_opaque(type, content, bytes);
  }
};

}  // namespace pfl
