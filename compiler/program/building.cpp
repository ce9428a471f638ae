#include "compiler/program/building.h"

#include <algorithm>

#include "compiler/module/module_info.h"
#include "compiler/module/packing.h"
#include "compiler/program/pipeline.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

/// Some faults show only in code that is lowered, and no statement of a library reaches any.
bool compile_exports(Pipeline& pipeline, const Path& library, Diagnostics& diagnostics) {
  if (!pipeline.load(FilterCalls{{}, {library}}, diagnostics) ||
      !pipeline.check(pipeline.loader.check_input(), diagnostics))
    return false;
  std::vector<Routine> exports;
  for (const tree::Function& function : pipeline.checked.functions)
    if (function.syntax && function.is_public && function.type_parameters.empty() &&
        function.span.file == pipeline.loader.main_imports()[0]->script.file)
      exports.push_back({&function});
  return pipeline.lower(diagnostics, exports);
}

class Builder {
 public:
  Builder(Pipeline& pipeline, const Path& library, Diagnostics& diagnostics)
      : pipeline_(pipeline),
        library_(library),
        diagnostics_(diagnostics),
        packer_(*pipeline.options.files, library.parent_path(), pipeline.budget, diagnostics) {}

  std::string pack() {
    const ParsedModule& main = *pipeline_.loader.main_imports()[0];
    add_source(main, library_.filename(), {});
    for (const ast::Name& pattern : patterns_) packer_.add_listed(pattern);
    const FlowOptions options{main.script.file, [this](const tree::Global& global) { return value_of(global); }};
    packer_.add_needs_of(find_file_uses(pipeline_.checked, options, pipeline_.budget),
                         find_exported_text(pipeline_.checked, options, pipeline_.budget));

    const auto& declarations = main.script.declarations;
    if (std::ranges::none_of(declarations, [](const auto& one) { return one->is_public; }))
      diagnostics_.warning({}, library_.string() + " exports nothing", "write `pub` before what its users are to call");
    const ModuleInfo info =
        read_module_info(main.script, diagnostics_).value_or(ModuleInfo{as_module_name(library_.stem().string())});
    return module_bytes({info.name, info.version, library_.filename().string(), requirements_, packer_.files()});
  }

 private:
  void add_source(const ParsedModule& source, const Path& path, const Span& span) {
    packer_.add_source(path, *source.script.file, span);
    if (!added_.insert(&source).second) return;
    if (const auto info = read_module_info(source.script, diagnostics_))
      patterns_.insert(patterns_.end(), info->assets.begin(), info->assets.end());
    for (std::size_t i = 0; i < source.imports.size(); ++i) {
      const ast::Import& import = source.script.imports[i];
      if (const Requirement* requirement = pipeline_.loader.requirement_of(import)) {
        require(*requirement);
      } else if (const BuiltModule* module = pipeline_.loader.module_of(*source.imports[i]->script.file)) {
        packer_.add_module(path.parent_path() / import.target, *module, import.span);
        for (const Requirement& its_own : module->manifest().requirements) require(its_own);
      } else if (import.is_file) {
        add_source(*source.imports[i], path.parent_path() / import.target, import.span);
      }
    }
  }

  void require(const Requirement& requirement) {
    if (std::ranges::count(requirements_, requirement.text, &Requirement::text) == 0)
      requirements_.push_back(requirement);
  }

  std::optional<Datum> value_of(const tree::Global& global) const {
    if (global.span.file->package || !pipeline_.globals->is_constant(global) || find_unstorable(global.type)) return {};
    return to_datum(*pipeline_.constants, global.type, pipeline_.constants->global(global.index));
  }

  Pipeline& pipeline_;
  const Path& library_;
  Diagnostics& diagnostics_;
  Packer packer_;
  std::set<const ParsedModule*> added_;
  std::vector<ast::Name> patterns_;
  std::vector<Requirement> requirements_;
};

/// The host's files, and a module that has not been written yet.
class FilesWithModule final : public ForwardingFiles {
 public:
  FilesWithModule(const Files& host, const BuiltModule& module) : ForwardingFiles(host), module_(module) {}

  std::string read(const Path& path, const Budget& budget) const override {
    return path == module_.path() ? module_.bytes() : ForwardingFiles::read(path, budget);
  }
  bool is_file(const Path& path) const override { return path == module_.path() || ForwardingFiles::is_file(path); }
  void write(std::span<const OutputFile>) override { throw InternalError("compiling writes nothing"); }

 private:
  const BuiltModule& module_;
};

/// As its users will: in the sandbox, and without its sources.
bool compiles_alone(const BuiltModule& module, const Pipeline& source, Diagnostics& diagnostics) {
  const FilesWithModule files(*source.options.files, module);
  CompileOptions options = source.options;
  options.files = &files;
  // It may be written to a folder from which the modules that it needs are not found.
  for (const ParsedModule* parsed : source.loader.check_input().modules)
    if (const BuiltModule* used = source.loader.module_of(*parsed->script.file))
      options.modules.search_path.push_back(used->path().parent_path());
  Pipeline trial(options, source.budget);
  Diagnostics messages;
  if (trial.advance_to(Stage::Ir, FilterCalls{{}, {module.path()}}, messages)) return true;
  for (Diagnostic& message : messages.in_reading_order())
    if (message.severity == Severity::Error) diagnostics.add(std::move(message));
  return false;
}

}  // namespace

SharedModule build_module(const Path& library, const Path& output, const CompileOptions& options, Budget& budget,
                          Diagnostics& diagnostics) {
  SharedModule module;
  const bool succeeded = attempt(budget, diagnostics, [&] {
    const std::size_t old_errors = diagnostics.error_count();
    if (is_module(library, options.files->read(library, budget)))
      throw Error(library.string() + " is a module already", "`pfl build` takes the .pfl file of a library");
    Pipeline pipeline(options, budget);
    if (!compile_exports(pipeline, library, diagnostics)) return false;
    if (pipeline.loader.has_read(output))
      throw Error(fmt::format("the module would replace {}, which the library imports", output.string()),
                  "give it another name");
    std::string bytes = Builder(pipeline, library, diagnostics).pack();
    if (diagnostics.error_count() > old_errors) return false;
    module = std::make_shared<const BuiltModule>(std::move(bytes), *options.files, output, budget);
    return compiles_alone(*module, pipeline, diagnostics);
  });
  return succeeded ? module : nullptr;
}

}  // namespace pfl
