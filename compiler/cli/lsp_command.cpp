// `pfl lsp`.
#include <csignal>

#include <unistd.h>

#include "compiler/cli/command.h"
#include "compiler/lsp/server.h"
#include "compiler/program/program.h"

namespace pfl::cli {
namespace {

class LspCommand final : public Command {
 public:
  LspCommand() : Command("lsp", "Serve an editor with the Language Server Protocol") {}

  void declare(Options& options) override {
    options.add_flag("--stdio", "Talk over standard input and output, as it always does", is_stdio_named_);
  }
  bool stays() const override { return true; }

  void perform(const Session& session) override {
    std::signal(SIGPIPE, SIG_IGN);
    // Whatever else is printed must not get into the protocol.
    const int output = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    if (!lsp::serve(STDIN_FILENO, output, default_cache_folder(), session.diagnostics) &&
        session.diagnostics.error_count() == 0)
      throw Error("the editor left without `shutdown`", "`pfl lsp` is for an editor to start");
  }

 private:
  bool is_stdio_named_ = false;
};

}  // namespace

std::unique_ptr<Command> make_lsp_command() { return std::make_unique<LspCommand>(); }

}  // namespace pfl::cli
