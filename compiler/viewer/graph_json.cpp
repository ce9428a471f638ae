#include <algorithm>

#include "compiler/graph/palette.h"
#include "compiler/viewer/page_json.h"
#include "runtime/base/hash.h"
#include "runtime/base/text.h"

namespace pfl::viewer {
namespace {

/// In the order of `Block::Kind`.
constexpr std::array kind_names{"start", "global", "call",       "filter", "operator", "attribute",
                                "loop",  "choice", "assignment", "value",  "code"};

Json list_of(const auto& items, const auto& json_of) {
  Json::Array list;
  list.reserve(items.size());
  for (const auto& item : items) list.emplace_back(json_of(item));
  return list;
}

Json input_json(const graph::Input& input) {
  Json json =
      parameter_json(input.type ? describe_parameter(input.name, input.type, input.bounds) : Parameter{input.name});
  json.set("color", graph::color_of(input.type));
  json.set("is_wired", input.is_wired);
  json.set("is_fixed", input.is_fixed);
  if (input.value && !input.is_wired) json.set("text", printable_lines(input.value->span.text()));
  if (input.default_text) json.set("default", *input.default_text);
  return json;
}

Json block_json(const graph::Block& block) {
  const auto output_json = [](const graph::Output& output) {
    return Json::Object{{"name", output.name},
                        {"type", output.type ? output.type->spelling() : ""},
                        {"color", graph::color_of(output.type)}};
  };
  const auto field_json = [](const graph::Field& field) {
    return Json::Object{{"name", field.name}, {"text", printable_lines(field.span.text())}};
  };
  Json json = Json::Object{{"id", block.id},
                           {"kind", kind_names[static_cast<std::size_t>(block.kind)]},
                           {"title", block.title},
                           {"doc", block.doc},
                           {"line", block.span.file->line_of(block.span.begin)},
                           {"is_step", block.is_step},
                           {"inputs", list_of(block.inputs, input_json)},
                           {"outputs", list_of(block.outputs, output_json)},
                           {"fields", list_of(block.fields, field_json)},
                           {"exits", list_of(block.exits, [](const graph::Exit& exit) { return exit.name; })},
                           {"messages", list_of(block.messages, message_json)}};
  if (const tree::Function* callee = block.callee;
      callee && !callee->span.file->package && callee->syntax->body->span.text().starts_with('{')) {
    const bool is_own = callee->span.file == block.span.file && callee->span.file->kind() != SourceKind::Library;
    json.set("opens", Json::Object{{"file", is_own ? "" : callee->span.file->name()}, {"routine", callee->name}});
  }
  return json;
}

Json filter_json(const tree::Function& filter, const tree::Module& module) {
  Json::Array parameters;
  for (std::size_t i = 1; i < filter.parameters.size(); ++i) {
    const tree::Local& local = *filter.parameters[i].local;
    const ast::Parameter& written = filter.syntax->parameters[i];
    Json& control =
        parameters.emplace_back(parameter_json(describe_parameter(local.name, local.type, written.bounds.get())));
    written.default_value ? control.set("default", written.default_value->span.text())
                          : control.set("text", graph::placeholder(local.type, {}, 0));
  }
  // The last line of the library's docs is an example.
  const std::string doc = module.is_library() ? filter.doc.substr(0, filter.doc.rfind("\n`")) : filter.doc;
  return Json::Object{{"name", filter.name},
                      {"doc", doc},
                      {"is_own", !module.is_library()},
                      {"module", module.is_library() && !module.parsed->is_prelude ? module.file().name() : ""},
                      {"parameters", std::move(parameters)}};
}

}  // namespace

std::string version_of(const assist::Draft& draft) { return fmt::format("{:016x}", hash_text(draft.text)); }

Json graph_json(const assist::Draft& draft, std::string_view routine) {
  assist::Analysis analysis(draft);
  const graph::Graph graph = graph::graph_of(analysis, routine);
  const auto wire_json = [](const graph::Wire& wire) {
    return Json::Object{{"from", wire.from},
                        {"output", wire.output},
                        {"to", wire.to},
                        {"input", wire.input},
                        {"type", wire.type ? Json(wire.type->spelling()) : Json()},
                        {"color", graph::color_of(wire.type)}};
  };
  return Json::Object{{"version", version_of(draft)},
                      {"has_syntax_errors", analysis.has_syntax_errors()},
                      {"routines", list_of(graph::routines_in(analysis.script()),
                                           [](const ast::Declaration* one) { return one->name.text; })},
                      {"text", printable_lines(graph.blocks[0].span.text())},
                      {"blocks", list_of(graph.blocks, block_json)},
                      {"wires", list_of(graph.wires, wire_json)}};
}

Json library_json(const assist::Draft& draft) {
  assist::Analysis analysis(draft, {}, assist::Analysis::Library::Whole);
  std::map<std::string, Json> filters;
  for (const tree::Module& module : analysis.session().symbols.modules()) {
    const auto is_imported = [&](const tree::Module::Import& import) {
      return import.module == &module && !import.syntax->alias;
    };
    const bool is_own = &module == &analysis.module();
    if (!is_own && !module.is_library() && std::ranges::none_of(analysis.module().imports, is_imported)) continue;
    for (const auto& [name, symbol] : module.symbols) {
      for (const tree::Function* function : symbol.functions) {
        const bool is_offered =
            function->kind == tree::Function::Kind::Filter && (function->is_public || is_own) && !name.starts_with('_');
        // Those of the library that cannot do without more arguments are for scripts to build with.
        const bool needs_more = module.is_library() && std::ranges::count(function->parameters, false,
                                                                          &tree::Function::Parameter::has_default) > 1;
        if (is_offered && !needs_more && (!module.is_library() || !filters.contains(name)))
          filters[name] = filter_json(*function, module);
      }
    }
  }
  const auto offer_json = [](const graph::Offer& offer) {
    return Json::Object{{"id", offer.id},
                        {"group", offer.group},
                        {"title", offer.title},
                        {"signature", offer.signature},
                        {"doc", offer.doc.substr(0, offer.doc.find('\n'))}};
  };
  return Json::Object{{"filters", list_of(filters, [](const auto& entry) { return entry.second; })},
                      {"offers", list_of(graph::palette(analysis), offer_json)},
                      {"classes", list_of(graph::class_names(analysis), std::identity())}};
}

}  // namespace pfl::viewer
