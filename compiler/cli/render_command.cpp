// `pfl render`: a picture of a scene.
#include "compiler/cli/scene_job.h"

namespace pfl::cli {
namespace {

class RenderCommand final : public Command {
 public:
  RenderCommand() : Command("render", "Make a picture of a scene") {}

  void declare(Options& options) override {
    job_.declare_input(options);
    const auto set_output = [this](const std::string& text) { job_.picture_path = file_name(text, {".png"}); };
    options.add("-o,--output", "FILE", "Where to save the picture: .png", set_output).is_required = true;
    job_.declare_understanding(options);
    job_.declare_uses(options, "A script or module with more classes and words");
    declare_modules(options, job_.compiler.options.modules);
    add_picture_options(options, job_.picture);
    declare_common(options);
  }

  void validate() override { job_.validate(); }

  void perform(const Session& session) override {
    job_.compiler.options.engine = EngineKind::Interpreter;
    job_.perform(job_.calls(), session);
  }

 private:
  SceneJob job_;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace pfl::cli
