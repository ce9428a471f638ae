// `pfl doc`, which runs none of the user's code.
#include <fmt/format.h>

#include "compiler/cli/listing.h"
#include "compiler/cli/manual_page.h"
#include "compiler/cli/shared_options.h"
#include "compiler/program/reference.h"
#include "runtime/io/json_tree.h"

namespace pfl::cli {
namespace {

std::string json_of(std::span<const ReferenceEntry> entries) {
  Json::Array all;
  for (const ReferenceEntry& entry : entries)
    all.emplace_back(Json::Object{{"topic", entry.topic},
                                  {"import", entry.module.empty() ? Json() : Json(entry.module)},
                                  {"signatures", Json::Array(entry.signatures.begin(), entry.signatures.end())},
                                  {"doc", entry.doc},
                                  {"example", entry.example},
                                  {"example_output", entry.example_output}});
  return Json(std::move(all)).to_text();
}

std::string text_of(std::span<const ReferenceEntry> entries) {
  std::string text;
  for (const ReferenceEntry& entry : entries) {
    text += fmt::format("{}{}\n    {}\n", text.empty() ? "" : "\n", fmt::join(entry.signatures, "\n"), entry.doc);
    if (!entry.module.empty()) text += fmt::format("    It needs `import {};`.\n", entry.module);
    if (!entry.example.empty()) text += fmt::format("    `{}` gives `{}`\n", entry.example, entry.example_output);
  }
  return text;
}

class DocCommand final : public Command {
 public:
  DocCommand() : Command("doc", "Write the reference of the standard library, of one name in it, or of a file") {}

  void declare(Options& options) override {
    options.add("subject", "", "A .pfl or .pflm file, or a name such as `moss` or `std.noise`",
                [this](const std::string& text) { subject_ = text; });
    options.add_flag("--man", "Write the manual page of the command line instead, in roff", wants_manual_page_);
    declare_modules(options, compiling_.modules);
    declare_common(options);
  }

  void validate() override {
    if (wants_manual_page_ && !subject_.empty())
      throw Error("--man takes no file or name", "the one page covers all commands");
  }

  void perform(const Session& session) override {
    if (wants_manual_page_) {
      session.console.print(manual_page());
      return;
    }
    if (names_a_file()) {
      show_synopsis(subject_, compiling_, as_json ? Listing::Json : Listing::Markdown, session);
      return;
    }
    const std::vector<ReferenceEntry> entries =
        subject_.empty() ? library_reference(session.diagnostics) : look_up(subject_, session.diagnostics);
    if (as_json) {
      session.console.report("entries", json_of(entries));
    } else {
      session.console.print(subject_.empty() ? as_markdown(entries) : text_of(entries));
    }
  }

 private:
  bool names_a_file() const {
    const Path path = subject_;
    return disk_files().is_file(path) || path.has_parent_path() ||
           (path.has_extension() && !subject_.starts_with("std."));
  }

  CompileOptions compiling_;
  std::string subject_;
  bool wants_manual_page_ = false;
};

}  // namespace

std::unique_ptr<Command> make_doc_command() { return std::make_unique<DocCommand>(); }

}  // namespace pfl::cli
