// `pfl check`, which runs none of the user's code.
#include "compiler/cli/scene_job.h"
#include "compiler/module/container.h"
#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

class CheckCommand final : public Command {
 public:
  CheckCommand() : Command("check", "Report the errors of scripts without running them, or the faults of a layout") {}

  void declare(Options& options) override {
    options.add_list("scripts", "", "The .pfl or .pflm files", scripts_);
    options.add("--scene", "FILE",
                "Report what was added and floats or intersects, and doors that cannot be reached: .glb, .gltf or .obj",
                [this](const Path& path) { job_.input = path; });
    options.add_flag("--all", "With --scene, also check the things that no script has added", checks_all_);
    job_.declare_understanding(options);
    compiler_.declare(options);
    declare_common(options);
  }

  void validate() override {
    if (scripts_.empty() && !job_.input)
      throw Error("there is nothing to check", "name a script, or a scene with --scene");
    if (checks_all_ && !job_.input) fail("--all needs --scene");
  }

  void perform(const Session& session) override {
    compiler_.options.engine = EngineKind::Interpreter;
    compiler_.options.includes_tests = true;
    for (const std::string& path : scripts_) {
      const Source source = has_module_extension(path) ? Source(FilterCalls{{}, {path}}) : ScriptSource{path};
      if (compiler_.dump) {
        compiler_.write_dump(source, session);
      } else {
        Program::compile(source, compiler_.options, session.budget, session.diagnostics);
      }
    }
    if (job_.input) check_scene(session);
  }

 private:
  void check_scene(const Session& session) {
    job_.compiler.options = compiler_.options;
    job_.listener = [&](std::string_view line) {
      session.diagnostics.error({}, fmt::format("{}: {}", job_.input->string(), trim(line)));
    };
    const auto script = fmt::format("for fault in scene.layout_faults({}) {{ print(fault.message); }}", checks_all_);
    job_.perform(ScriptSource{"--scene", script}, session);
  }

  SceneJob job_;
  bool checks_all_ = false;
  CompilerChoices compiler_;
  std::vector<std::string> scripts_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace pfl::cli
