// What could stand at the cursor.
#include <algorithm>
#include <ranges>

#include "compiler/assist/calls.h"
#include "compiler/assist/scope.h"
#include "compiler/assist/turtle_signs.h"
#include "compiler/check/type_rules.h"
#include "compiler/program/pipeline.h"
#include "runtime/base/text.h"

namespace pfl::assist {
namespace {

using Wanted = checker::Sight::Wanted;

enum Rank : std::uint8_t { Expected, Near, Own, Imported, Keyword, Library, Generic, NeedsImport };

Rank rank_of(const Named& named) {
  if (!named.needed_import.empty()) return NeedsImport;
  return named.origin == Named::Origin::Own ? Own : named.origin == Named::Origin::Imported ? Imported : Library;
}

const tree::Function* as_function(const Named& named) {
  const auto* function = std::get_if<const tree::Function*>(&named.meaning);
  return function ? *function : nullptr;
}

void add_files(const Path& folder, const Path& own, Completions& result) {
  std::error_code failure;
  for (std::filesystem::directory_iterator next(folder, failure), end; !failure && next != end;
       next.increment(failure)) {
    const std::string name = next->path().filename().string();
    std::error_code unreadable;
    const bool is_folder = next->is_directory(unreadable);
    const std::string extension = lower_extension(next->path());
    const bool is_script = (extension == ".pfl" || extension == ".pflm") && next->path().lexically_normal() != own;
    if (!name.starts_with('.') && (is_folder || is_script) && !find_invalid_utf8(name))
      result.items.push_back({is_folder ? name + "/" : name, {name, is_folder ? Kind::Folder : Kind::File}, is_folder});
  }
}

/// Of `town.pflm` and `town-1.2.0.pflm`, for `import town;`.
void add_module_names(const Path& folder, Completions& result) {
  Completions files;
  add_files(folder, {}, files);
  std::set<std::string> names;
  for (const Completion& file : files.items)
    if (ascii_lower(file.text).ends_with(".pflm")) names.insert(file.text.substr(0, file.text.find_first_of("-.")));
  for (const std::string& name : names) result.items.push_back({name, {name, Kind::Module, "import " + name}});
}

/// An import is read from the text: its path may be a string that is not closed.
std::optional<Completions> complete_import(const Draft& draft, std::string_view text, std::uint32_t offset) {
  std::string_view before = text.substr(0, offset);
  before.remove_prefix(before.find_last_of("\n;") + 1);
  before.remove_prefix(std::min(before.find_first_not_of(" \t"), before.size()));
  if (!before.starts_with("import ")) return std::nullopt;
  before.remove_prefix(std::min(before.find_first_not_of(' ', 6), before.size()));
  const bool is_file = before.starts_with('"');
  if (before.find(is_file ? '"' : ' ', 1) != std::string_view::npos) return std::nullopt;
  const std::string_view lead = before.substr(0, before.find_last_of(is_file ? "\"/" : ".") + 1);
  Completions result{
      offset - static_cast<std::uint32_t>(before.size() - lead.size()),
      static_cast<std::uint32_t>(std::min(text.find_first_of(is_file ? "\"/\n" : "; .\n", offset), text.size()))};
  if (is_file) {
    const Path folder = draft.path.parent_path() / lead.substr(1);
    add_files(folder.empty() ? "." : folder, draft.path.lexically_normal(), result);
    return result;
  }
  if (lead.empty()) add_module_names(draft.path.parent_path() / ".", result);
  for (const LibraryFile& file : library_files()) {
    const std::string name = file.source_name();
    if (file.is_prelude() || file.holds_classes() || !name.starts_with(lead)) continue;
    const std::string_view topic = trim(file.text.substr(1, file.text.find('\n')));
    result.items.push_back({name.substr(lead.size()), {name, Kind::Module, "import " + name, std::string(topic)}});
  }
  return result;
}

class Completer {
 public:
  explicit Completer(Analysis& analysis) : analysis_(analysis), session_(analysis.session()) {}

  std::vector<Completion> run() {
    const std::optional<checker::Sight>& sight = analysis_.mentions().sight;
    const std::optional<OpenCall> call = open_call(analysis_);
    const bool follows_dot =
        sight && (sight->inside || sight->wanted == Wanted::Member || sight->wanted == Wanted::Case);
    if (call && !follows_dot) add_arguments(*call);
    if (call && call->site && call->is_at_start && call->follows_label) return std::move(items_);
    if (sight) add_in_sight(*sight);
    const bool is_closed_set = sight && (sight->wanted == Wanted::Word || sight->wanted == Wanted::ShapeAttribute);
    const bool starts_item = std::ranges::count(analysis_.unfinished().keywords, "axiom") > 0;
    if (!is_closed_set || starts_item)
      for (const std::string& keyword : analysis_.unfinished().keywords) add(Kind::Keyword, keyword, Keyword);
    return std::move(items_);
  }

 private:
  void add(Description description, Rank rank, std::string text = {}) {
    if (text.empty()) text = description.name;
    if (!text.empty() && seen_.insert(text).second) items_.push_back({std::move(text), std::move(description), rank});
  }

  void add(const Named& named, Rank rank, std::string text = {}) {
    if (seen_.contains(text.empty() ? named.name : text)) return;
    Description description = describe(analysis_, named.meaning, named.name);
    description.needed_import = named.needed_import;
    add(std::move(description), rank, std::move(text));
  }

  void add(Kind kind, const std::string& word, Rank rank) { add(Description{word, kind}, rank); }

  void add_label(const std::string& name, const Meaning& meaning, const OpenCall* call) {
    if (call && call->other_labels.contains(name)) return;
    Description description = describe(analysis_, meaning, name);
    description.kind = Kind::Label;
    add(std::move(description), Expected, call && !call->label.empty() ? name : name + " = ");
  }

  void add_cases(const Type* type, const std::string& lead) {
    for (const std::string& name : type->cases) add(Named{name, checker::MemberOf{type}}, Expected, lead + name);
  }

  /// As `Side.Left`, if the enum can be named here.
  void add_qualified_cases(const Type* expected) {
    const Type* type = expected->without_optional();
    if (!type->is(TypeKind::Enum)) return;
    tree::Module& own = analysis_.module();
    if (session_.symbols.find_type({&own}, {type->name}) == type) add_cases(type, type->name + ".");
    for (const tree::Module::Import& import : own.imports)
      if (import.syntax->alias && session_.symbols.find_type({&own, import.module}, {type->name}) == type)
        add_cases(type, fmt::format("{}.{}.", import.syntax->alias->text, type->name));
  }

  void add_arguments(const OpenCall& call) {
    if (!call.site) {
      for (const Occurrence& callee : analysis_.occurrences_at(call.callee.begin))
        if (const auto* type = std::get_if<const Type*>(&callee.meaning); type && call.is_at_start)
          for (const Named& member : members_of(analysis_, *type))
            if (kind_of(member.meaning) == Kind::Attribute || member.name == "name")
              add_label(member.name, member.meaning, &call);
      return;
    }
    for (const tree::Function* function : call.site->overloads) {
      const std::size_t given = call.position + (call.site->has_receiver ? 1 : 0);
      for (std::size_t i = given; call.is_at_start && i < function->parameters.size(); ++i)
        add_label(function->parameters[i].local->name, function->parameters[i].local, &call);
      const std::optional<std::size_t> index = call.parameter_of(*function);
      if (!index || (call.is_at_start && call.follows_label)) continue;
      const Type* type = function->parameters[*index].local->type;
      call.site->is_operation ? add_cases(type->without_optional(), "") : add_qualified_cases(type);
    }
  }

  template <typename Test>
  void add_top_level(tree::Module* inside, const Test& fits) {
    for (const Named& named : top_level_names(analysis_, inside))
      if (fits(named, kind_of(named.meaning))) add(named, rank_of(named));
  }

  template <typename Test>
  void add_locals(const checker::Sight& sight, const Test& fits) {
    for (const tree::Local* local : sight.locals | std::views::reverse) {
      // The parser and the checker make some up.
      const bool is_written = local->span.file ? local->span.text() == local->name : local->spelling != nullptr;
      if (!sight.inside && is_written && local->name != "_" && fits(*local)) add(Named{local->name, local}, Near);
    }
  }

  void add_values(const checker::Sight& sight) {
    if (sight.type && !sight.inside) add_qualified_cases(sight.type);
    add_locals(sight, [](const tree::Local&) { return true; });
    if (!sight.inside) add(describe_scene(), Own);
    add_top_level(sight.inside, [](const Named& named, Kind kind) {
      return as_function(named) || (kind != Kind::BuiltinType && kind != Kind::Struct);
    });
  }

  void add_members(const checker::Sight& sight) {
    for (const Named& member : members_of(analysis_, sight.type)) add(member, Near);
    add_locals(sight, [&](const tree::Local& local) {
      return local.type->is(TypeKind::Function) && !local.type->parameters().empty() &&
             checker::is_subtype(sight.type, local.type->parameters()[0]);
    });
    for (const Named& named : top_level_names(analysis_)) {
      const tree::Function* function = as_function(named);
      if (!function || function->kind == tree::Function::Kind::Constructor ||
          !takes_first(analysis_, *function, sight.type))
        continue;
      const bool takes_anything = function->parameters[0].local->type->is(TypeKind::Parameter);
      add(named, takes_anything ? std::max(Generic, rank_of(named)) : rank_of(named));
    }
  }

  void add_symbols(const checker::Sight& sight) {
    const bool is_step = sight.wanted == Wanted::Step;
    const tree::Function* generator = enclosing_generator();
    if (!sight.inside && generator) {
      for (const std::string& word : sight.words) add(Named{word, checker::SymbolOf{generator}}, Near);
      add_locals(sight, [&](const tree::Local& local) { return local.type == generator->result; });
    }
    if (generator && generator->syntax->generator->is_grammar && !is_step) {
      add_top_level(nullptr, [](const Named&, Kind kind) { return kind == Kind::Class; });
      return;
    }
    if (!sight.inside) {
      add(Kind::Keyword, "nil", Keyword);
      if (is_step) add(Kind::Keyword, "set", Keyword);
      for (const Description& sign : is_step ? std::span<const Description>() : turtle_signs()) add(sign, Imported);
    }
    const Type* scope = session_.symbols.builtin_type("Scope");
    add_top_level(sight.inside, [&](const Named& named, Kind kind) {
      const tree::Function* function = as_function(named);
      const bool is_operation = function && !function->parameters.empty() && !function->changes_first &&
                                function->parameters[0].local->type == scope && function->result->is(TypeKind::Void);
      return kind == Kind::Generator || kind == Kind::Module || (is_step && (kind == Kind::Class || is_operation));
    });
  }

  const tree::Function* enclosing_generator() const {
    const tree::Function* last = nullptr;
    for (const tree::Function& function : session_.program.functions)
      if (function.syntax && function.syntax->generator && function.span.file == &analysis_.file() &&
          function.span.begin < analysis_.mentions().cursor)
        last = &function;
    return last;
  }

  void add_class_fields(const Type* declared) {
    for (const Named& member : members_of(analysis_, declared))
      if (kind_of(member.meaning) == Kind::Attribute) add(member, Near);
    for (const Named& fact : members_of(analysis_, session_.symbols.find_library_type("Facts"))) add(fact, Library);
  }

  void add_in_sight(const checker::Sight& sight) {
    switch (sight.wanted) {
      case Wanted::Value: add_values(sight); break;
      case Wanted::Member: add_members(sight); break;
      case Wanted::Case: add_cases(sight.type, ""); break;
      case Wanted::Step:
      case Wanted::Symbol: add_symbols(sight); break;
      case Wanted::ClassField: add_class_fields(sight.type); break;
      case Wanted::Type:
        for (const Type* parameter : sight.type_parameters) add(Named{parameter->name, parameter}, Near);
        add_top_level(sight.inside, [](const Named& named, Kind kind) {
          return kind == Kind::Module || std::holds_alternative<const Type*>(named.meaning);
        });
        break;
      case Wanted::Word:
        for (const std::string& word : sight.words) add(Kind::Case, word, Expected);
        break;
      case Wanted::ShapeAttribute:
        for (const tree::Local* local : sight.locals)
          if (std::ranges::count(sight.words, local->name) > 0) add_label(local->name, local, nullptr);
    }
  }

  Analysis& analysis_;
  checker::Session& session_;
  std::vector<Completion> items_;
  std::set<std::string, std::less<>> seen_;
};

Completions complete_code(const Draft& draft, std::uint32_t offset) {
  Analysis analysis(draft, offset, Analysis::Library::Whole);
  const Span word = analysis.unfinished().word.value_or(Span{});
  if (!analysis.unfinished().is_in_code) return {offset, offset};
  return {word.begin, word.end, Completer(analysis).run()};
}

}  // namespace

Completions complete(const Draft& draft, std::size_t offset) {
  const SourceFile file("", draft.text);
  const auto cursor = static_cast<std::uint32_t>(std::min(offset, file.text().size()));
  Completions result{cursor, cursor};
  Diagnostics ignored;
  attempt(Budget(), ignored, [&] {
    std::optional<Completions> imports = complete_import(draft, file.text(), cursor);
    result = imports ? std::move(*imports) : complete_code(draft, cursor);
    return true;
  });
  std::ranges::sort(result.items, {}, [](const Completion& one) { return std::tie(one.rank, one.text); });
  return result;
}

}  // namespace pfl::assist
