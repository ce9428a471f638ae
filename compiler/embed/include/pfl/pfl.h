// PFL for programs that embed it. This is the whole public interface; docs/embedding.md is its manual.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace pfl::api {

namespace detail {
struct Access;
}  // namespace detail

/// Such as "0.1.0".
std::string_view version();

// ---- Messages

/// Lines and columns count from 1, and columns count characters.
struct Place {
  std::string file;
  std::size_t line = 0, column = 0;
};

struct Diagnostic {
  struct Note {
    std::string message;
    std::optional<Place> place;
  };

  bool is_error = true;
  std::string message, hint;
  std::optional<Place> place;
  /// Such as the calls that led there.
  std::vector<Note> notes;
  /// All of it, as the `pfl` program shows it.
  std::string text;
};

/// What this library throws. `what()` is the text of all its errors.
class Failure : public std::runtime_error {
 public:
  explicit Failure(std::vector<Diagnostic> errors, bool was_cancelled = false);

  /// Never empty.
  const std::vector<Diagnostic>& errors() const { return *errors_; }
  bool was_cancelled() const { return was_cancelled_; }

 private:
  std::shared_ptr<const std::vector<Diagnostic>> errors_;
  bool was_cancelled_;
};

// ---- Control of long calls

/// As the `--max-…` flags of the `pfl` program.
struct Limits {
  std::optional<double> max_seconds{};
  std::size_t max_memory_mib = 4096;
  std::int64_t max_depth = 10'000;
  std::size_t max_objects = 10'000'000;
  std::size_t max_symbols = 100'000'000;
  /// 0 for one on each core. No result depends on it.
  unsigned threads = 0;
};

struct Progress {
  /// Such as "compiling" or "baking". Empty if no call is under way.
  std::string task;
  /// Of that task, from 0 to 1, if it is known.
  std::optional<double> share;
};

/// Lets any thread watch and cancel the calls that are given it.
class Monitor {
 public:
  Monitor();
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor();

  /// For good: later calls that are given this monitor fail too.
  void cancel();
  Progress progress() const;

 private:
  friend detail::Access;
  struct State;
  std::unique_ptr<State> state_;
};

/// What each call that can take long is given.
struct Job {
  Limits limits{};
  /// It must outlive the call.
  Monitor* monitor = nullptr;
  /// Gets each warning, on the caller's thread, when the work has ended.
  std::function<void(const Diagnostic&)> warn{};
};

// ---- Scenes

struct Vec2 {
  double x = 0, y = 0;
};

/// In metres, with y up.
struct Vec3 {
  double x = 0, y = 0, z = 0;
};

struct Vec4 {
  double x = 0, y = 0, z = 0, w = 0;
};

/// Linear.
struct Color {
  double r = 0, g = 0, b = 0, a = 1;
};

struct Bounds {
  Vec3 min, max;
};

/// Each of `normals`, `uvs` and `colors` is empty or as long as `positions`. Without normals, faces are flat.
struct Mesh {
  std::vector<Vec3> positions{};
  /// Anticlockwise when seen from outside.
  std::vector<std::array<std::uint32_t, 3>> triangles{};
  std::vector<Vec3> normals{};
  std::vector<Vec2> uvs{};
  std::vector<Color> colors{};
};

/// A view of an object, which is valid until its scene is changed or destroyed. All of it is in world space.
class Object {
 public:
  std::string name() const;
  /// "Object", unless a script gave it a class or has needed the classes to be inferred.
  std::string class_name() const;
  /// The root has none.
  std::optional<Object> parent() const;
  /// With the parts and groups that inference has found.
  std::vector<Object> children() const;
  /// Column by column, as in glTF.
  std::array<double, 16> transform() const;
  /// Of it and all below it.
  Bounds bounds() const;
  /// Its own triangles, without those of its children.
  Mesh mesh() const;

  bool operator==(const Object&) const = default;

 private:
  friend detail::Access;
  Object(const void* scene, std::uint32_t id) : scene_(scene), id_(id) {}

  const void* scene_;
  std::uint32_t id_;
};

/// For one thread at a time.
class Scene {
 public:
  /// An empty one.
  Scene();
  Scene(Scene&& other) noexcept;
  Scene& operator=(Scene&& other) noexcept;
  ~Scene();

  /// A .glb, .gltf or .obj file, with the files that it names.
  static Scene load(const std::filesystem::path& path, const Job& job = {});
  /// What such a file holds. `name` is for messages, and must end in .obj for OBJ. No file is read.
  static Scene from_bytes(std::string_view bytes, const std::string& name = "scene.glb", const Job& job = {});

  /// As .glb, .gltf, .obj or .svg. Writes the file and its side files, or nothing.
  void save(const std::filesystem::path& path, const Job& job = {}) const;
  /// As .glb.
  std::string to_bytes(const Job& job = {}) const;

  /// What scripts call `scene`.
  Object root() const;
  /// All below the root, parents first.
  std::vector<Object> objects() const;

 private:
  friend detail::Access;
  struct State;
  std::unique_ptr<State> state_;
};

// ---- The host's building blocks

/// Not part of the interface: how a lambda's types and values reach the library.
namespace detail {

enum class Kind : std::uint8_t {
  Void,
  Bool,
  Int,
  Float,
  String,
  Vec2,
  Vec3,
  Vec4,
  Color,
  Object,
  Mesh,
  List,
  Optional
};

struct Type {
  Kind kind;
  const Type* item = nullptr;
  /// Of an integer.
  std::int64_t least = 0, most = 0;
};

/// An optional is nothing, or its value.
struct Value {
  std::variant<std::monostate, bool, std::int64_t, double, std::string, Vec2, Vec3, Vec4, Color, Object,
               std::shared_ptr<Mesh>, std::vector<Value>>
      data{};
};

struct Block {
  std::vector<const Type*> parameters;
  const Type* result;
  std::function<Value(std::vector<Value>&)> call;
};

template <typename T>
struct Convert {
  static_assert(!std::is_same_v<T, T>,
                "a block takes and gives only bool, numbers, strings, Vec2, Vec3, Vec4, Color, Object, Mesh, and "
                "std::vector and std::optional of those");
};

template <typename T, Kind Which, typename Stored = T>
struct Direct {
  static constexpr Type type{Which};
  static T from(Value& value) { return static_cast<T>(std::move(std::get<Stored>(value.data))); }
  static Value to(T value) { return {static_cast<Stored>(std::move(value))}; }
};

template <>
struct Convert<void> {
  static constexpr Type type{Kind::Void};
};
template <>
struct Convert<bool> : Direct<bool, Kind::Bool> {};
template <>
struct Convert<double> : Direct<double, Kind::Float> {};
template <>
struct Convert<float> : Direct<float, Kind::Float, double> {};
template <>
struct Convert<std::string> : Direct<std::string, Kind::String> {};
template <>
struct Convert<std::string_view> : Direct<std::string_view, Kind::String, std::string> {};
template <>
struct Convert<Vec2> : Direct<Vec2, Kind::Vec2> {};
template <>
struct Convert<Vec3> : Direct<Vec3, Kind::Vec3> {};
template <>
struct Convert<Vec4> : Direct<Vec4, Kind::Vec4> {};
template <>
struct Convert<Color> : Direct<Color, Kind::Color> {};
template <>
struct Convert<Object> : Direct<Object, Kind::Object> {};

template <>
struct Convert<const char*> {
  static constexpr Type type{Kind::String};
  static const char* from(Value& value) { return std::get<std::string>(value.data).c_str(); }
  static Value to(const char* text) { return {text ? std::string(text) : throw std::invalid_argument("gave no text")}; }
};

template <typename T>
  requires std::is_integral_v<T>
struct Convert<T> : Direct<T, Kind::Int, std::int64_t> {
  static constexpr auto most = static_cast<T>(std::min<std::uint64_t>(std::numeric_limits<T>::max(), INT64_MAX));
  static constexpr Type type{Kind::Int, nullptr, std::numeric_limits<T>::min(), most};
  static Value to(T value) {
    if (value > most) throw std::out_of_range(std::to_string(value) + " is too large for an int");
    return {static_cast<std::int64_t>(value)};
  }
};

template <>
struct Convert<Mesh> {
  static constexpr Type type{Kind::Mesh};
  static Mesh from(Value& value) { return std::move(*std::get<std::shared_ptr<Mesh>>(value.data)); }
  static Value to(Mesh mesh) { return {std::make_shared<Mesh>(std::move(mesh))}; }
};

template <typename T>
struct Convert<std::vector<T>> {
  static constexpr Type type{Kind::List, &Convert<T>::type};
  static std::vector<T> from(Value& value) {
    std::vector<T> items;
    for (Value& item : std::get<std::vector<Value>>(value.data)) items.push_back(Convert<T>::from(item));
    return items;
  }
  static Value to(std::vector<T> items) {  // NOLINT(performance-unnecessary-value-param): meshes are moved out.
    std::vector<Value> values;
    values.reserve(items.size());
    for (auto&& item : items) values.push_back(Convert<T>::to(std::move(item)));
    return {std::move(values)};
  }
};

template <typename T>
struct Convert<std::optional<T>> {
  static constexpr Type type{Kind::Optional, &Convert<T>::type};
  static std::optional<T> from(Value& value) {
    return value.data.index() == 0 ? std::nullopt : std::optional<T>(Convert<T>::from(value));
  }
  static Value to(std::optional<T> value) { return value ? Convert<T>::to(std::move(*value)) : Value{}; }
};

template <typename Result, typename... Parameters>
Block block_of(std::function<Result(Parameters...)> body) {
  using Out = Convert<std::remove_cvref_t<Result>>;
  const auto call = [body = std::move(body)](std::vector<Value>& values) {
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      if constexpr (std::is_void_v<Result>) {
        body(Convert<std::remove_cvref_t<Parameters>>::from(values[Index])...);
        return Value{};
      } else {
        return Out::to(body(Convert<std::remove_cvref_t<Parameters>>::from(values[Index])...));
      }
    }(std::index_sequence_for<Parameters...>());
  };
  return {{&Convert<std::remove_cvref_t<Parameters>>::type...}, &Out::type, call};
}

}  // namespace detail

/// Functions of the host that scripts call as they call builtins. A program keeps those that it was compiled with.
class Blocks {
 public:
  /// `signature` names it and its parameters, as in "depth_at(place, tide = 0)"; their types are those of `body`.
  /// These blocks are called one at a time, by all runs together, and never for a constant.
  template <typename Body>
  void add(std::string_view signature, std::string_view doc, Body body) {
    add_block(signature, doc, detail::block_of(std::function(std::move(body))), false);
  }
  /// For a body that changes nothing, and whose result depends only on its arguments. Constants may call it, and many
  /// threads at once.
  template <typename Body>
  void add_pure(std::string_view signature, std::string_view doc, Body body) {
    add_block(signature, doc, detail::block_of(std::function(std::move(body))), true);
  }

  /// In Markdown, as `pfl doc` lists the library.
  std::string reference() const;

 private:
  friend detail::Access;
  void add_block(std::string_view signature, std::string_view doc, detail::Block block, bool is_pure);

  struct State;
  std::shared_ptr<const State> state_;
};

// ---- Programs

enum class Engine : std::uint8_t { Jit, Interpreter };

struct CompileOptions {
  Blocks blocks{};
  Engine engine = Engine::Jit;
  /// Where machine code is kept between processes. If empty, it is not.
  std::filesystem::path cache_folder{};
  /// As the flags `--module-path` and `--allow-read`.
  std::vector<std::filesystem::path> module_path{}, allow_read{};
};

struct ApplyOptions {
  std::uint64_t seed = 0;
  /// The name of a `param`, and its value as `--set` takes it.
  std::vector<std::pair<std::string, std::string>> params{};
  /// As the flags `--only`, `--except`, `--map`, `--scale` and `--density`.
  std::vector<std::string> only{}, except{};
  std::optional<std::filesystem::path> map{};
  std::optional<double> scale{};
  double density = 128;
  /// Gets what the script prints, in whole lines, on a thread of the run. What it throws fails the run.
  std::function<void(std::string_view text)> print{};
  /// Gets each picture that the script saves, on the caller's thread, once the run has succeeded. Without it, a script
  /// cannot save any.
  std::function<void(const std::filesystem::path& path, std::string_view bytes)> save_file{};
};

/// Compiled code. Copies share it, and any number of threads may apply it at once, each to a scene of its own.
class Program {
 public:
  static Program from_file(const std::filesystem::path& script, const CompileOptions& options = {},
                           const Job& job = {});
  /// `name` is for messages, and the script's imports and files are found from its folder.
  static Program from_text(std::string_view script, const std::filesystem::path& name = "script.pfl",
                           const CompileOptions& options = {}, const Job& job = {});
  /// As `pfl apply`: calls such as "age(years = 60)", and the scripts and modules whose filters they may name.
  static Program from_filters(const std::vector<std::string>& calls,
                              const std::vector<std::filesystem::path>& uses = {}, const CompileOptions& options = {},
                              const Job& job = {});

  /// If it throws, the scene is as it was.
  void apply(Scene& scene, const ApplyOptions& options = {}, const Job& job = {}) const;

 private:
  friend detail::Access;
  struct State;
  explicit Program(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace pfl::api
