#include "compiler/cli/completion.h"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/cli/arguments.h"
#include "compiler/module/container.h"
#include "compiler/program/library.h"
#include "compiler/program/pipeline.h"
#include "compiler/syntax/parse.h"
#include "runtime/base/splitting.h"

namespace pfl::cli {
namespace {

using Choices = std::vector<Completion::Choice>;

/// Those that its help names, as in "The scene: .glb or .obj".
std::vector<std::string> extensions_of(const Option& option) {
  std::vector<std::string> found;
  for (const std::string_view word : split_at(option.help, ' ')) {
    const std::size_t start = word.starts_with("(.") ? 2 : 1;
    if (word.size() <= start || word[start - 1] != '.') continue;
    found.emplace_back(word.substr(start, word.find_first_of(",;:).", start) - start));
  }
  return found;
}

/// From the name of its value, as `jit|interp`, or from help that is a list, as "low (default), high or NUMBER".
Choices fixed_values(const Option& option) {
  const auto is_literal = [](std::string_view word) {
    return !word.empty() && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string::npos;
  };
  std::vector<std::string_view> words = split_at(option.value_name, '|');
  if (words.size() == 1) {
    // Any other help starts with a capital.
    if (option.help[0] < 'a' || option.help.find(" or ") == std::string::npos) return {};
    words = split_at(option.help, ' ');
    std::erase(words, "or");
  }
  Choices choices;
  for (std::string_view word : words) {
    if (word.ends_with(',')) word.remove_suffix(1);
    if (is_literal(word)) choices.push_back({std::string(word)});
  }
  return choices;
}

std::string first_sentence(std::string doc) {
  std::ranges::replace(doc, '\n', ' ');
  return doc.substr(0, doc.find(". "));
}

/// Calls `visit` for each declaration of a file or a module. One that cannot be read has none.
void for_each_declaration(const std::string& name, const std::function<void(const ast::Declaration&)>& visit) {
  Budget budget;
  Diagnostics ignored;
  attempt(budget, ignored, [&] {
    const auto module = std::ranges::find(library_files(), name, &LibraryFile::source_name);
    std::optional<SourceFile> file;
    if (has_module_extension(name)) {
      const SharedModule built = open_module(disk_files(), name, budget);
      file.emplace(name, built->package().read(built->main_path(), budget));
    } else if (module == library_files().end()) {
      file.emplace(name, disk_files().read(name, budget));
    }
    const ast::Script script = file ? parse_script(*file, ignored) : module->parsed(ignored);
    std::ranges::for_each(script.declared(), visit);
    return true;
  });
}

/// The words that have been typed in full, sorted out by a command's options.
class TypedWords {
 public:
  TypedWords(const Options& options, std::span<const std::string> words) : options_(options.all()) {
    for (const std::string& word : words) {
      if (waiting_) {
        values_.emplace_back(std::exchange(waiting_, nullptr), word);
      } else if (word == "--") {
        takes_options_ = false;
      } else if (is_option(word) && word != "-") {
        const std::size_t equals = word.find('=');
        const Option* option = find(word.substr(0, equals));
        if (!option) continue;
        if (equals == std::string::npos && !option->value_name.empty()) waiting_ = option;
        if (!waiting_) values_.emplace_back(option, word.substr(equals + 1));
      } else if (const Option* place = next_place()) {
        values_.emplace_back(place, word);
      }
    }
  }

  Completion complete(std::string& current) const {
    if (waiting_) return values_of(*waiting_, current);
    if (const std::size_t equals = current.find('='); is_option(current) && equals != std::string::npos) {
      const Option* option = find(current.substr(0, equals));
      current.erase(0, equals + 1);
      return option && !option->value_name.empty() ? values_of(*option, current) : Completion();
    }
    const Option* place = next_place();
    return place && !is_option(current) ? values_of(*place, current) : Completion{unused_options()};
  }

 private:
  bool is_option(const std::string& word) const { return takes_options_ && word.starts_with('-'); }
  bool can_be_given(const Option& option) const {
    return option.may_repeat || std::ranges::none_of(values_, [&](const auto& one) { return one.first == &option; });
  }

  const Option* find(const std::string& name) const {
    const auto found = std::ranges::find_if(
        options_, [&](const Option& option) { return std::ranges::count(split_at(option.names, ','), name) > 0; });
    return found == options_.end() ? nullptr : &*found;
  }

  const Option* next_place() const {
    const auto found = std::ranges::find_if(
        options_, [&](const Option& option) { return !option.is_named() && can_be_given(option); });
    return found == options_.end() ? nullptr : &*found;
  }

  Choices unused_options() const {
    Choices choices{{"--help", "Say what it takes"}};
    for (const Option& option : options_)
      if (option.is_named() && can_be_given(option))
        for (const std::string_view name : split_at(option.names, ','))
          choices.push_back({std::string(name), option.help});
    return choices;
  }

  /// The scripts and modules that the line names.
  std::vector<std::string> scripts() const {
    std::vector<std::string> names;
    for (const auto& [option, value] : values_)
      if (std::ranges::count(extensions_of(*option), "pfl") > 0) names.push_back(value);
    return names;
  }

  Choices filters() const {
    Choices choices;
    for (const LibraryFile& file : library_files())
      if (file.is_prelude())
        for (const std::string_view name : file.exported_names())
          if (file.exports_filter(name)) choices.push_back({std::string(name)});
    for (const std::string& script : scripts()) {
      for_each_declaration(script, [&](const ast::Declaration& declaration) {
        const auto* function = std::get_if<ast::Function>(&declaration.form);
        if (declaration.is_public && function && function->is_filter) choices.push_back({declaration.name.text});
      });
    }
    return choices;
  }

  Choices params() const {
    Choices choices;
    for (const std::string& script : scripts()) {
      for_each_declaration(script, [&](const ast::Declaration& declaration) {
        const auto* global = std::get_if<ast::Global>(&declaration.form);
        if (global && global->is_param)
          choices.push_back({declaration.name.text + "=", first_sentence(declaration.doc)});
      });
    }
    return choices;
  }

  Completion values_of(const Option& option, const std::string& current) const {
    using enum Completion::Paths;
    const std::string& kind = option.value_name;
    if (kind == "CALL") return {filters()};
    if (kind == "NAME=VALUE") return {params()};
    if (kind == "FOLDER" || kind == "DIR") return {.paths = Folders};
    Completion completion{fixed_values(option)};
    if (!completion.choices.empty() || (option.is_named() && kind != "FILE")) return completion;
    if (option.names != "--use" || !current.starts_with("std.")) return {{}, Files, extensions_of(option)};
    for (const LibraryFile& file : library_files())
      if (!file.is_prelude() && !file.holds_classes()) completion.choices.push_back({file.source_name()});
    return completion;
  }

  const std::vector<Option>& options_;
  std::vector<std::pair<const Option*, std::string>> values_;
  /// The option whose value comes next.
  const Option* waiting_ = nullptr;
  bool takes_options_ = true;
};

}  // namespace

Completion complete(std::span<const std::string> words) {
  std::string current = words.back();
  Completion completion;
  if (words.size() == 1 && current.starts_with('-'))
    completion.choices = {{"--help", "List the commands"}, {"--version", "Write the version"}};
  for (const std::unique_ptr<Command>& command : make_commands()) {
    if (words.size() == 1) {
      completion.choices.push_back({std::string(command->name), std::string(command->summary)});
    } else if (words[0] == command->name) {
      Options options;
      command->declare(options);
      completion = TypedWords(options, words.subspan(1, words.size() - 2)).complete(current);
    }
  }
  std::set<std::string> seen;
  std::erase_if(completion.choices, [&](const Completion::Choice& choice) {
    return !choice.text.starts_with(current) || !seen.insert(choice.text).second;
  });
  return completion;
}

}  // namespace pfl::cli
