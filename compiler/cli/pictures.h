// Pictures: the options that `render`, `run` and `apply` share, and the files that they give.
#pragma once

#include "compiler/cli/command.h"
#include "runtime/io/scene_file.h"
#include "runtime/render/render.h"
#include "runtime/scene/insight.h"

namespace pfl::cli {

struct PictureOptions {
  /// Its view is that of `--view`. The other ways to give one need the scene.
  RenderSettings settings;
  std::optional<Vec3> from, at;
  /// In seconds of the animation.
  std::optional<double> time;
  std::optional<std::string> camera;
  /// The names of the options that were given.
  std::vector<std::string> given;
};

struct MadeFile {
  Path path;
  std::string bytes;
};

void add_picture_options(Options& options, PictureOptions& picture);
/// Throws if they do not go together, or are given although no picture is made.
void check_picture_options(const PictureOptions& picture, bool makes_picture);
/// What must be worked out about a loaded scene for such a picture.
Insight insight_for(const PictureOptions& picture);
/// With the view that the options ask for in this scene.
RenderSettings settings_for(const Scene& scene, const PictureOptions& picture);
/// The picture, and any files that go beside it. Nothing is written yet.
std::vector<MadeFile> make_pictures(const Scene& scene, const PictureOptions& picture, const Path& path,
                                    Warnings& warnings);

}  // namespace pfl::cli
