// What scattering and the seasons share: the language's `Spot`, and adding what inference is to leave alone.
#pragma once

#include "runtime/builtins/scene_marshal.h"

namespace pfl {

struct SpotValue {
  Vec3 position, normal;
  Handle object;
  double rank;
  Int seed;
};

template <>
struct Record<SpotValue> {
  static constexpr const char* name = "Spot";
  static constexpr std::tuple members{Member{"position", &SpotValue::position}, Member{"normal", &SpotValue::normal},
                                      Member{"object", &SpotValue::object}, Member{"rank", &SpotValue::rank},
                                      Member{"seed", &SpotValue::seed}};
};

/// Few enough bits that a script can compute with it.
inline Int seed_of(std::uint64_t key) { return static_cast<Int>(key >> 16U); }

/// As `add_object`. `transform` leads to the parent's frame.
ObjectId add_derived(RunContext& run, ObjectId parent, const ClassInfo& info, std::string_view name, ModelId model,
                     const Mat4& transform = Mat4(1));

}  // namespace pfl
