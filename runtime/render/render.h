// Pictures of a scene. docs/rendering.md says what they show, and how.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runtime/image/image.h"
#include "runtime/scene/scene.h"

namespace pfl {

enum class Pass : std::uint8_t { Color, Classes, ClassMask, Instances, Depth, Normals };

/// In degrees. An azimuth of 0 is towards +z, and one of 90 towards +x.
struct Bearing {
  double azimuth = 0, elevation = 0;
};

/// Outside, unless the scene is a closed room.
struct AutomaticView {};
struct OutsideView {
  /// From the scene to the camera. Without one, the side that shows most.
  std::optional<Bearing> bearing;
};
struct InsideView {
  /// 0 is the best viewpoint.
  std::size_t rank = 0;
};
struct PlacedView {
  Vec3 from{0};
  /// Without one, the middle of the scene.
  std::optional<Vec3> at;
};
struct CameraView {
  ObjectId camera = no_id;
};

using ViewRequest = std::variant<AutomaticView, OutsideView, InsideView, PlacedView, CameraView>;

/// A camera in its place.
struct Viewpoint {
  Vec3 position{0};
  /// Its columns point right, up and backwards.
  Mat3 axes{1};
  /// Vertical, in degrees.
  double field_of_view = 35;
  /// If it has one, the camera has no perspective.
  std::optional<double> orthographic_height;
  double near = 0, far = std::numeric_limits<double>::infinity();
};

/// What the measured light is multiplied by, and the light that is added wherever there is room for it.
struct Metering {
  float gain = 1, fill = 0;
};

/// What is chosen to suit a scene. Pictures that share these choices differ only where their scenes do.
struct Setup {
  /// In the scene's coordinates.
  std::optional<Viewpoint> viewpoint;
  std::optional<Bearing> sun;
  std::optional<Metering> metering;
};

struct RenderSettings {
  ImageSize size{1280, 720};
  Pass pass = Pass::Color;
  ViewRequest view;
  /// Vertical, in degrees.
  std::optional<double> field_of_view;
  /// Overrules the scene's own sun. At or below the horizon it is night.
  std::optional<Bearing> sun;
  /// In stops, on top of the automatic exposure.
  double exposure = 0;
  /// The distance in metres at which haze hides half of a thing, or 0 for none. Without one, only a landscape has haze.
  std::optional<double> haze;
  /// Measures the light at fewer points, and tries fewer places for the camera.
  bool is_fast = false;
  /// The choices that it holds are used, and those that have to be made are left in it. A camera of the scene is
  /// always followed.
  Setup* shared_setup = nullptr;
};

using Rgb8 = std::array<std::uint8_t, 3>;

/// What a colour of a picture stands for.
struct Label {
  Rgb8 color{};
  /// Only for instances.
  ObjectId object = no_id;
  ClassId class_id = object_class;
  std::size_t pixels = 0;
};

struct Rendering {
  std::variant<Image8, Image16> image;
  /// In the scene's coordinates.
  Viewpoint viewpoint;
  /// Of the classes or instances that show, the largest first.
  std::vector<Label> labels;
  /// The distances along the camera's axis that the values 1 and 65535 stand for.
  std::optional<std::pair<double, double>> depth_range;
  std::vector<std::string> warnings;
};

/// Shows the classes that the objects have: it infers none.
Rendering render(const Scene& scene, const RenderSettings& settings);

}  // namespace pfl
