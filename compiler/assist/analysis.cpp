#include "compiler/assist/analysis.h"

#include <algorithm>

#include "compiler/program/class_library.h"
#include "runtime/base/overloaded.h"

namespace pfl::assist {
namespace {

constexpr std::string_view class_module_name = "std.classes";

/// A run gets only the classes that it needs, without their comments.
const ast::Script& all_classes() {
  static const auto& file = *new SourceFile(std::string(class_module_name), whole_class_module(), SourceKind::Library);
  static const auto& script = *[] {
    Diagnostics none;
    return new ast::Script(parse_script(file, none));
  }();
  return script;
}

bool leads_to(const ParsedModule& module, std::string_view file, std::set<const ParsedModule*>& seen) {
  if (module.script.file->name() == file) return true;
  return seen.insert(&module).second &&
         std::ranges::any_of(module.imports, [&](const ParsedModule* next) { return leads_to(*next, file, seen); });
}

bool touches(const Span& part, const Diagnostic& error) {
  return error.place && part.begin <= error.place->end && error.place->begin <= part.end;
}

/// The top-level declarations and statements.
std::vector<Span> parts_of(const ast::Script& script) {
  std::vector<Span> parts;
  parts.reserve(script.declarations.size() + script.statements.size() + script.tests.size());
  for (const auto& declaration : script.declarations) parts.push_back(declaration->span);
  for (const auto& statement : script.statements) parts.push_back(statement->span);
  for (const auto& test : script.tests) parts.push_back(test->span);
  return parts;
}

template <typename Items, typename NameOf>
Span place_among(const Items& items, std::string_view name, const NameOf& name_of) {
  for (const auto& item : items)
    if (const ast::Name& written = std::invoke(name_of, item); written.text == name) return written.span;
  return {};
}

}  // namespace

Analysis::Analysis(const Draft& draft, std::optional<std::uint32_t> cursor, Library library)
    : source_(draft.path.string(), draft.library_module.empty() || cursor ? draft.text : ""),
      loader_(*draft.files, budget_, draft.modules) {
  Diagnostics syntax_errors;
  Diagnostics load_errors;
  ast::Script script = parse(cursor, syntax_errors);
  script.include_tests();
  std::set<std::string> library_modules;
  if (library == Library::Whole || !draft.library_module.empty())
    for (const LibraryFile& file : library_files()) library_modules.insert(file.source_name());
  loader_.load_parsed(std::move(script), library_modules, load_errors);
  adopt_modules(load_errors);

  session_.emplace(input_, types_, check_messages_);
  module_ = &session_->symbols.modules().back();
  for (tree::Module& module : session_->symbols.modules())
    if (!cursor && module.is_library() && module.file().name() == draft.library_module) module_ = &module;
  mentions_.file = &module_->file();
  if (unfinished_.word) mentions_.cursor = unfinished_.word->begin;
  session_->mentions = &mentions_;
  input_.checks_whole_library = module_->is_library();
  checker::check_all(*session_, input_);
  collect_problems(syntax_errors, load_errors);
}

ast::Script Analysis::parse(std::optional<std::uint32_t> cursor, Diagnostics& syntax_errors) {
  ast::Script script;
  if (!cursor) {
    script = parse_script(source_, syntax_errors);
    has_syntax_errors_ = syntax_errors.error_count() > 0;
    if (!has_syntax_errors_) return script;
  }
  for (const Diagnostic& error : syntax_errors.in_reading_order()) {
    const auto is_spoilt = [&](const auto& part) { return touches(part->span, error); };
    std::erase_if(script.declarations, is_spoilt);
    std::erase_if(script.statements, is_spoilt);
    std::erase_if(script.tests, is_spoilt);
  }
  unfinished_ = parse_unfinished(source_, cursor, script);
  return unfinished_.script;
}

void Analysis::adopt_modules(const Diagnostics& load_errors) {
  std::set<std::string> broken_files;
  for (const Diagnostic& error : load_errors.in_reading_order())
    if (error.place && error.place->file != source_.name()) broken_files.insert(error.place->file);
  input_ = loader_.check_input();
  std::map<const ParsedModule*, const ParsedModule*> copies;
  for (const ParsedModule*& module : input_.modules) {
    ParsedModule& copy = modules_.emplace_back(*module);
    const SourceFile& file = *copy.script.file;
    if (file.kind() == SourceKind::Library && file.name() == class_module_name) copy.script = all_classes();
    if (broken_files.contains(file.name())) copy.script.declarations = parse_unfinished(file).script.declarations;
    copies[std::exchange(module, &copy)] = &copy;
  }
  for (ParsedModule& module : modules_) {
    for (std::size_t i = module.imports.size(); i-- > 0;) {
      module.imports[i] = copies[module.imports[i]];
      if (module.imports[i]) continue;
      module.imports.erase(module.imports.begin() + static_cast<std::ptrdiff_t>(i));
      module.script.imports.erase(module.script.imports.begin() + static_cast<std::ptrdiff_t>(i));
    }
  }
}

void Analysis::collect_problems(const Diagnostics& syntax_errors, const Diagnostics& load_errors) {
  problems_ = syntax_errors.in_reading_order();
  // What the checker says of mended code is about guesses. A brace that is missing leaves the extent of all in doubt.
  std::vector<Span> guessed;
  bool is_all_in_doubt = false;
  const std::vector<Span> parts = has_syntax_errors_ ? parts_of(script()) : std::vector<Span>();
  for (const Diagnostic& error : problems_) {
    const std::size_t before = guessed.size();
    std::ranges::copy_if(parts, std::back_inserter(guessed), [&](const Span& part) { return touches(part, error); });
    is_all_in_doubt |= guessed.size() == before || error.place->marked == "{";
  }
  std::set<std::uint32_t> blamed_imports;
  const auto add = [&](const Diagnostic& problem) {
    const std::optional<Diagnostic> own = brought_home(problem);
    const bool is_moved = problem.place && problem.place->file != source_.name();
    if (own && (!is_moved || blamed_imports.insert(own->place->begin).second)) problems_.push_back(*own);
  };
  for (const Diagnostic& error : load_errors.in_reading_order())
    if (!has_syntax_errors_ || !error.place || error.place->file != source_.name() || !is_all_in_doubt) add(error);
  // Whatever a missing import would have declared is unknown.
  if (is_all_in_doubt || load_errors.error_count() > 0) return;
  for (const Diagnostic& problem : check_messages_.in_reading_order()) {
    const auto holds_it = [&](const Span& part) {
      return problem.place && problem.place->file == source_.name() && part.begin <= problem.place->begin &&
             problem.place->begin <= part.end;
    };
    if (std::ranges::none_of(guessed, holds_it)) add(problem);
  }
}

std::optional<Diagnostic> Analysis::brought_home(Diagnostic problem) const {
  if (!problem.place) problem.place.emplace(Span{&source_});
  if (problem.place->file == source_.name()) return problem;
  if (problem.severity != Severity::Error) return std::nullopt;
  const Excerpt origin = *problem.place;
  problem.place.emplace(Span{&source_});
  const ParsedModule& main = modules_.back();
  std::set<const ParsedModule*> seen;
  for (std::size_t i = main.imports.size(); i-- > 0; seen.clear())
    if (leads_to(*main.imports[i], origin.file, seen)) problem.place.emplace(main.script.imports[i].span);
  for (const Note& note : problem.notes)
    if (note.place && note.place->file == source_.name()) problem.place = note.place;
  problem.notes.insert(problem.notes.begin(), {problem.message, origin});
  problem.message = fmt::format("{}:{}: {}", Path(origin.file).filename().string(), origin.line, problem.message);
  return problem;
}

const SourceFile* Analysis::find_file(std::string_view name) const {
  if (name == source_.name()) return &source_;
  for (const ParsedModule& module : modules_)
    if (module.script.file->name() == name) return module.script.file;
  return nullptr;
}

const ast::Declaration* Analysis::declaration_of(const Type* type) {
  if (type_declarations_.empty())
    for (const tree::Module& module : session_->symbols.modules())
      for (const ast::Declaration& declaration : module.parsed->script.declared()) {
        const auto symbol = module.symbols.find(declaration.name.text);
        const tree::NamedType* named = symbol == module.symbols.end() ? nullptr : symbol->second.type;
        if (named && named->span.begin == declaration.name.span.begin) type_declarations_[named->type] = &declaration;
      }
  const auto found = type_declarations_.find(type);
  return found == type_declarations_.end() ? nullptr : found->second;
}

Span Analysis::declaration_place(const Meaning& meaning, std::string_view name, std::uint32_t place) {
  const auto of_member = [&](const Type* owner) {
    const ast::Declaration* declaration = declaration_of(owner);
    if (!declaration) return Span{};
    return std::visit(
        Overloaded{[&](const ast::Struct& form) { return place_among(form.fields, name, &ast::Field::name); },
                   [&](const ast::Class& form) { return place_among(form.attributes, name, &ast::Field::name); },
                   [&](const ast::Enum& form) { return place_among(form.cases, name, std::identity()); },
                   [](const auto&) { return Span{}; }},
        declaration->form);
  };
  const auto of_type = [&](const Type* type) {
    if (const ast::Declaration* declaration = declaration_of(type)) return declaration->name.span;
    if (!type->is(TypeKind::Parameter)) return Span{};
    for (const ast::Declaration& declaration : script().declared())
      if (const auto* function = std::get_if<ast::Function>(&declaration.form);
          function && declaration.span.begin <= place && place <= declaration.span.end)
        return place_among(function->type_parameters, name, std::identity());
    return Span{};
  };
  const auto of_alias = [&](const tree::Module*) {
    for (const ast::Import& import : script().imports)
      if (import.alias && import.alias->text == name) return import.alias->span;
    return Span{};
  };
  const auto of_symbol = [&](const checker::SymbolOf& symbol) {
    for (const ast::Production& production : symbol.generator->syntax->generator->productions)
      if (production.predecessor[0].span.text() == name) return production.predecessor[0].span;
    return Span{};
  };
  return std::visit(Overloaded{of_type, of_alias, of_symbol, [](const tree::Local* local) { return local->span; },
                               [](const tree::Global* global) { return global->span; },
                               [](const tree::Function* function) { return function->span; },
                               [&](const checker::MemberOf& member) { return of_member(member.owner); },
                               [&](const AttributeInfo* one) { return of_member(types_.object({one->owner})); }},
                    meaning);
}

void Analysis::note_declarations() {
  const checker::Session& session = *session_;
  // Its temporaries are the parameters of a constructor, which are noted as fields.
  for (const tree::Local& local : session.program.locals)
    if (local.role != tree::Local::Role::Temporary) session.note({local.name, local.span}, &local);
  for (const auto& [name, symbol] : module_->symbols) {
    if (symbol.global) session.note({name, symbol.global->span}, symbol.global);
    for (const tree::Function* function : symbol.functions) {
      if (!function->syntax) continue;
      session.note({name, function->span}, function);
      for (std::size_t i = 0; i < function->type_parameters.size(); ++i)
        session.note(function->syntax->type_parameters[i], function->type_parameters[i]);
    }
    const ast::Declaration* declaration = symbol.type ? declaration_of(symbol.type->type) : nullptr;
    if (!declaration) continue;
    session.note(declaration->name, symbol.type->type);
    const checker::MemberOf member{symbol.type->type};
    if (const auto* structure = std::get_if<ast::Struct>(&declaration->form))
      for (const ast::Field& field : structure->fields) session.note(field.name, member);
    if (const auto* enumeration = std::get_if<ast::Enum>(&declaration->form))
      for (const ast::Name& name_of_case : enumeration->cases) session.note(name_of_case, member);
  }
  for (const tree::Module::Import& import : module_->imports)
    if (import.syntax->alias) session.note(*import.syntax->alias, import.module);
}

const std::vector<Occurrence>& Analysis::occurrences() {
  if (occurrences_) return *occurrences_;
  const auto uses = std::exchange(mentions_.all, {});
  note_declarations();
  mentions_.all.insert(mentions_.all.end(), uses.begin(), uses.end());
  std::vector<Occurrence>& all = occurrences_.emplace();
  std::ranges::stable_sort(mentions_.all, {}, [](const checker::Mention& one) { return one.span.begin; });
  for (std::size_t first = 0; const auto& [span, meaning] : mentions_.all) {
    const Span declared = declaration_place(meaning, span.text(), span.begin);
    if (!all.empty() && all.back().span.begin != span.begin) first = all.size();
    // A closure may be checked twice.
    const auto is_same = [&](const Occurrence& other) { return other.refers_to(declared); };
    if (std::ranges::none_of(std::span(all).subspan(first), is_same)) all.push_back({span, meaning, declared});
  }
  return all;
}

std::span<const Occurrence> Analysis::occurrences_at(std::uint32_t offset) {
  const std::vector<Occurrence>& all = occurrences();
  const auto begin_of = [](const Occurrence& one) { return one.span.begin; };
  const auto after = std::ranges::upper_bound(all, offset, {}, begin_of);
  if (after == all.begin() || (after - 1)->span.end < offset) return {};
  return {std::ranges::lower_bound(all, (after - 1)->span.begin, {}, begin_of), after};
}

}  // namespace pfl::assist
