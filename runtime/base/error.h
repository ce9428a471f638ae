// The two kinds of failure: a fault in what the user gave, and a fault in PFL itself.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace pfl {

/// A fault in a script or an input, or a limit passed. The message is lower case and has no full stop.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {}) : runtime_error(message), hint_(std::move(hint)) {}

  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

/// A broken invariant.
class InternalError : public std::logic_error {
 public:
  using logic_error::logic_error;
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace pfl
