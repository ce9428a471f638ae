#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "compiler/lsp/server.h"
#include "compiler/module/container.h"
#include "compiler/program/pipeline.h"
#include "compiler/syntax/format.h"
#include "runtime/base/text.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/trial.h"
#include "tests/unit/scratch_folder.h"

namespace pfl::fuzz {
namespace {

void put_number(std::string& bytes, std::size_t offset, std::size_t width, std::uint64_t number) {
  for (std::size_t i = 0; i < width; ++i) bytes[offset + i] = static_cast<char>(number >> (8 * i));
}

/// docs/modules.md has the layout. The manifest is taken to end with its list of files.
std::string with_right_frame(std::string bytes) {
  constexpr std::size_t header = 28;
  constexpr std::size_t checksum = 4;
  const std::size_t end = bytes.find("}]}");
  if (end == std::string::npos || end < header || bytes.size() < end + 3 + checksum) return bytes;
  put_number(bytes, 12, 8, bytes.size());
  put_number(bytes, 20, 8, end + 3 - header);
  const std::size_t summed = bytes.size() - checksum;
  put_number(bytes, summed, checksum, crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), summed));
  return bytes;
}

void compile_and_run(Trial& trial, std::string script) {
  const std::unique_ptr<Program> program = trial.compile(std::move(script));
  Scene scene(trial.budget);
  if (program && run(*program, scene)) trial.save_and_load(scene, "out.glb");
}

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) : descriptor_(memfd_create("messages", 0)) {
    if (pwrite(descriptor_, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) throw InternalError("no memory file");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::string bytes() const {
    std::string all(static_cast<std::size_t>(lseek(descriptor_, 0, SEEK_END)), '\0');
    if (pread(descriptor_, all.data(), all.size(), 0) != std::ssize(all)) throw InternalError("no memory file");
    return all;
  }

 private:
  int descriptor_;
};

}  // namespace

void read_source(std::string_view input) {
  Trial trial;
  accepts([&](Diagnostics& diagnostics) {
    attempt(trial.budget, diagnostics, [&] { return format_source({"script.pfl", input}, diagnostics).has_value(); });
  });
  compile_and_run(trial, std::string(input));
}

void read_module(std::string_view input) {
  for (const std::string& bytes : {std::string(input), with_right_frame(std::string(input))}) {
    Trial trial;
    trial.files.add("input.pflm", bytes);
    if (accepts([&](Diagnostics&) { open_module(trial.files, "input.pflm", trial.budget); }))
      compile_and_run(trial, R"(import "input.pflm"; demo(scene);)");
  }
}

void read_messages(std::string_view input) {
  static const test::ScratchFolder cache;
  std::string stream;
  while (!input.empty()) {
    const std::string_view line = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(line.size() + 1, input.size()));
    stream += line.starts_with('!') ? fmt::format("{}\n", line.substr(1))
                                    : fmt::format("Content-Length: {}\r\n\r\n{}", line.size(), line);
  }
  const MemoryFile sent(stream);
  const MemoryFile answers("");
  accepts([&](Diagnostics& diagnostics) {
    lsp::serve(sent.descriptor(), answers.descriptor(), cache.path(), diagnostics);
  });
  const std::string text = answers.bytes();
  if (find_invalid_utf8(text)) throw InternalError("an answer is not UTF-8");
  for (const std::string_view sign : {R"("code":-32603)", R"("message":"internal error)"})
    if (const std::size_t at = text.find(sign); at != std::string::npos) throw InternalError(text.substr(at, 120));
}

}  // namespace pfl::fuzz
