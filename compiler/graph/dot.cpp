#include "compiler/graph/dot.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/base/text.h"

namespace pfl::graph {
namespace {

/// For a label in Graphviz's dialect of HTML, in which a backslash starts an escape too.
std::string escaped(std::string_view text, std::size_t longest = 48) {
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::string whole = printable(line) + (line.size() < text.size() ? "…" : "");
  std::string result;
  std::size_t count = 0;
  for (const char c : whole) {
    if (!is_continuation_byte(c) && ++count > longest) return result + "…";
    if (c == '\\') {
      result += "&#92;&#92;";
    } else {
      result += std::string_view("&<>\"[]").find(c) == std::string_view::npos ? std::string(1, c)
                                                                              : fmt::format("&#{};", int{c});
    }
  }
  return result.empty() ? " " : result;
}

std::string_view heading_color(Block::Kind kind) {
  using enum Block::Kind;
  if (kind == Start || kind == Global) return "#dfe3ea";
  if (kind == Filter) return "#fde3c8";
  return kind == Loop || kind == Choice ? "#dbe4ff" : kind == Assignment ? "#f3dcf6" : "#d9f2e4";
}

std::string row(std::string_view port, std::string_view side, const std::string& content, std::string_view more = {}) {
  return fmt::format(R"(<tr><td {}align="{}" {}>{}</td></tr>)", port.empty() ? "" : fmt::format(R"(port="{}" )", port),
                     side, more, content);
}

std::string faint(const std::string& text) { return R"(<font color="#6b7280">)" + text + "</font>"; }

std::string label_of(const Block& block) {
  std::string rows = row("head", "center", "<b>" + escaped(block.title) + "</b>",
                         fmt::format(R"(bgcolor="{}")", heading_color(block.kind)));
  for (const Field& field : block.fields)
    if (field.name == "classes" || field.name == "code") rows += row({}, "left", escaped(field.span.text()));
  for (std::size_t index = 0; const Input& input : block.inputs) {
    std::string content = escaped(input.name);
    if (!input.is_wired)
      content += " = " + escaped(input.value ? input.value->span.text() : input.default_text.value_or("?"));
    if (!input.is_wired && !input.value) content = faint(content);
    rows += row(fmt::format("in{}", index++), "left", content);
  }
  for (std::size_t index = 0; const Output& output : block.outputs)
    rows += row(fmt::format("out{}", index++), "right",
                escaped(output.name) + (output.type ? faint(": " + escaped(output.type->spelling())) : ""));
  for (const Exit& exit : block.exits)
    if (exit.name != next_exit) rows += row(exit.name, "right", faint("<i>" + exit.name + "</i>"));
  for (const Diagnostic& message : block.messages)
    rows += row({}, "left", escaped(message.message, 72),
                message.severity == Severity::Error ? R"(bgcolor="#ffd7d9")" : R"(bgcolor="#fff3c4")");
  return R"(<table border="1" cellborder="0" cellspacing="0" cellpadding="4" color="#aab1bd" bgcolor="white">)" + rows +
         "</table>";
}

std::string statements_of(const Graph& graph, std::size_t number) {
  std::map<std::string_view, std::string> names;
  std::string text;
  for (const Block& block : graph.blocks) {
    const std::string name = fmt::format("g{}b{}", number, names.size());
    names[block.id] = name;
    text += fmt::format("    {} [label=<{}>];\n", name, label_of(block));
  }
  for (const Wire& wire : graph.wires) {
    const std::string& from = names.at(wire.from);
    const std::string& to = names.at(wire.to);
    if (!wire.type) {
      text += fmt::format("    {}:{}:e -> {}:head:w [color=\"{}\", style=dashed, weight=3];\n", from,
                          wire.output == next_exit ? "head" : wire.output, to, color_of(nullptr));
      continue;
    }
    const std::vector<Output>& outputs = graph.block(wire.from).outputs;
    const std::vector<Input>& inputs = graph.block(wire.to).inputs;
    text += fmt::format("    {}:out{}:e -> {}:in{}:w [color=\"{}\"];\n", from,
                        std::ranges::find(outputs, wire.output, &Output::name) - outputs.begin(), to,
                        std::ranges::find(inputs, wire.input, &Input::name) - inputs.begin(), color_of(wire.type));
  }
  return text;
}

using TemporaryFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

}  // namespace

std::string dot_text(std::span<const Graph> graphs) {
  std::string text = R"(digraph pfl {
  graph [rankdir=LR, nodesep=0.3, ranksep=0.55, fontname="Helvetica", color="#dfe3ea", labeljust=l];
  node [shape=plain, fontname="Helvetica", fontsize=11];
  edge [penwidth=1.8, arrowsize=0.6];
)";
  for (std::size_t number = 0; const Graph& graph : graphs) {
    text += fmt::format("  subgraph {}{} {{\n", graphs.size() > 1 ? "cluster" : "flow", number);
    text += statements_of(graph, number++) + "  }\n";
  }
  return text + "}\n";
}

std::string svg_from_dot(std::string_view dot) {
  const TemporaryFile in(std::tmpfile(), std::fclose);
  const TemporaryFile out(std::tmpfile(), std::fclose);
  if (!in || !out || std::fwrite(dot.data(), 1, dot.size(), in.get()) != dot.size() ||
      std::fseek(in.get(), 0, SEEK_SET) != 0)
    fail("cannot write a temporary file for Graphviz");
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, ::fileno(in.get()), STDIN_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, ::fileno(out.get()), STDOUT_FILENO);
  std::string program = "dot";
  std::string format = "-Tsvg";
  const std::array<char*, 3> words{program.data(), format.data(), nullptr};
  pid_t child = 0;
  const int refusal = ::posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (refusal != 0)
    throw Error("an SVG needs the program `dot`, which was not found", "install Graphviz, or write a .dot file");
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (status != 0 || std::fseek(out.get(), 0, SEEK_END) != 0) fail("Graphviz could not lay out the graph");
  std::string svg(static_cast<std::size_t>(std::ftell(out.get())), '\0');
  if (::pread(::fileno(out.get()), svg.data(), svg.size(), 0) != std::ssize(svg))
    fail("cannot read what Graphviz has written");
  return svg;
}

}  // namespace pfl::graph
