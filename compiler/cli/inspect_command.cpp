// `pfl inspect`.
#include "compiler/cli/inspection.h"
#include "compiler/cli/listing.h"
#include "compiler/cli/scene_job.h"
#include "runtime/direction/map_writer.h"

namespace pfl::cli {
namespace {

class InspectCommand final : public Command {
 public:
  InspectCommand()
      : Command("inspect", "Show what the objects of a scene are taken to be and why, or what a module holds") {}

  void declare(Options& options) override {
    job_.declare_input(options).help = "The scene or the module: .glb, .gltf, .obj or .pflm";
    job_.declare_understanding(options);
    job_.declare_uses(options, "A script or module with more classes and words");
    declare_modules(options, job_.compiler.options.modules);
    options.add("--depth", "N", "Show only so many levels of the tree", [this](const std::string& text) {
      tree_.depth = static_cast<std::size_t>(whole_number(text, 1, INT32_MAX));
    });
    options.add_flag("--all", "Show every object, however many there are", tree_.shows_all);
    options.add("--write-map", "FILE", "Write a map to correct, for --map: .csv or .json",
                [this](const std::string& text) { map_path_ = file_name(text, {".csv", ".json"}); });
    declare_common(options);
  }

  void validate() override {
    if (map_path_ && has_module_extension(*job_.input)) fail("--write-map needs a scene, not a module");
  }

  void perform(const Session& session) override {
    if (has_module_extension(*job_.input) || lower_extension(*job_.input) == ".pfl") {
      show_synopsis(*job_.input, job_.compiler.options, as_json ? Listing::Json : Listing::Text, session);
      return;
    }
    if (map_path_) check_map_may_be_replaced(disk_files(), *map_path_, session.budget);
    job_.compiler.options.engine = EngineKind::Interpreter;
    job_.run.insight = Insight::Classes;
    job_.perform(job_.calls(), session, [&](const Scene& scene, const Understanding& understanding) {
      const Inspection inspection{scene, understanding};
      as_json ? report_inspection(inspection, session.console) : print_inspection(inspection, tree_, session.console);
      std::vector<MadeFile> files;
      if (map_path_)
        files.push_back({*map_path_, map_text(scene, inspection.census, understanding.corrected_rows, *map_path_)});
      return files;
    });
  }

 private:
  SceneJob job_;
  TreeOptions tree_;
  std::optional<Path> map_path_;
};

}  // namespace

std::unique_ptr<Command> make_inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace pfl::cli
