// A small HTTP server on the loopback address. Its library is loaded on first use, so that other runs start no slower.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace pfl::viewer {

struct Request {
  std::string method, path, body;
  /// Each gives nothing for a name that the request does not have.
  std::function<std::optional<std::string>(const char* name)> header, query;
};

struct Response {
  unsigned status = 200;
  std::string_view type = "application/json";
  std::string body;
};

class HttpServer {
 public:
  static constexpr std::size_t most_body_bytes = 1U << 20U;

  /// It is called on a thread for each connection, and must not throw.
  using Handler = std::function<Response(const Request&)>;

  /// A port of 0 is any that is free. Throws an Error if it cannot listen.
  HttpServer(int port, Handler handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  /// Waits for the handlers that are at work.
  ~HttpServer();

  int port() const { return port_; }
  /// Until then, requests wait.
  void start();

 private:
  Handler handler_;
  int socket_, port_ = 0;
  /// Stops when it is released.
  std::shared_ptr<void> daemon_;
};

}  // namespace pfl::viewer
