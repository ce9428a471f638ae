// From a value of an entry that has ended to a parcel.
#include <algorithm>

#include "compiler/repl/parcel_types.h"
#include "runtime/base/hash.h"
#include "runtime/value/collections.h"
#include "runtime/value/word.h"

namespace pfl::repl {
namespace {

using enum TypeKind;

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

}  // namespace

Parcel pack(const Origin& origin, Context& context, const Type* type, const Slot* value) {
  return Packer(origin, context).run(type, value);
}

}  // namespace pfl::repl
