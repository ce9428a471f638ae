#include "compiler/program/globals.h"

#include <algorithm>
#include <set>

#include "runtime/base/overloaded.h"
#include "runtime/base/text.h"
#include "runtime/builtins/text_input.h"
#include "runtime/value/collections.h"
#include "runtime/value/conversion.h"

namespace pfl {
namespace {

using Kind = tree::Global::Kind;

bool is_param(const Initializer& initializer) { return initializer.global && initializer.global->kind == Kind::Param; }

void collect_defaults(const Type* type, std::set<const Type*>& seen, std::vector<std::size_t>& globals) {
  if (!seen.insert(type).second) return;
  for (const Type* part : type->parts) collect_defaults(part, seen, globals);
  for (const Field& field : type->fields) {
    if (field.default_global) globals.push_back(*field.default_global);
    collect_defaults(field.type, seen, globals);
  }
}

Slot preset_slot(Context& context, const tree::Literal& literal) {
  Slot slot{};
  std::visit(Overloaded{[](std::monostate) {}, [&](std::int64_t value) { slot.integer = value; },
                        [&](double value) { slot.real = value; },
                        [&](const std::string& text) {
                          slot.cell =
                              make_text(context.heap(), context.tables().all_types->basic(TypeKind::String), text);
                          context.heap().freeze(slot.cell);
                        }},
             literal.value);
  return slot;
}

void apply_setting(Context& context, const Type* type, const Setting& setting, Slot* value) {
  const auto& [name, text] = setting;
  if (find_invalid_utf8(text)) fail("--set {}: the value is not valid UTF-8", name);
  if (const Type* part = find_unstorable(type))
    fail("--set {}: a `{}` cannot be set from outside", name, part->spelling());
  from_datum(context, type, datum_from_text(type, text, parse_float), value, [&] { return "--set " + setting.first; });
}

bool can_hold(const Type* type, TypeKind kind) {
  std::set<const Type*> seen;
  for (std::vector waiting{type}; !waiting.empty();) {
    const Type* next = waiting.back();
    waiting.pop_back();
    if (next->is(kind)) return true;
    if (!seen.insert(next).second) continue;
    waiting.insert(waiting.end(), next->parts.begin(), next->parts.end());
    for (const Field& field : next->fields) waiting.push_back(field.type);
  }
  return false;
}

/// Those that only help to compute a value are left to the interpreter.
std::vector<ir::FunctionId> closures_in_globals(const LoweredProgram& program) {
  std::vector<ir::FunctionId> roots = program.more;
  for (const Initializer& initializer : program.initializers)
    if (can_hold(initializer.type, TypeKind::Function)) roots.push_back(initializer.function);
  std::vector<ir::FunctionId> closures;
  for (const ir::FunctionId id : ir::reachable_from(program.module, roots)) {
    const ir::Function& function = program.module.functions[id];
    closures.insert(closures.end(), function.rules.begin(), function.rules.end());
    for (const ir::Block& block : function.blocks)
      for (const ir::Instruction& instruction : block.instructions)
        if (instruction.op == ir::Op::NewClosure) closures.push_back(instruction.index);
  }
  return closures;
}

}  // namespace

GlobalPlan::GlobalPlan(const LoweredProgram& program, Diagnostics& diagnostics)
    : program_(program), visits_(program.initializers.size()), run_reasons_(program.initializers.size()) {
  closures_ = closures_in_globals(program);
  for (std::size_t index = 0; const Initializer& initializer : program.initializers) {
    for (std::uint32_t slot = 0; slot < initializer.type->width(); ++slot) owners_[initializer.offset + slot] = index;
    ++index;
  }
  for (std::size_t index = 0; index < visits_.size(); ++index) plan(index, diagnostics);
  for (auto& [index, needs] : late_validations_)
    steps_.push_back({&program.initializers[index], true, inherit_reason(needs)});
}

GlobalPlan::Needs GlobalPlan::find_needs(ir::FunctionId root) {
  Needs needs;
  for (const ir::FunctionId id : ir::reachable_from(program_.module, {root})) {
    for (const ir::Block& block : program_.module.functions[id].blocks) {
      for (const ir::Instruction& instruction : block.instructions) {
        if (instruction.op == ir::Op::CallNative)
          add_needs_of_native(program_.module.functions[id], instruction, needs);
        if (instruction.op == ir::Op::LoadGlobal && owners_.contains(instruction.index))
          needs.globals.push_back(owners_[instruction.index]);
      }
    }
  }
  return needs;
}

void GlobalPlan::add_needs_of_native(const ir::Function& caller, const ir::Instruction& call, Needs& needs) const {
  const NativeCall& native = program_.tables.native_calls[call.index];
  const Span& span = program_.tables.places[call.place].span;
  if (native.needs_run && (!needs.run_reason || !needs.run_reason->place)) {
    const bool is_users = span.file->kind() != SourceKind::Library;
    const char* reason =
        native.state ? "it needs a run to call the host" : "it uses the scene, a random draw or `print`";
    needs.run_reason = Note{reason, is_users ? std::optional(Excerpt(span)) : std::nullopt};
  }
  // Builtins that read data fill in defaults themselves. The first initializers are the globals, by index.
  std::set<const Type*> seen;
  if (native.name == "$attribute" || native.name.starts_with("read_"))
    collect_defaults(native.result, seen, needs.globals);
  if (native.name != "$attribute") return;
  const std::optional<std::int64_t> read = caller.registers[call.operands.back()].constant;
  for (const ClassInfo& info : program_.tables.all_types->classes())
    for (const auto& [attribute, global] : info.default_globals)
      if (!read || *read == attribute) needs.globals.push_back(global);
}

bool GlobalPlan::inherit_reason(Needs& needs) const {
  for (const std::size_t needed : needs.globals)
    if (!needs.run_reason) needs.run_reason = run_reasons_[needed];
  return needs.run_reason.has_value();
}

void GlobalPlan::plan(std::size_t index, Diagnostics& diagnostics) {
  const Initializer& initializer = program_.initializers[index];
  const tree::Global* global = initializer.global;
  if (visits_[index] == Visit::Open && global)
    diagnostics.error(global->span, fmt::format("the value of `{}` depends on itself", global->name));
  if (visits_[index] != Visit::New) return;

  visits_[index] = Visit::Open;
  Needs needs = find_needs(initializer.function);
  const bool acts_by_itself = needs.run_reason.has_value();
  // `--set` may give a struct that leaves fields to their defaults.
  if (std::set<const Type*> seen; is_param(initializer)) collect_defaults(initializer.type, seen, needs.globals);
  for (const std::size_t needed : needs.globals) plan(needed, diagnostics);
  visits_[index] = Visit::Done;

  const bool needs_run = inherit_reason(needs);
  if (global && global->kind == Kind::Const && needs_run) {
    diagnostics
        .error(global->span, fmt::format("`{}` cannot be computed at compile time", global->name),
               "make it a `param`, a `let` or a function")
        .notes.push_back(*needs.run_reason);
  } else if (global && global->kind == Kind::Default && acts_by_itself) {
    diagnostics
        .error(global->span,
               fmt::format("the default of `{}` is computed just once, so it can use only constants and parameters",
                           global->name))
        .notes.push_back(*needs.run_reason);
  } else {
    run_reasons_[index] = is_param(initializer)
                              ? Note{fmt::format("it uses the param `{}`", global->name), Excerpt(global->span)}
                              : needs.run_reason;
  }
  steps_.push_back({&initializer, false, run_reasons_[index].has_value()});

  if (!initializer.validator) return;
  // At once if possible, so that nothing is computed from a value that is out of bounds. But two bounds may name each
  // other.
  Needs for_bounds = find_needs(*initializer.validator);
  if (std::ranges::all_of(for_bounds.globals, [&](std::size_t needed) { return visits_[needed] == Visit::Done; })) {
    steps_.push_back({&initializer, true, inherit_reason(for_bounds)});
  } else {
    late_validations_.emplace_back(index, std::move(for_bounds));
  }
}

bool GlobalPlan::perform(Context& context, const Step& step, const Assigned& settings, Diagnostics& diagnostics) {
  const Initializer& initializer = *step.initializer;
  Slot* value = context.globals + initializer.offset;
  const auto given = settings.find(&initializer);
  const Setting* last_given = given == settings.end() ? nullptr : given->second;

  bool succeeded = false;
  if (step.is_validation || !last_given) {
    succeeded = context.engine->call(context, step.is_validation ? *initializer.validator : initializer.function,
                                     nullptr, value);
  } else {
    succeeded = context.guard([&] { apply_setting(context, initializer.type, *last_given, value); });
  }
  if (!succeeded) {
    context.report_failure(diagnostics, initializer.global ? initializer.global->span : Span{});
    return false;
  }
  for (const std::uint32_t offset : initializer.type->ref_offsets) context.heap().freeze(value[offset].cell);
  return true;
}

bool GlobalPlan::compute_constants(Context& context, Diagnostics& diagnostics) const {
  for (const Preset& preset : program_.presets) context.globals[preset.offset] = preset_slot(context, preset.value);
  return std::ranges::all_of(
      steps_, [&](const Step& step) { return step.needs_run || perform(context, step, {}, diagnostics); });
}

std::vector<const Initializer*> GlobalPlan::settable() const {
  std::vector<const Initializer*> all;
  std::set<std::string_view> own_names;
  for (const bool is_own : {true, false}) {
    for (const Initializer& one : program_.initializers) {
      if (!is_param(one) || (one.global->span.file == program_.script) != is_own) continue;
      if (!is_own && (!one.global->is_public || own_names.contains(one.global->name))) continue;
      all.push_back(&one);
      if (is_own) own_names.insert(one.global->name);
    }
  }
  return all;
}

Datum::Record GlobalPlan::parameter_values(Context& context) const {
  Datum::Record values;
  for (const Initializer* one : settable())
    if (!find_unstorable(one->type) && !holds_objects(one->type))
      values.emplace_back(one->global->name, to_datum_or_null(context, one->type, context.globals + one->offset));
  return values;
}

bool GlobalPlan::compute_for_run(Context& context, std::span<const Setting> settings, Diagnostics& diagnostics) const {
  const std::vector<const Initializer*> params = settable();
  std::vector<std::string> names(params.size());
  std::ranges::transform(params, names.begin(), [](const Initializer* one) { return one->global->name; });
  Assigned assigned;
  for (const Setting& setting : settings) {
    const std::string& name = setting.first;
    for (const Initializer* one : params)
      if (one->global->name == name) assigned[one] = &setting;
    if (std::ranges::count(names, name) > 0) continue;
    std::string hint = suggest(name, names);
    if (hint.empty())
      hint = names.empty() ? "it has none; a `param` declares one" : "it has " + list_in_words(names, "and");
    diagnostics.error({}, fmt::format("--set {0}: the script has no param `{0}`", name), hint);
    return false;
  }
  return std::ranges::all_of(
      steps_, [&](const Step& step) { return !step.needs_run || perform(context, step, assigned, diagnostics); });
}

std::map<std::uint32_t, std::int64_t> GlobalPlan::constant_slots(const Context& context) const {
  std::map<std::uint32_t, std::int64_t> known;
  for (const auto& [slot, index] : owners_) {
    const Initializer& initializer = program_.initializers[index];
    if (run_reasons_[index] || initializer.type->slots[slot - initializer.offset] == SlotKind::Ref) continue;
    // The number of a class or a generator would tie the machine code to this program.
    if (!can_hold(initializer.type, TypeKind::Class) && !can_hold(initializer.type, TypeKind::Function))
      known[slot] = context.globals[slot].integer;
  }
  return known;
}

}  // namespace pfl
