#include "compiler/lsp/problems.h"

#include <algorithm>
#include <thread>

#include "compiler/program/program.h"

namespace pfl::lsp {
namespace {

using namespace std::chrono_literals;
using Reported = Document::Reported;

constexpr Limits limits_of_constants{.max_seconds = 2, .max_memory_mib = 512};

bool is_error(const Diagnostic& problem) { return problem.severity == Severity::Error; }

/// The editor's limits are tighter than those of a run, so passing them is no error.
void soften_if_limited(Diagnostic& problem, bool is_late) {
  if (!is_late && problem.hint.find("--max-memory") == std::string::npos &&
      problem.message.find("--max-memory") == std::string::npos)
    return;
  problem.severity = Severity::Warning;
  problem.message =
      is_late ? fmt::format("the constants are not computed after {} seconds", *limits_of_constants.max_seconds)
              : fmt::format("the constants need more than {} MiB", limits_of_constants.max_memory_mib);
  problem.hint = "the editor stops there; `pfl check` goes on";
}

}  // namespace

void Problems::report_checked(Document& document) {
  // First, so that a failure is not tried again and again.
  document.reported = Reported::Computed;
  if (document.is_copy) return;
  const std::vector<Diagnostic>& problems = workspace_.analysis(document).problems();
  publish(document, problems);
  document.outdated.reset();
  if (std::ranges::none_of(problems, is_error)) document.reported = Reported::Checked;
}

void Problems::report_computed(Document& document) {
  document.reported = Reported::Computed;
  assist::Analysis& analysis = workspace_.analysis(document);
  Budget budget(limits_of_constants);
  Diagnostics diagnostics;
  {
    const auto deadline =
        std::chrono::steady_clock::now() + std::chrono::duration<double>(*limits_of_constants.max_seconds);
    const std::jthread watcher([&](const std::stop_token& is_done) {
      while (!is_done.stop_requested() && budget.stop_flag() == StopReason::None) {
        if (transport_.has_input(2ms)) {
          budget.request_stop(StopReason::Interrupted);
        } else if (std::chrono::steady_clock::now() > deadline) {
          budget.request_stop(StopReason::TimeIsUp);
        }
      }
    });
    workspace_.files().take_wanted();
    Program::compile(ScriptSource{document.path, document.text},
                     {.engine = EngineKind::Interpreter, .files = &workspace_.files()}, budget, diagnostics);
    document.needs.merge(workspace_.files().take_wanted());
  }
  if (diagnostics.error_count() == 0) return;
  if (budget.stop_flag() == StopReason::Interrupted) {
    document.reported = Reported::Checked;
    return;
  }
  std::vector<Diagnostic> problems = analysis.problems();
  for (const Diagnostic& found : diagnostics.in_reading_order()) {
    std::optional<Diagnostic> own = is_error(found) ? analysis.brought_home(found) : std::nullopt;
    if (!own) continue;
    soften_if_limited(*own, budget.stop_flag() == StopReason::TimeIsUp);
    problems.push_back(std::move(*own));
  }
  publish(document, problems);
}

void Problems::clear(const Document& document) {
  transport_.notify("textDocument/publishDiagnostics",
                    Json::Object{{"uri", document.uri}, {"diagnostics", Json::Array()}});
}

void Problems::publish(Document& document, std::span<const Diagnostic> problems) {
  constexpr std::size_t most_shown = 500;
  assist::Analysis& analysis = workspace_.analysis(document);
  const Lines lines = workspace_.lines(analysis.file());
  Json::Array all;
  for (const Diagnostic& problem : problems.first(std::min(problems.size(), most_shown)))
    all.push_back(as_json(problem, lines, analysis));
  Json parameters = Json::Object{{"uri", document.uri}};
  if (document.version.as<std::int64_t>()) parameters.set("version", document.version);
  parameters.set("diagnostics", std::move(all));
  transport_.notify("textDocument/publishDiagnostics", std::move(parameters));
}

Json Problems::as_json(const Diagnostic& problem, const Lines& lines, assist::Analysis& analysis) const {
  constexpr int error = 1;
  constexpr int warning = 2;
  constexpr int unnecessary = 1;
  const Excerpt place = problem.place.value_or(Excerpt({&lines.file}));
  Json result = Json::Object{{"range", lines.range(place.begin, place.end)},
                             {"severity", is_error(problem) ? error : warning},
                             {"source", "pfl"}};
  std::string message = problem.message + (problem.hint.empty() ? "" : "\nhint: " + problem.hint);
  for (const Note& note : problem.notes) {
    const SourceFile* file = note.place ? analysis.find_file(note.place->file) : nullptr;
    if (abilities_.related_information && file && file->is_editable()) {
      const Json location = workspace_.location({file, note.place->begin, note.place->end}, analysis);
      result.edit("relatedInformation").push(Json::Object{{"location", location}, {"message", note.message}});
    } else if (!problem.message.ends_with(note.message)) {
      message += "\nnote: " + note.message;
      if (note.place) message += fmt::format(" at {}:{}", Path(note.place->file).filename().string(), note.place->line);
    }
  }
  if (problem.message.ends_with("is never used") || problem.message.ends_with("import is used"))
    result.edit("tags").push(unnecessary);
  result.set("message", message);
  return result;
}

}  // namespace pfl::lsp
