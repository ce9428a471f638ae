// Large allocations.
#pragma once

#include <cstddef>

namespace pfl {

/// Asks the system to back this memory with huge pages. Touching tens of megabytes for the first time otherwise costs
/// more in page faults than the work that fills them.
void prefer_huge_pages(void* start, std::size_t bytes);

/// For a vector or string that is about to be filled.
template <typename Container>
void reserve_large(Container& container, std::size_t count) {
  container.reserve(count);
  prefer_huge_pages(container.data(), container.capacity() * sizeof(*container.data()));
}

}  // namespace pfl
