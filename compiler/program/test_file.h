// The tests of one file, ready to run: its `test` blocks, and the examples in its doc comments.
#pragma once

#include "compiler/program/program.h"
#include "compiler/syntax/ast.h"

namespace pfl {

struct TestCase {
  std::string name;
  Span span;
  /// The scene that it names to start from.
  std::optional<Path> scene_file;
  /// Of an example: the line that it says it prints. Its `span` is then its code.
  std::optional<Span> expected_output;
};

class TestFile {
 public:
  /// Only parses. Throws an Error if the file cannot be read.
  TestFile(const Path& path, CompileOptions options, const Budget& budget, Diagnostics& diagnostics);
  TestFile(const TestFile&) = delete;
  TestFile& operator=(const TestFile&) = delete;
  ~TestFile();

  /// The blocks, and then the examples.
  const std::vector<TestCase>& cases() const { return cases_; }

  /// Checks the whole file, and compiles the blocks among those cases together. The budget must outlive this object.
  bool compile(std::span<const std::size_t> chosen, Budget& budget, Diagnostics& diagnostics);
  /// One of the cases that were compiled. An example is compiled only now, so that its errors are its own.
  bool run(std::size_t index, Scene& scene, const RunOptions& options, Diagnostics& diagnostics);

 private:
  void add_example(const ast::Declaration& declaration);
  ast::Script example_script(const SourceFile& code, Diagnostics& diagnostics) const;
  bool run_example(const TestCase& example, Scene& scene, RunOptions options, Diagnostics& diagnostics) const;

  CompileOptions options_;
  SourceFile file_;
  ast::Script script_;
  std::vector<TestCase> cases_;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace pfl
