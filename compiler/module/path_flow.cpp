#include "compiler/module/path_flow.h"

#include <algorithm>
#include <set>

#include "compiler/module/value_sources.h"

namespace pfl {
namespace {

using tree::Expr;
using Kind = PathPart::Kind;

/// Beyond any of these a path counts as unknown, so that no program can make the search long.
constexpr std::size_t most_steps_for_one_path = 100'000, most_steps = 2'000'000;
constexpr std::size_t most_nested_fields = 8, most_nested_joins = 16, most_parts = 32, longest_part = 4096;

std::optional<FileUse::Kind> use_of(const Builtin& builtin) {
  using enum FileUse::Kind;
  static const std::map<std::string_view, FileUse::Kind> uses{
      {"load", Model},    {"read_image", Image}, {"read_grid", Image}, {"read_color_table", ColorTable},
      {"read_csv", Csv},  {"read_json", Json},   {"load_layer", Json}, {"save", Save},
      {"save_midi", Save}};
  const auto found = uses.find(builtin.name());
  return found == uses.end() || builtin.state ? std::nullopt : std::optional(found->second);
}

/// The fields that lead from a value to the path in it, the innermost first.
using Route = std::vector<FieldStep>;

bool can_hold(const Type* type, const Route& route) {
  if (route.empty() ? type->is(TypeKind::String) : type == route.back().first) return true;
  if (type->is(TypeKind::Function)) return can_hold(type->item(), route);
  return std::ranges::any_of(type->parts, [&](const Type* part) { return can_hold(part, route); });
}

/// Whether a value of the first type can give what stands for a type parameter in the second.
bool supplies(const Type* given, const Type* wanted) {
  if (given->is(TypeKind::Function)) return supplies(given->item(), wanted);
  if (!given->is(TypeKind::Parameter))
    return std::ranges::any_of(given->parts, [&](const Type* part) { return supplies(part, wanted); });
  return given == wanted || std::ranges::any_of(wanted->parts, [&](const Type* part) { return supplies(given, part); });
}

Route shortened(Route route, std::size_t count = 1) {
  route.resize(route.size() - count);
  return route;
}

PathShape joined(PathShape shape, const PathShape& more) {
  for (const PathPart& part : more) {
    const bool continues = !shape.empty() && shape.back().kind == Kind::Written && part.kind == Kind::Written &&
                           shape.back().author == part.author;
    continues ? void(shape.back().text += part.text) : shape.push_back(part);
  }
  return shape;
}

/// What the searches in one program share.
struct Flow {
  const tree::Program& program;
  const FlowOptions& options;
  const Budget& budget;
  ValueSources sources{program};
  /// Those of declared functions, whose every call is in the program.
  std::map<const tree::Local*, const tree::Function*> parameters;
  std::set<const tree::Global*> settable;
  std::set<const Expr*> open_joins;
  std::size_t steps = 0, step_limit = 0;

  void allow_one_path() { step_limit = std::min(steps + most_steps_for_one_path, most_steps); }
  bool spend(std::size_t count) {
    budget.poll();
    return (steps += count) <= step_limit;
  }
};

/// A list, a map, an optional or a closure stands for all that it can give, and a variable for all that it ever holds.
class Search {
 public:
  explicit Search(Flow& flow) : flow_(flow) {}

  std::vector<PathShape> run(const Expr& start, const Route& route = {}) {
    follow(&start, route);
    for (; !waiting_.empty(); waiting_.pop_front()) {
      if (!flow_.spend(1)) break;
      const Expr& expr = *waiting_.front().first;
      std::visit([&](const auto& form) { trace(expr, form, waiting_.front().second); }, expr.form);
    }
    if (is_open_ended_ || !flow_.spend(0)) shapes_.emplace_back(1);
    return std::move(shapes_);
  }

 private:
  /// Whether the value is unknown or can hold a path.
  bool follow(const Expr* value, const Route& route) {
    if (value && !can_hold(value->type, route)) return false;
    if (!value || route.size() > most_nested_fields) {
      is_open_ended_ = true;
    } else if (seen_.emplace(value, route).second) {
      waiting_.emplace_back(value, route);
    }
    return true;
  }
  void follow_all(const std::vector<tree::ExprPtr>& values, const Route& route) {
    for (const tree::ExprPtr& value : values) follow(value.get(), route);
  }
  void follow_results(const tree::Function& function, const Route& route) {
    is_open_ended_ |= !is_users_code(function);
    for (const Expr* value : flow_.sources.returned[&function]) follow(value, route);
  }

  void add(PathShape shape) { add(std::move(shape), shapes_); }
  void add(PathShape shape, std::vector<PathShape>& shapes) {
    std::size_t cost = shape.size();
    for (const PathPart& part : shape) cost += part.text.size() / 16;
    const bool is_short = shape.size() <= most_parts && std::ranges::all_of(shape, [](const PathPart& part) {
                            return part.text.size() <= longest_part;
                          });
    if (flow_.spend(cost) && is_short) {
      shapes.push_back(std::move(shape));
    } else {
      is_open_ended_ = true;
    }
  }
  void add_written(const std::string& text, const Span& span) { add({{Kind::Written, text, span.file}}); }

  void add_stored(const Datum& datum, const Type* type, const Route& route, const Span& span) {
    if (datum.is_null() || !can_hold(type, route)) return;
    if (type->is(TypeKind::Optional)) {
      add_stored(datum, type->item(), route, span);
    } else if (const auto* text = datum.as<std::string>()) {
      add_written(*text, span);
    } else if (type->is(TypeKind::Struct)) {
      const Field& field = type->fields[route.back().second];
      if (const Datum* member = datum.find(field.name)) add_stored(*member, field.type, shortened(route), span);
    } else if (const auto* entries = datum.as<Datum::Record>()) {
      for (const auto& [key, value] : *entries) {
        add_stored({key}, type->key(), route, span);
        add_stored(value, type->item(), route, span);
      }
    } else if (type->is(TypeKind::List)) {
      for (const Datum& item : *datum.as<Datum::List>()) add_stored(item, type->item(), route, span);
    } else {
      // A map whose keys are no strings is stored as pairs.
      for (const Datum& entry : *datum.as<Datum::List>())
        add_stored(entry.as<Datum::List>()->back(), type->item(), route, span);
    }
  }

  template <typename Form>
  void trace(const Expr&, const Form&, const Route&) {
    is_open_ended_ = true;
  }
  void trace(const Expr& expr, const tree::Literal& literal, const Route&) {
    if (const auto* text = std::get_if<std::string>(&literal.value)) add_written(*text, expr.span);
  }
  void trace(const Expr&, const tree::LocalRead& read, const Route& route) {
    const auto parameter = flow_.parameters.find(read.local);
    bool is_explained = parameter != flow_.parameters.end() || read.local->role == tree::Local::Role::Var;
    if (parameter != flow_.parameters.end() && parameter->second->is_public &&
        parameter->second->span.file == flow_.options.library)
      add({{Kind::Argument}});
    for (const auto& [value, fields] : flow_.sources.stored[read.local]) {
      if (fields.size() <= route.size() && std::equal(fields.rbegin(), fields.rend(), route.rbegin()))
        is_explained |= follow(value, shortened(route, fields.size())) && fields.empty();
      if (!flow_.spend(1)) break;
    }
    is_open_ended_ |= !is_explained;
  }
  void trace(const Expr&, const tree::GlobalRead& read, const Route& route) {
    const tree::Global& global = *read.global;
    if (flow_.settable.contains(&global)) add({{Kind::Param, global.name, nullptr, global.type}});
    const std::optional<Datum> value = flow_.options.value_of ? flow_.options.value_of(global) : std::nullopt;
    value ? add_stored(*value, global.type, route, global.span) : void(follow(global.initializer->body.get(), route));
  }
  void trace(const Expr&, const tree::Fields& fields, Route route) {
    route.emplace_back(fields.base->type, fields.indices[0]);
    follow(fields.base->type->is(TypeKind::Struct) ? fields.base.get() : nullptr, route);
  }
  void trace(const Expr&, const tree::Item& item, const Route& route) {
    follow(item.base->type->is(TypeKind::String) ? nullptr : item.base.get(), route);
  }
  void trace(const Expr&, const tree::ListLiteral& list, const Route& route) { follow_all(list.items, route); }
  void trace(const Expr&, const tree::MapLiteral& map, const Route& route) {
    follow_all(map.keys, route);
    follow_all(map.values, route);
  }
  void trace(const Expr&, const tree::Convert& convert, const Route& route) { follow(convert.operand.get(), route); }
  void trace(const Expr&, const tree::CallValue& call, const Route& route) { follow(call.callee.get(), route); }
  void trace(const Expr&, const tree::MakeClosure& made, const Route& route) { follow_results(*made.function, route); }
  void trace(const Expr&, const tree::If& branch, const Route& route) {
    follow(branch.then.get(), route);
    follow(branch.otherwise.get(), route);
  }
  void trace(const Expr&, const tree::Block& block, const Route& route) {
    if (block.value) follow(block.value.get(), route);
  }

  void trace(const Expr& expr, const tree::Concatenate& whole, const Route& route) {
    if (!expr.type->is(TypeKind::String)) {
      follow_all(whole.parts, route);
      return;
    }
    if (flow_.open_joins.size() == most_nested_joins || !flow_.open_joins.insert(&expr).second) {
      is_open_ended_ = true;
      return;
    }
    std::vector<PathShape> starts(1);
    for (const tree::ExprPtr& part : whole.parts) {
      const std::vector<PathShape> ends = Search(flow_).run(*part);
      for (const PathShape& start : std::exchange(starts, {}))
        for (std::size_t i = 0; i < ends.size() && flow_.spend(1); ++i) add(joined(start, ends[i]), starts);
    }
    flow_.open_joins.erase(&expr);
    std::ranges::move(starts, std::back_inserter(shapes_));
  }

  /// A hole in a string.
  void trace_format(const tree::Call& call) {
    const Expr& value = *call.arguments[0].value;
    const bool is_plain = std::get<std::string>(call.arguments[1].value->as<tree::Literal>()->value).empty();
    if (value.type->is(TypeKind::Int)) {
      add({{Kind::Number, {}, value.span.file}});
    } else if (value.type->is(TypeKind::Enum) && is_plain) {
      // A module chooses the names of its own cases.
      const auto declared = flow_.program.declared_types.find(value.type);
      const bool is_packed = declared != flow_.program.declared_types.end() && declared->second->package;
      for (const std::string& name : value.type->cases)
        add_written(name, is_packed ? Span{declared->second} : value.span);
    } else {
      is_open_ended_ = true;
    }
  }

  void trace(const Expr&, const tree::Call& call, const Route& route) {
    const tree::Function& callee = *call.function;
    if (callee.name == "$format") {
      trace_format(call);
    } else if (callee.kind == tree::Function::Kind::Constructor) {
      const auto argument = std::ranges::find(call.arguments, route.back().second, &tree::Call::Argument::parameter);
      follow(argument == call.arguments.end() ? nullptr : argument->value.get(), shortened(route));
    } else {
      bool is_explained = can_hold(callee.result, route);
      if (is_explained) follow_results(callee, route);
      // A `T` comes from the arguments. The body would mix up those of all its callers.
      for (const tree::Call::Argument& argument : call.arguments)
        if (supplies(callee.parameters[argument.parameter].local->type, callee.result))
          is_explained |= follow(argument.value.get(), route);
      is_open_ended_ |= !is_explained;
    }
  }

  Flow& flow_;
  std::set<std::pair<const Expr*, Route>> seen_;
  std::deque<std::pair<const Expr*, Route>> waiting_;
  std::vector<PathShape> shapes_;
  bool is_open_ended_ = false;
};

/// `outer` leads from a value to this type, the outermost field first.
void add_routes(const Type* type, Route outer, std::vector<Route>& routes, Flow& flow) {
  if (!flow.spend(1)) return;
  if (type->is(TypeKind::String)) routes.emplace_back(outer.rbegin(), outer.rend());
  for (const Type* part : type->parts) add_routes(part, outer, routes, flow);
  if (outer.size() == most_nested_fields || std::ranges::count(outer, type, &FieldStep::first) > 0) return;
  outer.emplace_back(type, 0);
  for (std::size_t& field = outer.back().second; field < type->fields.size(); ++field)
    add_routes(type->fields[field].type, outer, routes, flow);
}

/// As `--set` finds them: the script's own params, and the exported ones that those do not hide.
std::set<const tree::Global*> settable_params(const tree::Program& program) {
  std::set<const tree::Global*> params;
  std::set<std::string_view> own_names;
  for (const bool is_own : {true, false}) {
    for (const tree::Global& global : program.globals) {
      if (global.kind != tree::Global::Kind::Param || (global.span.file == program.entry->span.file) != is_own)
        continue;
      if (is_own) own_names.insert(global.name);
      if (is_own || (global.is_public && !own_names.contains(global.name))) params.insert(&global);
    }
  }
  return params;
}

/// Whether all of it was written by one party, which is not the reader.
bool is_handed(const PathShape& shape, const Package* reader) {
  const auto package_of = [](const PathPart& part) { return part.author ? part.author->package : nullptr; };
  return !shape.empty() && std::ranges::all_of(shape, [&](const PathPart& part) {
    const bool has_author = part.kind == Kind::Param || (part.author && part.author->kind() != SourceKind::Library);
    return has_author && package_of(part) != reader && package_of(part) == package_of(shape.front());
  });
}

}  // namespace

std::vector<FileUse> find_file_uses(const tree::Program& program, const FlowOptions& options, const Budget& budget) {
  Flow flow{program, options, budget};
  flow.settable = settable_params(program);
  for (const tree::Function& function : program.functions)
    if (function.syntax)
      for (const tree::Function::Parameter& parameter : function.parameters)
        flow.parameters[parameter.local] = &function;

  std::vector<FileUse> uses;
  for (const tree::Call* call : flow.sources.builtin_calls) {
    const std::optional<FileUse::Kind> kind = use_of(*call->function->builtin);
    if (!kind) continue;
    const std::size_t parameter = kind == FileUse::Kind::Save ? 1 : 0;
    const Expr& path = *std::ranges::find(call->arguments, parameter, &tree::Call::Argument::parameter)->value;
    flow.allow_one_path();
    uses.push_back({*kind, path.span, Search(flow).run(path)});
  }
  return uses;
}

std::vector<PathShape> find_exported_text(const tree::Program& program, const FlowOptions& options,
                                          const Budget& budget) {
  Flow flow{program, options, budget};
  std::vector<PathShape> shapes;
  const auto add_text_in = [&](const Expr& value) {
    flow.allow_one_path();
    std::vector<Route> routes;
    add_routes(value.type, {}, routes, flow);
    for (const Route& route : routes) std::ranges::move(Search(flow).run(value, route), std::back_inserter(shapes));
  };
  for (const tree::Global& global : program.globals)
    if (is_users_code(*global.initializer) &&
        (global.kind == tree::Global::Kind::Default || (global.is_public && global.span.file == options.library)))
      add_text_in({global.type, global.span, tree::GlobalRead{&global}});
  for (const tree::Function& function : program.functions)
    if (function.syntax && function.is_public && function.span.file == options.library)
      for (const Expr* value : std::vector(flow.sources.returned[&function])) add_text_in(*value);
  return shapes;
}

std::vector<Handout> find_handouts(const tree::Program& program, const Budget& budget) {
  const auto is_packed = [](const tree::Function& function) {
    return function.span.file && function.span.file->package;
  };
  std::vector<Handout> handouts;
  if (std::ranges::none_of(program.functions, is_packed)) return handouts;
  for (FileUse& use : find_file_uses(program, {}, budget)) {
    const Package* reader = use.span.file->package;
    for (PathShape& shape : use.shapes)
      if (reader && use.kind != FileUse::Kind::Save && is_handed(shape, reader))
        handouts.push_back({reader, std::move(shape)});
  }
  return handouts;
}

}  // namespace pfl
