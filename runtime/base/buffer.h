// A large array of plain items that is written once, so that nothing is spent on clearing it.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "runtime/base/limits.h"
#include "runtime/base/memory.h"

namespace pfl {

template <typename T>
class Buffer {
 public:
  Buffer() = default;
  /// Charges the budget, which must outlive it. `what` names it in the message.
  Buffer(Budget& budget, std::size_t count, std::string_view what) {
    budget.charge(count, sizeof(T), what);
    items_ = {std::allocator<T>().allocate(count), Release{&budget, count}};
    prefer_huge_pages(data(), count * sizeof(T));
  }

  std::size_t size() const { return items_ ? items_.get_deleter().count : 0; }
  bool empty() const { return size() == 0; }
  T* data() { return items_.get(); }
  const T* data() const { return items_.get(); }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size(); }

 private:
  struct Release {
    Budget* budget;
    std::size_t count;

    void operator()(T* items) const {
      std::allocator<T>().deallocate(items, count);
      budget->refund(count * sizeof(T));
    }
  };

  std::unique_ptr<T, Release> items_;
};

}  // namespace pfl
