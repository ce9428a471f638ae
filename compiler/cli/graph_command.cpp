// `pfl graph`.
#include <algorithm>

#include "compiler/cli/command.h"
#include "compiler/graph/dot.h"
#include "compiler/program/library.h"
#include "compiler/program/pipeline.h"
#include "compiler/syntax/forms.h"

namespace pfl::cli {
namespace {

class GraphCommand final : public Command {
 public:
  GraphCommand() : Command("graph", "Draw the data flow of filters, as DOT or SVG") {}

  void declare(Options& options) override {
    using Text = const std::string&;
    options.add("script", "", "The .pfl file, or the name of a standard filter", [this](Text text) { file_ = text; })
        .is_required = true;
    options
        .add("-f,--filter", "NAME", "Only this filter or function (default: all filters, or else the statements)",
             [this](Text text) { names_.push_back(text); })
        .may_repeat = true;
    options.add("-o,--output", "FILE", "Where to save it (default: standard output): .dot, .gv or .svg",
                [this](Text text) { output_ = file_name(text, {".dot", ".gv", ".svg"}); });
    options.add("--format", "dot|svg", "What to write (default: as the name of -o says, or else dot)",
                [this](Text text) { as_svg_ = one_of(text, {"dot", "svg"}) == 1; });
    declare_common(options);
  }

  void perform(const Session& session) override {
    const auto module =
        std::ranges::find_if(library_files(), [this](const LibraryFile& file) { return file.exports_filter(file_); });
    if (module != library_files().end() && !disk_files().is_file(file_))
      names_ = {std::exchange(file_, module->source_name())};
    std::string text;
    if (!attempt(session.budget, session.diagnostics, [&] { return draw(text, session.diagnostics); })) return;
    if (as_svg_.value_or(output_ && lower_extension(*output_) == ".svg")) text = graph::svg_from_dot(text);
    output_ ? disk_files().write(std::vector<OutputFile>{{*output_, {text}}}) : session.console.print(text);
  }

 private:
  bool draw(std::string& dot, Diagnostics& diagnostics) {
    assist::Analysis analysis(graph::draft_of(file_, disk_files()));
    for (const Diagnostic& problem : analysis.problems()) diagnostics.add(problem);
    if (diagnostics.error_count() > 0) return false;
    std::vector<graph::Graph> graphs;
    graphs.reserve(names_.size());
    for (const std::string& routine : names_) graphs.push_back(graph::graph_of(analysis, routine));
    for (const ast::Declaration* routine : graph::routines_in(analysis.script()))
      if (names_.empty() && ast::is_filter(*routine)) graphs.push_back(graph::graph_of(analysis, routine->name.text));
    if (graphs.empty()) graphs.push_back(graph::graph_of(analysis, {}));
    dot = graph::dot_text(graphs);
    return true;
  }

  std::string file_;
  std::vector<std::string> names_;
  std::optional<Path> output_;
  std::optional<bool> as_svg_;
};

}  // namespace

std::unique_ptr<Command> make_graph_command() { return std::make_unique<GraphCommand>(); }

}  // namespace pfl::cli
