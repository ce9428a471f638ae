#include "compiler/repl/transcript.h"

#include <algorithm>

#include <fmt/format.h>

#include "runtime/value/formatting.h"

namespace pfl::repl {
namespace {

using Renames = std::map<std::string, std::string, std::less<>>;
/// What a name meant at some time: its declarations, and all that those reached. Objects keep their class when that is
/// declared again, so classes have only their last version.
using Meaning = std::pair<std::string, std::set<const Wording*>>;

Meaning meaning_of(const std::string& name, std::span<const WordingPtr> wordings) {
  Meaning meaning{name, {}};
  for (std::vector<const std::string*> pending{&name}; !pending.empty();) {
    const std::string& next = *pending.back();
    pending.pop_back();
    for (const WordingPtr& wording : wordings) {
      if (wording->is_class || wording->name != next || !meaning.second.insert(wording.get()).second) continue;
      for (const std::string& mentioned : wording->mentions) pending.push_back(&mentioned);
    }
  }
  return meaning;
}

std::string import_line(const ast::Import& import, const Path& folder) {
  std::string target = import.target;
  if (import.is_file) {
    const Path path = import.span.file->folder() / target;
    // One that is not there is on the search path of modules.
    if (Path(target).is_relative() && disk_files().is_file(path))
      target = disk_files().resolve(path).lexically_relative(disk_files().resolve(folder / ".")).generic_string();
    target = quote(target);
  }
  return fmt::format("import {}{};\n", target, import.alias ? " as " + import.alias->text : "");
}

class Versions {
 public:
  Versions(const Definitions& definitions, std::span<const Step* const> steps) {
    std::vector<WordingPtr> last;
    for (const Definition& definition : definitions.all()) last.push_back(definition.wording);
    for (const WordingPtr& wording : last) {
      names_[meaning_of(wording->name, last)] = wording->name;
      taken_.insert(wording->mentions.begin(), wording->mentions.end());
    }
    for (const Step* step : steps) taken_.merge(names_in(step->text));
  }

  /// Adds to `earlier` those of its declarations that are new.
  Renames renames_for(const Step& step) {
    Renames renames;
    Names fresh;
    for (const WordingPtr& wording : step.wordings) {
      if (wording->is_class) continue;
      const auto [known, is_new] = names_.try_emplace(meaning_of(wording->name, step.wordings));
      if (is_new) known->second = unused_name(*fresh.insert(wording->name).first);
      renames[wording->name] = known->second;
    }
    for (const WordingPtr& wording : step.wordings)
      if (fresh.contains(wording->name)) earlier += with_names_changed(wording->text, renames) + "\n\n";
    return renames;
  }

  std::string earlier;

 private:
  std::string unused_name(const std::string& name) {
    while (true) {
      const auto [numbered, is_unused] = taken_.insert(fmt::format("{}_{}", name, ++counts_[name]));
      if (is_unused) return *numbered;
    }
  }

  std::map<Meaning, std::string> names_;
  std::map<std::string, std::size_t> counts_;
  Names taken_;
};

}  // namespace

std::string as_script(const Definitions& definitions, std::span<const Step* const> steps, const Path& folder) {
  std::string script;
  for (const Inclusion& inclusion : definitions.imports()) script += import_line(inclusion.syntax, folder);
  if (!script.empty()) script += "\n";
  for (const Definition& definition : definitions.all()) script += definition.wording->text + "\n\n";

  Versions versions(definitions, steps);
  std::string statements;
  for (const Step* step : steps) statements += with_names_changed(step->text, versions.renames_for(*step));
  if (!versions.earlier.empty()) script += "# Earlier versions, which some statements use.\n\n" + versions.earlier;
  script += statements;
  if (script.ends_with("\n\n")) script.pop_back();
  return script;
}

}  // namespace pfl::repl
