// The items of a batch: each input, with each row of the table, with each seed.
#pragma once

#include "compiler/program/program.h"

namespace pfl::cli {

/// Ranges with both their ends, in the order given.
using Seeds = std::vector<std::pair<std::int64_t, std::int64_t>>;
using Settings = std::vector<std::pair<std::string, std::string>>;

/// From such as `1..=100,200..300,7`. For a `Store`.
Seeds read_seeds(const std::string& text);

struct ParameterRow {
  std::string name;
  std::optional<std::int64_t> seed;
  /// As `--set` would give them.
  Settings settings;
};

/// Throws an Error that gives the line.
std::vector<ParameterRow> read_parameter_table(const Path& path, std::span<const Parameter> parameters,
                                               const Budget& budget, std::vector<std::string>& warnings);

struct Item {
  /// The start of the names of its files. No two of a batch are the same, whatever their case.
  std::string name;
  /// Null without inputs.
  const Path* input;
  std::int64_t seed;
  const Settings& settings;
};

class Items {
 public:
  static constexpr std::int64_t most_items = 10'000'000;

  /// Each may be empty. Throws if there would be too many.
  Items(std::vector<Path> inputs, std::vector<ParameterRow> rows, Seeds seeds);

  std::int64_t count() const { return for_each_input() * std::ssize(input_names_); }
  /// Those of one input have consecutive numbers.
  std::int64_t for_each_input() const { return seed_count_ * std::ssize(rows_); }
  Item operator[](std::int64_t index) const;

 private:
  std::vector<Path> inputs_;
  std::vector<std::string> input_names_;
  std::vector<ParameterRow> rows_;
  Seeds seeds_;
  std::int64_t seed_count_ = 0;
};

}  // namespace pfl::cli
