#include "compiler/program/class_library.h"

#include <algorithm>
#include <map>
#include <utility>

#include "compiler/program/library.h"
#include "runtime/base/splitting.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

using Names = std::vector<std::string_view>;

bool is_name_character(char c) { return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string_view take_name(std::string_view& text) {
  const auto* const first = std::ranges::find_if(text, is_name_character);
  const auto* const last = std::find_if_not(first, text.end(), is_name_character);
  text = {last, text.end()};
  return {first, last};
}

Names names_in(std::string_view text) {
  Names names;
  for (std::string_view name; !(name = take_name(text)).empty();) names.push_back(name);
  return names;
}

/// A public declaration.
struct Piece {
  std::string_view name, parent;
  bool is_class = false;
  /// Without comments and facts.
  Names lines;

  /// The attributes whose names are followed by `mark`: ":" for those it declares, " =" for those it only sets.
  Names attributes(std::string_view mark) const {
    Names names;
    for (std::string_view line : std::span(lines).subspan(1)) {
      while (is_class && !line.empty()) {
        if (const std::string_view attribute = take_name(line); line.starts_with(mark)) names.push_back(attribute);
        line.remove_prefix(std::min(line.find(';'), line.size()));
      }
    }
    return names;
  }
};

class Index {
 public:
  Index() {
    for (const LibraryFile& file : library_files())
      if (file.holds_classes()) add_pieces(file.text);
    for (std::size_t i = 0; i < pieces_.size(); ++i) places_.emplace(pieces_[i].name, i);
  }

  const std::vector<Piece>& pieces() const { return pieces_; }

  /// Whether `test` holds for the class or one of its ancestors.
  bool any_in_lineage(const Piece& piece, const auto& test) const {
    return test(piece) || (!piece.parent.empty() && any_in_lineage(pieces_[places_.at(piece.parent)], test));
  }

 private:
  static bool states_facts(std::string_view line) {
    return line.starts_with("  usual") || line.starts_with("  known_as") || line.starts_with("  size_spread");
  }

  static Piece start_piece(std::string_view line) {
    take_name(line);
    Piece piece{.is_class = take_name(line) == "class"};
    piece.name = take_name(line);
    if (piece.is_class && piece.name != "Object") piece.parent = line.starts_with(" :") ? take_name(line) : "Object";
    return piece;
  }

  void add_pieces(std::string_view text) {
    bool is_inside = false;
    bool is_fact = false;
    for (const std::string_view line : split_lines(text)) {
      if (line.starts_with("pub ")) pieces_.push_back(start_piece(line));
      if (!line.starts_with(' ') && !line.starts_with('}')) is_inside = line.starts_with("pub ");
      if (!line.starts_with("   ")) is_fact = is_inside && pieces_.back().is_class && states_facts(line);
      if (is_inside && !is_fact) pieces_.back().lines.push_back(line);
    }
  }

  std::vector<Piece> pieces_;
  std::map<std::string_view, std::size_t> places_;
};

const Index& index() {
  static const Index made;
  return made;
}

/// An object may turn out to be of a class that the script never names. It must still show that class's defaults.
bool changes_a_default_of(const Piece& piece, const std::set<std::string_view>& selected) {
  return std::ranges::any_of(piece.attributes(" ="), [&](std::string_view attribute) {
    return index().any_in_lineage(piece, [&](const Piece& one) {
      return selected.contains(one.name) && std::ranges::count(one.attributes(":"), attribute) > 0;
    });
  });
}

}  // namespace

void ClassSelection::add_needs_of(const ast::Script& script) {
  names_.insert(script.mentioned_names.begin(), script.mentioned_names.end());
  const auto mentions = [&](std::string_view name) {
    return std::ranges::binary_search(script.mentioned_names, name, std::less());
  };
  if (mentions("substance")) families_.insert("Substance");
  if (mentions("facts")) families_.insert("Object");
  // Files and settings can hold classes as values.
  if (mentions("Class") && script.file->kind() != SourceKind::Library) families_.insert("Object");
  for (const ast::Declaration& declaration : script.declared()) {
    const auto* global = std::get_if<ast::Global>(&declaration.form);
    if (global && global->is_param)
      std::ranges::copy(names_in(global->value->span.text()), std::inserter(families_, families_.end()));
    const auto* declared = std::get_if<ast::Class>(&declaration.form);
    if (declared && std::ranges::any_of(declared->attributes, [](const ast::Field& field) { return !field.type; }))
      names_.insert("Facts");
  }
}

void ClassSelection::add_whole_module() {
  for (const Piece& piece : index().pieces()) names_.insert(piece.name);
}

std::string ClassSelection::text() const {
  const std::vector<Piece>& pieces = index().pieces();
  std::set<std::string_view> selected = names_;
  const auto is_in_family = [&](const Piece& piece) {
    return !families_.empty() &&
           index().any_in_lineage(piece, [&](const Piece& one) { return families_.contains(one.name); });
  };
  std::vector<bool> is_taken(pieces.size());
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const Piece& piece = pieces[i];
      if (is_taken[i] ||
          !(selected.contains(piece.name) || is_in_family(piece) || changes_a_default_of(piece, selected)))
        continue;
      is_taken[i] = has_grown = true;
      for (const std::string_view line : piece.lines)
        std::ranges::copy(names_in(line), std::inserter(selected, selected.end()));
    }
  }
  std::string text;
  for (std::size_t i = 0; i < pieces.size(); ++i)
    if (is_taken[i])
      for (const std::string_view line : pieces[i].lines) text.append(line) += '\n';
  return text;
}

std::string whole_class_module() {
  std::string text;
  for (const LibraryFile& file : library_files())
    if (file.holds_classes()) text += file.text;
  return text;
}

std::vector<std::string_view> class_module_exports() {
  Names names;
  for (const Piece& piece : index().pieces()) names.push_back(piece.name);
  return names;
}

}  // namespace pfl
