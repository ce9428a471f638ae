#include "compiler/cli/profile_report.h"

#include <algorithm>
#include <ranges>

#include "runtime/base/text.h"
#include "runtime/io/json.h"

namespace pfl::cli {
namespace {

constexpr std::size_t most_rows_shown = 30;

std::string milliseconds(double seconds) { return fmt::format("{:.1f}", seconds * 1000); }

std::string phases_text(const Profile& profile) {
  std::string text = fmt::format("{:<10}{:>10}\n", "PHASE", "MS");
  for (std::size_t phase = 0; phase < profile.phases.size(); ++phase) {
    text += fmt::format("{:<10}{:>10}", Profile::phase_names[phase], milliseconds(profile.phases[phase]));
    const auto& [own, imported, cached] = profile.code;
    if (static_cast<Profile::Phase>(phase) == Profile::Phase::Compile && own + imported + cached > 0)
      text += fmt::format("  {} of the script and {} imported compiled, {} from the cache", counted(own, "function"),
                          imported, cached);
    text += '\n';
  }
  return text;
}

std::string rows_text(const std::vector<Profile::Row>& rows) {
  const auto shown = rows | std::views::take(most_rows_shown);
  const auto label = [](const Profile::Row& row) { return fmt::format("{} {}", row.kind, row.name); };
  const bool has_paint = std::ranges::any_of(rows, [](const Profile::Row& row) { return row.paint > 0; });
  std::size_t width = 0;
  for (const Profile::Row& row : shown) width = std::max(width, count_characters(label(row)));
  const auto line = [&](const auto& calls, const auto& own, const auto& total, const auto& paint, const auto& what,
                        const auto& where) {
    return fmt::format("{:>10}{:>10}{:>10}{}  {:<{}}  {}\n", calls, own, total,
                       has_paint ? fmt::format("{:>10}", paint) : "", what, width, where);
  };
  std::string text = line("CALLS", "OWN MS", "TOTAL MS", "PAINT MS", "WHAT", "WHERE");
  for (const Profile::Row& row : shown)
    text +=
        line(row.calls, milliseconds(row.own), milliseconds(row.total), row.paint > 0 ? milliseconds(row.paint) : "",
             label(row), printable(row.file) + (row.kind == "script" ? "" : fmt::format(":{}", row.line)));
  if (rows.size() > shown.size()) text += fmt::format("and {} more, which --json lists\n", rows.size() - shown.size());
  return text;
}

Datum whole(std::size_t number) { return {static_cast<std::int64_t>(number)}; }

Datum as_datum(const Profile& profile) {
  Datum::Record phases;
  for (std::size_t phase = 0; phase < profile.phases.size(); ++phase)
    phases.emplace_back(Profile::phase_names[phase], Datum{profile.phases[phase]});
  Datum::List rows;
  for (const Profile::Row& row : profile.rows)
    rows.emplace_back().value = Datum::Record{{"kind", {std::string(row.kind)}},
                                              {"name", {row.name}},
                                              {"file", {printable(row.file)}},
                                              {"line", whole(row.line)},
                                              {"calls", whole(row.calls)},
                                              {"own", {row.own}},
                                              {"total", {row.total}},
                                              {"paint", {row.paint}}};
  const Datum::Record functions{{"compiled_own", whole(profile.code.compiled_own)},
                                {"compiled_imported", whole(profile.code.compiled_imported)},
                                {"cached", whole(profile.code.cached)}};
  return {Datum::Record{{"phases", {phases}}, {"functions", {functions}}, {"rows", {rows}}}};
}

}  // namespace

void report_profile(const Profile& profile, Console& console) {
  console.report("profile", to_json(as_datum(profile)));
  console.add_epilogue(phases_text(profile) + (profile.rows.empty() ? "" : "\n" + rows_text(profile.rows)));
}

}  // namespace pfl::cli
