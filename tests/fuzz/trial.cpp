#include "tests/fuzz/trial.h"

#include "compiler/program/pipeline.h"
#include "runtime/io/scene_file.h"

namespace pfl::fuzz {
namespace {

/// No file on disk can have a path in it.
constexpr std::string_view folder = "/dev/null";

const std::map<Path, std::string>& sample_files() {
  static const auto all = [] {
    std::map<Path, std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(PFL_TEST_DATA))
      if (entry.is_regular_file())
        found[folder / entry.path().lexically_relative(PFL_TEST_DATA)] = disk_files().read(entry.path(), Budget());
    return found;
  }();
  return all;
}

Limits small_limits() {
  return {.max_seconds = 1,
          .max_memory_mib = 64,
          .max_depth = 200,
          .max_objects = 5000,
          .max_symbols = 20'000,
          .threads = 1};
}

bool is_about_a_limit(const Diagnostic& message) { return render(message).find("--max-") != std::string::npos; }

}  // namespace

std::string MemoryFiles::read(const Path& path, const Budget& budget) const {
  const std::string* content = find(path);
  if (!content) fail("cannot read {}: there is no such file", path.string());
  budget.check_room(content->size(), 1, path.string());
  std::string bytes;
  bytes.reserve(content->size() + read_padding);
  return std::move(bytes.append(*content));
}

Path MemoryFiles::resolve(const Path& path) const { return (folder / path).lexically_normal(); }

void MemoryFiles::write(std::span<const OutputFile> files) {
  for (const OutputFile& file : files) {
    std::string bytes;
    for (const std::string_view piece : file.pieces) bytes += piece;
    add(file.path, bytes);
  }
}

const std::string* MemoryFiles::find(const Path& path) const {
  for (const auto* files : {&written_, &sample_files()})
    if (const auto found = files->find(resolve(path)); found != files->end()) return &found->second;
  return nullptr;
}

Trial::Trial() : budget(small_limits()) {}

bool accepts(const std::function<void(Diagnostics&)>& work) {
  Diagnostics diagnostics;
  try {
    work(diagnostics);
  } catch (const Error& error) {
    diagnostics.error({}, error);
  }
  for (const Diagnostic& message : diagnostics.in_reading_order()) {
    render(message);
    if (message.hint.starts_with("this is a fault in PFL") || message.message.starts_with("the system has no more"))
      throw InternalError(message.message);
  }
  return diagnostics.error_count() == 0;
}

std::unique_ptr<Program> Trial::compile(std::string script) {
  std::unique_ptr<Program> program;
  accepts([&](Diagnostics& diagnostics) {
    program = Program::compile(ScriptSource{"script.pfl", std::move(script)},
                               {.engine = EngineKind::Interpreter, .files = &files}, budget, diagnostics);
  });
  return program;
}

bool run(const Program& program, Scene& scene, RunOptions options) {
  options.save_file = [](const Path&, const std::string&) {};
  options.baking.texel_budget = 0.005;
  return accepts([&](Diagnostics& diagnostics) { program.run(scene, options, diagnostics); });
}

std::optional<Scene> Trial::load(const Path& path) {
  std::optional<Scene> scene;
  Warnings warnings;
  accepts([&](Diagnostics&) { scene.emplace(load_scene(files, path, budget, {}, warnings)); });
  return scene;
}

void Trial::save_and_load(const Scene& scene, const Path& path, bool prunes) {
  Warnings warnings;
  if (!accepts([&](Diagnostics&) { save_scene(scene, files, path, {.prune = prunes}, warnings); })) return;
  if (path.extension() == ".svg") return;
  try {
    load_scene(files, path, budget, {}, warnings);
  } catch (const Error& error) {
    if (!is_about_a_limit({.message = error.what(), .hint = error.hint()}))
      throw InternalError(fmt::format("a saved file is refused: {}", error.what()));
  }
}

const Program& fixed_program(const std::string& script) {
  static Budget budget;
  static const MemoryFiles files;
  static std::map<std::string, std::unique_ptr<Program>> programs;
  std::unique_ptr<Program>& program = programs[script];
  Diagnostics diagnostics;
  if (!program)
    program = Program::compile(ScriptSource{"fixed.pfl", script}, {.engine = EngineKind::Interpreter, .files = &files},
                               budget, diagnostics);
  if (!program) throw InternalError(render(diagnostics.in_reading_order().at(0)));
  return *program;
}

}  // namespace pfl::fuzz
