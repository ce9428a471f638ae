// `pfl build`.
#include "compiler/cli/listing.h"
#include "compiler/cli/shared_options.h"
#include "compiler/cli/signals.h"
#include "compiler/program/building.h"

namespace pfl::cli {
namespace {

class BuildCommand final : public Command {
 public:
  BuildCommand() : Command("build", "Check a library, and pack it with its imports and assets into one module") {}

  void declare(Options& options) override {
    options.add("library", "", "Its main .pfl file", [this](const Path& path) { library_ = path; }).is_required = true;
    options.add("-o,--output", "FILE", "Where to save the module (default: beside the library, as .pflm)",
                [this](const std::string& text) { output_ = file_name(text, {".pflm"}); });
    declare_modules(options, compiling_.modules);
    declare_common(options);
  }

  void perform(const Session& session) override {
    const Path output = output_.value_or(Path(library_).replace_extension(".pflm"));
    const SharedModule module = build_module(library_, output, compiling_, session.budget, session.diagnostics);
    if (!module) return;
    show_manifest(*module, as_json ? Listing::Json : Listing::Text, session.console);
    // Whatever can still fail must do so before the file is replaced.
    Console::flush();
    protect_saving();
    session.budget.poll();
    disk_files().write(std::vector<OutputFile>{{output, {module->bytes()}}});
  }

 private:
  CompileOptions compiling_;
  Path library_;
  std::optional<Path> output_;
};

}  // namespace

std::unique_ptr<Command> make_build_command() { return std::make_unique<BuildCommand>(); }

}  // namespace pfl::cli
