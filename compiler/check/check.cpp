#include "compiler/check/check.h"

#include <algorithm>

#include "compiler/check/session.h"

namespace pfl {
namespace {

using checker::Session;
using tree::Local;

bool is_reportable(const std::string& name, const Span& span) {
  return span.file && span.file->is_editable() && !name.starts_with('_');
}

void warn_if_unused(Session& session, const tree::Declared& declared) {
  if (!declared.is_used && !declared.is_public && is_reportable(declared.name, declared.span) &&
      !declared.module->parsed->script.unchecked_tests_mention(declared.name))
    session.diagnostics.warning(declared.span, fmt::format("`{}` is never used", declared.name),
                                "remove it, or export it with `pub`");
}

/// An import may be there only for the classes and words that it gives to inference.
bool informs_inference(const Session& session, const tree::Module* module) {
  const auto is_here = [&](const tree::Global* global) { return global->module == module; };
  return std::ranges::any_of(session.program.synonyms, is_here) ||
         std::ranges::any_of(session.program.facts, [&](const auto& stated) { return is_here(stated.second[0]); });
}

bool may_serve_tests(const ast::Script& script, const tree::Module::Import& import) {
  if (import.syntax->alias) return script.unchecked_tests_mention(import.syntax->alias->text);
  return std::ranges::any_of(import.module->symbols,
                             [&](const auto& symbol) { return script.unchecked_tests_mention(symbol.first); });
}

void warn_of_what_is_unused(Session& session) {
  for (const auto& [span, hint] : session.idle_statements)
    if (!span.file->package) session.diagnostics.warning(span, "this value is not used", hint);
  for (const Local& local : session.program.locals) {
    if (local.is_used || local.role == Local::Role::Temporary || local.role == Local::Role::LoopVariable) continue;
    const bool is_parameter = local.role == Local::Role::Parameter || local.role == Local::Role::VarParameter;
    if (is_reportable(local.name, local.span))
      session.diagnostics.warning(local.span,
                                  fmt::format("{}`{}` is never used", is_parameter ? "the parameter " : "", local.name),
                                  fmt::format("remove it, or call it `_{}`", local.name));
  }
  for (const tree::Function& function : session.program.functions)
    if (function.syntax) warn_if_unused(session, function);
  const Type* module_info = session.symbols.find_library_type("ModuleInfo");
  for (const tree::Global& global : session.program.globals)
    if (global.type != module_info) warn_if_unused(session, global);
  for (const tree::NamedType& type : session.symbols.named_types()) {
    const auto& namesakes = type.module->symbols.at(type.name).functions;
    if (std::ranges::none_of(namesakes, &tree::Function::is_used)) warn_if_unused(session, type);
  }
  for (const tree::Module& module : session.symbols.modules())
    for (const tree::Module::Import& import : module.imports)
      if (!import.is_used && !informs_inference(session, import.module) && is_reportable("", import.syntax->span) &&
          !may_serve_tests(module.parsed->script, import))
        session.diagnostics.warning(import.syntax->span, "nothing from this import is used", "remove it");
}

void check_that_only_declares(Session& session, const tree::Module& module) {
  for (const auto& statement : module.parsed->script.statements)
    session.diagnostics.error(
        statement->span, "an imported file holds only declarations",
        statement->as<ast::Let>() ? "make it a `const`" : "move this statement into a function or filter");
}

void find_synonyms(Session& session) {
  const Type* synonyms = session.symbols.find_library_type("Synonyms");
  for (tree::Global& global : session.program.globals) {
    if (!synonyms || global.kind != tree::Global::Kind::Const) continue;
    if (global.type != synonyms && global.type != session.types.list(synonyms)) continue;
    global.is_used = true;
    session.program.synonyms.push_back(&global);
  }
}

}  // namespace

tree::Local* amount_of(const tree::Function& function) {
  if (function.kind != tree::Function::Kind::Filter) return nullptr;
  for (const tree::Function::Parameter& parameter : function.parameters)
    if (parameter.local->name == "amount" && parameter.local->type->is(TypeKind::Float)) return parameter.local;
  return nullptr;
}

void checker::check_all(Session& session, const CheckInput& input) {
  checker::declare_everything(session);
  for (tree::Function& function : session.program.functions)
    if (function.syntax && (input.checks_whole_library || !function.module->is_library() ||
                            (input.prompt && input.prompt->library_functions.contains(function.name))))
      session.unchecked.push_back(&function);

  // By index, as a `const` in a block adds one.
  for (std::size_t i = 0, count = session.program.globals.size(); i < count; ++i)
    if (!session.skips(*session.program.globals[i].module)) checker::check_global(session, session.program.globals[i]);
  for (tree::Module& module : session.symbols.modules())
    &module == &session.symbols.modules().back() ? checker::check_entry(session, module)
                                                 : check_that_only_declares(session, module);
  for (; !session.unchecked.empty(); session.unchecked.pop_front())
    if (!session.unchecked.front()->body && !session.skips(*session.unchecked.front()->module))
      checker::check_function(session, *session.unchecked.front());

  find_synonyms(session);

  // After an error, a name may look unused only because its use was not understood.
  if (session.diagnostics.error_count() == 0 && !input.prompt) warn_of_what_is_unused(session);
  for (const tree::NamedType& named : session.symbols.named_types())
    session.program.declared_types.emplace(named.type, &named.module->file());
}

tree::Program check(const CheckInput& input, TypeTable& types, Diagnostics& diagnostics) {
  Session session(input, types, diagnostics);
  checker::check_all(session, input);
  return std::move(session.program);
}

}  // namespace pfl
