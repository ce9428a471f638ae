// Each thread's handle on GEOS, and ownership of what that makes.
#pragma once

#include <memory>

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

namespace pfl {

inline GEOSContextHandle_t geos() {
  thread_local const std::unique_ptr<GEOSContextHandle_HS, decltype(&GEOS_finish_r)> context(GEOS_init_r(),
                                                                                             GEOS_finish_r);
  return context.get();
}

struct GeosDeleter {
  void operator()(GEOSGeometry* geometry) const { GEOSGeom_destroy_r(geos(), geometry); }
};
/// Null where GEOS has given up.
using GeosGeometry = std::unique_ptr<GEOSGeometry, GeosDeleter>;

}  // namespace pfl
