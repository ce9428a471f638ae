#include "compiler/viewer/viewer.h"

#include <sys/random.h>

#include "runtime/base/text.h"
#include "runtime/value/context.h"

namespace pfl::viewer {
namespace {

std::string new_token() {
  std::array<std::uint64_t, 2> bits{};
  if (::getrandom(bits.data(), sizeof bits, 0) != sizeof bits)
    fail("the system gives no random numbers for the page's address");
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

/// In a time that does not tell how much of it was right.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= static_cast<unsigned char>(text[i] ^ secret[i]);
  return difference == 0;
}

}  // namespace

Viewer::Viewer(Project project, int port)
    : root_("/" + new_token() + "/"),
      studio_(std::move(project)),
      server_(port, [this](const Request& request) { return answer(request); }) {
  server_.start();
}

std::string Viewer::address() const { return fmt::format("http://127.0.0.1:{}{}", server_.port(), root_); }

bool Viewer::is_from_own_page(const Request& request) const {
  // Another site can make its own name lead here, but cannot keep that name out of Host.
  const std::string host = request.header("Host").value_or("");
  const std::string port = server_.port() == 80 ? "" : fmt::format(":{}", server_.port());
  const std::optional<std::string> origin = request.header("Origin");
  return (host == "127.0.0.1" + port || host == "localhost" + port) && (!origin || *origin == "http://" + host) &&
         starts_with_secret(request.path, root_);
}

Response Viewer::answer(const Request& request) noexcept {
  try {
    if (!is_from_own_page(request)) return {403, "text/plain", "open the address that PFL has printed\n"};
    return routes_.answer(request, std::string_view(request.path).substr(root_.size()));
  } catch (const std::exception&) {
    const Error error = as_error(std::current_exception());
    return {
        .status = 400,
        .body = Json(Json::Object{{"error", printable(error.what())}, {"hint", printable(error.hint())}}).to_text()};
  }
}

}  // namespace pfl::viewer
