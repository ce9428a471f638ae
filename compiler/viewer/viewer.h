// A studio with its page. It answers nothing but that page: see docs/viewer.md.
#pragma once

#include "compiler/viewer/routes.h"

namespace pfl::viewer {

class Viewer {
 public:
  /// A port of 0 is any that is free. Throws an Error if it cannot listen.
  Viewer(Project project, int port);
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;
  ~Viewer() { studio_.close(); }

  /// With its secret.
  std::string address() const;
  Studio& studio() { return studio_; }

 private:
  bool is_from_own_page(const Request& request) const;
  Response answer(const Request& request) noexcept;

  /// As `/TOKEN/`.
  std::string root_;
  Studio studio_;
  Routes routes_{studio_};
  HttpServer server_;
};

}  // namespace pfl::viewer
