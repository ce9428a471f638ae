// Untyped data in the shape of JSON: what attributes, tables and settings are made of outside a script.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace pfl {

struct Datum {
  /// An object of the scene that holds this datum, by its id.
  struct ObjectLink {
    std::uint32_t id;
    bool operator==(const ObjectLink&) const = default;
  };
  using List = std::vector<Datum>;
  /// In the order written.
  using Record = std::vector<std::pair<std::string, Datum>>;

  /// Without the initialiser, Clang needs the pair of a `Record` to be complete in order to complete it.
  std::variant<std::monostate, bool, std::int64_t, double, std::string, ObjectLink, List, Record> value{};

  bool is_null() const { return value.index() == 0; }

  template <typename T>
  const T* as() const {
    return std::get_if<T>(&value);
  }

  /// An int too, as another tool may have saved a whole number without its dot.
  std::optional<double> as_number() const {
    if (const auto* whole = as<std::int64_t>()) return static_cast<double>(*whole);
    if (const auto* real = as<double>()) return *real;
    return std::nullopt;
  }

  /// Null unless this is a record with that key.
  const Datum* find(std::string_view key) const {
    if (const auto* record = as<Record>())
      for (const auto& [name, item] : *record)
        if (name == key) return &item;
    return nullptr;
  }

  bool operator==(const Datum&) const = default;
};

}  // namespace pfl
