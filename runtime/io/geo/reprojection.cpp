#include "runtime/io/geo/reprojection.h"

#include <algorithm>

#include <dlfcn.h>
#include <proj.h>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl::geo {
namespace {

void* proj_library() {
  static void* const library = [] {
    void* found = dlopen(PFL_PROJ_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (found == nullptr)
      throw Error(fmt::format("cannot load PROJ, which knows projections: {}", dlerror()),
                  "install it (on Debian, the package libproj25), or give the map in longitude and latitude");
    return found;
  }();
  return library;
}

template <typename Function>
Function* find_in_proj(const char* name) {
  void* symbol = dlsym(proj_library(), name);
  if (symbol == nullptr) fail("this PROJ is too old, as it has no `{}`", name);
  return reinterpret_cast<Function*>(symbol);
}

#define PFL_PROJ(name) find_in_proj<decltype(name)>(#name)

}  // namespace

std::string canonical_crs(std::string_view name) {
  std::string text = ascii_lower(trim(name));
  if (text == local_crs) return text;
  if (text == "wgs84" || text.ends_with("crs84")) return std::string(degrees_crs);
  for (const std::string_view start : {"urn:ogc:def:crs:", "http://www.opengis.net/def/crs/"})
    if (text.starts_with(start)) text.erase(0, start.size());
  const std::size_t first = text.find_first_of(":/");
  std::string authority = first == std::string::npos ? "epsg" : text.substr(0, first);
  const std::string code = text.substr(text.find_last_of(":/") + 1);
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  if (authority.empty() || code.empty() || !std::ranges::all_of(authority, is_letter) ||
      !std::ranges::all_of(code, is_digit))
    throw Error(fmt::format("`{}` names no projection", printable(name)),
                "give a code such as EPSG:3067, or `local` for plain metres");
  for (char& letter : authority) letter = static_cast<char>(letter - 'a' + 'A');
  return authority + ":" + code;
}

struct Reprojection::Handles {
  std::unique_ptr<PJ_CONTEXT, decltype(&proj_context_destroy)> context{PFL_PROJ(proj_context_create)(),
                                                                       PFL_PROJ(proj_context_destroy)};
  std::unique_ptr<PJ, decltype(&proj_destroy)> operation{nullptr, PFL_PROJ(proj_destroy)};
  decltype(&proj_trans) transform = PFL_PROJ(proj_trans);

  Vec2 apply(PJ_DIRECTION direction, const Vec2& point) const {
    const PJ_COORD result = transform(operation.get(), direction, {{point.x, point.y, 0, HUGE_VAL}});
    return {result.v[0], result.v[1]};
  }
};

Reprojection::Reprojection(std::string_view from, std::string_view to) {
  if (from == to) return;
  handles_ = std::make_unique<Handles>();
  PJ_CONTEXT* context = handles_->context.get();
  PFL_PROJ(proj_log_func)(context, nullptr, [](void*, int, const char*) {});
  PFL_PROJ(proj_context_set_enable_network)(context, 0);
  auto& operation = handles_->operation;
  operation.reset(
      PFL_PROJ(proj_create_crs_to_crs)(context, canonical_crs(from).c_str(), canonical_crs(to).c_str(), nullptr));
  if (operation) operation.reset(PFL_PROJ(proj_normalize_for_visualization)(context, operation.get()));
  if (operation) return;
  throw Error(from == degrees_crs || to == degrees_crs
                  ? fmt::format("the projection {} is not known", from == degrees_crs ? to : from)
                  : fmt::format("no way is known from the projection {} to {}", from, to),
              "a GIS shows the code of a layer, such as EPSG:3067");
}

Reprojection::~Reprojection() = default;

Vec2 Reprojection::forward(const Vec2& point) const { return handles_ ? handles_->apply(PJ_FWD, point) : point; }

Vec2 Reprojection::backward(const Vec2& point) const { return handles_ ? handles_->apply(PJ_INV, point) : point; }

}  // namespace pfl::geo
