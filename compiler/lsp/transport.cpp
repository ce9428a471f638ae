#include "compiler/lsp/transport.h"

#include <array>
#include <cerrno>

#include <poll.h>
#include <unistd.h>

#include "runtime/base/error.h"
#include "runtime/base/text.h"

namespace pfl::lsp {
namespace {

/// A larger length is taken for a damaged header, as waiting for it would swallow all that follows.
constexpr std::int64_t max_body_bytes = 256 << 20;
constexpr int invalid_request = -32600;

std::string as_utf8(std::string_view text) {
  std::string valid;
  while (const auto bad = find_invalid_utf8(text)) {
    valid.append(text.substr(0, *bad)).append("\uFFFD");
    text.remove_prefix(*bad + 1);
  }
  return valid.append(text);
}

std::string without_lone_surrogates(std::string text) {
  const auto is_escape_from = [&](std::size_t at, std::int64_t first) {
    const std::string_view escape = std::string_view(text).substr(std::min(at, text.size()), 6);
    const auto unit = escape.size() == 6 && escape.starts_with("\\u") ? parse_int(escape.substr(2), 16) : std::nullopt;
    return unit >= first && unit < first + 0x400;
  };
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (is_escape_from(at, 0xd800) && is_escape_from(at + 6, 0xdc00)) {
      at += 6;
    } else if (is_escape_from(at, 0xd800) || is_escape_from(at, 0xdc00)) {
      text.replace(at + 2, 4, "fffd");
    }
  }
  return text;
}

}  // namespace

bool Transport::has_input(std::optional<std::chrono::milliseconds> patience) const {
  pollfd watched{input_, POLLIN, 0};
  return poll(&watched, 1, patience ? static_cast<int>(patience->count()) : -1) > 0;
}

std::vector<std::string> Transport::receive() {
  std::array<char, 1U << 16U> chunk{};
  const ssize_t count = read(input_, chunk.data(), chunk.size());
  if (count > 0) pending_.append(chunk.data(), static_cast<std::size_t>(count));
  is_closed_ |= count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
  std::vector<std::string> bodies;
  while (auto body = take_body()) bodies.push_back(std::move(*body));
  return bodies;
}

std::optional<std::string> Transport::take_body() {
  constexpr std::string_view field = "content-length:";
  while (!is_in_body_) {
    const std::size_t end = pending_.find('\n');
    if (end == std::string::npos) return std::nullopt;
    const std::string line = ascii_lower(trim(std::string_view(pending_).substr(0, end)));
    pending_.erase(0, end + 1);
    is_in_body_ = line.empty() && length_;
    // After a length that was too short, the rest of that body comes first.
    if (const std::size_t at = line.rfind(field); at != std::string::npos) {
      const auto length = parse_int(trim(std::string_view(line).substr(at + field.size())));
      if (length > max_body_bytes) {
        const Json::Object fault = {
            {"code", invalid_request},
            {"message", fmt::format("the message is larger than the limit of {} MiB", max_body_bytes >> 20)}};
        send({{"id", Json()}, {"error", fault}});
      }
      length_ =
          length && *length >= 0 && *length <= max_body_bytes ? std::optional<std::size_t>(*length) : std::nullopt;
    }
  }
  const std::size_t length = length_.value_or(0);
  if (pending_.size() < length) return std::nullopt;
  std::string body = pending_.substr(0, length);
  pending_.erase(0, length);
  length_.reset();
  is_in_body_ = false;
  return body;
}

void Transport::send(Json::Object message) {
  message.insert(message.begin(), {"jsonrpc", "2.0"});
  const std::string body = as_utf8(Json(std::move(message)).to_text());
  const std::string whole = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
  for (std::string_view rest = whole; !rest.empty();) {
    const ssize_t count = write(output_, rest.data(), rest.size());
    if (count >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd watched{output_, POLLOUT, 0};
      poll(&watched, 1, -1);
    } else if (errno != EINTR) {
      is_closed_ = true;
      return;
    }
  }
}

void Transport::notify(std::string_view method, Json parameters) {
  Json::Object message = {{"method", method}};
  message.emplace_back("params", std::move(parameters));
  send(std::move(message));
}

Json parse_message(std::string_view body) { return Json::parse(without_lone_surrogates(as_utf8(body)), "the message"); }

}  // namespace pfl::lsp
