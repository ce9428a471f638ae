#include "compiler/repl/parcel.h"

#include <algorithm>

#include "runtime/base/hash.h"
#include "runtime/value/collections.h"
#include "runtime/value/word.h"

namespace pfl::repl {
namespace {

using enum TypeKind;

bool is_generator(const Type* type) { return !type->fields.empty() && type->fields[0].name == "$table"; }

void write_layout(const Type* type, std::set<const Type*>& seen, std::string& layout) {
  layout += type->spelling() + "(";
  if (seen.insert(type).second) {
    for (const Type* part : type->parts) write_layout(part, seen, layout);
    for (const std::string& one : type->cases) layout += one + ",";
    for (const Field& field : type->fields) write_layout(field.type, seen, layout += field.name + ":");
  }
  layout += ")";
}

std::string layout_of(const Type* type) {
  std::set<const Type*> seen;
  std::string layout;
  write_layout(type, seen, layout);
  return layout;
}

/// Whether its slots mean the same in any program and any scene.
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

/// The closures of the program that have the span of one, in the order of their making.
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

class Packer {
 public:
  Packer(const Origin& origin, Context& context) : origin_(origin), pipeline_(*origin.pipeline), context_(context) {}

  Parcel run(const Type* type, const Slot* value) {
    parcel_.type = name_type(type);
    parcel_.type_requirements = parcel_.requirements;
    parcel_.type_spelling = type->spelling();
    parcel_.layout = layout_of(type);
    add(type, value);
    return std::move(parcel_);
  }

 private:
  ast::Type name_declared(const std::string& name, const SourceFile* file) {
    ast::Type named{.form = ast::Type::Form::Declared, .name = {name}};
    if (!file) return named;
    named.module = {file->name()};
    parcel_.requirements.names.insert(name);
    if (file->kind() == SourceKind::Library) parcel_.requirements.library_modules.insert(file->name());
    return named;
  }

  ast::Type name_class(const ClassInfo& info) {
    for (const auto& [type, file] : pipeline_.checked.declared_types)
      if (type->is(Object) && type->classes[0] == &info) return name_declared(info.name, file);
    throw InternalError(fmt::format("the class `{}` is declared nowhere", info.name));
  }

  ast::Type name_type(const Type* type) {
    using Form = ast::Type::Form;
    ast::Type named{.form = Form::Union};
    for (const ClassInfo* info : type->classes) named.parts.push_back(name_class(*info));
    for (const Type* part : type->parts)
      if (!part->is(Void)) named.parts.push_back(name_type(part));
    switch (type->kind) {
      case Object: return named.parts.size() == 1 ? named.parts[0] : named;
      case List: named.form = Form::List; return named;
      case Map: named.form = Form::Map; return named;
      case Optional: named.form = Form::Optional; return named;
      case Function: return {.form = Form::Function, .parts = named.parts, .has_result = !type->item()->is(Void)};
      case Class: return {.form = Form::Declared, .name = {"Class"}, .parts = named.parts};
      default: break;
    }
    const auto declared = pipeline_.checked.declared_types.find(type);
    return name_declared(type->name, declared == pipeline_.checked.declared_types.end() ? nullptr : declared->second);
  }

  void add_slots(const Slot* slots, std::size_t count) {
    context_.budget().check_room(parcel_.numbers.size() + count, sizeof(Slot), "this variable");
    for (const Slot& slot : std::span(slots, count)) parcel_.numbers.push_back(slot.integer);
  }

  void add(const Type* type, const Slot* value) {
    context_.check_progress();
    switch (type->kind) {
      case String: add_text(cell_in<Text>(*value)->view()); break;
      case Class: add_class(pipeline_.types.classes()[static_cast<std::size_t>(value->integer)]); break;
      case List: add_list(cell_in<pfl::List>(*value), type->item()); break;
      case Map: add_map(cell_in<pfl::Map>(*value), type); break;
      case Function: add_closure(cell_in<Closure>(*value)); break;
      case Opaque: add_content(cell_in<pfl::Opaque>(*value), type); break;
      case Vector:
      case Struct: is_generator(type) ? add_closure(cell_in<Closure>(value[1])) : add_fields(type, value); break;
      default:
        parcel_.is_tied_to_scene |= type->is(Object);
        add_slots(value, 1);
        if (type->is(Optional) && value->integer) add(type->item(), value + 1);
    }
  }

  void add_text(std::string_view text) {
    context_.budget().check_room(text_bytes_ += sizeof(std::string) + text.size(), 1, "this variable");
    parcel_.texts.emplace_back(text);
  }

  void add_class(const ClassInfo& info) {
    if (classes_.insert(&info).second) name_class(info);
    add_text(info.saved_name);
  }

  void add_fields(const Type* type, const Slot* value) {
    if (is_plain(type)) {
      add_slots(value, type->width());
      return;
    }
    for (const Field& field : type->fields) {
      // Such as the material that a `Material` has its textures from.
      parcel_.is_tied_to_scene |= field.is_hidden() && value->integer != 0;
      add(field.type, std::exchange(value, value + field.type->width()));
    }
  }

  void add_list(pfl::List* list, const Type* item) {
    parcel_.numbers.push_back(list->length);
    if (is_plain(item)) {
      add_slots(list->item(0), static_cast<std::size_t>(list->length) * item->width());
      return;
    }
    for (std::int64_t i = 0; i < list->length; ++i) add(item, list->item(i));
  }

  void add_map(pfl::Map* map, const Type* type) {
    parcel_.numbers.push_back(map->length);
    for (std::int64_t i = 0; i < map->used; ++i) {
      if (!map->is_live(i)) continue;
      add(type->key(), map->key(i));
      add(type->item(), map->value(i));
    }
  }

  void add_content(const pfl::Opaque* cell, const Type* type) {
    parcel_.contents.push_back(*static_cast<const std::shared_ptr<const void>*>(cell->owner));
    // These hold the ids of materials, classes or objects.
    parcel_.is_tied_to_scene |= type->name == "Shard" || type->name.starts_with('_');
    if (type->name != Word::type_name) return;
    const GeneratorTable* table = static_cast<const Word*>(parcel_.contents.back().get())->table;
    const auto has_table = [&](const auto& program) {
      return std::ranges::any_of(program->lowered.tables.generators, [&](const auto& one) { return &one == table; });
    };
    parcel_.programs.push_back(
        has_table(origin_.pipeline) ? origin_.pipeline : *std::ranges::find_if(origin_.earlier_programs, has_table));
  }

  void add_closure(Closure* closure) {
    const auto [known, is_new] = code_indices_.try_emplace(closure->function, std::ssize(parcel_.codes));
    if (is_new) add_code(pipeline_.lowered.routines[static_cast<std::size_t>(closure->function)], closure->type);
    parcel_.numbers.push_back(known->second);
    add_fields(closure->type, closure->captures());
  }

  void add_code(const Routine& routine, const Type* captures) {
    const Span& span = routine.function->span;
    Code code{span.file->name(), hash_text(span.file->text()), span.begin, span.end, 0, {}, layout_of(captures)};
    code.signature = signature_of(*routine.function);
    if (routine.function->kind == tree::Function::Kind::Rule &&
        routine.function->module == pipeline_.checked.entry->module)
      code.generator = routine.function->owner->name;
    const auto namesakes = closures_at(pipeline_.checked, code);
    code.ordinal = static_cast<std::size_t>(std::ranges::find(namesakes, routine.function) - namesakes.begin());
    for (const Type* argument : routine.type_arguments) code.type_arguments.push_back(name_type(argument));
    parcel_.codes.push_back(std::move(code));
    require_home(*routine.function);
  }

  void require_home(const tree::Function& closure) {
    const Span& span = closure.span;
    Requirements& requirements = parcel_.requirements;
    if (span.file->kind() == SourceKind::Library) {
      requirements.library_modules.insert(span.file->name());
      requirements.library_functions.insert(closure.owner->name);
    }
    for (const Definition& definition : origin_.definitions) {
      const Span& whole = definition.syntax->span;
      if (whole.file != span.file || span.begin < whole.begin || span.end > whole.end) continue;
      requirements.add({.names = definition.wording->mentions, .definitions = {definition}});
      return;
    }
    for (const auto& entry : origin_.entries) {
      if (entry->file.get() != span.file) continue;
      requirements.add(entry->requirements);
      requirements.add({.entries = {entry}});
    }
  }

  const Origin& origin_;
  const Pipeline& pipeline_;
  Context& context_;
  Parcel parcel_;
  std::size_t text_bytes_ = 0;
  std::set<const ClassInfo*> classes_;
  std::map<std::int64_t, std::int64_t> code_indices_;
};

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

void Requirements::add(const Requirements& more) {
  names.insert(more.names.begin(), more.names.end());
  library_modules.insert(more.library_modules.begin(), more.library_modules.end());
  library_functions.insert(more.library_functions.begin(), more.library_functions.end());
  for (const auto& entry : more.entries)
    if (std::ranges::count(entries, entry) == 0) entries.push_back(entry);
  for (const Definition& definition : more.definitions)
    if (std::ranges::count(definitions, definition.syntax, &Definition::syntax) == 0) definitions.push_back(definition);
}

bool Parcel::has_same_value(const Parcel& other) const {
  const auto place = [](const Code& code) {
    return std::tuple(code.file, code.begin, code.end, code.captures_layout, code.signature);
  };
  return layout == other.layout && numbers == other.numbers && texts == other.texts && contents == other.contents &&
         std::ranges::equal(codes, other.codes, {}, place, place);
}

Parcel pack(const Origin& origin, Context& context, const Type* type, const Slot* value) {
  return Packer(origin, context).run(type, value);
}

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
