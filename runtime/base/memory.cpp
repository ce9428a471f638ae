#include "runtime/base/memory.h"

#include <system_error>
#include <thread>

#include <sys/mman.h>
#include <unistd.h>

namespace pfl {

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  if (std::align(huge_page, huge_page, start, bytes)) ::madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
#endif
}

std::shared_ptr<void> warm_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  try {
    if (std::align(page, page, start, bytes))
      return std::make_shared<std::jthread>([=] { ::madvise(start, bytes - bytes % page, MADV_POPULATE_WRITE); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the pages then come when they are first used.
  }
#endif
  return nullptr;
}

}  // namespace pfl
