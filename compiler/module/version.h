// The names and versions of modules, and what an import asks of them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pfl {

struct Version {
  /// One to three numbers with dots between them. Those that are left out are 0.
  static std::optional<Version> parse(std::string_view text);
  std::string text() const;
  auto operator<=>(const Version&) const = default;

  std::array<std::int64_t, 3> numbers{};
};

/// Letters, digits, `_` and `-`, so that it can be a part of a file's name.
bool is_module_name(std::string_view text);
/// The nearest that `is_module_name` allows.
std::string as_module_name(std::string_view text);

struct Requirement {
  /// `town`, `town@1.2`, `town@=1.2.3` or `town@>=1.2,<3`. Throws an Error for any other text.
  static Requirement parse(std::string_view text);
  bool allows(const Version& version) const { return version >= lowest && (!limit || version < *limit); }

  /// As it was written.
  std::string text;
  std::string name;
  Version lowest;
  std::optional<Version> limit;
};

}  // namespace pfl
