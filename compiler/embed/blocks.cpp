// Checks what a host says of a block, and adds it to a copy of the registry, so that programs keep what they had.
#include <algorithm>

#include "compiler/embed/host_block.h"
#include "compiler/embed/job.h"
#include "compiler/program/doc_example.h"
#include "compiler/program/reference.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/text.h"

namespace pfl::api {
namespace {

using detail::Kind;

/// The parser knows which words are keywords.
void check_name(std::string_view name) {
  const auto is_plain = [](char c) { return c == '_' || is_digit(c) || (c >= 'a' && c <= 'z'); };
  if (name.empty() || name[0] < 'a' || !std::ranges::all_of(name, is_plain))
    throw Error(fmt::format("`{}` cannot be a name", printable(name)),
                "use a-z, digits and `_`, starting with a letter; the types come from the function");
  const SourceFile declaration("", fmt::format("fn {}() {{}}", name));
  Diagnostics diagnostics;
  parse_script(declaration, diagnostics);
  if (diagnostics.error_count() > 0) fail("`{}` is a keyword", name);
}

/// What the checker can read as a default: see BuiltinParameter.
void check_default(const BuiltinParameter& parameter, const detail::Type& type) {
  const std::string_view text = parameter.default_text;
  const auto need = [&](bool holds, std::string_view wanted) {
    if (!holds) fail("the default of `{}` must be {}, not `{}`", parameter.name, wanted, text);
  };
  switch (type.kind) {
    case Kind::Bool: need(text == "true" || text == "false", "`true` or `false`"); break;
    case Kind::Int: {
      const auto number = parse_int(text);
      need(number && *number >= type.least && *number <= type.most, "an int that its type can hold");
      break;
    }
    case Kind::Float: need(parse_float(text).has_value(), "a number"); break;
    case Kind::String:
      need(text.starts_with('"') && text.ends_with('"') && text.find_first_of("\"\\{", 1) == text.size() - 1,
           "a string in quotes, without commas, brackets or escapes");
      break;
    case Kind::Optional: need(text == "none", "`none`"); break;
    default: throw Error(fmt::format("`{}` cannot have a default", parameter.name), "make it a std::optional");
  }
}

/// Gives it without stray spaces.
std::string checked_signature(std::string_view signature, const detail::Block& block) {
  const std::size_t open = signature.find('(');
  if (open == std::string_view::npos || signature.find(')') != signature.size() - 1 || find_invalid_utf8(signature))
    throw Error("this is not a signature", "write it as `name(first, second = 1)`; a default has no brackets");
  const std::string_view name = trim(signature.substr(0, open));
  check_name(name);
  const std::string text = fmt::format("{}({})", name, trim(signature.substr(open + 1, signature.size() - open - 2)));
  const std::vector<BuiltinParameter> parameters = Builtin{{text}}.parameters();
  if (parameters.size() != block.parameters.size())
    fail("it names {}, and its function takes {}", counted(parameters.size(), "parameter"), block.parameters.size());
  for (std::size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 1))
    if (const char next = text[text.find_first_not_of(' ', at + 1)]; next == ',' || next == ')')
      fail("there is no default after an `=`");
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    check_name(parameters[i].name);
    if (std::ranges::count(parameters, parameters[i].name, &BuiltinParameter::name) > 1)
      fail("two parameters are called `{}`", parameters[i].name);
    if (!parameters[i].default_text.empty()) check_default(parameters[i], *block.parameters[i]);
  }
  return text;
}

void check_is_new(const HostBlock& block, const Registry& registry) {
  TypeTable types;
  const Signature signature = block.types(types);
  for (const Builtin* other : registry.find(Builtin{{block.signature}}.name()))
    if (other->state && types_of(*other, types).parameters == signature.parameters)
      fail("`{}` takes the same types", other->signature);
}

/// As in a doc comment, the last line may be an example: `code` gives `output`.
void set_doc(HostBlock& block, std::string_view doc) {
  if (const auto example = find_example(doc); example && !example->prose.empty() && doc.ends_with('`')) {
    block.example = example->code;
    block.example_output = example->output;
    doc = trim(example->prose);
  }
  if (doc.empty()) fail("it needs a doc");
  for (const char c : doc) block.doc += c == '|' ? "\\|" : std::string{c == '\n' ? ' ' : c};
}

}  // namespace

void Blocks::add_block(std::string_view signature, std::string_view doc, detail::Block block, bool is_pure) {
  auto next = std::make_shared<State>(state_ ? *state_ : State{standard_registry(), std::make_shared<Turn>()});
  std::shared_ptr<HostBlock> host;
  try {
    std::string text = checked_signature(trim(signature), block);
    host = std::make_shared<HostBlock>(std::move(block), is_pure ? nullptr : next->turn);
    host->signature = std::move(text);
    set_doc(*host, trim(doc));
    check_is_new(*host, next->registry);
  } catch (const Error& error) {
    throw_failure(
        Error(fmt::format("cannot add the block `{}`: {}", printable(signature), error.what()), error.hint()));
  }
  next->registry.start_topic("The host's blocks");
  Builtin& builtin = next->registry.add_entry({host->signature, host->doc, host->example, host->example_output});
  builtin.function = &HostBlock::call;
  builtin.needs_run = !is_pure || host->sees_objects();
  if (builtin.needs_run) builtin.effects = Effects::UsesScene;
  if (host->sees_objects()) builtin.needs = Insight::Classes;
  builtin.state = std::shared_ptr<const HostBuiltin>(std::move(host));
  state_ = std::move(next);
}

std::string Blocks::reference() const { return state_ ? as_tables(host_reference(state_->registry)) : ""; }

}  // namespace pfl::api
