#include "runtime/base/stack.h"

#include <exception>

#include <pthread.h>

#include "runtime/base/error.h"

namespace pfl {

void run_on_stack(std::size_t bytes, const std::function<void()>& work) {
  struct Job {
    const std::function<void()>* work;
    std::exception_ptr thrown;
  } job{&work};
  const auto start = [](void* argument) -> void* {
    auto* own = static_cast<Job*>(argument);
    try {
      (*own->work)();
    } catch (...) {
      own->thrown = std::current_exception();
    }
    return nullptr;
  };

  // std::thread cannot be given a stack size.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_t thread{};
  const int status = pthread_create(&thread, &attributes, start, &job);
  pthread_attr_destroy(&attributes);
  if (status != 0) fail("the system has no room for a stack of {} MiB", bytes >> 20U);
  pthread_join(thread, nullptr);
  if (job.thrown) std::rethrow_exception(job.thrown);
}

}  // namespace pfl
