// The surroundings in which one input is tried: small limits, and files that are only in memory.
#pragma once

#include <map>

#include "compiler/program/program.h"
#include "runtime/base/deadline.h"

namespace pfl::fuzz {

/// A flat folder that starts with the files of tests/scripts/data.
class MemoryFiles final : public Files {
 public:
  std::string read(const Path& path, const Budget& budget) const override;
  bool is_file(const Path& path) const override { return find(path) != nullptr; }
  Path resolve(const Path& path) const override;
  void write(std::span<const OutputFile> files) override;

  void add(const Path& path, std::string_view bytes) { written_[resolve(path)] = bytes; }

 private:
  const std::string* find(const Path& path) const;

  std::map<Path, std::string> written_;
};

/// Whether the work ended without an error for the user. Throws if it met a fault in PFL.
bool accepts(const std::function<void(Diagnostics&)>& work);
bool run(const Program& program, Scene& scene, RunOptions options = {});

class Trial {
 public:
  Trial();

  std::unique_ptr<Program> compile(std::string script);
  std::optional<Scene> load(const Path& path);
  /// Throws if PFL refuses a file that it has saved.
  void save_and_load(const Scene& scene, const Path& path, bool prunes = false);

  MemoryFiles files;
  Budget budget;

 private:
  Deadline deadline_{budget};
};

/// For a script that is the same for every input. It can be run on the scenes of any trial.
const Program& fixed_program(const std::string& script);

}  // namespace pfl::fuzz
