// Loading and saving scenes, and reading their objects.
#include <bit>

#include "compiler/embed/job.h"
#include "compiler/embed/meshes.h"
#include "runtime/builtins/run_context.h"
#include "runtime/scene/measures.h"

namespace pfl::api {
namespace {

using detail::Access;

/// One file in memory, with nothing beside it.
class LoneFile final : public Files {
 public:
  LoneFile(Path name, std::optional<std::string_view> content) : name_(std::move(name)), content_(content) {}

  std::string read(const Path& path, const Budget& budget) const override {
    if (!is_file(path)) fail("{} cannot be read, as the scene came from bytes", path.string());
    budget.check_room(content_->size(), 1, path.string());
    std::string bytes;
    bytes.reserve(content_->size() + read_padding);
    bytes += *content_;
    return bytes;
  }
  bool is_file(const Path& path) const override { return content_ && resolve(path) == resolve(name_); }
  /// No file on disk can have such a path, so saving never takes one for the scene's input.
  Path resolve(const Path& path) const override { return ("/dev/null" / path.relative_path()).lexically_normal(); }
  void write(std::span<const OutputFile> files) override {
    if (files.size() != 1) throw InternalError("a .glb has side files");
    for (const std::string_view piece : files[0].pieces) written += piece;
  }

  std::string written;

 private:
  Path name_;
  std::optional<std::string_view> content_;
};

void with_warnings(const Job& job, Budget& budget, const std::function<void(Warnings&)>& work) {
  perform(job, budget, [&](Diagnostics& diagnostics) {
    Warnings warnings;
    work(warnings);
    diagnostics.warn_of(warnings);
  });
}

Scene load_from(const Files& files, const Path& path, const Job& job) {
  Scene loaded;
  auto& state = Access::state(loaded);
  with_warnings(job, state.budget,
                [&](Warnings& warnings) { state.scene = load_scene(files, path, state.budget, {}, warnings); });
  return loaded;
}

void save_to(const Scene& scene, Files& files, const Path& path, const Job& job) {
  auto& state = Access::state(scene);
  const std::size_t used = state.budget.used();
  with_warnings(job, state.budget, [&](Warnings& warnings) { save_scene(state.scene, files, path, {}, warnings); });
  // Saving counts on being the last thing that a run does, and gives nothing back.
  state.budget.refund_to(used);
}

}  // namespace

Scene::State& Access::state(const Scene& scene) {
  if (!scene.state_) throw_failure(Error("this scene has been moved from"));
  return *scene.state_;
}

Scene::Scene() : state_(std::make_unique<State>()) {}
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;
Scene::~Scene() = default;

Scene Scene::load(const std::filesystem::path& path, const Job& job) { return load_from(disk_files(), path, job); }

Scene Scene::from_bytes(std::string_view bytes, const std::string& name, const Job& job) {
  return load_from(LoneFile(name, bytes), name, job);
}

void Scene::save(const std::filesystem::path& path, const Job& job) const { save_to(*this, disk_files(), path, job); }

std::string Scene::to_bytes(const Job& job) const {
  const Path name = "scene.glb";
  LoneFile file(name, std::nullopt);
  save_to(*this, file, name, job);
  return std::move(file.written);
}

Object Scene::root() const { return Access::object(Access::state(*this).scene, pfl::Scene::root); }

std::vector<Object> Scene::objects() const {
  constexpr ObjectId top = pfl::Scene::root;
  const pfl::Scene& scene = Access::state(*this).scene;
  std::vector<Object> all;
  for (ObjectId id = scene.next_in(top, top); id != no_id; id = scene.next_in(top, id))
    all.push_back(Access::object(scene, id));
  return all;
}

std::string Object::name() const { return Access::scene_of(*this)[id_].name; }

std::string Object::class_name() const {
  const pfl::Scene& scene = Access::scene_of(*this);
  return std::string(script_name(scene.vocabulary(), scene[id_].class_id));
}

std::optional<Object> Object::parent() const {
  const ObjectId above = Access::scene_of(*this)[id_].parent;
  return above == no_id ? std::nullopt : std::optional(Object(scene_, above));
}

std::vector<Object> Object::children() const {
  const pfl::Scene& scene = Access::scene_of(*this);
  std::vector<Object> all;
  for (ObjectId id = scene[id_].first_child; id != no_id; id = scene[id].next_sibling) all.push_back({scene_, id});
  return all;
}

std::array<double, 16> Object::transform() const {
  return std::bit_cast<std::array<double, 16>>(Access::scene_of(*this).world_transform(id_));
}

Bounds Object::bounds() const {
  const auto [min, max] = or_failure([this] { return world_bounds(Access::scene_of(*this), id_); });
  return {{min.x, min.y, min.z}, {max.x, max.y, max.z}};
}

Mesh Object::mesh() const {
  const pfl::Scene& scene = Access::scene_of(*this);
  return or_failure([&] {
    pfl::Mesh whole;
    visit_own_meshes(scene, id_, scene.world_transform(id_), [&](const pfl::Mesh& part, const Mat4& frame) {
      scene.budget().check_room(whole.byte_size() + part.byte_size(), 2, "a copy of this mesh");
      append_mesh(whole, part, frame);
    });
    return public_mesh(whole, scene.budget());
  });
}

}  // namespace pfl::api
