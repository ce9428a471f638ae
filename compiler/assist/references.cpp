#include "compiler/assist/references.h"

#include <algorithm>

#include "compiler/assist/buffers.h"
#include "compiler/assist/description.h"
#include "runtime/derive/lsystem/turtle.h"

namespace pfl::assist {
namespace {

/// What a name means, in a form that holds from one analysis to the next.
struct Identity {
  /// The resolved path, the name of a file that is not the user's, or the signature of a builtin.
  std::string home;
  std::uint32_t offset = 0;
  bool is_users = false;

  auto operator<=>(const Identity&) const = default;
};

struct Sighting {
  Use use;
  Identity identity;
  /// Whether no other file can name it.
  bool is_private = false;
};

struct Survey {
  Draft draft;
  std::string home;
  std::vector<Sighting> sightings;
  std::vector<Diagnostic> errors;
};

bool is_users(const Span& declared) { return declared.file && declared.file->is_editable(); }

/// Of the names with one of these spellings.
Survey survey(Draft draft, std::string_view name, std::string_view other_name) {
  Analysis analysis(draft);
  std::map<const SourceFile*, std::string> homes;
  const auto home_of = [&](const SourceFile* file) -> const std::string& {
    const auto [entry, is_new] = homes.emplace(file, file->name());
    if (is_new && is_users({file})) entry->second = draft.files->resolve(file->name()).string();
    return entry->second;
  };
  Survey result{.home = home_of(&analysis.file())};
  for (const Occurrence& one : analysis.occurrences()) {
    const std::string_view text = one.span.text();
    if (text != name && text != other_name) continue;
    const Kind kind = kind_of(one.meaning);
    result.sightings.push_back(
        {{one.span.begin, one.span.end, one.is_declaration()},
         {one.declared.file ? home_of(one.declared.file) : describe(analysis, one.meaning, text).signature,
          one.declared.begin, is_users(one.declared)},
         kind == Kind::Variable || kind == Kind::Symbol || kind == Kind::Module || kind == Kind::TypeParameter});
  }
  std::ranges::copy_if(analysis.problems(), std::back_inserter(result.errors),
                       [](const Diagnostic& problem) { return problem.severity == Severity::Error; });
  result.draft = std::move(draft);
  return result;
}

class Search {
 public:
  /// `other_name` is surveyed too.
  Search(const Draft& origin, const Span& name, std::string other_name, std::span<const Path> others)
      : files_(*origin.files), name_(name.text()), other_name_(std::move(other_name)) {
    surveys_.push_back(survey(origin, name_, other_name_));
    seen_.insert(surveys_[0].home);
    for (const Sighting& sighting : surveys_[0].sightings)
      if (sighting.use.begin == name.begin) targets_.insert(sighting.identity);
    widen();
    const auto is_shared = [&](const Sighting& one) { return targets_.contains(one.identity) && !one.is_private; };
    if (std::ranges::none_of(surveys_[0].sightings, is_shared)) return;
    const bool needs_import = std::ranges::all_of(targets_, &Identity::is_users);
    for (const Identity& target : targets_)
      if (target.is_users) visit(target.home, false);
    for (const Path& path : others) visit(path, needs_import);
    widen();
    for (const Identity& target : targets_)
      if (target.is_users) visit(target.home, false);
  }

  const std::set<Identity>& targets() const { return targets_; }
  const std::vector<Survey>& surveys() const { return surveys_; }

  std::vector<Use> uses_in(const Survey& file) const {
    std::vector<Use> uses;
    for (const Sighting& sighting : file.sightings)
      if (targets_.contains(sighting.identity) && (uses.empty() || uses.back().begin != sighting.use.begin))
        uses.push_back(sighting.use);
    return uses;
  }

  std::vector<FileUses> all_uses() const {
    std::vector<FileUses> all;
    for (const Survey& file : surveys_)
      if (std::vector<Use> uses = uses_in(file); !uses.empty()) all.push_back({file.draft, std::move(uses)});
    return all;
  }

 private:
  void visit(const Path& path, bool needs_import) {
    if (seen_.contains(files_.resolve(path).string())) return;
    std::string text;
    try {
      text = files_.read(path, Budget());
    } catch (const Error&) {
      return;
    }
    const auto has = [&](std::string_view part) { return !part.empty() && text.find(part) != std::string::npos; };
    if ((!has(name_) && !has(other_name_)) || (needs_import && !has("import"))) return;
    surveys_.push_back(survey({path, std::move(text), &files_}, name_, other_name_));
    seen_.insert(surveys_.back().home);
  }

  /// Where one name has several meanings, as an attribute of a union has, they can only change together.
  void widen() {
    for (std::size_t before = 0; std::exchange(before, targets_.size()) < targets_.size();) {
      for (const Survey& file : surveys_) {
        for (std::size_t i = 1; i < file.sightings.size(); ++i) {
          const Sighting& a = file.sightings[i - 1];
          const Sighting& b = file.sightings[i];
          if (a.use.begin == b.use.begin && (targets_.contains(a.identity) || targets_.contains(b.identity)))
            targets_.insert({a.identity, b.identity});
        }
      }
    }
  }

  const Files& files_;
  std::string name_, other_name_;
  std::vector<Survey> surveys_;
  std::set<std::string> seen_;
  std::set<Identity> targets_;
};

/// The files of a search, with the name changed.
class Trial {
 public:
  Trial(const Search& search, std::string old_name, std::string new_name)
      : old_name_(std::move(old_name)), new_name_(std::move(new_name)), files_(*search.surveys()[0].draft.files) {
    for (const Survey& file : search.surveys()) {
      const SourceFile source("", file.draft.text);
      std::string text;
      std::uint32_t copied = 0;
      for (const Use& use : uses_[file.home] = search.uses_in(file))
        text.append(Span{&source, std::exchange(copied, use.end), use.begin}.text()).append(new_name_);
      files_.set(file.draft.path, text + source.text().substr(copied));
    }
  }

  /// Throws unless each name means what it did.
  void compare(const Survey& before) const {
    const Survey after =
        survey({before.draft.path, files_.read(before.draft.path, Budget()), &files_}, old_name_, new_name_);
    const SourceFile source(before.draft.path.filename().string(), after.draft.text);
    const auto refuse = [&](std::uint32_t offset, std::string_view reason) {
      throw Error(fmt::format("`{}` cannot be called `{}`: at {}:{}, {}", old_name_, new_name_, source.name(),
                              source.line_of(offset), reason));
    };
    std::multiset<std::uint32_t> old_errors;
    for (const Diagnostic& error : before.errors) old_errors.insert(shifted(before.home, error.place->begin));
    for (const Diagnostic& error : after.errors)
      if (old_errors.extract(error.place->begin).empty()) refuse(error.place->begin, error.message);

    std::set<std::pair<std::uint32_t, Identity>> expected;
    std::set<std::pair<std::uint32_t, Identity>> found;
    for (const auto& [use, identity, is_private] : before.sightings)
      expected.emplace(shifted(before.home, use.begin),
                       Identity{identity.home, shifted(identity.home, identity.offset), identity.is_users});
    for (const Sighting& sighting : after.sightings) found.emplace(sighting.use.begin, sighting.identity);
    std::vector<std::pair<std::uint32_t, Identity>> changes;
    std::ranges::set_symmetric_difference(expected, found, std::back_inserter(changes));
    if (!changes.empty()) refuse(changes[0].first, "a name would then mean something else");
  }

 private:
  std::uint32_t shifted(const std::string& home, std::uint32_t offset) const {
    const auto file = uses_.find(home);
    if (file == uses_.end()) return offset;
    const auto count = static_cast<std::size_t>(std::ranges::lower_bound(file->second, offset, {}, &Use::begin) -
                                                file->second.begin());
    return static_cast<std::uint32_t>(offset + count * new_name_.size() - count * old_name_.size());
  }

  std::string old_name_, new_name_;
  Buffers files_;
  std::map<std::string, std::vector<Use>> uses_;
};

}  // namespace

std::vector<FileUses> find_uses(const Draft& origin, std::uint32_t offset, std::span<const Path> others) {
  Analysis analysis(origin);
  const std::span<const Occurrence> here = analysis.occurrences_at(offset);
  return here.empty() ? std::vector<FileUses>() : Search(origin, here[0].span, "", others).all_uses();
}

Span renamable_name(Analysis& analysis, std::uint32_t offset) {
  const std::span<const Occurrence> here = analysis.occurrences_at(offset);
  if (here.empty()) throw Error("there is no name here that can be renamed");
  const std::string_view name = here[0].span.text();
  for (const Occurrence& one : here) {
    if (!is_users(one.declared))
      throw Error(fmt::format("`{}` belongs to {}, so it cannot be renamed", name,
                              one.declared.file && one.declared.file->package ? "a built module" : "the library"));
    const auto* symbol = std::get_if<checker::SymbolOf>(&one.meaning);
    if (symbol && !symbol->generator->syntax->generator->is_grammar && is_turtle_symbol(name))
      throw Error(fmt::format("`{}` is a sign of the turtle, so it cannot be renamed", name));
  }
  return here[0].span;
}

std::vector<FileUses> plan_rename(const Draft& origin, std::uint32_t offset, const std::string& new_name,
                                  std::span<const Path> others) {
  Analysis analysis(origin);
  const Span name = renamable_name(analysis, offset);
  if (!is_name(new_name))
    throw Error(fmt::format("`{}` cannot be a name: that is a letter or `_`, then letters and digits, and no keyword",
                            new_name));
  const auto* symbol = std::get_if<checker::SymbolOf>(&analysis.occurrences_at(offset)[0].meaning);
  if (symbol && !symbol->generator->syntax->generator->is_grammar && (is_turtle_symbol(new_name) || new_name == "nil"))
    throw Error(fmt::format("`{}` has a meaning of its own in an L-system", new_name));
  const Search search(origin, name, new_name, others);
  if (!std::ranges::all_of(search.targets(), &Identity::is_users))
    throw Error(
        fmt::format("`{}` cannot be renamed: one of its uses also stands for a name of the library", name.text()));
  const Trial trial(search, std::string(name.text()), new_name);
  for (const Survey& file : search.surveys()) trial.compare(file);
  return search.all_uses();
}

}  // namespace pfl::assist
