#include "runtime/value/type.h"

#include <algorithm>

#include <fmt/core.h>

namespace pfl {
namespace {

template <typename Items, typename Spell>
std::string join(const Items& items, std::string_view separator, Spell spell) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : separator).append(spell(*item));
  return text;
}

}  // namespace

bool ClassInfo::descends_from(const ClassInfo* ancestor) const {
  const ClassInfo* next = this;
  while (next && next != ancestor) next = next->parent;
  return next != nullptr;
}

const AttributeInfo* ClassInfo::find_attribute(std::string_view attribute) const {
  for (const ClassInfo* next = this; next; next = next->parent)
    for (const AttributeInfo* own : next->attributes)
      if (own->name == attribute) return own;
  return nullptr;
}

std::vector<std::string> ClassInfo::attribute_names() const {
  std::vector<std::string> names;
  for (const ClassInfo* next = this; next; next = next->parent)
    for (const AttributeInfo* own : next->attributes) names.push_back(own->name);
  return names;
}

bool Type::mentions(TypeKind other) const {
  return kind == other || std::ranges::any_of(parts, [other](const Type* part) { return part->mentions(other); });
}

std::string Type::spelling() const {
  switch (kind) {
    case TypeKind::List: return item()->is(TypeKind::Never) ? "[]" : fmt::format("[{}]", item()->spelling());
    case TypeKind::Map:
      return key()->is(TypeKind::Never) ? "[:]" : fmt::format("[{}: {}]", key()->spelling(), item()->spelling());
    case TypeKind::Optional:
      if (item()->is(TypeKind::Never)) return "none";
      if (item()->is(TypeKind::Function) || item()->classes.size() > 1) return fmt::format("({})?", item()->spelling());
      return item()->spelling() + "?";
    case TypeKind::Function:
      return fmt::format("fn({}){}", join(parameters(), ", ", [](const Type& part) { return part.spelling(); }),
                         item()->is(TypeKind::Void) ? "" : " -> " + item()->spelling());
    case TypeKind::Object: return join(classes, " | ", [](const ClassInfo& one) { return one.name; });
    case TypeKind::Class:
      return item()->spelling() == "Object" ? "Class" : fmt::format("Class<{}>", item()->spelling());
    default: return name;
  }
}

TypeTable::TypeTable() {
  for (const char* name : {"_", "no value", "never", "bool", "int", "float", "string"})
    declare(static_cast<TypeKind>(types_.size()), name);
  declare_class("Object", "std.Object");
}

Type& TypeTable::declare(TypeKind kind, std::string name) {
  return types_.emplace_back(Type{.kind = kind, .name = std::move(name)});
}

const Type* TypeTable::builtin(Type type) {
  const Type*& known = named_[type.name];
  if (!known) known = &types_.emplace_back(std::move(type));
  return known;
}

const Type* TypeTable::vector(std::size_t width) {
  Type type{.kind = TypeKind::Vector, .name = fmt::format("vec{}", width), .is_positional = true};
  for (const char axis : std::string_view("xyzw", width)) type.fields.push_back({{axis}, basic(TypeKind::Float)});
  return builtin(std::move(type));
}

const Type* TypeTable::parameter(std::uint32_t index, const std::string& name) {
  const Type*& known = named_[fmt::format("{} {}", index, name)];
  if (!known) known = &types_.emplace_back(Type{.kind = TypeKind::Parameter, .name = name, .parameter_index = index});
  return known;
}

const Type* TypeTable::compose(TypeKind kind, std::vector<const Type*> parts) {
  const Type*& known = composed_[{kind, parts}];
  if (known) return known;
  Type& made = types_.emplace_back(Type{.kind = kind, .parts = std::move(parts)});
  for (const Type* part : made.parts) made.size += part->size;
  return known = &made;
}

const Type* TypeTable::function(std::vector<const Type*> parameters, const Type* result) {
  parameters.push_back(result);
  return compose(TypeKind::Function, std::move(parameters));
}

const Type* TypeTable::object(std::vector<const ClassInfo*> classes) {
  std::ranges::sort(classes, {}, &ClassInfo::index);
  classes.erase(std::ranges::unique(classes).begin(), classes.end());
  const std::vector<const ClassInfo*> all = classes;
  std::erase_if(classes, [&](const ClassInfo* one) {
    return std::ranges::any_of(all,
                               [one](const ClassInfo* other) { return other != one && one->descends_from(other); });
  });
  const Type*& known = objects_[classes];
  if (!known) known = &types_.emplace_back(Type{.kind = TypeKind::Object, .classes = std::move(classes)});
  return known;
}

const Type* TypeTable::substitute(const Type* type, std::span<const Type* const> arguments) {
  if (arguments.empty()) return type;
  if (type->is(TypeKind::Parameter)) return arguments[type->parameter_index];
  if (type->parts.empty()) return type;
  std::vector<const Type*> parts = type->parts;
  for (const Type*& part : parts) part = substitute(part, arguments);
  return compose(type->kind, std::move(parts));
}

ClassInfo& TypeTable::declare_class(std::string name, std::string saved_name) {
  const auto index = static_cast<std::uint32_t>(classes_.size());
  return classes_.emplace_back(
      ClassInfo{std::move(name), std::move(saved_name), index, index ? &classes_.front() : nullptr});
}

const AttributeInfo& TypeTable::declare_attribute(ClassInfo& owner, std::string name, const Type* type) {
  const auto index = static_cast<std::uint32_t>(attributes_.size());
  owner.attributes.push_back(&attributes_.emplace_back(AttributeInfo{std::move(name), type, &owner, index}));
  return attributes_.back();
}

const Type* TypeTable::lay_out(const Type* type) {
  std::vector<SlotKind>& slots = type->slots;
  if (!slots.empty()) return type;
  const auto append = [&](const Type* part) {
    lay_out(part);
    slots.insert(slots.end(), part->slots.begin(), part->slots.end());
  };
  switch (type->kind) {
    case TypeKind::Invalid:
    case TypeKind::Void:
    case TypeKind::Never:
    case TypeKind::Parameter: break;
    case TypeKind::Bool:
    case TypeKind::Int:
    case TypeKind::Enum:
    case TypeKind::Object:
    case TypeKind::Class: slots = {SlotKind::Int}; break;
    case TypeKind::Float: slots = {SlotKind::Float}; break;
    case TypeKind::String:
    case TypeKind::List:
    case TypeKind::Map:
    case TypeKind::Function:
    case TypeKind::Opaque: slots = {SlotKind::Ref}; break;
    case TypeKind::Optional:
      slots = {SlotKind::Int};
      append(type->item());
      break;
    case TypeKind::Vector:
    case TypeKind::Struct:
      for (const Field& field : type->fields) append(field.type);
  }
  for (std::uint32_t offset = 0; offset < slots.size(); ++offset)
    if (slots[offset] == SlotKind::Ref) type->ref_offsets.push_back(offset);
  return type;
}

void TypeTable::lay_out_all() const {
  for (const Type& type : types_) lay_out(&type);
}

}  // namespace pfl
