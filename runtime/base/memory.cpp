#include "runtime/base/memory.h"

#include <memory>

#include <sys/mman.h>

namespace pfl {

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (std::align(huge_page, huge_page, start, bytes)) ::madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
}

}  // namespace pfl
