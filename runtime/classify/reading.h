// What the patches of a survey are taken to be, and the steps that decide it. `read_structure` lists their order.
#pragma once

#include "runtime/classify/survey.h"

namespace pfl::classify {

/// A person can stand under this.
constexpr double headroom = 1.7;

/// Visible patches that form one surface to the eye, although they may be planks, tiles or kit pieces.
struct Sheet {
  Indices patches;
  Facing facing = Facing::Up;
  Bounds bounds;
  double area = 0, sky = 0;
  /// Its diagonal in plan, however it is turned.
  double length = 0;
  /// The mean rise of its normals, up or down, and the largest breadth of its patches.
  double tilt = 0, breadth = 0;

  /// Around all that one can walk to from it without leaving its mesh.
  Bounds reach;

  /// Its mean extent across its length.
  double width() const { return area / std::max(length, 1e-9); }
  /// Unlike the top edges of walls, which also span a large box.
  bool is_broad() const { return width() >= 0.7 && (breadth > 0.6 || width() > 0.3 * length); }
};

/// One wall, roof, window or the like. It may span several objects.
struct Element {
  Claim claim;
  /// The object whose name or class made the claim, if any did.
  ObjectId claimant = no_id;
  /// The patches that it was found by. It may have gained or lost some since.
  Indices seeds;
  Bounds bounds;
  Index structure = no_id;
  /// The element that it is a component of.
  Index within = no_id;
  /// Of a floor: whether it is a room's, rather than a balcony's or a porch's.
  bool is_indoors = false;
};

/// Walls that stand together.
struct Structure {
  Indices walls;
  Bounds bounds;
  /// The object that names or holds all of it, if there is one.
  ObjectId home = no_id;
  bool is_named = false, has_roof = false;
  std::size_t opening_count = 0;
};

struct Reading {
  Reading(const Survey& surveyed, const Naming& names, const Classes& known)
      : survey(surveyed),
        naming(names),
        classes(known),
        sheet_of(surveyed.patches.size(), no_id),
        element_of(surveyed.patches.size(), no_id),
        is_pane(surveyed.patches.size()) {}

  const Patch& operator[](Index patch) const { return survey.patches[patch]; }
  bool is_free(Index patch) const { return element_of[patch] == no_id; }
  Use use_of(Index patch) const { return is_free(patch) ? Use::None : elements[element_of[patch]].claim.use; }
  /// What names say of the patch, if they say that it is a part of a structure.
  Use named_use(Index patch) const;
  PatchFilter only(Use use) const;
  Indices free_patches(const Indices& patches) const;
  bool are_free(const Indices& patches) const;
  Index largest_of(const Indices& patches) const;
  /// Whether it belongs to something of the size and build of a cupboard.
  bool is_furniture_sized(Index patch) const;
  /// Whether the first floor, roof or land below the point is the floor of a room.
  bool is_indoors(const Vec3& point) const;

  /// Its reach is its own bounds.
  Sheet sheet_from(Indices patches) const;
  /// A claim from shape alone, of a class of the library.
  Claim by_shape(std::string_view class_name, double confidence, std::string reason) const;
  /// Makes the patches a new element. If names say the same of them, that claim takes the place of the given one.
  Index add(Claim claim, const Indices& patches, Index structure = no_id);
  /// By element.
  std::vector<Indices> patches_of_elements() const;

  const Survey& survey;
  const Naming& naming;
  const Classes& classes;
  std::vector<Sheet> sheets;
  std::vector<Element> elements;
  std::vector<Structure> structures;
  /// All three are by patch.
  Indices sheet_of, element_of;
  std::vector<bool> is_pane;
};

void find_sheets(Reading& reading);
/// What names settle whatever its shape: windows, doors, fittings, and all that the user has told.
void take_named_fittings(Reading& reading);
void find_walls(Reading& reading);
void find_structures(Reading& reading);
void find_openings(Reading& reading);
void find_roofs(Reading& reading);
/// Walls with no name, roof or opening may be the sides of any block.
void drop_unlikely_structures(Reading& reading);
void find_floors_and_land(Reading& reading);
/// The steep sides of land are no walls.
void drop_banks(Reading& reading);
void find_ceilings(Reading& reading);
/// The rim of a flat roof is the top of its walls.
void find_parapets(Reading& reading);
void find_awnings(Reading& reading);
void find_chimneys(Reading& reading);
/// Gives edges, beams, tiles and trim to what they lie on.
void attach_details(Reading& reading);
void find_things(Reading& reading);
/// What the patches, which are in ascending order, look like as one thing.
std::optional<Claim> guess_thing(const Reading& reading, const Indices& patches);

/// All steps up to the floors, which is what a scale can be told from.
void read_structure(Reading& reading);

}  // namespace pfl::classify
