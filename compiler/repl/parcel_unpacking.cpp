// From a parcel to a value of the next entry's program.
#include <algorithm>

#include "compiler/repl/parcel_types.h"
#include "runtime/value/collections.h"
#include "runtime/value/word.h"

namespace pfl::repl {
namespace {

using enum TypeKind;

std::optional<Routine> find_routine(const tree::Program& checked, const Code& code) {
  // Those that have been replaced come last.
  for (const tree::Function& rule : checked.functions)
    if (rule.kind == tree::Function::Kind::Rule && rule.module == checked.entry->module &&
        rule.owner->name == code.generator && signature_of(rule) == code.signature)
      return Routine{&rule};
  const std::vector<const tree::Function*> closures = closures_at(checked, code);
  if (code.ordinal >= closures.size() || signature_of(*closures[code.ordinal]) != code.signature) return std::nullopt;
  Routine routine{closures[code.ordinal]};
  for (const ast::Type& argument : code.type_arguments)
    routine.type_arguments.push_back(checked.asked_types.at(&argument));
  return routine;
}

class Unpacker {
 public:
  Unpacker(const Parcel& parcel, std::string_view name, const Pipeline& pipeline, Context& context)
      : parcel_(parcel), name_(name), pipeline_(pipeline), context_(context), heap_(context.heap()) {
    for (const Code& code : parcel.codes) links_.push_back(link(code));
  }

  void take(const Type* type, Slot* value) {
    context_.check_progress();
    switch (type->kind) {
      case String: value->cell = make_text(heap_, type, parcel_.texts[next_text_++]); break;
      case Class: value->integer = take_class(); break;
      case List: value->cell = take_list(type); break;
      case Map: value->cell = take_map(type); break;
      case Function: value->cell = take_closure(); break;
      case Opaque: value->cell = heap_.new_opaque(type, parcel_.contents[next_content_++], 0); break;
      case Vector:
      case Struct: is_generator(type) ? take_generator(value) : take_fields(type, value); break;
      default:
        std::fill_n(value, type->width(), Slot{});
        take_slots(value, 1);
        if (type->is(Optional) && value->integer) take(type->item(), value + 1);
    }
  }

  [[noreturn]] void refuse(std::string_view what) const {
    throw Error(fmt::format("`{}` was made with {} that has changed since", name_, what),
                fmt::format("give it a value again, with `let {} = …`", name_));
  }

 private:
  struct Link {
    ir::FunctionId function;
    const Type* captures;
  };

  Link link(const Code& code) const {
    const LoweredProgram& lowered = pipeline_.lowered;
    const std::optional<Routine> wanted = find_routine(pipeline_.checked, code);
    for (const ir::Function& function : lowered.module.functions) {
      for (const ir::Block& block : function.blocks) {
        for (const ir::Instruction& step : block.instructions) {
          if (step.op != ir::Op::NewClosure || lowered.routines[step.index] != wanted) continue;
          const Type* captures = lowered.tables.types[step.extra];
          if (layout_of(captures) != code.captures_layout) refuse("a type");
          return {step.index, captures};
        }
      }
    }
    refuse("a function");
  }

  std::int64_t take_number() { return parcel_.numbers[next_number_++]; }

  void take_slots(Slot* slots, std::size_t count) {
    for (Slot& slot : std::span(slots, count)) slot.integer = take_number();
  }

  std::int64_t take_class() {
    const auto& classes = pipeline_.types.classes();
    const auto found = std::ranges::find(classes, parcel_.texts[next_text_++], &ClassInfo::saved_name);
    if (found == classes.end()) refuse("a class");
    return found->index;
  }

  void take_fields(const Type* type, Slot* value) {
    if (is_plain(type)) {
      take_slots(value, type->width());
      return;
    }
    for (const Field& field : type->fields) take(field.type, std::exchange(value, value + field.type->width()));
  }

  pfl::List* take_list(const Type* type) {
    const std::int64_t length = take_number();
    pfl::List* list = heap_.new_list(type, static_cast<std::size_t>(length));
    if (is_plain(type->item())) {
      take_slots(list->item(0), static_cast<std::size_t>(length) * type->item()->width());
    } else {
      for (std::int64_t i = 0; i < length; ++i) take(type->item(), list->item(i));
    }
    list->length = length;
    return list;
  }

  pfl::Map* take_map(const Type* type) {
    pfl::Map* map = heap_.new_map(type, 0);
    std::vector<Slot> entry(map->entry_width());
    Slot* const key = entry.data();
    Slot* const item = key + type->key()->width();
    for (std::int64_t left = take_number(); left > 0; --left) {
      take(type->key(), key);
      take(type->item(), item);
      put_in_map(context_, map, key, item);
      heap_.release_value(type->key(), key);
      heap_.release_value(type->item(), item);
    }
    return map;
  }

  Closure* take_closure() {
    const auto [function, captures] = links_[static_cast<std::size_t>(take_number())];
    Closure* closure = heap_.new_closure(captures, function);
    take_fields(captures, closure->captures());
    return closure;
  }

  void take_generator(Slot* value) {
    Closure* closure = take_closure();
    const std::vector<ir::FunctionId>& rules = pipeline_.lowered.first_rules;
    value[0].integer = std::ranges::find(rules, closure->function) - rules.begin();
    value[1].cell = closure;
  }

  const Parcel& parcel_;
  std::string_view name_;
  const Pipeline& pipeline_;
  Context& context_;
  Heap& heap_;
  std::vector<Link> links_;
  std::size_t next_number_ = 0, next_text_ = 0, next_content_ = 0;
};

}  // namespace

std::vector<Routine> makers_of_closures(const Parcel& parcel, const tree::Program& checked) {
  std::vector<Routine> makers;
  for (const Code& code : parcel.codes)
    if (const auto routine = find_routine(checked, code))
      makers.push_back({routine->function->owner, routine->type_arguments});
  return makers;
}

void unpack(const Parcel& parcel, std::string_view name, const Pipeline& pipeline, Context& context, const Type* type,
            Slot* value) {
  Unpacker unpacker(parcel, name, pipeline, context);
  if (layout_of(type) != parcel.layout) unpacker.refuse("a type");
  unpacker.take(type, value);
}

}  // namespace pfl::repl
