// All that a bare name means.
#include <algorithm>

#include "compiler/assist/description.h"
#include "compiler/assist/scope.h"
#include "compiler/program/pipeline.h"
#include "runtime/base/text.h"

namespace pfl::assist {
namespace {

/// Those of the top level. A later one hides an earlier one of its name.
std::vector<Named> variables(Analysis& analysis) {
  std::map<std::string, const tree::Local*> latest;
  for (const tree::ExprPtr& statement : analysis.session().program.entry->body->as<tree::Block>()->statements)
    if (const auto* binding = statement->as<tree::Let>()) latest[binding->local->name] = binding->local;
  std::vector<Named> all;
  all.reserve(latest.size());
  for (const auto& [name, local] : latest) all.push_back({name, local});
  return all;
}

std::vector<Named> all_members(Analysis& analysis) {
  checker::Session& session = analysis.session();
  std::vector<Named> all;
  std::set<std::string_view> properties;
  for (const Builtin& builtin : standard_registry().all())
    if (builtin.name().starts_with('.') && !builtin.name().ends_with('=')) properties.insert(builtin.name());
  for (const std::string_view name : properties)
    for (const tree::Function* getter : session.symbols.builtins(name))
      all.push_back({std::string(name.substr(1)), getter});
  for (const AttributeInfo& attribute : session.types.attributes()) all.push_back({attribute.name, &attribute});
  return all;
}

std::vector<Named> names_after(Analysis& analysis, std::string_view lead) {
  if (lead.empty()) return all_members(analysis);
  tree::Module& own = analysis.module();
  if (tree::Module* inside = checker::Symbols::find_alias(own, lead)) return top_level_names(analysis, inside);
  std::vector<Named> all;
  const Type* type = analysis.session().symbols.find_type({&own}, {std::string(lead)});
  if (lead == "scene") type = analysis.session().types.any_object();
  for (const Named& variable : variables(analysis))
    if (variable.name == lead) type = std::get<const tree::Local*>(variable.meaning)->type;
  if (!type) {
    for (const tree::Module& module : analysis.session().symbols.modules())
      if (const std::string& name = module.file().name(); lead == "std" && module.is_library())
        all.push_back({name.substr(4), &module});
    return all;
  }
  all = members_of(analysis, type);
  for (const std::string& name : type->cases) all.push_back({name, checker::MemberOf{type}});
  for (const Named& named : top_level_names(analysis))
    if (const auto* function = std::get_if<const tree::Function*>(&named.meaning);
        function && takes_first(analysis, **function, type))
      all.push_back(named);
  return all;
}

std::vector<Named> bare_names(Analysis& analysis) {
  std::vector<Named> all = variables(analysis);
  std::ranges::move(top_level_names(analysis), std::back_inserter(all));
  std::ranges::move(all_members(analysis), std::back_inserter(all));
  return all;
}

}  // namespace

Explanation explain(const Draft& draft, std::string_view name) {
  if (name == "scene") return {{describe_scene()}};
  Explanation result;
  Diagnostics ignored;
  attempt(Budget(), ignored, [&] {
    Analysis analysis(draft, std::nullopt, Analysis::Library::Whole);
    const std::size_t dot = name.rfind('.');
    const std::string_view last = name.substr(dot + 1);
    std::vector<std::string> known;
    for (const Named& named :
         dot == std::string_view::npos ? bare_names(analysis) : names_after(analysis, name.substr(0, dot))) {
      known.push_back(named.name);
      // A struct's fields say all that its constructor would.
      const auto* function = std::get_if<const tree::Function*>(&named.meaning);
      if (named.name != last || (function && (*function)->kind == tree::Function::Kind::Constructor)) continue;
      result.meanings.push_back(describe(analysis, named.meaning, named.name));
      result.meanings.back().needed_import = named.needed_import;
    }
    if (result.meanings.empty()) result.suggestion = suggest(last, known);
    return true;
  });
  return result;
}

}  // namespace pfl::assist
