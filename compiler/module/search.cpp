#include "compiler/module/search.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "runtime/base/splitting.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

constexpr std::size_t most_steps = 100'000;

/// `NAME.pflm`, and then each `NAME-VERSION.pflm`.
std::vector<Path> files_named_for(const std::string& name, const Path& folder) {
  std::set<Path> listed;
  std::error_code error;
  // `Files` cannot list a folder, so a host that stands in for the disk can offer only the plain name.
  for (std::filesystem::directory_iterator next(folder.empty() ? "." : folder, error), end; !error && next != end;
       next.increment(error)) {
    const std::string stem = next->path().stem().string();
    const bool is_in_capitals = stem == name && next->path().extension() != ".pflm";
    if (has_module_extension(next->path()) &&
        (is_in_capitals || (stem.starts_with(name + '-') && Version::parse(stem.substr(name.size() + 1)))))
      listed.insert(folder / next->path().filename());
  }
  std::vector<Path> paths{folder / (name + ".pflm")};
  paths.insert(paths.end(), listed.begin(), listed.end());
  return paths;
}

std::string with_path(const BuiltModule& module) {
  return fmt::format("{} ({})", module.title(), module.path().string());
}

std::string need(const Demand& demand) { return fmt::format("{} needs {}", demand.asker, demand.requirement.text); }

}  // namespace

ModuleSearch::ModuleSearch(const Files& files, std::vector<Path> search_path, Budget& budget)
    : files_(files), search_path_(std::move(search_path)), budget_(budget) {
  const char* variable = std::getenv("PFL_PATH");
  for (const std::string_view folder : split_at(variable ? variable : "", ':'))
    if (!folder.empty()) search_path_.emplace_back(folder);
}

std::optional<Path> ModuleSearch::find_file(const Path& name) const {
  for (const Path& folder : search_path_)
    if (files_.is_file(folder / name)) return folder / name;
  return {};
}

std::vector<Path> ModuleSearch::folders_for(const Demand& demand) const {
  std::vector<Path> folders{demand.folder};
  for (const Path& folder : search_path_)
    if (std::ranges::none_of(folders, [&](const Path& one) { return files_.resolve(one) == files_.resolve(folder); }))
      folders.push_back(folder);
  return folders;
}

const ModuleSearch::Offer& ModuleSearch::offer_for(const Demand& demand) {
  const std::string& name = demand.requirement.name;
  const auto [known, is_new] = offers_.try_emplace({name, demand.folder});
  Offer& offer = known->second;
  if (!is_new) return offer;
  for (const Path& folder : folders_for(demand)) {
    for (const Path& path : files_named_for(name, folder)) {
      if (!files_.is_file(path)) continue;
      SharedModule& module = opened_[files_.resolve(path)];
      try {
        if (!module) module = open_module(files_, path, budget_);
        if (module->manifest().name != name) fail("{} holds {}", path.string(), module->title());
        offer.modules.push_back(module);
      } catch (const Error& error) {
        offer.refusals.emplace_back(error.what());
      }
    }
  }
  std::ranges::stable_sort(offer.modules, std::greater(), [](const auto& one) { return one->manifest().version; });
  return offer;
}

bool ModuleSearch::meet_from(std::size_t index) {
  if (index == demands_.size()) return true;
  budget_.poll();
  if (++steps_ > most_steps)
    throw Error(
        fmt::format("the modules have too many combinations of versions to try: the limit is {} steps", most_steps),
        "ask for exact ones, as in \"town@=1.2.3\"");
  const Demand demand = demands_[index];
  const std::string& name = demand.requirement.name;
  const SharedModule rival = chosen_.contains(name) ? chosen_[name] : nullptr;
  if (rival && demand.requirement.allows(rival->manifest().version)) return meet_from(index + 1);
  for (const SharedModule& module : rival ? std::span<const SharedModule>() : offer_for(demand).modules) {
    if (!demand.requirement.allows(module->manifest().version)) continue;
    const std::size_t old_count = demands_.size();
    chosen_[name] = module;
    for (const Requirement& requirement : module->manifest().requirements)
      demands_.push_back({requirement, module->title(), module->path().parent_path(), demand.span});
    if (meet_from(index + 1)) return true;
    demands_.resize(old_count);
    chosen_.erase(name);
  }
  if (index >= failure_.demands.size())
    failure_ = {
        {demands_.begin(), demands_.begin() + static_cast<std::ptrdiff_t>(index) + 1}, rival, fixed_.contains(name)};
  return false;
}

void ModuleSearch::report_failure(Diagnostics& diagnostics) {
  const Demand& demand = failure_.demands.back();
  const std::string& name = demand.requirement.name;
  const Offer& offer = offer_for(demand);
  const bool has_suitable = std::ranges::any_of(
      offer.modules, [&](const SharedModule& one) { return demand.requirement.allows(one->manifest().version); });
  std::vector<std::string> folders;
  for (const Path& folder : folders_for(demand))
    folders.push_back(folder.empty() ? "the working folder" : folder.string());
  std::string message;
  std::string hint =
      fmt::format("{0}.pflm and {0}-VERSION.pflm are looked for in {1}; --module-path and PFL_PATH add folders", name,
                  list_in_words(folders, "and"));
  if (failure_.is_rival_fixed) {
    message = fmt::format("{}, which conflicts with {}", need(demand), with_path(*failure_.rival));
    hint =
        "a module that you import by its path is the one that all others get; import it by name, or take another "
        "version";
  } else if (failure_.rival && has_suitable) {
    std::vector<std::string> needs;
    for (const Demand& one : failure_.demands)
      if (one.requirement.name == name) needs.push_back(need(one));
    message = fmt::format("the versions of `{}` conflict: {}", name, list_in_words(needs, "and"));
    hint = "a program has one version of each module, and none that was found suits all";
  } else if (!offer.modules.empty()) {
    message = fmt::format("{}, but no version that was found suits that", need(demand));
  } else {
    message = fmt::format("{}, but no {}module of that name was found", need(demand),
                          offer.refusals.empty() ? "" : "usable ");
    if (demand.requirement.text == name && demand.span.file && demand.asker == demand.span.file->name())
      hint = fmt::format("a file is imported by its path in quotes, as in `import \"{}.pfl\";`. {}", name, hint);
  }
  Diagnostic& error = diagnostics.error(demand.span, message, hint);
  for (const SharedModule& module : offer.modules) error.add_note("found " + with_path(*module), {});
  for (const std::string& refusal : offer.refusals) error.add_note(refusal, {});
}

std::optional<ModuleChoice> ModuleSearch::choose(std::vector<Demand> demands, ModuleChoice fixed,
                                                 Diagnostics& diagnostics) {
  demands_ = std::move(demands);
  chosen_ = fixed_ = std::move(fixed);
  failure_ = {};
  const bool is_met = meet_from(0);
  if (!is_met) report_failure(diagnostics);
  for (const Demand& demand : is_met ? demands_ : std::vector<Demand>())
    if (const auto offer = offers_.find({demand.requirement.name, demand.folder}); offer != offers_.end())
      for (const std::string& refusal : std::exchange(offer->second.refusals, {}))
        diagnostics.warning(demand.span, refusal,
                            fmt::format("{} is used instead", with_path(*chosen_[demand.requirement.name])));
  // The versions that were passed over can be large.
  offers_.clear();
  opened_.clear();
  return is_met ? std::optional(std::move(chosen_)) : std::nullopt;
}

}  // namespace pfl
