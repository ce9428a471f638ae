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

void take_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_POPULATE_WRITE
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  if (std::align(page, page, start, bytes)) ::madvise(start, bytes - bytes % page, MADV_POPULATE_WRITE);
#endif
}

std::shared_ptr<void> warm_pages(void* start, std::size_t bytes) {
  try {
    return std::make_shared<std::jthread>([=] { take_pages(start, bytes); });
  } catch (const std::system_error&) {
    // The pages then come when they are first used.
    return nullptr;
  }
}

}  // namespace pfl
