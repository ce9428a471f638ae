#include "compiler/assist/description.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "compiler/program/doc_example.h"
#include "runtime/base/overloaded.h"
#include "runtime/base/text.h"

namespace pfl::assist {
namespace {

using Role = tree::Local::Role;

bool is_property(const tree::Function& function) { return function.name.starts_with('.'); }

/// On one line, and not too long.
std::string shortened(std::string_view code) {
  constexpr std::size_t longest = 100;
  std::string line;
  for (const char c : code.substr(0, 8 * longest)) {
    if (line.size() >= longest && !is_continuation_byte(c)) return line + "…";
    if ((c != ' ' && c != '\n') || !line.ends_with(' ')) line += c == '\n' ? ' ' : c;
  }
  return line;
}

std::string with_default(const ast::Node* value) { return value ? " = " + shortened(value->span.text()) : ""; }

/// The `##` lines above a member that starts its line. The tree has only those of declarations.
std::string comment_above(const Span& name) {
  if (!name.file) return {};
  const SourceFile& file = *name.file;
  const auto between = [&](std::size_t begin, std::size_t end) {
    return trim(std::string_view(file.text()).substr(begin, end - begin));
  };
  std::size_t line = file.line_of(name.begin);
  const std::string_view before = between(file.line_start(line), name.begin);
  std::string doc;
  if (!before.empty() && before != "attribute" && before != "let" && before != "var" && before != "const") return doc;
  for (; line > 1; --line) {
    const std::string_view above = between(file.line_start(line - 1), file.line_start(line));
    if (!above.starts_with("##")) break;
    doc = fmt::format("{}{}{}", trim(above.substr(2)), doc.empty() ? "" : "\n", doc);
  }
  return doc;
}

const ast::Field* field_syntax(const ast::Declaration* owner, std::string_view name) {
  if (!owner) return nullptr;
  const auto* structure = std::get_if<ast::Struct>(&owner->form);
  const auto* declared_class = std::get_if<ast::Class>(&owner->form);
  if (!structure && !declared_class) return nullptr;
  for (const ast::Field& field : structure ? structure->fields : declared_class->attributes)
    if (field.name.text == name) return &field;
  return nullptr;
}

/// An entry without a doc shares that of the one before.
std::string doc_of(const Builtin& builtin, const Registry& registry) {
  const Builtin* documented = &builtin;
  if (builtin.doc.empty())
    for (const Builtin& other : registry.all()) {
      if (&other == &builtin) break;
      if (!other.doc.empty()) documented = &other;
    }
  if (documented->example.empty()) return std::string(documented->doc);
  return fmt::format("{}\n`{}` gives `{}`", documented->doc, documented->example, documented->example_output);
}

std::string doc_of(const tree::Declared& declared) {
  if (!declared.doc.empty() || !declared.is_public || !declared.module->is_library()) return declared.doc;
  const std::string* doc = &declared.doc;
  for (const auto& other : declared.module->parsed->script.declarations) {
    if (other->name.span.begin >= declared.span.begin) break;
    if (other->is_public && !other->doc.empty()) doc = &other->doc;
  }
  return *doc;
}

/// The example, on the last line, becomes a paragraph. A link to another page of the manual would lead nowhere.
std::string as_markdown(std::string doc) {
  for (std::size_t middle = 0; (middle = doc.find("](", middle + 1)) != std::string::npos;) {
    const std::size_t start = doc.rfind('[', middle);
    const std::string target = doc.substr(middle, doc.find(')', middle) - middle);
    if (start == std::string::npos || target.find(".md") == std::string::npos || target.find(':') != std::string::npos)
      continue;
    doc.erase(middle, target.size() + 1).erase(start, 1);
  }
  if (const auto example = find_example(doc); example && !example->prose.empty())
    doc.insert(example->prose.size(), "\n");
  return doc;
}

class Describer {
 public:
  Describer(Analysis& analysis, std::string_view name)
      : analysis_(analysis), session_(analysis.session()), name_(name) {}

  /// The signature and the doc.
  using Texts = std::pair<std::string, std::string>;

  Texts operator()(const tree::Local* local) const {
    const std::string typed =
        fmt::format("{}: {}", name_, local->type->is(TypeKind::Invalid) ? "?" : local->type->spelling());
    if (local->spelling && !local->span.file) return {typed, doc_of_reading()};
    std::string_view keyword = local->role == Role::Let ? "let " : "";
    if (local->role == Role::Var || local->role == Role::VarParameter) keyword = "var ";
    if (local->constant) keyword = "const ";
    if (local->spelling) keyword = "attribute ";
    return {std::string(keyword) + typed + with_default(local->constant ? local->constant->value_syntax : nullptr),
            comment_above(local->span)};
  }

  Texts operator()(const tree::Global* global) const {
    if (!global->type) checker::check_global(session_, session_.program.globals[global->index]);
    return {fmt::format("{} {}: {}{}{}", global->kind == tree::Global::Kind::Param ? "param" : "const", name_,
                        global->type->spelling(), with_default(global->value_syntax),
                        global->bounds_syntax ? " in " + shortened(global->bounds_syntax->span.text()) : ""),
            doc_of(*global)};
  }

  Texts operator()(const tree::Function* function) const {
    const std::string doc = function->builtin ? doc_of(*function->builtin, standard_registry()) : doc_of(*function);
    if (!is_property(*function)) return {heading_of(analysis_, *function).text, doc};
    const Type* owner = function->parameters[0].local->type;
    const bool has_setter = std::ranges::any_of(session_.symbols.builtins(function->name + "="), [&](const auto* one) {
      return one->parameters[0].local->type == owner;
    });
    return {fmt::format("{}{}{}: {}", has_setter ? "var " : "", owner->spelling(), function->name,
                        function->result->spelling()),
            doc};
  }

  Texts operator()(const Type* type) const {
    const ast::Declaration* declaration = analysis_.declaration_of(type);
    const std::string doc = declaration ? declaration->doc : "";
    if (type->is(TypeKind::Object)) return {class_text(*type->classes[0]), doc};
    if (type->is(TypeKind::Enum)) return {fmt::format("enum {} {{ {} }}", name_, fmt::join(type->cases, ", ")), doc};
    std::string fields;
    for (const Field& field : type->fields)
      if (!field.is_hidden()) fields += fmt::format("  {};\n", field_text(declaration, field.name, field.type));
    return {fields.empty() ? std::string(name_) : fmt::format("struct {} {{\n{}}}", name_, fields), doc};
  }

  Texts operator()(const checker::MemberOf& member) const {
    const Type* owner = member.owner;
    const std::string doc = comment_above(analysis_.declaration_place(member, name_));
    if (owner->is(TypeKind::Enum)) return {fmt::format("{}.{}", owner->name, name_), doc};
    const auto field = std::ranges::find(owner->fields, name_, &Field::name);
    const Type* type = field != owner->fields.end() ? field->type : session_.types.vector(name_.size());
    return {fmt::format("{}.{}", owner->spelling(), field_text(analysis_.declaration_of(owner), name_, type)), doc};
  }

  Texts operator()(const AttributeInfo* attribute) const {
    const ast::Declaration* owner = analysis_.declaration_of(session_.types.object({attribute->owner}));
    std::string doc = comment_above(analysis_.declaration_place(attribute, name_));
    if (doc.empty() && owner && owner->doc.find(fmt::format("`{}`", name_)) != std::string::npos) doc = owner->doc;
    return {fmt::format("{}.{}", attribute->owner->name, field_text(owner, name_, attribute->type)), doc};
  }

  Texts operator()(const tree::Module* module) const {
    std::string doc;
    for (std::string_view text = module->file().text(); text.starts_with('#') && !text.starts_with("##");) {
      const std::string_view line = text.substr(0, text.find('\n'));
      doc.append(doc.empty() ? "" : "\n").append(trim(line.substr(1)));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    for (const ast::Import& import : analysis_.script().imports)
      if (import.alias && import.alias->text == name_) return {std::string(import.span.text()), doc};
    return {"import " + module->file().name(), doc};
  }

  Texts operator()(const checker::SymbolOf& symbol) const {
    constexpr std::size_t most_shown = 8;
    std::vector<std::string> lines;
    for (const ast::Production& production : symbol.generator->syntax->generator->productions) {
      if (production.predecessor[0].span.text() != name_) continue;
      const Span& first = (production.left.empty() ? production.predecessor : production.left)[0].span;
      const std::string_view rest = std::string_view(first.file->text()).substr(first.begin);
      lines.push_back(lines.size() < most_shown ? shortened(rest.substr(0, rest.find(';'))) : "…");
      if (lines.size() > most_shown) break;
    }
    return {fmt::format("{}", fmt::join(lines, "\n")), comment_above(analysis_.declaration_place(symbol, name_))};
  }

 private:
  std::string doc_of_reading() const {
    if (name_ == "scope") return "The shape that is being rewritten.";
    if (name_ == "turtle") return "Where the turtle stands when it comes to this symbol.";
    return fmt::format("Which piece of the last `{}` this is.", name_);
  }

  static std::string field_text(const ast::Declaration* owner, std::string_view name, const Type* type) {
    const ast::Field* syntax = field_syntax(owner, name);
    return fmt::format("{}: {}{}", name, type->spelling(),
                       with_default(syntax ? syntax->default_value.get() : nullptr));
  }

  std::string class_text(const ClassInfo& described) const {
    std::string text = "class " + described.name;
    if (described.parent && described.parent->parent) text += " : " + described.parent->name;
    text += " {\n";
    for (const ClassInfo* owner = &described; owner; owner = owner->parent) {
      for (const AttributeInfo* attribute : owner->attributes) {
        if (described.find_attribute(attribute->name) != attribute) continue;
        const ClassInfo* setter = &described;
        while (setter != owner && !setter->default_globals.contains(attribute->index)) setter = setter->parent;
        const ast::Declaration* declaration = analysis_.declaration_of(session_.types.object({setter}));
        text += fmt::format("  {};{}\n", field_text(declaration, attribute->name, attribute->type),
                            owner == &described ? "" : "  # from " + owner->name);
      }
    }
    return text + "}";
  }

  Analysis& analysis_;
  checker::Session& session_;
  std::string_view name_;
};

}  // namespace

Kind kind_of(const Meaning& meaning) {
  const auto of_local = [](const tree::Local* local) {
    if (local->constant) return Kind::Constant;
    if (local->spelling && local->span.file) return Kind::Attribute;
    const bool is_variable = local->role == Role::Let || local->role == Role::Var || local->role == Role::LoopVariable;
    return is_variable ? Kind::Variable : Kind::Parameter;
  };
  const auto of_function = [](const tree::Function* function) {
    if (function->kind == tree::Function::Kind::Constructor) return Kind::Struct;
    if (function->kind == tree::Function::Kind::Filter) return Kind::Filter;
    if (function->syntax && function->syntax->generator) return Kind::Generator;
    return is_property(*function) ? Kind::Property : Kind::Function;
  };
  const auto of_type = [](const Type* type) {
    switch (type->kind) {
      case TypeKind::Object: return Kind::Class;
      case TypeKind::Struct: return Kind::Struct;
      case TypeKind::Enum: return Kind::Enum;
      case TypeKind::Parameter: return Kind::TypeParameter;
      default: return Kind::BuiltinType;
    }
  };
  return std::visit(
      Overloaded{
          of_local, of_function, of_type,
          [](const tree::Global* one) { return one->kind == tree::Global::Kind::Param ? Kind::Param : Kind::Constant; },
          [](const checker::MemberOf& member) { return member.owner->is(TypeKind::Enum) ? Kind::Case : Kind::Field; },
          [](const AttributeInfo*) { return Kind::Attribute; }, [](const tree::Module*) { return Kind::Module; },
          [](const checker::SymbolOf&) { return Kind::Symbol; }},
      meaning);
}

Description describe(Analysis& analysis, const Meaning& meaning, std::string_view name) {
  auto [signature, doc] = std::visit(Describer(analysis, name), meaning);
  return {std::string(name), kind_of(meaning), std::move(signature), as_markdown(std::move(doc))};
}

Description describe_scene() { return {"scene", Kind::Constant, "scene: Object", "The root of all objects."}; }

Heading heading_of(Analysis& analysis, const tree::Function& function) {
  const ast::Function* syntax = function.syntax;
  const ast::Generator* generator = syntax ? syntax->generator.get() : nullptr;
  const bool is_constructor = function.kind == tree::Function::Kind::Constructor;
  Heading heading;
  std::string& text = heading.text;
  text = syntax && syntax->is_filter ? "filter " : is_constructor ? "" : "fn ";
  if (generator) text = generator->is_grammar ? "grammar " : "lsystem ";
  text += function.name;
  std::vector<std::string_view> generics;
  for (const Type* parameter : function.type_parameters)
    if (parameter) generics.push_back(parameter->name);
  text += generics.empty() ? "(" : fmt::format("<{}>(", fmt::join(generics, ", "));
  const std::vector<BuiltinParameter> natives =
      function.builtin ? function.builtin->parameters() : std::vector<BuiltinParameter>();
  for (std::size_t i = 0; i < function.parameters.size(); ++i) {
    const tree::Local& local = *function.parameters[i].local;
    if (i > 0) text += ", ";
    const std::size_t begin = text.size();
    text += fmt::format("{}{}: {}", i == 0 && function.changes_first ? "var " : "", local.name, local.type->spelling());
    if (syntax) {
      text += with_default(syntax->parameters[i].default_value.get());
      if (syntax->parameters[i].bounds) text += " in " + shortened(syntax->parameters[i].bounds->span.text());
    } else if (function.builtin && function.parameters[i].has_default) {
      text += fmt::format(" = {}", natives[i].default_text);
    } else if (const ast::Field* field =
                   is_constructor ? field_syntax(analysis.declaration_of(function.result), local.name) : nullptr) {
      text += with_default(field->default_value.get());
    }
    heading.parameters.emplace_back(begin, text.size());
  }
  text += ")";
  if (generator && generator->made_class) text += fmt::format(" : {}", generator->made_class->span.text());
  if (!generator && !is_constructor && !function.result->is(TypeKind::Void) && !function.result->is(TypeKind::Never))
    text += " -> " + function.result->spelling();
  return heading;
}

}  // namespace pfl::assist
