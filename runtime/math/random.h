// Keyed random streams. A draw depends on the seed, on the names and identities on the way to it, and on how many
// draws the same stream has made: on nothing else. Changing a key here changes every user's scenes.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace pfl {

class RandomStreams {
 public:
  explicit RandomStreams(std::uint64_t seed);

  /// From 0 to just below 1.
  double draw();
  /// A key for something new in the current stream. Equal names are told apart by their order.
  std::uint64_t new_key(std::uint64_t name);
  /// The same in every stream.
  std::uint64_t shared_key() const { return streams_.front().key; }

  /// Starts the stream of a call, or of a loop over objects.
  void enter(std::uint64_t name);
  void leave() { --depth_; }
  /// Within the loop entered last, starts the stream of one object.
  void visit(std::uint64_t identity);
  /// The same for a loop that may come to an object twice, and must then draw anew.
  void revisit(std::uint64_t identity);

 private:
  using Counts = std::unordered_map<std::uint64_t, std::uint64_t>;

  struct Stream {
    std::uint64_t entry_key = 0, key = 0, draws = 0;
    Counts names, visits;
    /// Most visits draw nothing, so `revisit` leaves the counting to the first that needs the key.
    std::optional<std::uint64_t> uncounted_visit;

    void restart(std::uint64_t new_key);
  };

  Stream& current();

  /// Those from `depth_` on are kept for reuse.
  std::vector<Stream> streams_;
  std::size_t depth_ = 1;
};

}  // namespace pfl
