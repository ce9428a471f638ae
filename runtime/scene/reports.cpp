#include "runtime/scene/reports.h"

#include <cmath>

#include "runtime/base/error.h"
#include "runtime/scene/groups.h"
#include "runtime/scene/named_attributes.h"

namespace pfl {

void set_reports(Scene& scene, ObjectId id, const Reports& reports) {
  Datum::Record record;
  for (const auto& [name, sum] : reports) {
    if (!std::isfinite(sum)) fail("what is reported as `{}` is too large to add up", name);
    record.emplace_back(name, Datum{sum});
  }
  set_named_attribute(scene, id, reports_attribute, {std::move(record)});
}

Reports own_reports(const Scene& scene, ObjectId id) {
  const Datum* saved = own_attribute(scene, id, reports_attribute);
  if (!saved) return {};
  const auto* record = saved->as<Datum::Record>();
  if (!record) fail("the saved reports of `{}` are not names with numbers", scene[id].name);
  Reports reports;
  for (const auto& [name, value] : *record) {
    const std::optional<double> number = value.as_number();
    if (!number) fail("the saved report `{}` of `{}` is not a number", name, scene[id].name);
    reports[name] += *number;
  }
  return reports;
}

Reports total_reports(const Scene& scene, ObjectId top) {
  Reports totals;
  for (const ObjectId id : contents_of(scene, top))
    for (const auto& [name, sum] : own_reports(scene, id)) totals[name] += sum;
  return totals;
}

}  // namespace pfl
