// Regions in the signatures of builtins.
#pragma once

#include "runtime/builtins/binding.h"
#include "runtime/derive/figures/regions.h"

namespace pfl {

struct MarkValue {
  Vec2 at;
  std::string label;
};

struct RegionValue {
  Ring corners;
  std::vector<Ring> holes;
  std::vector<MarkValue> marks;
  double area;
  Vec2 center;
};

template <>
struct Record<MarkValue> {
  static constexpr const char* name = "Mark";
  static constexpr std::tuple members{Member{"at", &MarkValue::at}, Member{"label", &MarkValue::label}};
};

template <>
struct Record<RegionValue> {
  using R = RegionValue;
  static constexpr const char* name = "Region";
  static constexpr std::tuple members{Member{"corners", &R::corners}, Member{"holes", &R::holes},
                                      Member{"marks", &R::marks}, Member{"area", &R::area},
                                      Member{"center", &R::center}};
};

std::vector<RegionValue> region_values(const std::vector<figures::Region>& regions);

}  // namespace pfl
