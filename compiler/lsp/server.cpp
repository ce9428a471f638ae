#include "compiler/lsp/server.h"

#include <algorithm>
#include <thread>

#include "compiler/lsp/problems.h"
#include "compiler/lsp/requests.h"
#include "compiler/program/pipeline.h"

namespace pfl::lsp {
namespace {

using namespace std::chrono_literals;
using Reported = Document::Reported;

/// How long the editor must be quiet before constants are computed.
constexpr auto quiet_time = 300ms;

enum class Fault : std::int32_t {
  Parse = -32700,
  InvalidRequest = -32600,
  UnknownMethod = -32601,
  InvalidParameters = -32602,
  Internal = -32603,
  NotInitialized = -32002,
  Cancelled = -32800,
  Failed = -32803,
};

struct Rejection : std::runtime_error {
  Rejection(Fault cause, const std::string& reason) : runtime_error(reason), fault(cause) {}
  Fault fault;
};

const std::map<std::string_view, Json (*)(const Request&)>& handlers() {
  static const std::map<std::string_view, Json (*)(const Request&)> all = {
      {"textDocument/completion", complete},
      {"completionItem/resolve", resolve_completion},
      {"textDocument/signatureHelp", help_with_signature},
      {"textDocument/hover", hover},
      {"textDocument/formatting", format},
      {"textDocument/codeAction", offer_fixes},
      {"textDocument/definition", find_definition},
      {"textDocument/references", find_references},
      {"textDocument/documentHighlight", highlight},
      {"textDocument/prepareRename", prepare_rename},
      {"textDocument/rename", rename},
      {"textDocument/documentSymbol", list_document_symbols},
      {"workspace/symbol", list_workspace_symbols},
      {"textDocument/semanticTokens/full", list_tokens},
      {"textDocument/semanticTokens/range", list_tokens},
  };
  return all;
}

Json capabilities(const Abilities& abilities) {
  constexpr int incremental = 2;
  using Object = Json::Object;
  return Object{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", Object{{"openClose", true}, {"change", incremental}, {"save", true}}},
      {"completionProvider", Object{{"triggerCharacters", Json::Array{".", "/", "\""}}, {"resolveProvider", true}}},
      {"signatureHelpProvider", Object{{"triggerCharacters", Json::Array{Json("("), Json(",")}}}},
      {"hoverProvider", true},
      {"documentFormattingProvider", true},
      {"codeActionProvider", abilities.takes_fixes},
      {"definitionProvider", true},
      {"referencesProvider", true},
      {"documentHighlightProvider", true},
      {"renameProvider", abilities.prepares_rename ? Json(Object{{"prepareProvider", true}}) : Json(true)},
      {"documentSymbolProvider", true},
      {"workspaceSymbolProvider", true},
      {"semanticTokensProvider", Object{{"legend", token_legend()}, {"full", true}, {"range", true}}},
      {"workspace", Object{{"workspaceFolders", Object{{"supported", true}, {"changeNotifications", true}}}}},
  };
}

class Server {
 public:
  Server(int input, int output, const Path& cache_folder) : transport_(input, output), workspace_(cache_folder) {}

  /// Messages come first, so that a burst of edits is checked once.
  bool run() {
    while (!has_exited_) {
      while (!transport_.is_closed() && transport_.has_input(0ms)) receive();
      if (!waiting_.empty()) {
        const Json message = std::move(waiting_.front());
        waiting_.pop_front();
        handle(message);
      } else if (transport_.is_closed()) {
        break;
      } else if (Document* changed = next_with(Reported::Nothing)) {
        log_failure([&] { problems_.report_checked(*changed); });
      } else if (Document* checked = next_with(Reported::Checked)) {
        if (!transport_.has_input(quiet_time)) log_failure([&] { problems_.report_computed(*checked); });
      } else {
        transport_.has_input(std::nullopt);
      }
    }
    return phase_ == Phase::ShutDown;
  }

 private:
  enum class Phase : std::uint8_t { Starting, Running, ShutDown };

  Document* next_with(Reported reported) const {
    for (const auto& document : workspace_.documents())
      if (phase_ == Phase::Running && document->reported == reported) return document.get();
    return nullptr;
  }

  void receive() {
    for (const std::string& body : transport_.receive()) {
      try {
        waiting_.push_back(parse_message(body));
      } catch (const Error& error) {
        refuse({}, Fault::Parse, error.what());
      }
    }
  }

  void refuse(const Json& id, Fault fault, std::string_view reason) {
    transport_.send({{"id", id}, {"error", Json::Object{{"code", static_cast<int>(fault)}, {"message", reason}}}});
  }

  template <typename Work>
  void log_failure(const Work& work) {
    constexpr int error = 1;
    try {
      work();
    } catch (const std::exception& failure) {
      transport_.notify("window/logMessage", Json::Object{{"type", error}, {"message", failure.what()}});
    }
  }

  void handle(const Json& message) {
    const Json& id = message["id"];
    const auto* method = message["method"].as<std::string>();
    const bool has_id = id.as<std::string>() || id.as<std::int64_t>();
    const auto has_member = [&](std::string_view key) {
      return std::ranges::count(message.members(), key, &Json::Member::first) > 0;
    };
    if (!method && (has_member("result") || has_member("error"))) return;
    if (!method || (has_member("id") && !has_id)) {
      refuse(has_id ? id : Json(), Fault::InvalidRequest, "this is no request or notification");
    } else if (has_id) {
      respond(id, *method, message["params"]);
    } else if (*method == "exit") {
      has_exited_ = true;
    } else if (phase_ == Phase::Running) {
      log_failure([&] { take_note(*method, message["params"]); });
    }
  }

  bool is_cancelled(const Json& id) const {
    return std::ranges::any_of(waiting_, [&](const Json& later) {
      return later["method"] == Json("$/cancelRequest") && later["params"]["id"] == id;
    });
  }

  void respond(const Json& id, const std::string& method, const Json& parameters) {
    try {
      Json::Object message = {{"id", id}};
      message.emplace_back("result", answer(id, method, parameters));
      transport_.send(std::move(message));
    } catch (const Rejection& rejection) {
      refuse(id, rejection.fault, rejection.what());
    } catch (const Refusal& refusal) {
      refuse(id, Fault::Failed, refusal.what());
    } catch (const Error& error) {
      refuse(id, Fault::InvalidParameters, error.what());
    } catch (const std::exception& failure) {
      refuse(id, Fault::Internal, failure.what());
    }
  }

  Json answer(const Json& id, const std::string& method, const Json& parameters) {
    if (phase_ == Phase::Starting && method == "initialize") return initialize(parameters);
    if (phase_ == Phase::Starting) throw Rejection(Fault::NotInitialized, "`initialize` must come first");
    if (phase_ == Phase::ShutDown) throw Rejection(Fault::InvalidRequest, "the server is shut down");
    if (method == "initialize") throw Rejection(Fault::InvalidRequest, "the server is initialized already");
    if (method == "shutdown") {
      phase_ = Phase::ShutDown;
      return {};
    }
    const auto handler = handlers().find(method);
    if (handler == handlers().end())
      throw Rejection(Fault::UnknownMethod, fmt::format("there is no method `{}`", method));
    if (is_cancelled(id)) throw Rejection(Fault::Cancelled, "the request was cancelled");
    const bool is_about_document = method.starts_with("textDocument/");
    Document* document = is_about_document ? workspace_.find(parameters["textDocument"].text("uri")) : nullptr;
    if (is_about_document && !document) return {};
    return handler->second({parameters, workspace_, abilities_, completions_, document});
  }

  Json initialize(const Json& parameters) {
    abilities_ = Abilities(parameters["capabilities"]);
    const std::span<const Json> folders = parameters["workspaceFolders"].items();
    for (const Json& folder : folders)
      if (const auto* uri = folder["uri"].as<std::string>()) workspace_.add_folder(*uri);
    if (const auto* root = parameters["rootUri"].as<std::string>(); root && folders.empty())
      workspace_.add_folder(*root);
    phase_ = Phase::Running;
    return Json::Object{{"capabilities", capabilities(abilities_)}, {"serverInfo", Json::Object{{"name", "pfl"}}}};
  }

  void ask_to_watch_files() {
    const Json watchers = Json::Array{Json(Json::Object{{"globPattern", "**/*.{pfl,pflm,csv,json}"}})};
    const Json registration = Json::Object{{"id", "files"},
                                           {"method", "workspace/didChangeWatchedFiles"},
                                           {"registerOptions", Json::Object{{"watchers", watchers}}}};
    Json parameters;
    parameters.edit("registrations").push(registration);
    transport_.send({{"id", "watch"}, {"method", "client/registerCapability"}, {"params", parameters}});
  }

  void take_note(const std::string& method, const Json& parameters) {
    const Json& about = parameters["textDocument"];
    const auto open_document = [&]() -> Document& {
      Document* document = workspace_.find(about.text("uri"));
      if (!document) fail("{} is not open", about.text("uri"));
      return *document;
    };
    if (method == "initialized" && abilities_.watches_files) {
      ask_to_watch_files();
    } else if (method == "textDocument/didOpen") {
      workspace_.open(about.text("uri"), about.text("text"), about["version"]);
    } else if (method == "textDocument/didChange") {
      workspace_.change(open_document(), parameters.list("contentChanges"), about["version"]);
    } else if (method == "textDocument/didSave") {
      // An editor that watches no files gets to see the changes of imports here.
      workspace_.change(open_document(), {}, open_document().version);
    } else if (method == "textDocument/didClose") {
      problems_.clear(open_document());
      workspace_.close(open_document());
    } else if (method == "workspace/didChangeWatchedFiles") {
      for (const Json& change : parameters.list("changes")) workspace_.touch(change.text("uri"));
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      for (const Json& folder : parameters["event"].list("removed")) workspace_.remove_folder(folder.text("uri"));
      for (const Json& folder : parameters["event"].list("added")) workspace_.add_folder(folder.text("uri"));
    }
  }

  Transport transport_;
  Abilities abilities_;
  Workspace workspace_;
  Problems problems_{workspace_, transport_, abilities_};
  std::vector<assist::Completion> completions_;
  std::deque<Json> waiting_;
  Phase phase_ = Phase::Starting;
  bool has_exited_ = false;
};

}  // namespace

bool serve(int input, int output, const Path& cache_folder, Diagnostics& diagnostics) {
  // The library's classes are parsed while the editor is still introducing itself.
  const std::jthread warm_up([] {
    Diagnostics ignored;
    attempt(Budget(), ignored, [] { return assist::Analysis({}).problems().empty(); });
  });
  return attempt(Budget(), diagnostics, [&] { return Server(input, output, cache_folder).run(); });
}

}  // namespace pfl::lsp
