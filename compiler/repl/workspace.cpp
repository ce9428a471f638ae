#include "compiler/repl/workspace.h"

#include <algorithm>

#include "compiler/repl/values.h"
#include "compiler/syntax/forms.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/progress.h"
#include "runtime/base/text.h"
#include "runtime/builtins/layout.h"
#include "runtime/builtins/prompt.h"
#include "runtime/value/formatting.h"

namespace pfl::repl {
namespace {

Step step_of(const Entry& entry, const EntryProgram& program, const Definitions& definitions) {
  Step step;
  for (std::size_t index = 0; const auto& statement : entry.script.statements) {
    const std::string_view text = statement->span.text();
    step.text += program.shown_type(index++) ? fmt::format("print({});\n", text)
                                             : fmt::format("{}{}\n", text, ends_at_its_brace(*statement) ? "" : ";");
  }
  for (const Definition& definition : program.origin().definitions)
    if (std::ranges::count(definitions.all(), definition.syntax, &Definition::syntax) > 0)
      step.wordings.push_back(definition.wording);
  return step;
}

void write_files(const std::map<Path, std::string>& saved) {
  std::vector<OutputFile> files;
  files.reserve(saved.size());
  for (const auto& [path, bytes] : saved) files.push_back({path, {bytes}});
  if (!files.empty()) disk_files().write(files);
}

std::string shell_word(const Path& path) {
  std::string text = printable(path.string());
  if (text.find_first_of(" '\"$&;|<>()*?`\\") == std::string::npos) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string{c};
  return quoted + "'";
}

}  // namespace

/// Runs an entry's program on the state that is to follow.
class Workspace::Run final : public Prompt {
 public:
  Run(const Settings& settings, const EntryProgram& program, State& state)
      : settings_(settings), program_(program), state_(state) {}

  bool perform(Insight insight, Diagnostics& diagnostics) {
    RunOptions options = settings_.running;
    options.prompt = this;
    options.insight = insight;
    if (insight == Insight::None) options.guidance = {};
    std::map<Path, std::string> saved;
    options.save_file = [&](const Path& path, std::string bytes) {
      saved[disk_files().resolve(path)] = std::move(bytes);
    };
    const Progress progress(state_.stage->scene.budget(), "running");
    Stage& stage = *state_.stage;
    if (!program_.origin().pipeline->run(stage.scene, options, stage.understanding, diagnostics)) return false;
    stage.scene.budget().poll();
    write_files(saved);
    return true;
  }

  void start(RunContext& run) override {
    run.streams = state_.streams;
    if (!state_.stage->models.empty()) layout_store(run).given_models = state_.stage->models;
  }

  void finish(RunContext& run) override {
    state_.streams = run.streams;
    if (run.shared.layout_store) state_.stage->models = run.shared.layout_store->given_models;
  }

  void recall(RunContext& run, std::string_view name, const Type* type, Slot* value) override {
    unpack(*state_.variables.find(name)->second.value, name, *program_.origin().pipeline, run, type, value);
  }

  void keep(RunContext& run, std::string_view name, const Type* type, const Slot* value) override {
    Parcel parcel = pack(program_.origin(), run, type, value);
    Variable& variable = state_.variables[std::string(name)];
    const bool is_var = program_.kept().find(name)->second;
    if (variable.value && variable.is_var == is_var && variable.value->has_same_value(parcel)) return;
    variable = {is_var, std::make_shared<Parcel>(std::move(parcel))};
    has_changed_variables = true;
  }

  void show(RunContext& run, const Type* type, const Slot* value) override {
    settings_.show(shown_value(run, type, value), type->spelling());
  }

  bool has_changed_variables = false;

 private:
  const Settings& settings_;
  const EntryProgram& program_;
  State& state_;
};

Workspace::Workspace(Settings settings, Budget& budget)
    : settings_(std::move(settings)),
      budget_(budget),
      state_{.stage = std::make_shared<Stage>(Stage{Scene(budget)}),
             .seed = settings_.running.seed,
             .streams = RandomStreams(settings_.running.seed),
             .charged = budget.used()} {}

bool Workspace::transact(Diagnostics& diagnostics, const std::function<bool()>& work) {
  const bool succeeded = attempt(budget_, diagnostics, work);
  settle_budget();
  return succeeded;
}

void Workspace::settle_budget() {
  const std::size_t used = budget_.used();
  used > state_.charged ? budget_.refund(used - state_.charged) : budget_.charge(state_.charged - used, 1, "the scene");
}

std::optional<Entry> Workspace::parse(std::string name, std::string_view text, bool is_typed,
                                      Diagnostics& diagnostics) {
  // Where it can do without, no `;` shows in messages that the user has not typed.
  if (Diagnostics ignored; is_typed && trim(text).ends_with('}')) {
    if (auto entry = parse(name, text, false, ignored)) return Entry{entry->file, entry->script, true};
  }
  const std::string whole = is_typed ? terminated(text) : std::string(text);
  const auto file = std::make_shared<SourceFile>(std::move(name), whole);
  const std::size_t old_errors = diagnostics.error_count();
  Entry entry{file, parse_script(*file, diagnostics), is_typed, whole.size() > text.size()};
  return diagnostics.error_count() == old_errors ? std::optional(std::move(entry)) : std::nullopt;
}

bool Workspace::enter(std::string_view text, Diagnostics& diagnostics) {
  return transact(diagnostics, [&] {
    const auto entry = parse(fmt::format("entry {}", ++entry_count_), text, true, diagnostics);
    if (entry && !entry->script.tests.empty())
      throw Error("a test belongs in a file", "`pfl test FILE` runs it, and `assert` works here");
    return entry && perform(*entry, std::string(trim(text)), Insight::None, diagnostics);
  });
}

bool Workspace::load(const Path& script, Diagnostics& diagnostics) {
  return transact(diagnostics, [&] {
    if (has_module_extension(script))
      throw Error("`:load` takes a script", fmt::format("a module is imported: `import {};`", quote(script.string())));
    if (has_scene_extension(script)) throw Error("`:load` takes a script", "`:open` opens a scene");
    const auto entry = parse(script.string(), settings_.compiling.files->read(script, budget_), false, diagnostics);
    loaded_.insert(disk_files().resolve(script));
    return entry && perform(*entry, ":load " + script.string(), Insight::None, diagnostics);
  });
}

bool Workspace::understand_scene(Diagnostics& diagnostics) {
  return transact(diagnostics, [&] {
    return perform(*parse("understanding", "", false, diagnostics), "", Insight::Classes, diagnostics);
  });
}

std::optional<std::string> Workspace::type_of(std::string_view expression, Diagnostics& diagnostics) {
  std::optional<std::string> spelling;
  transact(diagnostics, [&] {
    auto entry = parse(":type", expression, true, diagnostics);
    if (!entry) return false;
    if (entry->script.statements.size() != 1 || !entry->script.declarations.empty() || !entry->script.imports.empty())
      throw Error("`:type` takes one expression", "as in `:type 1 / 2`");
    entry->is_open_ended = true;
    EntryProgram program(
        *entry, state_.definitions,
        EntryProgram::used_of(state_.variables, *entry, state_.definitions, settings_.compiling, budget_));
    if (!program.check(settings_.compiling, budget_, diagnostics)) return false;
    spelling = program.shown_type(0) ? program.shown_type(0)->spelling() : "";
    return true;
  });
  return spelling;
}

bool Workspace::perform(const Entry& entry, std::string cause, Insight insight, Diagnostics& diagnostics) {
  State next = state_;
  const Names replaced = next.definitions.add(entry.file, entry.script, diagnostics);
  for (const ast::Declaration& declaration : entry.script.declared())
    if (!std::holds_alternative<ast::Function>(declaration.form)) next.variables.erase(declaration.name.text);
  const Variables used = EntryProgram::used_of(next.variables, entry, next.definitions, settings_.compiling, budget_);
  EntryProgram program(entry, next.definitions, used);
  {
    const Progress progress(budget_, "compiling");
    if (!program.check(settings_.compiling, budget_, diagnostics) || !program.compile(diagnostics)) return false;
  }

  // Inference must see the scene as it was loaded, so all of it is done before the first entry that uses that.
  const bool uses_scene = has_any(program.effects(), Effects::UsesScene | Effects::ChangesScene);
  if (uses_scene) insight = Insight::Classes;
  const bool infers = next.stage->source && next.stage->understanding.insight < insight;
  const bool changes_scene = has_any(program.effects(), Effects::ChangesScene);
  if (infers || changes_scene) next.stage = std::make_shared<Stage>(*next.stage);
  const std::size_t used_before = budget_.used();
  Run run(settings_, program, next);
  const auto start = std::chrono::steady_clock::now();
  if (!run.perform(insight, diagnostics)) return false;
  running_time_ = std::chrono::steady_clock::now() - start;
  if (infers || changes_scene) next.charged += std::max(budget_.used(), used_before) - used_before;
  warn_of_broken_users(replaced, next.definitions, diagnostics);

  if (!entry.script.statements.empty()) {
    const auto is_tied = [](const auto& named) { return named.second.value && named.second.value->is_tied_to_scene; };
    const bool needs_stage = uses_scene || std::ranges::any_of(used, is_tied);
    records_.push_back(
        {step_of(entry, program, next.definitions), needs_stage ? std::optional(next.stage->number) : std::nullopt});
    ++next.record_count;
  }
  const bool declares = !entry.script.declarations.empty() || !entry.script.imports.empty();
  commit(std::move(next), declares || changes_scene || run.has_changed_variables ? std::move(cause) : "");
  return true;
}

void Workspace::warn_of_broken_users(const Names& replaced, const Definitions& definitions,
                                     Diagnostics& diagnostics) const {
  const Names users = definitions.users_of(replaced);
  if (users.empty()) return;
  const Entry nothing{std::make_shared<SourceFile>("", "")};
  Diagnostics faults;
  EntryProgram(nothing, definitions, {}, users).check(settings_.compiling, budget_, faults);
  for (const Diagnostic& fault : faults.in_reading_order()) {
    if (fault.severity != Severity::Error) continue;
    Diagnostic& warning = diagnostics.warning({}, "this no longer compiles: " + fault.message,
                                              "declare it again, or take the change back with `:undo`");
    warning.place = fault.place;
  }
}

bool Workspace::open(const Path& scene, Diagnostics& diagnostics) {
  return transact(diagnostics, [&] {
    State next = state_;
    Warnings warnings;
    budget_.refund(budget_.used());
    next.stage = std::make_shared<Stage>(
        Stage{.scene = load_scene(*settings_.compiling.files, scene, budget_, settings_.loading, warnings),
              .source = scene,
              .number = ++stage_count_});
    next.charged = budget_.used();
    next.streams = RandomStreams(next.seed);
    std::vector<std::string> dropped;
    std::erase_if(next.variables, [&](const auto& named) {
      if (named.second.value->is_tied_to_scene) dropped.push_back(fmt::format("`{}`", named.first));
      return named.second.value->is_tied_to_scene;
    });
    if (!dropped.empty()) warnings.push_back(fmt::format("{} went with the old scene", list_in_words(dropped, "and")));
    diagnostics.warn_of(warnings);
    commit(std::move(next), ":open " + scene.string());
    return true;
  });
}

void Workspace::reseed(std::uint64_t seed) {
  State next = state_;
  next.seed = seed;
  next.streams = RandomStreams(seed);
  commit(std::move(next), fmt::format(":seed {}", static_cast<std::int64_t>(seed)));
}

void Workspace::commit(State next, std::string cause) {
  if (!cause.empty()) undos_.push_back({std::move(cause), std::move(state_)});
  state_ = std::move(next);
  std::size_t kept = 0;
  std::size_t objects = 0;
  for (const Stage* later = state_.stage.get(); kept < std::min(undos_.size(), most_undos); ++kept) {
    const Stage* stage = undos_[undos_.size() - 1 - kept].before.stage.get();
    if (std::exchange(later, stage) != stage) objects += stage->scene.id_count();
    if (objects > most_kept_objects && kept > 0) break;
  }
  undos_.erase(undos_.begin(), undos_.end() - static_cast<std::ptrdiff_t>(kept));
}

std::optional<std::string> Workspace::undo() {
  if (undos_.empty()) return std::nullopt;
  Undo last = std::move(undos_.back());
  undos_.pop_back();
  state_ = std::move(last.before);
  records_.resize(state_.record_count);
  settle_budget();
  return last.cause;
}

bool Workspace::has_read(const Path& script) const {
  const Path path = disk_files().resolve(script);
  return loaded_.contains(path) || std::ranges::any_of(definitions().imports(), [&](const Inclusion& one) {
           return one.syntax.is_file && disk_files().resolve(one.file->folder() / one.syntax.target) == path;
         });
}

std::string Workspace::as_script(const Path& path) const {
  std::vector<const Step*> steps;
  for (const Record& record : records_)
    if (!record.stage || record.stage == state_.stage->number) steps.push_back(&record.step);
  std::string command = "# pfl run " + shell_word(path);
  if (state_.stage->source) {
    const Guidance& guidance = settings_.running.guidance;
    command += " -i " + shell_word(*state_.stage->source);
    if (guidance.scale) command += " --scale " + format_float(*guidance.scale);
    if (guidance.map) command += " --map " + shell_word(*guidance.map);
  }
  for (const Path& folder : module_options().search_path) command += " --module-path " + shell_word(folder);
  for (const Path& readable : module_options().readable) command += " --allow-read " + shell_word(readable);
  if (state_.seed != 0) command += fmt::format(" --seed {}", static_cast<std::int64_t>(state_.seed));
  return command + "\n\n" + repl::as_script(state_.definitions, steps, path.parent_path());
}

}  // namespace pfl::repl
