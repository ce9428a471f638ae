// The types of script values. The checker reasons with them, and the runtime reads layouts from them.
//
// A value is a run of 64-bit slots: a vec3 is three floats, a struct is its fields in order, and an optional is a flag
// and then its payload, which is all zeros for `none`. Only strings, lists, maps, closures and shapes are on the heap.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pfl {

// clang-format off
enum class TypeKind : std::uint8_t {
  /// Of an expression with an error. It fits everywhere, so that one mistake gives one message.
  Invalid,
  Void,
  /// Of what gives no value because it jumps or fails, and of the items of `[]`.
  Never,
  Bool, Int, Float, String, Vector, Struct, Enum, List, Map, Optional, Function,
  /// An object of one of `classes`.
  Object,
  /// A class as a value.
  Class,
  /// Something immutable that only builtins look into.
  Opaque,
  /// The `T` of a generic function.
  Parameter,
};
// clang-format on

enum class SlotKind : std::uint8_t { Int, Float, Ref };

struct Type;

struct Field {
  std::string name;
  const Type* type = nullptr;
  /// The global that holds its default.
  std::optional<std::uint32_t> default_global;

  /// Such a field belongs to the runtime. No script can spell its name.
  bool is_hidden() const { return name.starts_with('$'); }
};

struct ClassInfo;

struct AttributeInfo {
  std::string name;
  const Type* type = nullptr;
  const ClassInfo* owner = nullptr;
  std::uint32_t index = 0;
};

struct ClassInfo {
  std::string name;
  /// In scene files. The library's start with `std.`, so that a user's class is safe from later additions to it.
  std::string saved_name;
  std::uint32_t index = 0;
  const ClassInfo* parent = nullptr;
  std::vector<const AttributeInfo*> attributes;
  /// From the index of an attribute, its own or inherited, to the global that holds the default this class gives it.
  std::map<std::uint32_t, std::uint32_t> default_globals;

  bool descends_from(const ClassInfo* ancestor) const;
  std::size_t ancestor_count() const { return parent ? 1 + parent->ancestor_count() : 0; }
  /// The nearest declaration, or null.
  const AttributeInfo* find_attribute(std::string_view attribute) const;
  /// Its own, and then those of each ancestor.
  std::vector<std::string> attribute_names() const;
};

/// Types are interned, so two are the same if their addresses are.
struct Type {
  TypeKind kind = TypeKind::Invalid;
  /// Of a type that is not made of others.
  std::string name;
  /// The item of a list, the payload of an optional or the object type of a class value; a map's key and value; or a
  /// function's parameters and then its result.
  std::vector<const Type*> parts;
  std::vector<Field> fields;
  /// Whether the fields are written without their names, as those of a vector.
  bool is_positional = false;
  std::vector<std::string> cases;
  /// In order of index. None descends from another.
  std::vector<const ClassInfo*> classes;
  std::uint32_t parameter_index = 0;
  /// The types in its spelling, itself included.
  std::size_t size = 1;

  /// Set by `TypeTable::lay_out`.
  mutable std::vector<SlotKind> slots;
  mutable std::vector<std::uint32_t> ref_offsets;

  bool is(TypeKind other) const { return kind == other; }
  bool is_number() const { return kind == TypeKind::Int || kind == TypeKind::Float; }
  std::size_t width() const { return slots.size(); }
  /// Of a list, optional or class value; of a map, the value; of a function, the result.
  const Type* item() const { return parts.back(); }
  const Type* without_optional() const { return is(TypeKind::Optional) ? item() : this; }
  const Type* key() const { return parts.front(); }
  std::span<const Type* const> parameters() const { return std::span(parts).first(parts.size() - 1); }
  /// Whether this or any of its parts, at any depth, is of that kind. Fields do not count.
  bool mentions(TypeKind other) const;
  /// As a script writes it.
  std::string spelling() const;
};

class TypeTable {
 public:
  TypeTable();
  TypeTable(const TypeTable&) = delete;
  TypeTable& operator=(const TypeTable&) = delete;

  /// For the kinds up to String.
  const Type* basic(TypeKind kind) const { return &types_[static_cast<std::size_t>(kind)]; }
  const Type* vector(std::size_t width);
  const Type* list(const Type* item) { return compose(TypeKind::List, {item}); }
  const Type* map(const Type* key, const Type* value) { return compose(TypeKind::Map, {key, value}); }
  const Type* optional(const Type* payload) { return compose(TypeKind::Optional, {payload}); }
  const Type* class_value(const Type* object) { return compose(TypeKind::Class, {object}); }
  const Type* function(std::vector<const Type*> parameters, const Type* result);
  const Type* compose(TypeKind kind, std::vector<const Type*> parts);
  const Type* object(std::vector<const ClassInfo*> classes);
  const Type* any_object() { return object({&classes_.front()}); }
  const Type* parameter(std::uint32_t index, const std::string& name);
  /// One of the runtime's own types: the first of each name is kept.
  const Type* builtin(Type type);
  /// A type unlike any other, for the caller to fill in.
  Type& declare(TypeKind kind, std::string name);

  /// Puts `arguments[i]` for each parameter of index i.
  const Type* substitute(const Type* type, std::span<const Type* const> arguments);

  ClassInfo& object_class() { return classes_.front(); }
  ClassInfo& declare_class(std::string name, std::string saved_name);
  const AttributeInfo& declare_attribute(ClassInfo& owner, std::string name, const Type* type);
  const std::deque<ClassInfo>& classes() const { return classes_; }
  const std::deque<AttributeInfo>& attributes() const { return attributes_; }

  /// Fills in the slots of a type. No struct may hold itself.
  static const Type* lay_out(const Type* type);
  void lay_out_all() const;

 private:
  std::deque<Type> types_;
  std::deque<ClassInfo> classes_;
  std::deque<AttributeInfo> attributes_;
  std::map<std::pair<TypeKind, std::vector<const Type*>>, const Type*> composed_;
  std::map<std::vector<const ClassInfo*>, const Type*> objects_;
  std::map<std::string, const Type*> named_;
};

}  // namespace pfl
