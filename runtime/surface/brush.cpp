#include "runtime/surface/brush.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <set>

#include "runtime/base/hash.h"

namespace pfl::baking {
namespace {

/// The slots of a `SurfacePoint` and of a `Paint`, which stdlib/prelude/painting.pfl declares.
namespace point {
constexpr std::size_t position = 0, normal = 3, local = 6, uv = 9, texel = 11, color = 12, roughness = 16,
                      metallic = 17, relief = 18, vertex_color = 19, surroundings = 23, distance = 32, runoff = 33,
                      width = 34;
}
namespace result {
constexpr std::size_t color = 0, alpha = 3, cover = 4, roughness = 5, metallic = 7, opacity = 9, relief = 11,
                      width = 12;
}

/// Those that all layers share, in their order. `distance` and `runoff` follow them.
constexpr std::array shared_members{&Surroundings::height,    &Surroundings::occlusion,     &Surroundings::sky,
                                    &Surroundings::sun,       &Surroundings::rain,          &Surroundings::outdoors,
                                    &Surroundings::curvature, &Surroundings::edge_distance, &Surroundings::water};
constexpr WantedSurroundings shared_bits = (1U << shared_members.size()) - 1, source_bits = 3U << shared_members.size(),
                             sky_bit = 4;

float fraction(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

/// From the world to an object's frame, but without its scale.
Mat4 unscaled_inverse(const Mat4& frame) {
  Mat3 axes(frame);
  for (int i = 0; i < 3; ++i)
    if (glm::length(axes[i]) > 0) axes[i] = glm::normalize(axes[i]);
  return Mat4(glm::transpose(axes)) * translation_matrix(-Vec3(frame[3]));
}

}  // namespace

/// One call of `paint`.
class Brush::Pass {
 public:
  Pass(const Brush& brush, const Canvas& canvas, std::span<const Spot> spots, const Grain& grain, Worker& worker)
      : brush_(brush),
        canvas_(canvas),
        spots_(spots),
        grain_(grain),
        worker_(worker),
        subject_(canvas.original ? canvas.original->surface(0) : canvas.place),
        to_local_(unscaled_inverse(subject_.frame)),
        normal_frame_(glm::transpose(glm::inverse(Mat3(canvas.place.frame)))) {
    work_.spots.resize(spots.size());
    work_.effects.resize(spots.size() * brush.effects_.size());
  }

  Brushwork run() {
    Bounds bounds;
    for (const Spot& spot : spots_) bounds.include(spot.position);
    for (const Canvas::Coating& coating : canvas_.coatings) {
      const std::optional<Bounds>& within = brush_.layers_[coating.layer].within;
      if (!within || touches(*within, bounds)) coatings_.push_back(coating);
    }
    read_undercoat();
    charge([this] { measure(); }, coatings_, true);
    // A painter that draws random numbers gets the same on any thread.
    worker_.start_stream(hash_combine(std::bit_cast<std::uint64_t>(bounds.min.x + bounds.min.y + bounds.min.z),
                                      worker_.scene[subject_.object].identity));
    for (first_ = 0; first_ < spots_.size() && !coatings_.empty(); first_ += batch_size) {
      count_ = std::min(batch_size, spots_.size() - first_);
      describe_batch();
      for (const Canvas::Coating& coating : coatings_) charge([&] { apply(coating); }, {&coating, 1}, false);
    }
    return std::move(work_);
  }

 private:
  double& argument(std::size_t slot, std::size_t item) { return arguments_[slot * batch_size + item].real; }
  double given(std::size_t slot, std::size_t item) const { return results_[slot * batch_size + item].real; }
  bool is_given(std::size_t slot, std::size_t item) const { return results_[slot * batch_size + item].integer != 0; }
  template <typename Vector>
  void put(std::size_t slot, std::size_t item, const Vector& value) {
    for (int i = 0; i < Vector::length(); ++i) argument(slot + static_cast<std::size_t>(i), item) = value[i];
  }

  /// If the run is timed, those coatings share the time of `work`. A survey is charged only to those that read it.
  void charge(const auto& work, std::span<const Canvas::Coating> coatings, bool is_survey) const {
    if (coatings.empty() || !brush_.layers_[coatings[0].layer].time_account) return work();
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::int64_t ticks = (std::chrono::steady_clock::now() - start).count();
    const auto pays = [&](const Canvas::Coating& coating) {
      return !is_survey || brush_.needs_[coating.layer].wanted != 0;
    };
    const std::int64_t payers = std::ranges::count_if(coatings, pays);
    for (const Canvas::Coating& coating : coatings)
      if (pays(coating)) *brush_.layers_[coating.layer].time_account += ticks / payers;
  }

  void read_undercoat() {
    probes_.resize(spots_.size());
    std::uint32_t triangle = no_id;
    Corners corners{};
    Vec3 normal(0);
    float share = 0;
    for (std::size_t i = 0; i < spots_.size(); ++i) {
      if (spots_[i].triangle != triangle) {
        triangle = spots_[i].triangle;
        corners = canvas_.place.corners(triangle);
        normal = canvas_.place.normal(corners);
        if (grain_.is_filtered)
          share = static_cast<float>(2 * grain_.texel * grain_.texel / glm::length(area_normal(corners)));
      }
      probes_[i] = {point_at(corners, spots_[i].weights), normal, triangle};
      work_.spots[i].after = work_.spots[i].before = canvas_.undercoat->at(triangle, spots_[i].weights, share);
    }
  }

  /// By the sources that are asked about.
  std::map<std::optional<std::size_t>, WantedSurroundings> wishes() const {
    std::map<std::optional<std::size_t>, WantedSurroundings> wanted;
    for (const Canvas::Coating& coating : coatings_) {
      const Needs& needs = brush_.needs_[coating.layer];
      if ((needs.wanted & shared_bits) != 0) wanted[std::nullopt] |= needs.wanted & shared_bits;
      if (needs.sources) wanted[needs.sources] |= needs.wanted & source_bits;
    }
    return wanted;
  }

  void measure() {
    const auto wanted = wishes();
    if (wanted.empty()) return;
    std::vector<Probe> moved;
    if (canvas_.original) {
      moved.reserve(probes_.size());
      for (const Probe& probe : probes_)
        if (const auto found = canvas_.original->nearest(probe.position, probe.normal)) moved.push_back(found->probe);
      if (moved.size() != probes_.size()) return;
    }
    for (const auto& [sources, bits] : wanted) {
      std::vector<Surroundings>& results = sources ? by_sources_[*sources] : shared_;
      results.resize(spots_.size());
      brush_.survey_->measure({subject_.object, subject_.surface, grain_.spacing, bits, sources},
                              canvas_.original ? moved : probes_, results);
      if ((bits & sky_bit) != 0)
        for (std::size_t i = 0; i < spots_.size(); ++i) work_.spots[i].is_shut_in = results[i].sky < 0.01;
    }
  }

  Vec3 smooth_normal(std::size_t index) const {
    const Mesh& mesh = *canvas_.place.mesh;
    const Spot& spot = spots_[index];
    if (mesh.normals.empty()) return probes_[index].normal;
    const Vec3 normal = normal_frame_ * Vec3(interpolate(mesh.normals, mesh.triangles[spot.triangle], spot.weights));
    const double length = glm::length(normal);
    return length > 0 && std::isfinite(length) ? normal / length : probes_[index].normal;
  }

  /// A few columns at a time: they lie 2 KiB apart, so all of them at once would push each other out of the cache.
  void describe_batch() {
    const Mesh& mesh = *canvas_.place.mesh;
    const std::span<const Spot> spots = spots_.subspan(first_, count_);
    for (std::size_t item = 0; item < count_; ++item) {
      put(point::position, item, spots[item].position);
      put(point::normal, item, smooth_normal(first_ + item));
      put(point::local, item, transform_point(to_local_, spots[item].position));
    }
    for (std::size_t item = 0; item < count_; ++item) {
      const Spot& spot = spots[item];
      if (!mesh.uvs.empty()) put(point::uv, item, interpolate(mesh.uvs, mesh.triangles[spot.triangle], spot.weights));
      argument(point::texel, item) = grain_.texel;
      put(point::vertex_color, item, canvas_.undercoat->vertex_color(spot.triangle, spot.weights));
    }
    for (std::size_t item = 0; item < count_; ++item) describe_look(item);
    if (shared_.empty()) return;
    for (std::size_t member = 0; member < shared_members.size(); ++member)
      for (std::size_t item = 0; item < count_; ++item)
        argument(point::surroundings + member, item) = shared_[first_ + item].*shared_members[member];
  }

  void describe_look(std::size_t item) {
    const PaintedSpot& painted = work_.spots[first_ + item];
    put(point::color, item, glm::vec4(glm::vec3(painted.after.color), 1));
    argument(point::roughness, item) = painted.after.roughness;
    argument(point::metallic, item) = painted.after.metallic;
    argument(point::relief, item) = painted.relief;
  }

  void describe_sources(const Layer& layer, const Needs& needs) {
    const auto found = needs.sources ? by_sources_.find(*needs.sources) : by_sources_.end();
    for (std::size_t item = 0; item < count_; ++item) {
      argument(point::distance, item) =
          found == by_sources_.end() ? layer.reach : found->second[first_ + item].distance;
      argument(point::runoff, item) = found == by_sources_.end() ? 0 : found->second[first_ + item].runoff;
    }
  }

  void apply(const Canvas::Coating& coating) {
    const Layer& layer = brush_.layers_[coating.layer];
    const Needs& needs = brush_.needs_[coating.layer];
    if ((needs.wanted & source_bits) != 0) describe_sources(layer, needs);
    Context& context = worker_.context;
    if (!context.engine->call_batch(context, layer.painter, {point::width, result::width}, count_, arguments_.data(),
                                    results_.data()))
      throw Unwinding();
    bool has_covered = false;
    for (std::size_t item = 0; item < count_; ++item) {
      work_.may_have_opacity = work_.may_have_opacity || is_given(result::opacity, item);
      if (given(result::cover, item) <= 0) continue;
      if (!is_number(item)) {
        warn_of_nan(layer);
      } else if (const float cover = cover_of(item, layer, *coating.subject); cover > 0) {
        lay_on(item, cover, layer, needs);
        has_covered = has_covered || cover > least_cover;
      }
    }
    if (has_covered && layer.note_cover) layer.note_cover(canvas_.place.object);
  }

  bool is_number(std::size_t item) const {
    double sum = 0;
    for (std::size_t slot = result::color; slot <= result::cover; ++slot) sum += std::abs(given(slot, item));
    for (const std::size_t slot : {result::roughness, result::metallic, result::opacity})
      if (is_given(slot, item)) sum += std::abs(given(slot + 1, item));
    return !std::isnan(sum + std::abs(given(result::relief, item)));
  }

  void warn_of_nan(const Layer& layer) {
    if (!warned_.insert(&layer).second) return;
    const std::string warning = fmt::format("{} gave nan at some points, and left those as they were",
                                            layer.name.empty() ? "a painter" : "the painter of `" + layer.name + "`");
    worker_.context.warn_once(warning);
  }

  float cover_of(std::size_t item, const Layer& layer, const Layer::Subject& subject) {
    const Vec3& position = spots_[first_ + item].position;
    if (layer.within && !touches(*layer.within, {position, position})) return 0;
    double cover = subject.strength * fraction(given(result::cover, item)) * fraction(given(result::alpha, item));
    if (subject.mask) {
      const auto tint = [&](std::size_t channel) { return argument(point::vertex_color + channel, item); };
      cover *= subject.mask(position, {tint(0), tint(1), tint(2), tint(3)},
                            {argument(point::uv, item), argument(point::uv + 1, item)});
    }
    return fraction(cover);
  }

  void lay_on(std::size_t item, float cover, const Layer& layer, const Needs& needs) {
    constexpr double highest_relief = 1000;
    PaintedSpot& painted = work_.spots[first_ + item];
    const auto blend = [cover](float& value, double target) { value += (fraction(target) - value) * cover; };
    for (int i = 0; i < 3; ++i) blend(painted.after.color[i], given(result::color + static_cast<std::size_t>(i), item));
    if (is_given(result::roughness, item)) blend(painted.after.roughness, given(result::roughness + 1, item));
    if (is_given(result::metallic, item)) blend(painted.after.metallic, given(result::metallic + 1, item));
    // No film or stain closes a hole.
    if (is_given(result::opacity, item) && painted.after.color.a > least_cover) {
      const float opacity = fraction(given(result::opacity + 1, item));
      const bool is_change = cover > least_cover && opacity != painted.after.color.a;
      painted.has_opacity = painted.has_opacity || is_change;
      painted.is_sheer = painted.is_sheer || (is_change && opacity > 0 && opacity < 1);
      blend(painted.after.color.a, opacity);
    }
    painted.relief +=
        cover * static_cast<float>(std::clamp(given(result::relief, item), -highest_relief, highest_relief));
    blend(painted.cover, 1);
    if (!needs.reads_color) blend(painted.hiding, 1);
    if (cover > least_cover) painted.density = std::max(painted.density, static_cast<float>(layer.density));
    if (needs.effect) blend(work_.effects[(first_ + item) * brush_.effects_.size() + *needs.effect], 1);
    describe_look(item);
  }

  const Brush& brush_;
  const Canvas& canvas_;
  std::span<const Spot> spots_;
  Grain grain_;
  Worker& worker_;
  /// The canvas's own surface, or that of its original.
  const PlacedSurface& subject_;
  Mat4 to_local_;
  Mat3 normal_frame_;

  /// Those that can reach the spots.
  std::vector<Canvas::Coating> coatings_;
  std::vector<Probe> probes_;
  std::vector<Surroundings> shared_;
  std::map<std::size_t, std::vector<Surroundings>> by_sources_;
  std::set<const Layer*> warned_;
  /// The spots of the present batch.
  std::size_t first_ = 0, count_ = 0;
  std::vector<Slot> arguments_ = std::vector<Slot>(point::width * batch_size);
  std::vector<Slot> results_ = std::vector<Slot>(result::width * batch_size);
  Brushwork work_;
};

Brush::Brush(const Scene& scene, std::span<const Layer> layers, const Tables& tables, const BakeOptions& options)
    : layers_(layers), needs_(layers.size()) {
  std::set<std::string> names;
  for (const Layer& layer : layers)
    if (options.keeps_masks && !layer.name.empty()) names.insert(layer.name);
  effects_.assign(names.begin(), names.end());

  std::map<std::uint64_t, std::size_t> sources;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const Layer& layer = layers[i];
    Needs& needs = needs_[i];
    const auto function = static_cast<std::size_t>(layer.painter->function);
    const std::uint64_t read = function < tables.read_arguments.size() ? tables.read_arguments[function] : ~0ULL;
    needs.wanted = static_cast<WantedSurroundings>(read >> point::surroundings) & (shared_bits | source_bits);
    needs.reads_color = (read >> point::color & 7U) != 0;
    if (names.contains(layer.name)) needs.effect = std::ranges::lower_bound(effects_, layer.name) - effects_.begin();
    const bool asks_sources = layer.sources && (needs.wanted & source_bits) != 0;
    if (!asks_sources && (needs.wanted & shared_bits) == 0) continue;
    if (!survey_) survey_.emplace(scene, options.is_draft);
    if (!asks_sources) continue;
    const auto [known, is_new] = sources.try_emplace(layer.sources_key);
    if (is_new) known->second = survey_->add_sources(layer.sources, layer.reach);
    needs.sources = known->second;
  }
}

Brushwork Brush::paint(const Canvas& canvas, std::span<const Spot> spots, const Grain& grain, Worker& worker) const {
  return Pass(*this, canvas, spots, grain, worker).run();
}

}  // namespace pfl::baking
