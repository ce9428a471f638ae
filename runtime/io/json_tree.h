// A JSON value to look into and patch. It loses nothing of what it was parsed from but spaces and spelling.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "runtime/base/datum.h"

namespace pfl {

class Json {
 public:
  using Array = std::vector<Json>;
  using Member = std::pair<std::string, Json>;
  /// In the order written. Of two equal keys the last counts, as in JavaScript.
  using Object = std::vector<Member>;
  /// A whole number beyond 64 bits.
  struct Digits {
    std::string text;
    bool operator==(const Digits&) const = default;
  };
  /// A value that is already text, for a large one that nothing will look into.
  struct Verbatim {
    std::string text;
    bool operator==(const Verbatim&) const = default;
  };

  /// Arrays and objects may nest this deep, which keeps every recursion over them shallow.
  static constexpr int max_depth = 256;

  Json() = default;
  Json(bool flag) : value_(flag) {}
  template <std::integral T>
  Json(T number) : value_(static_cast<std::int64_t>(number)) {}
  Json(double number) : value_(number) {}
  Json(const char* text) : value_(std::string(text)) {}
  Json(std::string_view text) : value_(std::string(text)) {}
  Json(std::string text) : value_(std::move(text)) {}
  Json(Digits digits) : value_(std::move(digits)) {}
  Json(Verbatim written) : value_(std::move(written)) {}
  Json(Array items) : value_(std::move(items)) {}
  Json(Object members) : value_(std::move(members)) {}

  static Json parse(std::string_view text, std::string_view file_name);
  static Json from_datum(const Datum& datum);
  Datum to_datum() const;
  std::string to_text() const;
  void write(std::string& out) const;

  bool operator==(const Json&) const = default;
  bool is_null() const { return value_.index() == 0; }
  bool is_object() const { return as<Object>() != nullptr; }
  template <typename T>
  const T* as() const {
    return std::get_if<T>(&value_);
  }
  std::optional<double> as_number() const;
  /// A whole number from 0 to 2^53, also if it is written as `1.0`.
  std::optional<std::size_t> as_size() const;

  /// These find nothing in a value of another kind, so they can be chained.
  const Json& operator[](std::string_view key) const;
  bool has(std::string_view key) const { return !(*this)[key].is_null(); }
  Json* find(std::string_view key);
  std::span<const Json> items() const;
  std::span<Json> items();
  std::span<const Member> members() const;
  std::span<Member> members();

  /// These throw an Error if the member is of another type, or if it is missing and there is no fallback.
  double number(std::string_view key, std::optional<double> fallback = {}) const;
  std::size_t size(std::string_view key, std::optional<std::size_t> fallback = {}) const;
  std::string_view text(std::string_view key, std::optional<std::string_view> fallback = {}) const;
  /// These take a missing member as false or empty.
  bool flag(std::string_view key) const;
  std::span<const Json> list(std::string_view key) const;
  const Json& object(std::string_view key) const;
  std::vector<double> numbers(std::string_view key, std::optional<std::size_t> count = {}) const;

  /// The member, added as null if it is missing. A value that is no object becomes one.
  Json& edit(std::string_view key);
  void set(std::string_view key, Json value) { edit(key) = std::move(value); }
  /// glTF allows no empty array, so an empty one is erased instead.
  void set_list(std::string_view key, Array items);
  void erase(std::string_view key);
  /// Returns the new item's index. A value that is no array becomes one.
  std::uint32_t push(Json item);

 private:
  std::variant<std::monostate, bool, std::int64_t, double, std::string, Digits, Verbatim, Array, Object> value_;
};

}  // namespace pfl
