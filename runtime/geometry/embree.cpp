#include "runtime/geometry/embree.h"

#include <algorithm>
#include <map>
#include <mutex>

#include <dlfcn.h>

#include "runtime/base/error.h"
#include "runtime/base/parallel.h"

namespace pfl {
namespace {

#ifdef PFL_FINDS_RACES
/// The sanitizer cannot see how Embree's threads wait for each other, and would take all that they call for a race.
constexpr unsigned most_threads = 1;
#else
constexpr unsigned most_threads = ~0U;
#endif

Embree load_embree() {
  const auto missing = [] {
    return Error(fmt::format("cannot load Embree, which casts rays: {}", dlerror()),
                 "install Embree 3 (on Debian, the package libembree3-3)");
  };
  void* library = dlopen("libembree3.so.3", RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) throw missing();
  Embree api;
#define PFL_FIND(name, symbol)                                              \
  api.name = reinterpret_cast<decltype(api.name)>(dlsym(library, #symbol)); \
  if (api.name == nullptr) throw missing();
  PFL_EMBREE_FUNCTIONS(PFL_FIND)
#undef PFL_FIND
  return api;
}

const Embree& embree() {
  static const Embree api = load_embree();
  return api;
}

/// Devices are slow to make, so they last as long as the process.
RTCDevice device_with(unsigned threads) {
  threads = std::min(threads, most_threads);
  static std::mutex mutex;
  static auto& devices = *new std::map<unsigned, RTCDevice>;
  const std::lock_guard lock(mutex);
  RTCDevice& device = devices[threads];
  if (device == nullptr) device = embree().new_device(fmt::format("threads={}", threads).c_str());
  if (device == nullptr) fail("Embree, which casts rays, cannot start on this machine");
  return device;
}

}  // namespace

EmbreeScene::EmbreeScene(Budget& budget, std::size_t count, std::size_t item_bytes)
    : api_(embree()),
      budget_(budget),
      charged_(count * item_bytes),
      device_(device_with(thread_count(budget.limits()))) {
  budget.poll();
  if (count >= RTC_INVALID_GEOMETRY_ID) fail("cannot cast rays at {} triangles at once", count);
  budget.charge(count, item_bytes, "the index for casting rays");
  scene_ = api_.new_scene(device_);
  api_.set_scene_flags(scene_, RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
}

EmbreeScene::~EmbreeScene() {
  api_.release_scene(scene_);
  budget_.refund(charged_);
}

RTCGeometry EmbreeScene::add(RTCGeometryType type, unsigned id) {
  RTCGeometry geometry = api_.new_geometry(device_, type);
  api_.attach_geometry(scene_, geometry, id);
  api_.release_geometry(geometry);
  check();
  return geometry;
}

void EmbreeScene::build() {
  api_.commit_scene(scene_);
  check();
  budget_.poll();
}

void EmbreeScene::check() const {
  const RTCError error = api_.device_error(device_);
  if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
  if (error != RTC_ERROR_NONE) throw InternalError(fmt::format("Embree failed with code {}", static_cast<int>(error)));
}

}  // namespace pfl
