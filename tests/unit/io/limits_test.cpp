// The limits of 4 GiB, tried on bytes that take no memory.
#include <catch2/catch.hpp>
#include <sys/mman.h>

#include "runtime/io/gltf/pack.h"
#include "runtime/io/json.h"

namespace pfl::test {
namespace {

using Catch::Contains;

constexpr std::size_t four_gib = std::size_t{1} << 32U;

/// Reading any of them is a crash, so a refusal that looked at the text first would fail the test.
class UnreadableBytes {
 public:
  UnreadableBytes() : start_(::mmap(nullptr, four_gib, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    REQUIRE(start_ != MAP_FAILED);
  }
  UnreadableBytes(const UnreadableBytes&) = delete;
  UnreadableBytes& operator=(const UnreadableBytes&) = delete;
  ~UnreadableBytes() { ::munmap(start_, four_gib); }

  std::string_view first(std::size_t count) const { return {static_cast<const char*>(start_), count}; }

 private:
  void* start_;
};

TEST_CASE("JSON of 4 GiB is refused unread, and a byte less needs only memory") {
  const UnreadableBytes text;
  const Budget budget;
  CHECK_THROWS_WITH(check_room_for_json(text.first(four_gib - 1), "a.json", budget), Contains("memory limit"));
  CHECK_THROWS_WITH(check_room_for_json(text.first(four_gib), "a.json", budget), Contains("limit of 4 GiB"));
  CHECK_THROWS_WITH(parse_json(text.first(four_gib), "a.json"), Contains("a.json: the text is larger"));
}

TEST_CASE("the largest .glb file is packed, and one word more is refused") {
  const UnreadableBytes data;
  const auto size_with = [&](std::size_t data_size) {
    gltf::Draft draft(nullptr);
    draft.add_view(data.first(data_size));
    std::size_t size = 0;
    for (const std::string_view piece : gltf::pack_glb(draft)) size += piece.size();
    return size;
  };
  const std::size_t largest = four_gib - 4;
  const std::size_t overhead = size_with(four_gib / 2) - four_gib / 2;
  CHECK(size_with(largest - overhead) == largest);
  CHECK_THROWS_WITH(size_with(largest - overhead + 1), Contains("cannot be larger than 4 GiB"));
}

}  // namespace
}  // namespace pfl::test
