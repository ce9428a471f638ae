// What a viewer is opened on, what its page asks for, and the script that those make together.
#pragma once

#include <map>

#include "compiler/assist/assist.h"
#include "compiler/program/program.h"
#include "runtime/io/json_tree.h"
#include "runtime/io/scene_file.h"

namespace pfl::viewer {

/// With neither a script nor an input, its scenes are handed in, as by the REPL.
struct Project {
  bool runs_by_itself() const { return script || input; }
  /// The script or, if there is none, a name for the stack's.
  Path script_path() const { return script.value_or("stack.pfl"); }
  /// The one given, or else one beside the input. It need not be there yet.
  Path map_path() const;
  /// The script as it is on the disk, which is empty if it is not there.
  assist::Draft read_script(const Files& files) const;

  std::optional<Path> script, input;
  std::vector<Path> uses;
  CompileOptions compiling;
  RunOptions running;
  LoadOptions loading;
  Limits limits;
  double tile_size = 512;
};

struct StackedFilter {
  std::string name;
  /// The module of the library that must be imported for it, or empty.
  std::string module;
  /// As a script writes them.
  std::vector<std::pair<std::string, std::string>> arguments;
  /// Of the objects that it is for. Empty for the whole scene.
  std::vector<std::string> ids;
};

/// An argument for a filter that the script calls, in place of the one that is written.
struct Override {
  std::string block, input, text;
};

struct Wishes {
  /// Throws an Error if the JSON is not what the page sends.
  static Wishes from_json(const Json& json);

  std::uint64_t seed = 0;
  /// As `--set` gives them.
  std::vector<std::pair<std::string, std::string>> settings;
  std::vector<Override> overrides;
  std::vector<StackedFilter> stack;
};

/// The imports of `--use`, as statements.
std::string imports_of(const Project& project);
/// The script with the overrides, and then the stack. Call it on a deep stack, as `attempt` gives.
std::string whole_script(const Project& project, assist::Draft script, const Wishes& wishes);
/// The command that makes the same scene from that script, once it is saved under this name.
std::string command_line(const Project& project, const Path& saved, const Wishes& wishes);

}  // namespace pfl::viewer
