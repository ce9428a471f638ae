#include "compiler/repl/parcel_types.h"

#include <algorithm>

#include "runtime/base/hash.h"

namespace pfl::repl {
namespace {

using enum TypeKind;

void write_layout(const Type* type, std::set<const Type*>& seen, std::string& layout) {
  layout += type->spelling() + "(";
  if (seen.insert(type).second) {
    for (const Type* part : type->parts) write_layout(part, seen, layout);
    for (const std::string& one : type->cases) layout += one + ",";
    for (const Field& field : type->fields) write_layout(field.type, seen, layout += field.name + ":");
  }
  layout += ")";
}

}  // namespace

bool is_generator(const Type* type) { return !type->fields.empty() && type->fields[0].name == "$table"; }

std::string layout_of(const Type* type) {
  std::set<const Type*> seen;
  std::string layout;
  write_layout(type, seen, layout);
  return layout;
}

bool is_plain(const Type* type) {
  if (type->is(Optional)) return is_plain(type->item());
  if (type->is(Struct) || type->is(Vector))
    return std::ranges::all_of(type->fields, [](const Field& one) { return !one.is_hidden() && is_plain(one.type); });
  return type->is_number() || type->is(Bool) || type->is(Enum);
}

std::string signature_of(const tree::Function& closure) {
  const bool is_rule = closure.kind == tree::Function::Kind::Rule;
  std::string signature;
  for (const auto& parameter : (is_rule ? *closure.owner : closure).parameters)
    signature += layout_of(parameter.local->type);
  return is_rule ? signature : signature + "->" + layout_of(closure.result);
}

std::vector<const tree::Function*> closures_at(const tree::Program& checked, const Code& code) {
  std::vector<const tree::Function*> found;
  for (const tree::Function& function : checked.functions) {
    const Span& span = function.span;
    if (function.takes_closure() && span.begin == code.begin && span.end == code.end &&
        span.file->name() == code.file && hash_text(span.file->text()) == code.text_hash)
      found.push_back(&function);
  }
  return found;
}

}  // namespace pfl::repl
