// Large allocations.
#pragma once

#include <cstddef>
#include <memory>

namespace pfl {

/// Asks the system to back this memory with huge pages. Touching tens of megabytes for the first time otherwise costs
/// more in page faults than the work that fills them. But a virtual machine that hands free memory back to its host can
/// take three times as long over huge pages, so longer work does better with `take_pages`.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Asks the system for this memory's pages at once, which is cheaper than a fault for each. Their content stays.
void take_pages(void* start, std::size_t bytes);

/// Has another thread take the pages. Dropping the result waits for that thread.
std::shared_ptr<void> warm_pages(void* start, std::size_t bytes);

/// For a vector or string that is about to be filled.
template <typename Container>
void reserve_large(Container& container, std::size_t count) {
  container.reserve(count);
  prefer_huge_pages(container.data(), container.capacity() * sizeof(*container.data()));
}

}  // namespace pfl
