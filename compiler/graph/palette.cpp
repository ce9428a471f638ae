#include "compiler/graph/palette.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "compiler/assist/description.h"
#include "runtime/base/text.h"

namespace pfl::graph {
namespace {

using Wanted = checker::Symbols::Wanted;

struct Form {
  std::string_view id, group, title, doc;
  /// `{o}` stands for the nearest object, `{v}` for the name of a new value, and `{i}` for that of a loop's variable.
  std::string_view text;
};

constexpr auto forms = std::to_array<Form>({
    {"loop", "Flow", "for each", "Does its body for each object of some classes.", "for {i}: Object in {o} {{\n}}"},
    {"repeat", "Flow", "repeat", "Does its body for each number of a range, or item of a list.",
     "for {i} in 0..3 {{\n}}"},
    {"if", "Flow", "if", "Does one thing or another.", "if true {{\n}}"},
    {"value", "Values", "value", "A constant, or any expression, with a name.", "let {v} = 1.0;"},
    {"add", "Operators", "+", "Adds.", "let {v} = 0.0 + 0.0;"},
    {"subtract", "Operators", "-", "Subtracts.", "let {v} = 0.0 - 0.0;"},
    {"multiply", "Operators", "*", "Multiplies.", "let {v} = 1.0 * 1.0;"},
    {"divide", "Operators", "/", "Divides.", "let {v} = 1.0 / 1.0;"},
    {"less", "Operators", "<", "Less than.", "let {v} = 0 < 0;"},
    {"at most", "Operators", "<=", "At most.", "let {v} = 0 <= 0;"},
    {"greater", "Operators", ">", "Greater than.", "let {v} = 0 > 0;"},
    {"at least", "Operators", ">=", "At least.", "let {v} = 0 >= 0;"},
    {"equal", "Operators", "==", "Equal.", "let {v} = 0 == 0;"},
    {"unequal", "Operators", "!=", "Not equal.", "let {v} = 0 != 0;"},
    {"and", "Operators", "and", "Both.", "let {v} = true and true;"},
    {"or", "Operators", "or", "Either.", "let {v} = false or false;"},
    {"not", "Operators", "not", "The opposite.", "let {v} = not true;"},
});

bool is_for_scripts(std::string_view name) { return !name.empty() && name[0] >= 'A' && name[0] != '_'; }

std::set<std::string> visible(assist::Analysis& analysis, Wanted wanted) {
  std::set<std::string> names;
  for (std::string& name : analysis.session().symbols.visible_names({&analysis.module()}, wanted))
    if (is_for_scripts(name)) names.insert(std::move(name));
  return names;
}

std::vector<checker::Candidate> overloads(assist::Analysis& analysis, std::string_view name) {
  return analysis.session().symbols.find_functions({&analysis.module()}, name);
}

/// Whether it is called for what it does.
bool acts(const tree::Function& function) {
  return !function.result || function.result->is(TypeKind::Void) ||
         (function.builtin && has_any(function.builtin->effects, Effects::ChangesScene));
}

std::string call_text(const tree::Function& function, const Graph& graph, std::size_t offset) {
  std::vector<std::string> arguments;
  for (const tree::Function::Parameter& parameter : function.parameters) {
    if (parameter.has_default) break;
    std::string value = placeholder(parameter.local->type, graph, offset);
    // As the ends of a range, two zeros would be refused.
    arguments.push_back(!arguments.empty() && arguments.back() == "0" && value == "0" ? "1" : std::move(value));
  }
  return fmt::format("{}({})", function.name, fmt::join(arguments, ", "));
}

const Type* member_type(assist::Analysis& analysis, const std::string& name) {
  for (const AttributeInfo& attribute : analysis.session().types.attributes())
    if (attribute.name == name) return attribute.type;
  for (const tree::Function* getter : analysis.session().symbols.builtins("." + name))
    if (getter->parameters[0].local->type->is(TypeKind::Object)) return getter->result;
  return nullptr;
}

}  // namespace

std::vector<Offer> palette(assist::Analysis& analysis) {
  std::vector<Offer> offers;
  offers.reserve(forms.size());
  for (const Form& form : forms)
    offers.push_back(
        {std::string(form.id), std::string(form.group), std::string(form.title), {}, std::string(form.doc)});

  checker::Session& session = analysis.session();
  std::map<std::string, bool> can_be_set;
  for (const std::string& name : session.symbols.property_names(session.types.any_object()))
    can_be_set[name] = !session.symbols.builtins("." + name + "=").empty();
  for (const AttributeInfo& attribute : session.types.attributes()) can_be_set[attribute.name] = true;
  for (const auto& [name, is_settable] : can_be_set) {
    const Type* type = member_type(analysis, name);
    if (!type || !is_for_scripts(name)) continue;
    offers.push_back({"get:" + name, "Attributes", "." + name, type->spelling(), "Reads it from an object."});
    if (is_settable) offers.push_back({"set:" + name, "Attributes", "set ." + name, type->spelling(), "Changes it."});
  }

  for (const std::string& name : visible(analysis, Wanted::Function)) {
    for (std::size_t index = 0; const checker::Candidate& candidate : overloads(analysis, name)) {
      const assist::Description description = assist::describe(analysis, candidate.function, name);
      offers.push_back({fmt::format("call:{}:{}", name, index++),
                        description.kind == assist::Kind::Filter ? "Filters" : "Functions", name, description.signature,
                        description.doc});
    }
  }
  return offers;
}

std::vector<std::string> class_names(assist::Analysis& analysis) {
  std::set<std::string> names;
  for (const ClassInfo& info : analysis.session().types.classes()) names.insert(info.name);
  return {names.begin(), names.end()};
}

std::vector<const Output*> variables_at(const Graph& graph, std::size_t offset) {
  std::vector<const Output*> found;
  for (const Block& block : graph.blocks)
    for (const Output& output : block.outputs)
      if (output.is_variable && output.scope.begin <= offset && offset <= output.scope.end) found.push_back(&output);
  std::ranges::stable_sort(found, std::greater(), [](const Output* output) { return output->scope.begin; });
  return found;
}

std::string unused_name(const SourceFile& file, const std::string& stem) {
  const std::string& text = file.text();
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) || text[at] == '_');
  };
  for (int number = 1;; ++number) {
    std::string name = number == 1 ? stem : stem + std::to_string(number);
    std::size_t at = text.find(name);
    while (at != std::string::npos && (is_in_name(at - 1) || is_in_name(at + name.size())))
      at = text.find(name, at + 1);
    if (at == std::string::npos) return name;
  }
}

std::string placeholder(const Type* type, const Graph& graph, std::size_t offset) {
  switch (type ? type->kind : TypeKind::Invalid) {
    case TypeKind::Bool: return "true";
    case TypeKind::String: return R"("")";
    case TypeKind::Vector: return type->name == "color" ? R"(color("#808080"))" : type->name + "(0)";
    case TypeKind::Enum: return type->name + "." + type->cases.at(0);
    case TypeKind::List: return "[]";
    case TypeKind::Map: return "[:]";
    case TypeKind::Optional: return "none";
    case TypeKind::Class: return type->item()->classes.at(0)->parent ? type->item()->classes[0]->name : "Prop";
    case TypeKind::Object: {
      const std::vector<const Output*> variables = variables_at(graph, offset);
      const auto nearest = std::ranges::find_if(variables, [](const Output* output) {
        return output->type && output->type->is(TypeKind::Object) && output->declared.file;
      });
      return nearest == variables.end() ? "scene" : (*nearest)->name;
    }
    default: return type && type->name == "Shape" ? "box(1, 1, 1)" : "0";
  }
}

std::string new_statement(assist::Analysis& analysis, const Graph& graph, std::size_t offset, std::string_view id) {
  const std::string object = placeholder(analysis.session().types.any_object(), graph, offset);
  const std::string value = unused_name(analysis.file(), "value");
  if (const auto* form = std::ranges::find(forms, id, &Form::id); form != forms.end())
    return fmt::format(fmt::runtime(form->text), fmt::arg("o", object), fmt::arg("v", value),
                       fmt::arg("i", unused_name(analysis.file(), "item")));
  const std::string name(id.substr(id.find(':') + 1, id.find(':', id.find(':') + 1) - id.find(':') - 1));
  if (const Type* type = member_type(analysis, name); type && !id.starts_with("call:"))
    return id.starts_with("get:") ? fmt::format("let {} = {}.{};", value, object, name)
                                  : fmt::format("{}.{} = {};", object, name, placeholder(type, graph, offset));
  const std::vector<checker::Candidate> candidates = overloads(analysis, name);
  const std::int64_t index = parse_int(id.substr(id.rfind(':') + 1)).value_or(-1);
  if (index < 0 || index >= std::ssize(candidates)) fail("there is no block `{}`", printable(id));
  const tree::Function& function = *candidates[static_cast<std::size_t>(index)].function;
  const std::string call = call_text(function, graph, offset);
  return acts(function) ? call + ";" : fmt::format("let {} = {};", value, call);
}

}  // namespace pfl::graph
