// Grids and images made from a script's function, which runs in batches on all cores.
#include <algorithm>
#include <array>
#include <cmath>

#include "runtime/base/error.h"
#include "runtime/base/memory.h"
#include "runtime/base/parallel.h"
#include "runtime/builtins/batches.h"
#include "runtime/builtins/picture_marshal.h"
#include "runtime/builtins/topics.h"

namespace pfl {
namespace {

/// A script's `fn(vec2) -> Result`.
template <typename Result>
struct FunctionOfUv {
  Closure* closure;
};

}  // namespace

template <typename Result>
struct Marshal<FunctionOfUv<Result>> {
  static const Type* type(TypeTable& types) { return types.function({types.vector(2)}, Marshal<Result>::type(types)); }
  static FunctionOfUv<Result> read(Context&, const Type*, const Slot* slots) { return {cell_in<Closure>(*slots)}; }
};

namespace {

template <std::size_t Channels>
class Filler {
 public:
  explicit Filler(Raster<float>& raster) : raster_(raster), columns_(raster.size.width) {
    for (std::size_t x = 0; x < columns_.size(); ++x) columns_[x].real = middle(x, columns_.size());
  }

  void fill(Context& context, Closure* closure) {
    run_in_batches(context, closure,
                   {"grid",
                    "drawing",
                    raster_.size.area(),
                    {2, Channels},
                    std::bind_front(&Filler::write_places, this),
                    std::bind_front(&Filler::keep, this)});
  }

 private:
  static double middle(std::size_t index, std::size_t count) {
    return (static_cast<double>(index) + 0.5) / static_cast<double>(count);
  }

  void write_places(std::size_t first, std::size_t count, Slot* arguments) const {
    const auto [width, height] = raster_.size;
    for (std::size_t done = 0; done < count;) {
      const std::size_t x = (first + done) % width;
      const std::size_t length = std::min(count - done, width - x);
      std::copy_n(&columns_[x], length, arguments + done);
      const double row = middle((first + done) / width, height);
      const auto write_row = [&](Slot& slot) { slot.real = row; };
      // Only a loop of a known length is vectorised.
      if (length == batch_size) {
        std::for_each_n(arguments + batch_size, batch_size, write_row);
      } else {
        std::for_each_n(arguments + batch_size + done, length, write_row);
      }
      done += length;
    }
  }

  /// The loops cover a whole batch, so that they are vectorised. Beyond `count` are zeros, or earlier results.
  void keep(std::size_t first, std::size_t count, const Slot* results) {
    std::array<float, batch_size * Channels> samples{};
    for (std::size_t channel = 0; channel < Channels; ++channel)
      for (std::size_t item = 0; item < batch_size; ++item)
        samples[item * Channels + channel] = static_cast<float>(results[channel * batch_size + item].real);
    std::copy_n(samples.begin(), count * Channels, &raster_.samples[first * Channels]);

    const auto is_unfit = [](float sample) { return !std::isfinite(sample); };
    unsigned unfit_count = 0;
    for (const float sample : samples) unfit_count += is_unfit(sample) ? 1 : 0;
    if (unfit_count == 0) return;
    const auto index = static_cast<std::size_t>(std::ranges::find_if(samples, is_unfit) - samples.begin());
    const std::size_t pixel = first + index / Channels;
    const auto [width, height] = raster_.size;
    const double value = results[index % Channels * batch_size + index / Channels].real;
    throw Error(fmt::format("the function gives {} at vec2({}, {})", std::isnan(value) ? std::abs(value) : value,
                            middle(pixel % width, width), middle(pixel / width, height)),
                "a grid or an image holds finite numbers, up to 3e38");
  }

  Raster<float>& raster_;
  std::vector<Slot> columns_;
};

/// On all threads, as clearing the pages would otherwise be a fifth of a simple grid's time, and not divide.
void make_room(std::vector<float>& samples, std::size_t count, const Budget& budget) {
  constexpr std::size_t share = std::size_t{1} << 20U;
  samples.reserve(count);
  parallel_for(budget, count / share,
               [&](std::size_t i) { take_pages(samples.data() + i * share, share * sizeof(float)); });
  samples.resize(count);
}

template <typename Content, std::size_t Channels>
std::shared_ptr<const Content> evaluate(Context& context, Int width, Int height, Closure* closure) {
  auto content = std::make_shared<Content>();
  content->size = checked_picture_size(context, width, height, Channels);
  content->channels = Channels;
  make_room(content->samples, content->size.area() * Channels, context.budget());
  Filler<Channels>(*content).fill(context, closure);
  return content;
}

}  // namespace

void add_grids(Registry& registry) {
  registry.start_topic("Images");
  Builtin& grid = registry.add(
      {"grid(width, height, value_at)",
       "The function's value at the middle of each pixel. `uv` runs from (0, 0) at the top left to (1, 1).",
       "grid(4, 4, |uv| uv.x).mean()", "0.5"},
      [](Context& context, Int width, Int height, FunctionOfUv<double> function) {
        return evaluate<Grid, 1>(context, width, height, function.closure);
      });
  grid.takes_batches = true;
  Builtin& image = registry.add({"image(width, height, color_at)", "Likewise, of colours.",
                                 "image(2, 2, |uv| color(uv.x, uv.y, 0)).pixel(1, 0)", "color(0.75, 0.25, 0, 1)"},
                                [](Context& context, Int width, Int height, FunctionOfUv<Color> function) {
                                  return evaluate<Picture, 4>(context, width, height, function.closure);
                                });
  image.takes_batches = true;
}

}  // namespace pfl
