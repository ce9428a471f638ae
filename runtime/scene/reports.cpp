#include "runtime/scene/reports.h"

#include <cmath>

#include "runtime/base/error.h"
#include "runtime/scene/groups.h"

namespace pfl {

void set_reports(Scene& scene, ObjectId id, const Reports& reports) {
  Datum::Record record;
  for (const auto& [name, sum] : reports) {
    if (!std::isfinite(sum)) fail("what is reported as `{}` is too large to add up", name);
    record.emplace_back(name, Datum{sum});
  }
  scene.set_attribute(id, scene.vocabulary().attribute_named(reports_attribute), {std::move(record)});
}

Reports own_reports(const Scene& scene, ObjectId id) {
  Reports reports;
  for (const auto& [attribute, datum] : scene.own_attributes(id)) {
    if (scene.vocabulary().attribute_name(attribute) != reports_attribute) continue;
    const auto* record = datum.as<Datum::Record>();
    if (!record) fail("the saved reports of `{}` are not names with numbers", scene[id].name);
    for (const auto& [name, value] : *record) {
      const auto* real = value.as<double>();
      const auto* whole = value.as<std::int64_t>();
      if (!real && !whole) fail("the saved report `{}` of `{}` is not a number", name, scene[id].name);
      reports[name] += real ? *real : static_cast<double>(*whole);
    }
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
