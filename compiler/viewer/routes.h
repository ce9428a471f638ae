// What the page can ask for, and do.
#pragma once

#include "compiler/viewer/http.h"
#include "compiler/viewer/studio.h"

namespace pfl::viewer {

class Routes {
 public:
  explicit Routes(Studio& studio) : studio_(studio) {}

  /// `name` is the request's path after the token. It may throw an Error, which the page then shows.
  Response answer(const Request& request, std::string_view name);

 private:
  std::optional<Response> get(const Request& request, std::string_view name);
  std::optional<Json> post(const Json& body, std::string_view name);

  Json graph(const Request& request);
  Json object(const Json& body);
  void edit(const Json& body);
  void undo();
  void correct_class(const Json& body);
  Json save(const Json& body);

  Studio& studio_;
  /// Held while a file is changed, and for the members below.
  std::mutex mutex_;
  /// The only other files that have graphs: those that a block has offered to open.
  std::set<std::string> openable_;
  /// The script before and after each edit.
  std::vector<std::pair<std::string, std::string>> edits_;
};

}  // namespace pfl::viewer
