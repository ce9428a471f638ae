#include "compiler/viewer/studio.h"

#include <algorithm>

#include "compiler/program/pipeline.h"
#include "runtime/base/hash.h"
#include "runtime/value/context.h"

namespace pfl::viewer {
namespace {

using std::chrono::milliseconds;

/// While a slider is dragged, a run that ends within this time is shown rather than cancelled.
constexpr milliseconds grace(500);
constexpr std::int64_t coarsest_level = 2;

/// Of what inference goes by.
std::uint64_t hash_of(const Catalog& catalog) {
  std::uint64_t hash = 0;
  for (const ClassFacts& facts : catalog.all()) {
    const Vec3 size = facts.usual_size.value_or(Vec3(0));
    hash = hash_combine(
        hash, hash_text(fmt::format("{} {} {} {} {}", facts.saved_name, facts.parent, size.x, size.y, size.z)));
    for (const std::string& word : facts.words) hash = hash_combine(hash, hash_text(word));
  }
  return hash;
}

std::vector<Diagnostic> all_of(std::initializer_list<const Diagnostics*> lists) {
  std::vector<Diagnostic> all;
  std::set<std::string> seen;
  for (const Diagnostics* list : lists)
    for (Diagnostic& message : list->in_reading_order())
      if (seen.insert(render(message)).second) all.push_back(std::move(message));
  std::ranges::stable_sort(all, {}, &Diagnostic::severity);
  return all;
}

}  // namespace

/// While it lasts, the studio can stop the budget's work.
class Studio::Stoppable {
 public:
  Stoppable(Studio& studio, Budget& budget, Clock::time_point from = Clock::time_point::max())
      : studio_(studio), budget_(budget) {
    const std::lock_guard lock(studio_.mutex_);
    studio_.running_[&budget_] = from;
    if (studio_.is_closed_) budget_.request_stop(StopReason::Interrupted);
  }
  Stoppable(const Stoppable&) = delete;
  Stoppable& operator=(const Stoppable&) = delete;
  ~Stoppable() {
    if (!is_released_) release();
  }

  /// Gives whether it was stopped. What the work has made can be used again afterwards.
  bool release() {
    const std::lock_guard lock(studio_.mutex_);
    const bool was_stopped = budget_.stop_flag() == StopReason::Interrupted;
    is_released_ = true;
    studio_.running_.erase(&budget_);
    budget_.request_stop(StopReason::None);
    return was_stopped;
  }

 private:
  Studio& studio_;
  Budget& budget_;
  bool is_released_ = false;
};

Studio::Studio(Project project) : project_(std::move(project)) {
  project_.compiling.files = &sources_;
  project_.compiling.tells_lines = true;
  wishes_ = {project_.running.seed, project_.running.settings};
  Json settings = Json::Object();
  for (const auto& [name, text] : wishes_.settings) settings.set(name, text);
  display_.wishes = Json::Object{{"seed", std::to_string(static_cast<std::int64_t>(wishes_.seed))},
                                 {"settings", std::move(settings)},
                                 {"overrides", Json::Array()},
                                 {"stack", Json::Array()}};
  if (!project_.runs_by_itself()) return;
  ask_for_run();
  worker_ = std::thread([this] { keep_working(); });
}

void Studio::close() {
  if (const std::lock_guard lock(mutex_); !std::exchange(is_closed_, true))
    for (const auto& [budget, from] : running_) budget->request_stop(StopReason::Interrupted);
  changed_.notify_all();
  if (worker_.joinable()) worker_.join();
}

Display Studio::display() const {
  const std::lock_guard lock(mutex_);
  return display_;
}

Display Studio::display_after(std::size_t revision, milliseconds wait) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, wait, [&] { return is_closed_ || display_.revision != revision; });
  return display_;
}

void Studio::announce() {
  ++display_.revision;
  changed_.notify_all();
}

void Studio::ask_for_run() {
  wants_run_ = display_.is_busy = true;
  announce();
}

void Studio::wish(const Json& wishes) {
  Wishes read = Wishes::from_json(wishes);
  if (!project_.runs_by_itself()) fail("this scene is made at the prompt");
  const std::lock_guard lock(mutex_);
  wishes_ = std::move(read);
  display_.wishes = wishes;
  ask_for_run();
}

void Studio::look_around() {
  const bool have_sources_changed = sources_.have_changed();
  const bool has_input_changed = inputs_.have_changed();
  const std::lock_guard lock(mutex_);
  if (have_sources_changed) {
    // They name places in the text as it was.
    wishes_.overrides.clear();
    display_.wishes.set("overrides", Json::Array());
    ++display_.script_revision;
  }
  sources_changed_ = sources_changed_ || have_sources_changed;
  input_changed_ = input_changed_ || has_input_changed;
  if (have_sources_changed || has_input_changed) ask_for_run();
  for (const auto& [budget, from] : running_)
    if (wants_run_ && Clock::now() >= from) budget->request_stop(StopReason::Interrupted);
}

void Studio::show(const Scene& scene) {
  auto exhibit = std::make_shared<const Exhibit>(scene, project_.limits, nullptr);
  const std::lock_guard lock(mutex_);
  display_.before = std::exchange(display_.scene, std::move(exhibit));
  ++display_.scene_revision;
  ++display_.before_revision;
  announce();
}

void Studio::keep_working() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return wants_run_ || is_closed_; });
    if (is_closed_) return;
    wants_run_ = false;
    const Wishes wishes = wishes_;
    const bool sources_changed = std::exchange(sources_changed_, false);
    const bool input_changed = std::exchange(input_changed_, false);
    lock.unlock();
    const Clock::time_point start = Clock::now();
    Diagnostics faults;
    try {
      const auto staging = produce(wishes, sources_changed, input_changed);
      const bool has_drafts = staging && staging->has_drafts();
      if (staging && shoot(staging, has_drafts, start) && has_drafts) shoot(staging, false, start);
    } catch (const std::exception&) {
      faults.error({}, as_error(std::current_exception()));
    }
    lock.lock();
    if (faults.error_count() > 0) display_.messages = faults.in_reading_order();
    display_.is_busy = wants_run_;
    announce();
  }
}

std::shared_ptr<const Compilation> Studio::compile(const Wishes& wishes, bool sources_changed) {
  auto made = std::make_shared<Compilation>(project_.limits);
  const bool has_text = attempt(made->budget, made->diagnostics, [&] {
    made->text = whole_script(project_, project_.read_script(sources_), wishes);
    return true;
  });
  if (!has_text) return made;
  if (compilation_ && compilation_->program && !sources_changed && compilation_->text == made->text)
    return compilation_;
  // Only a constant that never ends is worth stopping, as the next run needs much of the same code.
  Stoppable stoppable(*this, made->budget, Clock::now() + (6 * grace));
  made->program = Program::compile(ScriptSource{project_.script_path(), made->text}, project_.compiling, made->budget,
                                   made->diagnostics);
  if (stoppable.release() && !made->program) made->diagnostics = {};
  return made;
}

std::shared_ptr<const Staging> Studio::produce(const Wishes& wishes, bool sources_changed, bool input_changed) {
  if (input_changed) backdrop_.reset();
  compilation_ = compile(wishes, sources_changed);
  const Program* program = compilation_->program.get();
  if (program && project_.input && (sources_changed || !backdrop_))
    if (const std::uint64_t hash = hash_of(program->catalog()); std::exchange(catalog_hash_, hash) != hash)
      backdrop_.reset();
  if (program && !backdrop_) {
    auto loaded = std::make_shared<Backdrop>(project_.limits);
    const Stoppable stoppable(*this, loaded->budget);
    load_backdrop(project_, inputs_, *program, *loaded);
    untouched_input_ =
        project_.input ? std::make_shared<const Exhibit>(loaded->scene, project_.limits, loaded) : nullptr;
    backdrop_ = std::move(loaded);
  }

  const std::lock_guard lock(mutex_);
  if (program) display_.parameters = program->parameters();
  if (program && backdrop_->diagnostics.error_count() == 0)
    return std::make_shared<const Staging>(Staging{&project_, compilation_, backdrop_, wishes});
  display_.messages = program ? all_of({&backdrop_->diagnostics}) : all_of({&compilation_->diagnostics});
  display_.printed.clear();
  if (program) backdrop_.reset();
  return nullptr;
}

bool Studio::shoot(const std::shared_ptr<const Staging>& staging, bool is_draft, Clock::time_point start) {
  const bool follows_draft = staging->has_drafts() && !is_draft;
  // The browser needs the cores to show the draft, and the slider may not have come to rest.
  if (std::unique_lock lock(mutex_);
      follows_draft && changed_.wait_for(lock, grace, [this] { return wants_run_ || is_closed_; }))
    return false;
  Take take = staging->prepare();
  Stoppable stoppable(*this, take.scene->budget, Clock::now() + (follows_draft ? milliseconds(0) : grace));
  const WorldTile first{0, 0, project_.tile_size, coarsest_level};
  staging->run(take, is_draft, staging->is_endless() ? &first : nullptr);
  if (stoppable.release()) return false;

  const std::lock_guard lock(mutex_);
  display_.messages = all_of({&take.diagnostics, &compilation_->diagnostics, &backdrop_->diagnostics});
  display_.printed = take.printed;
  if (!take.scene->recipe->parameters.empty()) display_.values = take.scene->recipe->parameters;
  if (!take.is_success) return false;
  const std::shared_ptr<const Exhibit> before = take.before ? take.before : untouched_input_;
  if (std::exchange(display_.before, before) != before) ++display_.before_revision;
  display_.scene = take.scene;
  ++display_.scene_revision;
  display_.staging = staging;
  display_.is_draft = is_draft;
  display_.is_busy = is_draft || wants_run_;
  display_.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  tiles_.clear();
  announce();
  return true;
}

std::shared_ptr<const Exhibit> Studio::tile(const WorldTile& place) {
  constexpr std::size_t most_kept = 6;
  const std::array key{place.x, place.z, place.level};
  std::unique_lock lock(mutex_);
  const auto staging = display_.staging;
  if (!staging || !staging->is_endless()) fail("the script makes no endless world");
  for (const auto& [known, exhibit] : tiles_)
    if (known == key) return exhibit;
  lock.unlock();

  Take take = staging->prepare();
  Stoppable stoppable(*this, take.scene->budget, Clock::now());
  staging->run(take, false, &place);
  if (stoppable.release()) fail("the tile is no longer wanted");

  lock.lock();
  const bool is_current = display_.staging == staging;
  if (take.is_success) {
    if (is_current) tiles_.emplace_front(key, take.scene);
    if (tiles_.size() > most_kept) tiles_.pop_back();
    return take.scene;
  }
  if (is_current) {
    display_.messages = take.diagnostics.in_reading_order();
    display_.messages.front().notes.push_back({fmt::format("in the tile {},{}", place.x, place.z)});
    announce();
  }
  fail("the tile {},{} has failed", place.x, place.z);
}

}  // namespace pfl::viewer
