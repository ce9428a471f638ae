#include "compiler/viewer/http.h"

#include <array>
#include <cerrno>

#include <dlfcn.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <unistd.h>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl::viewer {
namespace {

struct Microhttpd {
  template <typename Function>
  Function* find(const char* name) const {
    void* found = library ? ::dlsym(library, name) : nullptr;
    if (!found)
      throw Error(fmt::format("cannot load libmicrohttpd, which serves the page: {}", ::dlerror()),
                  "install it (on Debian, the package libmicrohttpd12)");
    return reinterpret_cast<Function*>(found);
  }

  void* library = ::dlopen("libmicrohttpd.so.12", RTLD_LAZY | RTLD_LOCAL);
  decltype(&MHD_start_daemon) start_daemon = find<decltype(MHD_start_daemon)>("MHD_start_daemon");
  decltype(&MHD_stop_daemon) stop_daemon = find<decltype(MHD_stop_daemon)>("MHD_stop_daemon");
  decltype(&MHD_lookup_connection_value) lookup_connection_value =
      find<decltype(MHD_lookup_connection_value)>("MHD_lookup_connection_value");
  decltype(&MHD_create_response_from_buffer) create_response_from_buffer =
      find<decltype(MHD_create_response_from_buffer)>("MHD_create_response_from_buffer");
  decltype(&MHD_add_response_header) add_response_header =
      find<decltype(MHD_add_response_header)>("MHD_add_response_header");
  decltype(&MHD_queue_response) queue_response = find<decltype(MHD_queue_response)>("MHD_queue_response");
  decltype(&MHD_destroy_response) destroy_response = find<decltype(MHD_destroy_response)>("MHD_destroy_response");
};

const Microhttpd& mhd() {
  static const Microhttpd functions;
  return functions;
}

/// The page may load nothing from elsewhere, no other page may embed it or its files, and its address stays secret.
/// The decoders of compressed meshes are WebAssembly in workers.
constexpr auto guarding_headers = std::to_array<std::pair<const char*, const char*>>({
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; style-src 'self'; "
     "img-src 'self' blob: data:; connect-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'; "
     "form-action 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
});

MHD_Result send(MHD_Connection* connection, Response response) {
  MHD_Response* made =
      mhd().create_response_from_buffer(response.body.size(), response.body.data(), MHD_RESPMEM_MUST_COPY);
  if (!made) return MHD_NO;
  mhd().add_response_header(made, "Content-Type", std::string(response.type).c_str());
  for (const auto& [name, value] : guarding_headers) mhd().add_response_header(made, name, value);
  const MHD_Result result = mhd().queue_response(connection, response.status, made);
  mhd().destroy_response(made);
  return result;
}

/// It is called once with the headers, then with each piece of the body, and then once more.
MHD_Result answer(void* handler, MHD_Connection* connection, const char* path, const char* method, const char*,
                  const char* piece, std::size_t* piece_size, void** state) {
  if (!*state) {
    *state = new std::string;
    return MHD_YES;
  }
  std::string& body = *static_cast<std::string*>(*state);
  if (*piece_size > 0) {
    if (body.size() <= HttpServer::most_body_bytes) body.append(piece, *piece_size);
    *piece_size = 0;
    return MHD_YES;
  }
  if (body.size() > HttpServer::most_body_bytes)
    return send(connection,
                {MHD_HTTP_CONTENT_TOO_LARGE, "text/plain",
                 fmt::format("the request is too large: the limit is {} MiB\n", HttpServer::most_body_bytes >> 20U)});
  const auto finder = [connection](MHD_ValueKind kind) {
    return [=](const char* name) {
      const char* value = mhd().lookup_connection_value(connection, kind, name);
      return value ? std::optional<std::string>(value) : std::nullopt;
    };
  };
  const Request request{method, path, std::move(body), finder(MHD_HEADER_KIND), finder(MHD_GET_ARGUMENT_KIND)};
  return send(connection, (*static_cast<HttpServer::Handler*>(handler))(request));
}

void forget(void*, MHD_Connection*, void** state, MHD_RequestTerminationCode) {
  delete static_cast<std::string*>(std::exchange(*state, nullptr));
}

}  // namespace

HttpServer::HttpServer(int port, Handler handler)
    : handler_(std::move(handler)), socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* general = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  const int yes = 1;
  if (::setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 || ::bind(socket_, general, size) != 0 ||
      ::listen(socket_, SOMAXCONN) != 0 || ::getsockname(socket_, general, &size) != 0) {
    const std::string reason = ascii_lower(std::generic_category().message(errno));
    ::close(socket_);
    throw Error(fmt::format("cannot listen on port {}: {}", port, reason), "--port 0 picks one that is free");
  }
  port_ = ntohs(address.sin_port);
}

void HttpServer::start() {
  constexpr unsigned most_connections = 128;
  constexpr unsigned idle_seconds = 120;
  MHD_Daemon* daemon = mhd().start_daemon(
      MHD_USE_THREAD_PER_CONNECTION | MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, nullptr, nullptr, answer,
      &handler_, MHD_OPTION_LISTEN_SOCKET, socket_, MHD_OPTION_NOTIFY_COMPLETED, forget, nullptr,
      MHD_OPTION_CONNECTION_LIMIT, most_connections, MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, MHD_OPTION_END);
  if (!daemon) fail("cannot start the server for the page");
  daemon_ = std::shared_ptr<MHD_Daemon>(daemon, mhd().stop_daemon);
}

HttpServer::~HttpServer() {
  // The daemon closes the socket.
  if (!daemon_) ::close(socket_);
}

}  // namespace pfl::viewer
