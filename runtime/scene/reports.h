// The sums that grammars report, such as floor area. They are saved as an attribute of the group that was spawned.
#pragma once

#include "runtime/scene/scene.h"

namespace pfl {

constexpr std::string_view reports_attribute = "std.Object.reports";

using Reports = std::map<std::string, double>;

/// Throws if a sum is not finite.
void set_reports(Scene& scene, ObjectId id, const Reports& reports);
/// Throws if a file has saved something else than numbers there.
Reports own_reports(const Scene& scene, ObjectId id);
/// Of the object and all that belongs to it.
Reports total_reports(const Scene& scene, ObjectId top);

}  // namespace pfl
