#include "runtime/direction/restriction.h"

#include <algorithm>

#include "runtime/base/text.h"
#include "runtime/direction/selection.h"
#include "runtime/scene/groups.h"

namespace pfl {
namespace {

class Chooser {
 public:
  Chooser(Scene& scene, const Catalog& catalog, Diagnostics& diagnostics)
      : scene_(scene), catalog_(catalog), diagnostics_(diagnostics), selection_(scene) {}

  /// By id: whether the object is one of those named, or within one.
  std::vector<bool> choose(std::string_view flag, std::span<const std::string> items) {
    std::vector<bool> is_chosen(scene_.id_count());
    for (const std::string& item : items)
      for (const ObjectId top : find(flag, item))
        if (!is_chosen[top])
          for (const ObjectId id : contents_of(scene_, top)) is_chosen[id] = true;
    return is_chosen;
  }

 private:
  std::vector<ObjectId> of_class(const ClassFacts& facts) {
    const ClassId wanted = scene_.vocabulary().class_named(facts.saved_name);
    std::vector<ObjectId> found;
    for (ObjectId id = 1; id < scene_.id_count(); ++id)
      if (!scene_[id].is_removed && scene_.vocabulary().descends_from(scene_[id].class_id, wanted)) found.push_back(id);
    return found;
  }

  std::vector<ObjectId> find(std::string_view flag, const std::string& item) {
    // As from a shell's variable that was never set.
    if (item.empty()) {
      diagnostics_.error({}, fmt::format("{} has an empty item", flag), "give a class, a name pattern or an id");
      return {};
    }
    const ClassFacts* facts = catalog_.find_spelled(item);
    std::vector<ObjectId> found = facts ? of_class(*facts) : selection_.with_id(ascii_lower(item));
    if (found.empty()) found = selection_.with_name(item);
    if (!found.empty()) return found;

    if (const std::size_t separator = item.find_first_of(",|"); separator != std::string::npos) {
      found = find(flag, std::string(trim(item.substr(0, separator))));
      std::ranges::copy(find(flag, std::string(trim(item.substr(separator + 1)))), std::back_inserter(found));
      return found;
    }
    // To go on after a misspelt `--except` would change just what was to be spared.
    const bool is_word = std::ranges::all_of(ascii_lower(item), [](char c) { return c >= 'a' && c <= 'z'; });
    if (const std::string hint = facts || !is_word ? "" : suggest_class(catalog_, item); !hint.empty()) {
      diagnostics_.error({}, fmt::format("{} {}: there is no class or object of that name", flag, item), hint);
      return {};
    }
    const std::string hint = facts ? "" : suggest(item, selection_.names(false));
    diagnostics_.warning({}, fmt::format("{} {} matches nothing", flag, item),
                         hint.empty() ? "`pfl inspect` shows the classes, names and ids" : hint);
    return {};
  }

  Scene& scene_;
  const Catalog& catalog_;
  Diagnostics& diagnostics_;
  Selection selection_;
};

void mark_what_is_above(const Scene& scene, ObjectId chosen, std::vector<Access>& access) {
  for (std::vector<ObjectId> pending = {chosen}; !pending.empty();) {
    const Object& object = scene[pending.back()];
    pending.pop_back();
    for (const ObjectId above : {object.parent, object.group}) {
      if (above == no_id || access[above] != Access::NotChosen) continue;
      access[above] = Access::AboveChosen;
      pending.push_back(above);
    }
  }
}

}  // namespace

void restrict_changes(Scene& scene, const Catalog& catalog, std::span<const std::string> only,
                      std::span<const std::string> except, Directions& directions, Diagnostics& diagnostics) {
  if (only.empty() && except.empty()) return;
  Chooser chooser(scene, catalog, diagnostics);
  const std::vector<bool> is_chosen = chooser.choose("--only", only);
  const std::vector<bool> is_excepted = chooser.choose("--except", except);
  std::vector<Access>& access = directions.access;
  access.resize(scene.id_count(), Access::Open);
  for (ObjectId id = 0; id < access.size(); ++id) {
    if (is_excepted[id]) access[id] = Access::Locked;
    if (!only.empty() && !is_chosen[id] && access[id] == Access::Open) access[id] = Access::NotChosen;
  }
  for (ObjectId id = 0; id < access.size(); ++id)
    if (is_chosen[id]) mark_what_is_above(scene, id, access);
}

}  // namespace pfl
