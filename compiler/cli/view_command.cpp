// `pfl view`.
#include <csignal>
#include <thread>

#include "compiler/cli/page_options.h"
#include "compiler/cli/shared_options.h"
#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

std::atomic<bool> is_asked_to_end;

class ViewCommand final : public Command {
 public:
  ViewCommand() : Command("view", "Show a script or a scene in a browser, live") {}

  void declare(Options& options) override {
    const auto set_subject = [this](const Path& path) {
      (lower_extension(path) == ".pfl" ? project_.script : scene_) = path;
    };
    options
        .add("file", "", "The script, which need not be there yet, or the scene: .pfl, .glb, .gltf, .obj or .geojson",
             set_subject)
        .is_required = true;
    options.add("-i,--input", "FILE", "The scene for the script to start from: .glb, .gltf, .obj or .geojson",
                [this](const Path& path) { project_.input = path; });
    options
        .add("--use", "FILE", "A script or module with more filters to stack: .pfl or .pflm; may be repeated",
             [this](const Path& path) { project_.uses.push_back(path); })
        .may_repeat = true;
    page_.declare(options);
    declare_settings(options, project_.running);
    declare_seed(options, project_.running.seed);
    declare_guidance(options, project_.running.guidance, project_.loading);
    declare_reach(options, project_.running);
    declare_tile_size(options, "The side of a tile of an endless world (default 512)", project_.tile_size);
    declare_engine(options, project_.compiling.engine);
    declare_modules(options, project_.compiling.modules);
    declare_common(options);
  }

  void validate() override {
    if (scene_ && project_.input) throw Error("two scenes are given", "with -i, name a .pfl script first");
    if (scene_) project_.input = scene_;
    project_.limits = limits;
  }

  bool stays() const override { return true; }

  void perform(const Session& session) override {
    // A name that is mistyped is better told here than on the page.
    if (project_.input && !disk_files().is_file(*project_.input)) disk_files().read(*project_.input, session.budget);
    if (project_.script && !disk_files().is_file(*project_.script))
      std::fprintf(stderr, "pfl: %s is not there yet; saving it, or adding a block on the page, makes it\n",
                   printable(project_.script->string()).c_str());
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, [](int) { is_asked_to_end = true; });
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
    viewer::Viewer viewer(project_, page_.port);
    page_.announce(viewer, session.console);
    while (!is_asked_to_end) {
      std::this_thread::sleep_for(std::chrono::milliseconds(25));
      viewer.studio().look_around();
    }
  }

 private:
  viewer::Project project_{.compiling = {.cache_folder = default_cache_folder()}};
  std::optional<Path> scene_;
  PageOptions page_;
};

}  // namespace

std::unique_ptr<Command> make_view_command() { return std::make_unique<ViewCommand>(); }

}  // namespace pfl::cli
