#include "compiler/repl/entry_program.h"

#include <algorithm>

namespace pfl::repl {
namespace {

ast::Type placed(ast::Type type, const Span& span) {
  type.span = type.name.span = span;
  for (ast::Type& part : type.parts) part = placed(std::move(part), span);
  return type;
}

/// Of a builtin whose first argument is a variable's name.
ast::Call call_for(std::string builtin, const std::string& variable, const Span& span) {
  ast::Call call{ast::make_node(span, ast::Reference{std::move(builtin)})};
  call.arguments.push_back({std::nullopt, ast::make_node(span, ast::Literal{variable})});
  return call;
}

Span first_mention(const SourceFile& file, std::string_view name) {
  const auto begin = static_cast<std::uint32_t>(find_name(file.text(), name));
  return {&file, begin, begin + static_cast<std::uint32_t>(name.size())};
}

Names names_in_statements(const ast::Script& script) {
  Names names;
  for (const auto& statement : script.statements) names.merge(names_in(statement->span.text()));
  return names;
}

}  // namespace

EntryProgram::EntryProgram(const Entry& entry, const Definitions& definitions, const Variables& variables,
                           const Names& also)
    : entry_(entry) {
  const auto statements = std::make_shared<Statements>(Statements{entry.file, {entry.file.get()}});
  statements->requirements.names = names_in_statements(entry.script);
  for (const auto& [name, variable] : variables) recall(name, variable, *statements);
  add_statements(*statements);

  requirements_.add(statements->requirements);
  requirements_.names.insert(also.begin(), also.end());
  for (const ast::Declaration& declaration : entry.script.declared()) requirements_.names.insert(declaration.name.text);
  origin_.entries = requirements_.entries;
  origin_.entries.push_back(statements);
  script_.statements = statements->script.statements;
  compose(definitions);
}

Variables EntryProgram::used_of(const Variables& variables, const Entry& entry, const Definitions& definitions,
                                const CompileOptions& options, Budget& budget) {
  Variables named;
  // None is a `var` here, so that assigning to one counts as a use.
  for (const std::string& name : names_in(entry.file->text()))
    if (const auto found = variables.find(name); found != variables.end()) named[name] = {false, found->second.value};
  if (named.empty()) return named;
  EntryProgram trial(entry, definitions, named);
  Diagnostics ignored;
  trial.check(options, budget, ignored);
  const tree::Function* checked = trial.pipeline_->checked.entry;
  for (std::size_t index = 0; auto& [name, variable] : named) {
    const bool is_used =
        !checked || checked->body->as<tree::Block>()->statements[index++]->as<tree::Let>()->local->is_used;
    variable = is_used ? variables.find(name)->second : Variable();
  }
  return named;
}

void EntryProgram::recall(const std::string& name, const Variable& variable, Statements& statements) {
  const Span span = first_mention(*entry_.file, name);
  recalled_.push_back(variable.value);
  if (!variable.value) {
    ast::NodePtr nothing = ast::make_node(span, ast::Literal{false});
    statements.script.statements.push_back(ast::make_node(span, ast::Let{{name, span}, false, {}, std::move(nothing)}));
    return;
  }
  const Parcel& parcel = *variable.value;
  ast::NodePtr value = ast::make_node(span, call_for("$recall", name, span));
  statements.script.statements.push_back(
      ast::make_node(span, ast::Let{{name, span}, variable.is_var, placed(parcel.type, span), std::move(value)}));
  statements.requirements.add(parcel.type_requirements);
  requirements_.add(parcel.requirements);
  for (const Code& code : parcel.codes)
    for (const ast::Type& argument : code.type_arguments) input_.asked_types.push_back(&argument);
  origin_.earlier_programs.insert(origin_.earlier_programs.end(), parcel.programs.begin(), parcel.programs.end());
  if (variable.is_var) kept_[name] = true;
}

void EntryProgram::add_statements(Statements& statements) {
  for (const auto& statement : entry_.script.statements) {
    statements.script.statements.push_back(statement);
    if (const auto* binding = statement->as<ast::Let>()) kept_[binding->name.text] = binding->is_var;
    const bool has_semicolon = !entry_.is_open_ended || statement != entry_.script.statements.back();
    if (entry_.is_typed) input_.shown[statement.get()] = has_semicolon && statement->as<ast::Call>();
  }
  kept_.erase("_");
  for (const auto& [name, is_var] : kept_) {
    const Span span = first_mention(*entry_.file, name);
    ast::Call call = call_for("$keep_variable", name, span);
    call.arguments.push_back({std::nullopt, ast::make_node(span, ast::Reference{name})});
    statements.script.statements.push_back(ast::make_node(span, std::move(call)));
  }
}

void EntryProgram::compose(const Definitions& definitions) {
  origin_.definitions = definitions.reached_from(requirements_.names);
  for (const Definition& needed : requirements_.definitions) {
    if (std::ranges::count(origin_.definitions, needed.syntax, &Definition::syntax) > 0) continue;
    if (!std::holds_alternative<ast::Function>(needed.syntax->form)) continue;
    origin_.definitions.push_back(needed);
    input_.replaced_functions.insert(needed.syntax.get());
  }
  std::string text;
  for (const Definition& definition : origin_.definitions) {
    script_.declarations.push_back(definition.syntax);
    text += definition.wording->text + "\n";
  }
  for (const auto& entry : origin_.entries) text += entry->file->text() + "\n";
  for (const auto& entry : requirements_.entries) input_.earlier_entries.push_back(&entry->script);
  for (const Inclusion& inclusion : definitions.imports()) script_.imports.push_back(inclusion.syntax);
  input_.library_functions = requirements_.library_functions;
  file_ = std::make_shared<SourceFile>("the prompt", text);
  script_.file = file_.get();
  script_.mentioned_names.assign(requirements_.names.begin(), requirements_.names.end());
}

bool EntryProgram::check(const CompileOptions& options, Budget& budget, Diagnostics& diagnostics) {
  origin_.pipeline = pipeline_ = std::make_shared<Pipeline>(options, budget);
  const std::size_t old_errors = diagnostics.error_count();
  pipeline_->loader.load_parsed(script_, requirements_.library_modules, diagnostics);
  if (diagnostics.error_count() > old_errors) return false;
  CheckInput input = pipeline_->loader.check_input();
  input.prompt = &input_;
  return pipeline_->check(input, diagnostics);
}

bool EntryProgram::compile(Diagnostics& diagnostics) {
  std::vector<Routine> makers;
  for (const auto& parcel : recalled_)
    if (parcel) std::ranges::move(makers_of_closures(*parcel, pipeline_->checked), std::back_inserter(makers));
  if (!pipeline_->lower(diagnostics, makers)) return false;
  const ir::Module& code = pipeline_->lowered.module;
  const auto is_imported = [&](ir::FunctionId id) { return code.functions[id].provenance.is_imported; };
  // What is only typed compiles about as fast as it is stored, and would crowd the cache on disk.
  if (std::ranges::none_of(ir::reachable_from(code, pipeline_->entries()), is_imported))
    pipeline_->options.cache_folder.clear();
  pipeline_->start_engine();
  return true;
}

const Type* EntryProgram::shown_type(std::size_t statement) const {
  const tree::Expr& checked =
      *pipeline_->checked.entry->body->as<tree::Block>()->statements[recalled_.size() + statement];
  const auto* call = checked.as<tree::Call>();
  return call && call->function->name == "$show" ? call->arguments[0].value->type : nullptr;
}

Effects EntryProgram::effects() const {
  Effects all = Effects::None;
  for (const NativeCall& call : pipeline_->lowered.tables.native_calls)
    if (call.name != "print") all = all | call.effects;
  return all;
}

}  // namespace pfl::repl
