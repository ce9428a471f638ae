#include "compiler/program/test_file.h"

#include <algorithm>

#include "compiler/program/doc_example.h"
#include "compiler/program/pipeline.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

/// Only that part of the file, in the same line and column.
std::string in_its_place(const Span& part) {
  const std::size_t line = part.file->line_of(part.begin);
  const Span before{part.file, static_cast<std::uint32_t>(part.file->line_start(line)), part.begin};
  return std::string(line - 1, '\n').append(count_characters(before.text()), ' ').append(part.text());
}

ast::Script printing(const SourceFile& expression, Diagnostics& diagnostics) {
  LoneExpression value = parse_lone_expression(expression, diagnostics);
  ast::Script script{.file = &expression, .mentioned_names = std::move(value.mentioned_names)};
  if (!value.node) return script;
  const Span span = value.node->span;
  ast::Call call{ast::make_node(span, ast::Reference{"print"})};
  call.arguments.push_back({std::nullopt, std::move(value.node)});
  script.statements.push_back(ast::make_node(span, std::move(call)));
  return script;
}

}  // namespace

TestFile::TestFile(const Path& path, CompileOptions options, const Budget& budget, Diagnostics& diagnostics)
    : options_(std::move(options)), file_(path.string(), options_.files->read(path, budget)) {
  options_.includes_tests = true;
  attempt(budget, diagnostics, [&] {
    script_ = parse_script(file_, diagnostics);
    return true;
  });
  for (const auto& test : script_.tests) {
    cases_.push_back({test->name.text, test->name.span});
    if (test->scene_file) cases_.back().scene_file = file_.folder() / test->scene_file->text;
  }
  for (const ast::Declaration& declaration : script_.declared()) add_example(declaration);
}

TestFile::~TestFile() = default;

void TestFile::add_example(const ast::Declaration& declaration) {
  const std::optional<DocExample> example = find_example(declaration.doc);
  if (!example) return;
  const std::size_t start = file_.text().rfind(example->line, declaration.span.begin);
  const auto span_of = [&](std::string_view part) {
    const auto begin = static_cast<std::uint32_t>(start + static_cast<std::size_t>(part.data() - example->line.data()));
    return Span{&file_, begin, begin + static_cast<std::uint32_t>(part.size())};
  };
  cases_.push_back({fmt::format("the example of {}", declaration.name.text), span_of(example->code), std::nullopt,
                    span_of(example->output)});
}

bool TestFile::compile(std::span<const std::size_t> chosen, Budget& budget, Diagnostics& diagnostics) {
  pipeline_ = std::make_unique<Pipeline>(options_, budget);
  Pipeline& pipeline = *pipeline_;
  return attempt(budget, diagnostics, [&] {
    if (!pipeline.load(ScriptSource{file_.name(), file_.text()}, diagnostics) ||
        !pipeline.check(pipeline.loader.check_input(), diagnostics))
      return false;
    // All are lowered, so that what is inferred about a scene does not depend on which are chosen.
    std::vector<Routine> tests;
    tests.reserve(pipeline.checked.tests.size());
    for (const tree::Function* test : pipeline.checked.tests) tests.push_back({test});
    // The top-level statements take no part.
    tree::Expr& top_level = *pipeline.checked.entry->body;
    top_level = {pipeline.types.basic(TypeKind::Void), top_level.span, tree::Block{}};
    if (!pipeline.lower(diagnostics, tests)) return false;
    for (const std::size_t index : chosen)
      if (index < tests.size()) pipeline.other_entries.push_back(pipeline.lowered.more[index]);
    if (!pipeline.other_entries.empty()) pipeline.start_engine();
    return true;
  });
}

bool TestFile::run(std::size_t index, Scene& scene, const RunOptions& options, Diagnostics& diagnostics) {
  return attempt(scene.budget(), diagnostics, [&] {
    if (cases_[index].expected_output) return run_example(cases_[index], scene, options, diagnostics);
    pipeline_->lowered.module.entry = pipeline_->lowered.more[index];
    Understanding understanding;
    return pipeline_->run(scene, options, understanding, diagnostics);
  });
}

/// It takes the place of the file's statements, unless it imports the file as a user of it would.
ast::Script TestFile::example_script(const SourceFile& code, Diagnostics& diagnostics) const {
  const bool has_statements = code.text().ends_with(';') || code.text().ends_with('}');
  ast::Script example = has_statements ? parse_script(code, diagnostics) : printing(code, diagnostics);
  const Files& files = *options_.files;
  for (const ast::Import& import : example.imports)
    if (import.is_file && files.resolve(file_.folder() / import.target) == files.resolve(file_.name())) return example;

  ast::Script script = script_;
  script.statements = example.statements;
  script.imports.insert(script.imports.end(), example.imports.begin(), example.imports.end());
  script.declarations.insert(script.declarations.end(), example.declarations.begin(), example.declarations.end());
  std::ranges::copy(example.mentioned_names, std::back_inserter(script.mentioned_names));
  std::ranges::sort(script.mentioned_names);
  return script;
}

bool TestFile::run_example(const TestCase& example, Scene& scene, RunOptions options, Diagnostics& diagnostics) const {
  const SourceFile code(file_.name(), in_its_place(example.span));
  const std::size_t old_errors = diagnostics.error_count();
  Pipeline pipeline(options_, scene.budget());
  pipeline.loader.load_parsed(example_script(code, diagnostics), {}, diagnostics);
  if (diagnostics.error_count() > old_errors || !pipeline.check(pipeline.loader.check_input(), diagnostics) ||
      !pipeline.lower(diagnostics))
    return false;
  pipeline.start_engine();

  constexpr std::size_t most_quoted = 200;
  const std::string_view expected = example.expected_output->text();
  std::string printed;
  options.print = [&printed, room = expected.size() + most_quoted, pass_on = options.print](std::string_view text) {
    if (printed.size() < room) printed += text.substr(0, room);
    pass_on(text);
  };
  if (Understanding understanding; !pipeline.run(scene, options, understanding, diagnostics)) return false;
  if (printed.empty()) {
    diagnostics.error(*example.expected_output, "the example prints nothing",
                      "an example that ends in `;` or `}` must `print` its result");
    return false;
  }
  if (printed.ends_with('\n')) printed.pop_back();
  if (printed == expected) return true;
  diagnostics.error(*example.expected_output,
                    printed.find('\n') == std::string::npos
                        ? fmt::format("the example gives `{}`, not `{}`", printed, expected)
                        : fmt::format("the example prints several lines, not just `{}`", expected));
  return false;
}

}  // namespace pfl
