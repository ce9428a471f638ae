#include "compiler/cli/command.h"

#include <algorithm>
#include <cmath>

#include "runtime/base/splitting.h"
#include "runtime/base/text.h"

namespace pfl::cli {

Option& Options::add(std::string names, std::string value_name, std::string help, Store store) {
  return options_.emplace_back(Option{std::move(names), std::move(value_name), std::move(help), std::move(store)});
}

Option& Options::add_flag(std::string names, std::string help, bool& is_set) {
  return add(std::move(names), {}, std::move(help), [&is_set](const std::string&) { is_set = true; });
}

Option& Options::add_list(std::string names, std::string value_name, std::string help,
                          std::vector<std::string>& values) {
  Option& option = add(std::move(names), std::move(value_name), std::move(help),
                       [&values](const std::string& value) { values.push_back(value); });
  option.may_repeat = true;
  return option;
}

std::int64_t whole_number(const std::string& text, std::int64_t low, std::int64_t high) {
  const auto number = parse_int(text);
  if (!number || *number < low || *number > high) fail("a whole number from {} to {}", low, high);
  return *number;
}

double positive_number(const std::string& text) {
  const auto number = parse_float(text);
  if (!number || *number <= 0 || !std::isfinite(*number)) fail("a number above 0");
  return *number;
}

std::size_t one_of(const std::string& text, const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) fail("{}", list_in_words(names, "or"));
  return static_cast<std::size_t>(found - names.begin());
}

Path file_name(const std::string& text, const std::vector<std::string>& extensions) {
  if (std::ranges::count(extensions, lower_extension(text)) == 0)
    fail("a name that ends in {}", list_in_words(extensions, "or"));
  return text;
}

Path folder_name(const std::string& text) {
  if (text.empty()) fail("the name of a folder");
  return text;
}

std::optional<std::vector<double>> read_numbers(std::string_view text, char separator, std::size_t count) {
  std::vector<double> numbers;
  for (const std::string_view part : split_at(text, separator)) {
    const std::optional<double> number = parse_float(part);
    if (!number || !std::isfinite(*number)) return {};
    numbers.push_back(*number);
  }
  return numbers.size() == count ? std::optional(numbers) : std::nullopt;
}

void Command::declare_common(Options& options) {
  using Text = const std::string&;
  const auto count = [](Text text) { return static_cast<std::size_t>(whole_number(text, 1, 1'000'000'000)); };
  options.add("--threads", "N", "At most so many (default: one for each core)",
              [=, this](Text text) { limits.threads = static_cast<unsigned>(count(text)); });
  options.add_flag("--json", "Write output and messages as one JSON object", as_json);

  const auto add_limit = [&](Text flag, Text value_name, Text help, Store store) {
    options.add(flag, value_name, help, std::move(store)).group = "Limits";
  };
  add_limit("--max-seconds", "S", "Time (default: none)",
            [this](Text text) { limits.max_seconds = positive_number(text); });
  add_limit("--max-memory", "MIB", fmt::format("Memory for values and the scene (default {})", limits.max_memory_mib),
            [=, this](Text text) { limits.max_memory_mib = count(text); });
  add_limit("--max-depth", "N", fmt::format("Calls within calls (default {})", limits.max_depth),
            [=, this](Text text) { limits.max_depth = static_cast<std::int64_t>(count(text)); });
  add_limit("--max-objects", "N", fmt::format("Objects in the scene (default {})", limits.max_objects),
            [=, this](Text text) { limits.max_objects = count(text); });
  add_limit("--max-symbols", "N", fmt::format("Symbols in one derivation (default {})", limits.max_symbols),
            [=, this](Text text) { limits.max_symbols = count(text); });
}

}  // namespace pfl::cli
