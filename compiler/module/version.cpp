#include "compiler/module/version.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl {
namespace {

constexpr std::size_t longest_name = 100;
constexpr std::size_t most_digits = 9;

bool fits_a_name(char c) {
  const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
  return is_letter || is_digit(c) || c == '_' || c == '-';
}

/// The first version that has a higher number at that place.
Version after(Version version, std::size_t place) {
  ++version.numbers.at(place);
  std::ranges::fill(std::span(version.numbers).subspan(place + 1), 0);
  return version;
}

bool narrow(Requirement& requirement, std::string_view bound) {
  const std::string_view sign = bound.substr(0, bound.find_first_not_of("<>="));
  const std::optional<Version> version = Version::parse(trim(bound.substr(sign.size())));
  if (!version || (!sign.empty() && sign != "=" && sign != ">=" && sign != "<")) return false;
  if (sign != "<") requirement.lowest = std::max(requirement.lowest, *version);
  if (sign == ">=") return true;
  const auto last_place = static_cast<std::size_t>(std::ranges::count(bound, '.'));
  // Before version 1, it is the second number that tells of a breaking change.
  const std::size_t breaking_place = version->numbers[0] == 0 && last_place > 0 ? 1 : 0;
  const Version limit = sign == "<" ? *version : after(*version, sign == "=" ? last_place : breaking_place);
  requirement.limit = std::min(requirement.limit.value_or(limit), limit);
  return true;
}

}  // namespace

std::optional<Version> Version::parse(std::string_view text) {
  Version version;
  for (std::int64_t& number : version.numbers) {
    const std::string_view digits = text.substr(0, text.find('.'));
    if (digits.empty() || digits.size() > most_digits || !std::ranges::all_of(digits, is_digit)) return {};
    number = *parse_int(digits);
    if (digits.size() == text.size()) return version;
    text.remove_prefix(digits.size() + 1);
  }
  return {};
}

std::string Version::text() const { return fmt::format("{}.{}.{}", numbers[0], numbers[1], numbers[2]); }

bool is_module_name(std::string_view text) {
  return !text.empty() && text.size() <= longest_name && std::ranges::all_of(text, fits_a_name) &&
         printable(text) == text;
}

std::string as_module_name(std::string_view text) {
  std::string name(text);
  std::ranges::replace_if(name, std::not_fn(fits_a_name), '_');
  return is_module_name(name) ? name : "library";
}

Requirement Requirement::parse(std::string_view text) {
  const std::size_t at = text.find('@');
  Requirement requirement{std::string(text), std::string(text.substr(0, at))};
  bool is_valid = is_module_name(requirement.name);
  for (std::size_t start = at; is_valid && start != std::string_view::npos;) {
    const std::size_t end = text.find(',', ++start);
    is_valid = narrow(requirement, trim(text.substr(start, end - start)));
    start = end;
  }
  if (!is_valid)
    throw Error(fmt::format("\"{}\" is not the name of a module with its versions", printable(text)),
                R"(write "town@1.2" for that or a compatible later one, "town@=1.2.3" or "town@>=1.2,<3")");
  if (!requirement.allows(requirement.lowest)) fail("no version can fit \"{}\"", printable(text));
  return requirement;
}

}  // namespace pfl
