#include "runtime/classify/naming.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/geometry/box_index.h"
#include "runtime/scene/looks.h"
#include "runtime/scene/measures.h"

namespace pfl::classify {
namespace {

class NameReader {
 public:
  NameReader(const Scene& scene, const Classes& classes, const Lexicon& lexicon)
      : scene_(scene), classes_(classes), lexicon_(lexicon), worlds_(world_transforms(scene)) {}

  Naming read(const MaterialHints& hints) {
    const auto count = static_cast<ObjectId>(scene_.id_count());
    result_.claims.resize(count);
    result_.substances.resize(count);
    result_.owners.assign(count, no_id);
    measure();
    for (MaterialId id = 0; id < scene_.material_count(); ++id) read_material(id, hints);
    for (ObjectId id = 1; id < count; ++id) read_object(id);
    return std::move(result_);
  }

 private:
  bool is_shown(ObjectId id) const { return is_open_to_inference(scene_[id]); }

  void measure() {
    result_.bounds.resize(scene_.id_count());
    result_.own_bounds.resize(scene_.id_count());
    for (auto id = static_cast<ObjectId>(scene_.id_count() - 1); id != Scene::root; --id) {
      if (is_shown(id))
        visit_own_meshes(scene_, id, worlds_[id], [&](const Mesh& mesh, const Mat4& frame) {
          result_.own_bounds[id].include(placed_bounds(mesh, frame));
        });
      result_.bounds[id].include(result_.own_bounds[id]);
      result_.bounds[scene_[id].parent].include(result_.bounds[id]);
    }
  }

  /// From the corners of the mesh's own box, so that a copy costs nothing for its vertices.
  Bounds placed_bounds(const Mesh& mesh, const Mat4& frame) {
    const auto [entry, is_new] = mesh_bounds_.try_emplace(&mesh);
    if (is_new) entry->second = mesh_bounds(mesh);
    const Bounds& own = entry->second;
    return own.is_empty() ? own : transformed(own, frame);
  }

  Claim claim_of(const WordMatch& match, double trust, std::string_view source) const {
    return {match.class_id,
            classes_.use_of(match.class_id),
            Evidence::Name,
            match.confidence * trust,
            fmt::format("{} says `{}`", source, match.word),
            match.is_plural};
  }

  void read_material(MaterialId id, const MaterialHints& hints) {
    MaterialNaming& naming = result_.materials.emplace_back();
    const auto take = [&](std::string_view name, double trust, std::string_view source) {
      const NameReading reading = lexicon_.read(name, NameOf::Material);
      if (!naming.claim && reading.subject) naming.claim = claim_of(*reading.subject, trust, source);
      if (!naming.substance && reading.substance) naming.substance = reading.substance->class_id;
    };
    take(scene_.material(id).name, 0.9, "its material's name");
    for (const std::string& name : texture_names(scene_.material(id))) take(name, 0.75, "its texture's name");
    if (classes_.is(naming.claim.class_id, "Facade")) naming.claim.class_id = classes_["Wall"];
    naming.claim.use = classes_.use_of(naming.claim.class_id);
    // A material called `restaurant` is the palette of everything in one.
    if (naming.claim.use == Use::Whole) naming.claim = {};

    const auto hint = hints.find(id);
    if (hint == hints.end()) return;
    if (hint->second.substance) naming.substance = hint->second.substance;
    if (const auto& told = hint->second.class_id)
      naming.claim = {*told, classes_.use_of(*told), Evidence::Map, 1, hint->second.reason};
  }

  void read_object(ObjectId id) {
    const Object& object = scene_[id];
    if (object.is_removed || object.is_derived) return;
    Claim& claim = result_.claims[id];
    const auto take = [&](std::string_view name, double trust, std::string_view source) {
      const NameReading reading = lexicon_.read(name, NameOf::Object);
      if (!claim && reading.subject) {
        claim = claim_of(*reading.subject, trust, source);
        if (!reading.others.empty()) result_.second_readings[id] = claim_of(reading.others[0], 0.9 * trust, source);
      }
      if (!result_.substances[id] && reading.substance) result_.substances[id] = reading.substance->class_id;
    };
    take(object.name, 1, "its name");
    if (!claim && object.model != no_id) take(scene_.model(object.model).name, 0.9, "its mesh's name");
    if (!result_.substances[id]) result_.substances[id] = result_.substances[object.parent];
    // Roles are decided by stricter rules than words are.
    if (result_.bounds[id].is_empty() || (claim.use == Use::Unseen && !classes_.is(claim.class_id, "Sky"))) claim = {};

    const auto finding = scene_.findings.find(id);
    const bool is_told = finding != scene_.findings.end() && finding->second.evidence >= Evidence::Saved;
    if (object.class_id == object_class && !is_told) return;
    const Use use = classes_.use_of(object.class_id);
    claim = {object.class_id, use == Use::None ? Use::Thing : use, Evidence::Saved, 1};
    // It is an obstacle like any other thing, but must not be divided.
    if (object.role == Role::VisibleCollider) claim.use = Use::Thing;
  }

  const Scene& scene_;
  const Classes& classes_;
  const Lexicon& lexicon_;

  std::vector<Mat4> worlds_;
  std::map<const Mesh*, Bounds> mesh_bounds_;

  Naming result_;
};

}  // namespace

Naming read_names(const Scene& scene, const Classes& classes, const Lexicon& lexicon, const MaterialHints& hints,
                  Lengths lengths) {
  Naming naming = NameReader(scene, classes, lexicon).read(hints);
  weigh_names(scene, classes, lengths, naming);
  return naming;
}

}  // namespace pfl::classify
