#include "runtime/derive/grammar/construction.h"

#include <cmath>

#include "runtime/base/hash.h"
#include "runtime/base/overloaded.h"
#include "runtime/derive/appearance.h"
#include "runtime/math/transform.h"
#include "runtime/scene/assets.h"
#include "runtime/scene/line_geometry.h"

namespace pfl {
namespace {

Mat4 insert_transform(const Shown& shape) {
  return insert_transform(Piece{.form = shape.form, .insert = shape.insert});
}

bool has_asset(const Shown& shape) { return shape.insert && shape.insert->asset; }

/// Tubes keep their centre lines.
std::shared_ptr<const Geometry> moved(const Geometry& geometry, const Mat4& rigid, Budget& budget) {
  if (const auto* tubes = dynamic_cast<const LineGeometry*>(&geometry)) {
    CenterLines lines = tubes->lines();
    for (LineJoint& joint : lines.joints) joint.position = transform_point(rigid, joint.position);
    for (CenterLine& line : lines.lines) line.across = Mat3(rigid) * Vec3(line.across);
    return std::make_shared<const LineGeometry>(std::move(lines), budget);
  }
  Mesh mesh;
  append_mesh(mesh, geometry.mesh(), rigid);
  return std::make_shared<const MadeGeometry>(std::move(mesh));
}

class Construction {
 public:
  Construction(Scene& scene, SharedModels& models, std::span<const ClassId> scene_classes, const Group& group)
      : scene_(scene),
        models_(models),
        scene_classes_(scene_classes),
        skipped_levels_(group.has_class ? 1 : 0),
        is_group_named_(group.is_named),
        note_rule_(group.note_rule) {
    open_.push_back({group.id, group.frame});
  }

  void read(Line& line) {
    if (line.level < skipped_levels_) {
      label_group(std::get<NewObject>(line.content).labels);
      return;
    }
    scene_.budget().poll();
    while (open_.size() > line.level - skipped_levels_ + 1) close();
    std::visit(Overloaded{[&](NewObject& object) { add(object); }, [&](Shown& shape) { keep(shape); },
                          [&](const Drawn& drawn) { add(drawn); }, [](const Passage*) {}},
               line.content);
  }

  void finish() {
    while (!open_.empty()) close();
  }

 private:
  /// An object that may still get geometry. Its own is at the ends of `kept_` and `sheets_`.
  struct Open {
    ObjectId id;
    Frame frame;
    std::size_t first_kept = 0, first_sheet = 0;
    std::uint64_t asset_count = 0;
  };

  ObjectId add_object(const std::string& name, const ClassInfo& made_class, const Frame& frame, std::uint64_t key,
                      ModelId model = no_id) {
    // Member by member, since an initialiser list makes GCC clear it all first, which takes as long as the rest.
    Object object;
    object.name = name;
    const Frame& outer = open_.back().frame;
    object.transform = frame.axes == outer.axes ? Placement(outer.local(frame.origin))
                                                : Placement(frame_within(outer, frame).matrix());
    object.identity = key;
    object.class_id = scene_classes_[made_class.index];
    object.model = model;
    object.is_derived = true;
    return scene_.add(open_.back().id, std::move(object));
  }

  void open(ObjectId id, const Frame& frame) { open_.push_back({id, frame, kept_.size(), sheets_.size()}); }

  void set_attributes(ObjectId id, const Labels& labels) {
    for (const auto& [attribute, value] : labels.attributes) scene_.set_attribute(id, attribute, value);
  }

  void label_group(const Labels* labels) {
    if (!labels) return;
    if (labels->name && !is_group_named_) scene_.set_name(open_[0].id, *labels->name);
    set_attributes(open_[0].id, *labels);
  }

  void add(NewObject& object) {
    const Labels* labels = object.labels;
    const Frame& frame = object.shape.form.frame;
    // Nearly all objects are of this kind, and need never be open.
    const bool is_plain = object.is_terminal && !object.shape.insert;
    const ObjectId id = add_object(labels && labels->name ? *labels->name : *object.name, *object.made_class, frame,
                                   object.key, is_plain ? models_.model_of(object.shape) : no_id);
    if (labels) set_attributes(id, *labels);
    if (note_rule_) note_rule_(id, object.rule);
    if (is_plain) return;
    open(id, frame);
    if (object.is_terminal) keep(object.shape);
  }

  void keep(Shown& shape) {
    if (has_asset(shape)) {
      const Mat4 place = frame_within(open_.back().frame, shape.form.frame).matrix() * insert_transform(shape);
      add_asset(*shape.insert->asset, place, std::nullopt);
    } else {
      kept_.push_back(std::move(shape));
    }
  }

  /// Copies that hang from one object are told apart by `key`, or else by their order.
  void add_asset(const Scene& asset, const Mat4& place, std::optional<std::uint64_t> key) {
    Open& owner = open_.back();
    copy_asset(scene_, owner.id, asset, place, key.value_or(++owner.asset_count));
  }

  void add(const Drawn& drawn) {
    for (const Drawing::Part& part : drawn.drawing->parts) {
      if (part.sheets.empty() && part.assets.empty()) continue;
      if (const ClassInfo* made_class = part.made_class) {
        const std::uint64_t key = hash_combine(drawn.key, hash_text(made_class->saved_name));
        open(add_object(made_class->name, *made_class, drawn.frame, key), drawn.frame);
      }
      const Mat4 place = frame_within(open_.back().frame, drawn.frame).matrix();
      for (const Drawing::Sheet& sheet : part.sheets)
        sheets_.push_back({placed(sheet.geometry, place), scene_.intern(sheet.material)});
      for (const Drawing::Placed& asset : part.assets) add_asset(*asset.asset, place * asset.transform, asset.key);
      if (part.made_class) close();
    }
  }

  std::shared_ptr<const Geometry> placed(const std::shared_ptr<const Geometry>& geometry, const Mat4& place) {
    if (place == Mat4(1)) return models_.share(geometry);
    return models_.share(moved_.emplace_back(moved(*geometry, place, scene_.budget())));
  }

  void close() {
    const Open& object = open_.back();
    const std::span<const Shown> kept = std::span(kept_).subspan(object.first_kept);
    const std::span<const Surface> sheets = std::span(sheets_).subspan(object.first_sheet);
    if (!sheets.empty() || !stretch_in_place(object, kept)) {
      ModelId id = kept.empty() ? no_id : models_.model_of(kept, object.frame);
      if (!sheets.empty()) {
        Model model = id == no_id ? Model() : scene_.model(id);
        model.surfaces.insert(model.surfaces.end(), sheets.begin(), sheets.end());
        id = scene_.intern(model);
      }
      if (id != no_id) scene_.set_model(object.id, id);
    }
    kept_.resize(object.first_kept);
    sheets_.resize(object.first_sheet);
    open_.pop_back();
  }

  /// An object that is nothing but an inserted mesh takes the stretch into its transform, so that all sizes share it.
  bool stretch_in_place(const Open& object, std::span<const Shown> kept) {
    if (kept.size() != 1 || open_.size() == 1 || scene_[object.id].first_child != no_id) return false;
    const Shown& shape = kept[0];
    if (!shape.insert || (shape.look && shape.look->projection)) return false;
    const Mat4 place = frame_within(object.frame, shape.form.frame).matrix() * insert_transform(shape);
    if (!std::isnormal(glm::determinant(place))) return false;
    const Surface surface{models_.share(shape.insert->geometry), models_.material_of(shape.look)};
    scene_.set_transform(object.id, scene_[object.id].transform.matrix() * place);
    scene_.set_model(object.id, scene_.intern(Model{.surfaces = {surface}}));
    return true;
  }

  Scene& scene_;
  SharedModels& models_;
  std::span<const ClassId> scene_classes_;
  std::uint32_t skipped_levels_;
  bool is_group_named_;
  const std::function<void(ObjectId, std::uint32_t)>& note_rule_;
  std::vector<Open> open_;
  std::vector<Shown> kept_;
  std::vector<Surface> sheets_;
  /// Held so that no other mesh gets the address of one.
  std::vector<std::shared_ptr<const Geometry>> moved_;
};

}  // namespace

void construct(Scene& scene, SharedModels& models, std::span<const ClassId> scene_classes, Transcript& transcript,
               const Passage& passage, const Group& group) {
  models.forget_addresses();
  Construction construction(scene, models, scene_classes, group);
  transcript.read(passage, [&](Line& line) { construction.read(line); });
  construction.finish();
}

}  // namespace pfl
