// Keeps the scene of a page up to date with its files and its wishes. All of it is safe on several threads.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <set>
#include <thread>

#include "compiler/viewer/staging.h"
#include "compiler/viewer/watched_files.h"

namespace pfl::viewer {

/// What the page shows at one time.
struct Display {
  /// Each grows whenever that changes: any of this, the scene, the one before, and the script's files.
  std::size_t revision = 1, scene_revision = 0, before_revision = 0, script_revision = 0;
  /// The last that were made without an error, or null.
  std::shared_ptr<const Exhibit> scene, before;
  /// What has made the scene. Null if it was handed in.
  std::shared_ptr<const Staging> staging;
  bool is_draft = false, is_busy = false;
  double seconds = 0;
  /// Of the last run, whether it has failed or not.
  std::vector<Diagnostic> messages;
  std::string printed;
  /// Of the last script that has compiled, and the last values that they had.
  std::vector<Parameter> parameters;
  Datum::Record values;
  /// As the page has sent them.
  Json wishes;
};

class Studio {
 public:
  explicit Studio(Project project);
  Studio(const Studio&) = delete;
  Studio& operator=(const Studio&) = delete;
  ~Studio() { close(); }

  const Project& project() const { return project_; }
  Display display() const;
  /// The same, once its revision is another than this, or after the wait.
  Display display_after(std::size_t revision, std::chrono::milliseconds wait) const;

  /// Starts a run in place of any that is under way. Throws an Error if these are no wishes.
  void wish(const Json& wishes);
  /// Call every few hundredths of a second. It notices files that have changed, and runs that have had their time.
  void look_around();
  /// For a studio that runs nothing by itself. The scene's budget must outlive it.
  void show(const Scene& scene);
  /// Of the endless world that is on display. Throws an Error if that fails.
  std::shared_ptr<const Exhibit> tile(const WorldTile& place);
  /// Stops all work, and ends all waiting.
  void close();

 private:
  using Clock = std::chrono::steady_clock;
  class Stoppable;

  /// Each of these needs the lock.
  void ask_for_run();
  void announce();

  void keep_working();
  /// Null after an error, which it has published.
  std::shared_ptr<const Staging> produce(const Wishes& wishes, bool sources_changed, bool input_changed);
  std::shared_ptr<const Compilation> compile(const Wishes& wishes, bool sources_changed);
  /// False if it has failed or was cancelled.
  bool shoot(const std::shared_ptr<const Staging>& staging, bool is_draft, Clock::time_point start);

  Project project_;
  WatchedFiles sources_, inputs_;

  /// Only the worker uses these.
  std::shared_ptr<const Compilation> compilation_;
  std::shared_ptr<const Backdrop> backdrop_;
  std::shared_ptr<const Exhibit> untouched_input_;
  std::uint64_t catalog_hash_ = 0;

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  Display display_;
  Wishes wishes_;
  bool is_closed_ = false, wants_run_ = false, sources_changed_ = true, input_changed_ = true;
  /// Of all work that is under way, each with the time from which a newer wish may stop it.
  std::map<Budget*, Clock::time_point> running_;
  /// The last few of `display_.staging`, so that a click need not make its tile again.
  std::deque<std::pair<std::array<std::int64_t, 3>, std::shared_ptr<const Exhibit>>> tiles_;
  std::thread worker_;
};

}  // namespace pfl::viewer
