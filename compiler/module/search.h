// Finds modules by name, and chooses one version of each that suits all who ask for it.
#pragma once

#include "compiler/module/container.h"
#include "runtime/base/diagnostic.h"

namespace pfl {

/// An import by name.
struct Demand {
  Requirement requirement;
  /// Who asks, for messages: a file, or a module's title.
  std::string asker;
  /// Where to look first.
  Path folder;
  /// The user's import that led to it.
  Span span;
};

using ModuleChoice = std::map<std::string, SharedModule>;

class ModuleSearch {
 public:
  /// Adds the folders of `$PFL_PATH` to those given.
  ModuleSearch(const Files& files, std::vector<Path> search_path, Budget& budget);

  /// The first file of that name on the search path.
  std::optional<Path> find_file(const Path& name) const;
  /// The highest versions that meet the demands, and what those need in turn. Those that are `fixed` are not searched
  /// for. Gives nothing after reporting why there is no such choice.
  std::optional<ModuleChoice> choose(std::vector<Demand> demands, ModuleChoice fixed, Diagnostics& diagnostics);

 private:
  struct Offer {
    /// The highest version first, and of equal ones the first found.
    std::vector<SharedModule> modules;
    /// Why each file that has a fitting name is of no use.
    std::vector<std::string> refusals;
  };
  struct Failure {
    /// The last is the one that could not be met.
    std::vector<Demand> demands;
    SharedModule rival;
    bool is_rival_fixed = false;
  };

  std::vector<Path> folders_for(const Demand& demand) const;
  const Offer& offer_for(const Demand& demand);
  bool meet_from(std::size_t index);
  void report_failure(Diagnostics& diagnostics);

  const Files& files_;
  std::vector<Path> search_path_;
  Budget& budget_;
  std::map<std::pair<std::string, Path>, Offer> offers_;
  std::map<Path, SharedModule> opened_;

  std::vector<Demand> demands_;
  ModuleChoice fixed_, chosen_;
  /// Of the attempt that came furthest.
  Failure failure_;
  std::size_t steps_ = 0;
};

}  // namespace pfl
