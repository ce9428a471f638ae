#include "compiler/program/program.h"

#include <cstdlib>

#include "compiler/jit/jit.h"
#include "compiler/program/pipeline.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/progress.h"

namespace pfl {

Program::Program(std::unique_ptr<Pipeline> pipeline) : pipeline_(std::move(pipeline)) {}

Program::~Program() = default;

std::unique_ptr<Program> Program::compile(const Source& source, const CompileOptions& options, Budget& budget,
                                          Diagnostics& diagnostics) {
  std::unique_ptr<Program> program;
  const Progress progress(budget, "compiling");
  attempt(budget, diagnostics, [&] {
    auto pipeline = std::make_unique<Pipeline>(options, budget);
    if (!pipeline->advance_to(Stage::Ir, source, diagnostics)) return false;
    pipeline->start_engine();
    program.reset(new Program(std::move(pipeline)));
    return true;
  });
  return program;
}

std::optional<std::string> Program::dump(Stage stage, const Source& source, const CompileOptions& options,
                                         Budget& budget, Diagnostics& diagnostics) {
  std::optional<std::string> text;
  attempt(budget, diagnostics, [&] {
    Pipeline pipeline(options, budget);
    if (!pipeline.advance_to(stage, source, diagnostics)) return false;
    switch (stage) {
      case Stage::Ast: text = pfl::dump(pipeline.loader.main_script()); break;
      case Stage::Ir: text = ir::dump(pipeline.lowered.module, pipeline.lowered.tables); break;
      case Stage::Llvm: text = dump_llvm(pipeline.lowered.module, pipeline.entries());
    }
    return true;
  });
  return text;
}

bool Program::run(Scene& scene, const RunOptions& options, Diagnostics& diagnostics,
                  Understanding* understanding) const {
  const Progress progress(scene.budget(), "running");
  Understanding fresh;
  return attempt(scene.budget(), diagnostics,
                 [&] { return pipeline_->run(scene, options, understanding ? *understanding : fresh, diagnostics); });
}

bool Program::understand(Scene& scene, const RunOptions& options, Diagnostics& diagnostics,
                         Understanding& understanding) const {
  return attempt(scene.budget(), diagnostics,
                 [&] { return pipeline_->direct(scene, options, understanding, diagnostics).has_value(); });
}

std::vector<Parameter> Program::parameters() const {
  std::vector<Parameter> all;
  for (const Initializer* one : pipeline_->globals->settable()) all.push_back(parameter_of(*one->global));
  return all;
}

bool Program::calls(std::string_view builtin) const {
  return std::ranges::count(pipeline_->lowered.tables.native_calls, builtin, &NativeCall::name) > 0;
}

Catalog Program::catalog() const {
  Catalog made;
  Diagnostics diagnostics;
  const bool is_made = attempt(pipeline_->budget, diagnostics, [&] {
    made = pipeline_->catalog_maker()();
    return true;
  });
  if (!is_made) throw Error(diagnostics.in_reading_order().at(0).message);
  return made;
}

Path default_cache_folder() {
  if (const char* chosen = std::getenv("PFL_CACHE")) return chosen;
  if (const char* base = std::getenv("XDG_CACHE_HOME"); base && *base == '/') return Path(base) / "pfl";
  if (const char* home = std::getenv("HOME"); home && *home == '/') return Path(home) / ".cache/pfl";
  return {};
}

}  // namespace pfl
