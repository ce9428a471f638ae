#include "compiler/cli/sequence.h"

#include <algorithm>

#include "runtime/base/progress.h"
#include "runtime/base/staged_files.h"

namespace pfl::cli {
namespace {

struct MadeFrame {
  std::string printed;
  /// With which its paint was baked. See `BakeOptions::shared_fineness`.
  std::optional<double> fineness;
};

Moment moment_of(std::int64_t frame, std::int64_t frames) {
  return {frame, frames, frames == 1 ? 1 : static_cast<double>(frame) / static_cast<double>(frames - 1)};
}

}  // namespace

Path numbered(const Path& path, std::int64_t frame) {
  const Path named = path.has_filename() ? path : path.parent_path();
  std::string stem = named.stem().string();
  if (stem.find('#') == std::string::npos) stem += "_####";
  const std::size_t end = stem.rfind('#') + 1;
  const std::size_t first = stem.find_last_not_of('#', end - 1) + 1;
  stem.replace(first, end - first, fmt::format("{:0{}}", frame, end - first));
  return named.parent_path() / (stem + named.extension().string());
}

void make_sequence(std::int64_t frames, const Scene& start, const RunOptions& options, const Session& session,
                   const FrameMaker& make) {
  const std::unique_ptr<StagedFiles> files = stage_files();
  std::vector<MadeFrame> made(static_cast<std::size_t>(frames));
  double fineness = std::numeric_limits<double>::infinity();
  Progress progress(session.budget, "making frames", made.size());

  const auto make_frame = [&](std::size_t frame) {
    const Moment moment = moment_of(static_cast<std::int64_t>(frame), frames);
    RunOptions own = options;
    own.moment = &moment;
    own.baking.shared_fineness = &fineness;
    own.print = [&](std::string_view text) { made[frame].printed += text; };
    made[frame] = {};
    const std::size_t used = session.budget.used();
    if (Scene scene = start; !make(scene, own, *files)) {
      options.print(made[frame].printed);
      fail("the sequence stopped at frame {}, and none is written", frame);
    }
    session.budget.refund_to(used);
    if (std::isfinite(fineness)) made[frame].fineness = fineness;
  };

  // The last frame mostly shows most and has most paint, so it goes first, and settles the camera and the texels.
  for (std::size_t i = 0; i < made.size(); ++i) {
    make_frame((i + made.size() - 1) % made.size());
    progress.advance();
  }
  for (std::size_t frame = 0; frame < made.size(); ++frame)
    if (made[frame].fineness > fineness) make_frame(frame);

  for (const MadeFrame& frame : made) options.print(frame.printed);
  Console::flush();
  files->commit();
}

}  // namespace pfl::cli
