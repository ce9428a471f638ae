#include "runtime/value/comparison.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/base/hash.h"
#include "runtime/value/collections.h"

namespace pfl {
namespace {

template <typename T>
int order(const T& a, const T& b) {
  return static_cast<int>(b < a) - static_cast<int>(a < b);
}

[[noreturn]] void fail_unordered(const Type* type) {
  fail("values of type `{}` have no order, so they cannot be sorted or be keys", type->spelling());
}

bool maps_equal(Context& context, const Type* type, Map* a, Map* b) {
  if (a->length != b->length) return false;
  for (std::int64_t i = 0; i < a->used; ++i) {
    if (!a->is_live(i)) continue;
    const Slot* other = find_in_map(context, b, a->key(i));
    if (!other || !values_equal(context, type->item(), a->value(i), other)) return false;
  }
  return true;
}

}  // namespace

bool values_equal(Context& context, const Type* type, const Slot* a, const Slot* b) {
  switch (type->kind) {
    case TypeKind::Never: return true;
    case TypeKind::Float: return a->real == b->real;
    case TypeKind::String: return cell_in<Text>(*a)->view() == cell_in<Text>(*b)->view();
    case TypeKind::Function:
    case TypeKind::Opaque: return a->cell == b->cell;
    case TypeKind::Optional:
      return a->integer == b->integer && (a->integer == 0 || values_equal(context, type->item(), a + 1, b + 1));
    case TypeKind::Vector:
    case TypeKind::Struct:
      return std::ranges::all_of(type->fields, [&](const Field& field) {
        const std::size_t width = field.type->width();
        return values_equal(context, field.type, std::exchange(a, a + width), std::exchange(b, b + width));
      });
    case TypeKind::List: {
      context.check_progress();
      auto* left = cell_in<List>(*a);
      auto* right = cell_in<List>(*b);
      bool is_equal = left->length == right->length;
      for (std::int64_t i = 0; is_equal && i < left->length; ++i)
        is_equal = values_equal(context, type->item(), left->item(i), right->item(i));
      return is_equal;
    }
    case TypeKind::Map: context.check_progress(); return maps_equal(context, type, cell_in<Map>(*a), cell_in<Map>(*b));
    default: return a->integer == b->integer;
  }
}

int compare_values(Context& context, const Type* type, const Slot* a, const Slot* b) {
  switch (type->kind) {
    case TypeKind::Never: return 0;
    case TypeKind::Float:
      return std::isunordered(a->real, b->real) ? order(std::isnan(a->real), std::isnan(b->real))
                                                : order(a->real, b->real);
    case TypeKind::String: return order(cell_in<Text>(*a)->view().compare(cell_in<Text>(*b)->view()), 0);
    case TypeKind::Map:
    case TypeKind::Function:
    case TypeKind::Opaque: fail_unordered(type);
    case TypeKind::Optional:
      return a->integer && b->integer ? compare_values(context, type->item(), a + 1, b + 1)
                                      : order(a->integer, b->integer);
    case TypeKind::Vector:
    case TypeKind::Struct:
      for (const Field& field : type->fields) {
        if (const int result = compare_values(context, field.type, a, b)) return result;
        a += field.type->width();
        b += field.type->width();
      }
      return 0;
    case TypeKind::List: {
      context.check_progress();
      auto* left = cell_in<List>(*a);
      auto* right = cell_in<List>(*b);
      for (std::int64_t i = 0; i < std::min(left->length, right->length); ++i)
        if (const int result = compare_values(context, type->item(), left->item(i), right->item(i))) return result;
      return order(left->length, right->length);
    }
    default: return order(a->integer, b->integer);
  }
}

std::uint64_t hash_value(Context& context, const Type* type, const Slot* value) {
  std::uint64_t hash = 0;
  switch (type->kind) {
    case TypeKind::Never: return 0;
    // Adding 0 turns -0 into 0.
    case TypeKind::Float:
      return std::isnan(value->real) ? 0 : scramble(std::bit_cast<std::uint64_t>(value->real + 0.0));
    case TypeKind::String: return hash_text(cell_in<Text>(*value)->view());
    case TypeKind::Map:
    case TypeKind::Function:
    case TypeKind::Opaque: fail_unordered(type);
    case TypeKind::Optional: return value->integer ? hash_value(context, type->item(), value + 1) : 0;
    case TypeKind::Vector:
    case TypeKind::Struct:
      for (const Field& field : type->fields)
        hash = hash_combine(hash, hash_value(context, field.type, std::exchange(value, value + field.type->width())));
      return hash;
    case TypeKind::List: {
      context.check_progress();
      auto* list = cell_in<List>(*value);
      for (std::int64_t i = 0; i < list->length; ++i)
        hash = hash_combine(hash, hash_value(context, type->item(), list->item(i)));
      return hash;
    }
    default: return scramble(static_cast<std::uint64_t>(value->integer));
  }
}

}  // namespace pfl
