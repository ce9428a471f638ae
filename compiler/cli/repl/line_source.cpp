#include "compiler/cli/repl/line_source.h"

#include <array>

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

class PipeSource final : public LineSource {
 public:
  Line read(bool) override {
    while (!has_ended_ && waiting_.find('\n', next_) == std::string::npos) {
      if (!wait_for_input(-1)) return {Line::Kind::End};
      std::array<char, 4096> bytes{};
      const ssize_t count = ::read(STDIN_FILENO, bytes.data(), bytes.size());
      has_ended_ = count <= 0;
      waiting_.erase(0, std::exchange(next_, 0));
      if (count > 0) waiting_.append(bytes.data(), static_cast<std::size_t>(count));
    }
    if (next_ >= waiting_.size()) return {Line::Kind::End};
    std::string_view line = std::string_view(waiting_).substr(next_);
    line = line.substr(0, line.find('\n'));
    next_ += line.size() + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    return {Line::Kind::Text, std::string(without_byte_order_mark(line))};
  }

  bool has_more() const override { return next_ < waiting_.size() || wait_for_input(0); }
  void remember(const std::string&) override {}

 private:
  std::string waiting_;
  std::size_t next_ = 0;
  bool has_ended_ = false;
};

}  // namespace

std::unique_ptr<LineSource> make_pipe_source() { return std::make_unique<PipeSource>(); }

bool wait_for_input(int milliseconds) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return ::poll(&input, 1, milliseconds) > 0;
}

std::size_t terminal_width() {
  constexpr std::size_t usual = 80;
  winsize size{};
  return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual;
}

}  // namespace pfl::cli
