// What the class declarations of the library and of a script say, as a constant table.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/datum.h"
#include "runtime/math/vectors.h"
#include "runtime/scene/vocabulary.h"

namespace pfl {

/// Holds the saved name of the substance that a script has assigned to an object.
constexpr std::string_view substance_attribute = "std.Object.substance";

struct AttributeFacts {
  /// As a script writes it, and as a scene saves it: `age` and `std.Object.age`.
  std::string name, saved_name;
  /// As a script writes it.
  std::string type;
  /// The cases, if the type is an enum.
  std::vector<std::string> cases;
  Datum default_value;
};

struct RelationKind {
  /// As in `RelationFacts`, and as a class states it.
  std::string_view name, fact;
};

inline constexpr auto relation_kinds = std::to_array<RelationKind>({{"On", "usually_on"},
                                                                    {"Under", "usually_under"},
                                                                    {"Against", "usually_against"},
                                                                    {"Near", "usually_near"},
                                                                    {"FarFrom", "usually_far_from"},
                                                                    {"Facing", "usually_facing"},
                                                                    {"Around", "usually_around"},
                                                                    {"HangingFrom", "usually_hanging_from"},
                                                                    {"In", "usually_in"},
                                                                    {"PartOf", "usually_part_of"}});

struct RelationFacts {
  /// The name of one of `relation_kinds`.
  std::string kind;
  std::string other_class;
};

/// How many metres a thing needs free around it.
struct Clearances {
  double front = 0, back = 0, sides = 0;

  bool operator==(const Clearances&) const = default;
};

/// Classes are named as scenes save them, as `std.Wall`. All but `words` include what the class inherits.
struct ClassFacts {
  std::string saved_name;
  /// Empty for `std.Object`.
  std::string parent;
  /// In lower case. One may be several words, with spaces. One that often means something else ends in "?".
  std::vector<std::string> words;
  /// Width, height and depth, in metres.
  std::optional<Vec3> usual_size;
  /// Nearly all real ones lie between the usual size divided by this, and multiplied by it.
  double size_spread = 2;
  std::vector<std::string> services;
  std::vector<RelationFacts> relations;
  Clearances clearance;
  /// Between neighbours and between rows, if such things stand in rows.
  std::optional<Vec2> row_gaps;
  /// The usual one, or empty.
  std::string substance;
  std::vector<AttributeFacts> attributes;
};

class Catalog {
 public:
  /// Parents first. A class that is there already is replaced.
  void add(ClassFacts facts);
  const std::vector<ClassFacts>& all() const { return classes_; }
  /// Null if there is none.
  const ClassFacts* find(std::string_view saved_name) const;
  /// As a script spells it, so that a user's class comes before the library's of that name.
  const ClassFacts* find_spelled(std::string_view name) const;
  /// The class's facts, or those of its nearest ancestor that is known here.
  const ClassFacts& facts_of(const Vocabulary& vocabulary, ClassId id) const;
  /// Adds every class, with its parent.
  void teach(Vocabulary& vocabulary) const;

 private:
  std::vector<ClassFacts> classes_;
  std::map<std::string, std::size_t, std::less<>> indices_;
};

}  // namespace pfl
