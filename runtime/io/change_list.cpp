#include "runtime/io/change_list.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "runtime/scene/class_names.h"
#include "runtime/scene/measures.h"
#include "runtime/scene/short_id.h"

namespace pfl {
namespace {

Json point(const Vec3& v) { return Json::Array{v.x, v.y, v.z}; }

std::string without_repeats(const ChangeRow& row, const auto& text_of) {
  std::vector<std::string> texts;
  for (const Authors& authors : row.authors)
    if (std::string text = text_of(authors); !text.empty() && std::ranges::count(texts, text) == 0)
      texts.push_back(std::move(text));
  return fmt::format("{}", fmt::join(texts, "; "));
}

/// After the row of an object that was added: what the filters of other statements have then done to it.
void add_later_changes(const History& history, const Scene& scene, ObjectId id, std::vector<ChangeRow>& rows) {
  const std::size_t added = rows.size() - 1;
  const auto is_part_of_making = [&](const Authors& authors) {
    const std::vector<Authors>& makers = rows[added].authors;
    return authors.size() < 2 || makers.empty() || makers[0].empty() || makers[0][0] == authors[0];
  };
  for (const Deed deed : {Deed::Moved, Deed::Reshaped, Deed::Repainted, Deed::Relabelled}) {
    if (!history.has_own_note(id, deed)) continue;
    ChangeRow row = rows[added];
    row.deed = deed;
    row.authors = history.authors_of(scene, id, deed);
    std::erase_if(row.authors, is_part_of_making);
    if (!row.authors.empty()) rows.push_back(std::move(row));
  }
}

}  // namespace

std::vector<ChangeRow> list_changes(const Scene& before, const Scene& after, std::span<const Difference> differences,
                                    const History* history) {
  constexpr std::size_t bytes_for_each_row = 1024;
  after.budget().check_room(differences.size(), bytes_for_each_row, "the list of changes");
  const std::vector<Mat4> old_worlds = world_transforms(before);
  const std::vector<Mat4> new_worlds = world_transforms(after);
  std::vector<ChangeRow> rows;
  rows.reserve(differences.size());
  for (const auto& [deed, was, is] : differences) {
    after.budget().poll();
    const Scene& scene = is == no_id ? before : after;
    const ObjectId id = is == no_id ? was : is;
    const std::string_view class_name = spelled_class(scene, scene[id].class_id);
    ChangeRow& row = rows.emplace_back(ChangeRow{deed, short_id(scene, id), scene[id].name, std::string(class_name),
                                                 Vec3((is == no_id ? old_worlds : new_worlds)[id][3]) + 0.0});
    if (deed == Deed::Moved) row.former_position = Vec3(old_worlds[was][3]) + 0.0;
    if (history) row.authors = history->authors_of(after, id, deed);
    if (history && deed == Deed::Added) add_later_changes(*history, after, id, rows);
  }
  return rows;
}

Json authors_json(const Authors& authors) {
  Json::Array all;
  for (const auto& [kind, name, file, line] : authors)
    all.emplace_back(Json::Object{{"kind", kind}, {"name", name}, {"file", file}, {"line", line}});
  return all;
}

Json change_json(const ChangeRow& row) {
  Json change = Json::Object{{"change", name_of(row.deed)},
                             {"id", row.id},
                             {"name", row.name},
                             {"class", row.class_name},
                             {"position", point(row.position)}};
  if (row.former_position) change.set("from", point(*row.former_position));
  if (!row.authors.empty()) change.set("filter", filters_of(row));
  for (const Authors& authors : row.authors) change.edit("by").push(authors_json(authors));
  return change;
}

std::string filters_of(const ChangeRow& row) {
  return without_repeats(row, [](const Authors& authors) {
    std::vector<std::string_view> names;
    for (const Author& author : authors)
      if (!author.name.empty()) names.push_back(author.name);
    return fmt::format("{}", fmt::join(names, " > "));
  });
}

std::string lines_of(const ChangeRow& row) {
  return without_repeats(row, [](const Authors& authors) {
    std::string innermost;
    for (const Author& author : authors)
      if (author.file.ends_with(".pfl")) innermost = fmt::format("{}:{}", author.file, author.line);
    return innermost;
  });
}

}  // namespace pfl
