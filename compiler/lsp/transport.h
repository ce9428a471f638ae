// JSON-RPC messages with `Content-Length` headers, over two file descriptors.
#pragma once

#include <chrono>
#include <optional>

#include "runtime/io/json_tree.h"

namespace pfl::lsp {

class Transport {
 public:
  Transport(int input, int output) : input_(input), output_(output) {}

  /// Whether reading would not have to wait, as there are bytes or the input has ended. Without a time, it waits.
  bool has_input(std::optional<std::chrono::milliseconds> patience) const;
  /// Reads once, and returns the bodies that this completes. What is no header is skipped.
  std::vector<std::string> receive();
  bool is_closed() const { return is_closed_; }

  void send(Json::Object message);
  void notify(std::string_view method, Json parameters);

 private:
  std::optional<std::string> take_body();

  int input_, output_;
  std::string pending_;
  /// The length that a header has given, and whether the blank line after it has come.
  std::optional<std::size_t> length_;
  bool is_in_body_ = false, is_closed_ = false;
};

/// Half of a surrogate pair, and a byte that is not UTF-8, become U+FFFD. Throws an Error if it is still no JSON.
Json parse_message(std::string_view body);

}  // namespace pfl::lsp
