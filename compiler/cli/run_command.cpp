// `pfl run` and `pfl apply`, which differ only in where their program comes from.
#include <algorithm>

#include "compiler/cli/listing.h"
#include "compiler/cli/scene_job.h"
#include "runtime/base/text.h"

namespace pfl::cli {
namespace {

class RunCommand final : public Command {
 public:
  RunCommand() : Command("run", "Run a script, on an empty scene or on a file") {}

  void declare(Options& options) override {
    options.add("script", "", "The .pfl file", [this](const Path& path) { script_ = path; }).is_required = true;
    options.add("-i,--input", "FILE", "The scene to start from: .glb, .gltf, .obj, .geojson, or a heightmap",
                [this](const Path& path) { job_.input = path; });
    job_.declare_changes(options);
    declare_common(options);
  }

  void validate() override { job_.validate(); }
  bool stays() const override { return job_.watches; }
  void perform(const Session& session) override { job_.perform_or_watch(*this, ScriptSource{script_}, session); }

 private:
  SceneJob job_;
  Path script_;
};

class ApplyCommand final : public Command {
 public:
  ApplyCommand() : Command("apply", "Apply filters to a scene; with none, copy it") {}

  void declare(Options& options) override {
    job_.declare_input(options).is_required = false;
    options.add_flag("--list", "List the filters that -f can call, and apply none", lists_);
    options.add_list("-f,--filter", "CALL", "A call without its target, as 'jitter(angle = 8)'; may be repeated",
                     filters_);
    options
        .add("--variant", "NAME=CALL", "A filter that shows only in that variant of the materials; may be repeated",
             [this](const std::string& text) { add_variant(text); })
        .may_repeat = true;
    job_.declare_uses(options, "A script or module whose exports -f can call");
    job_.declare_changes(options);
    declare_common(options);
  }

  void validate() override {
    job_.validate();
    if (lists_ && (job_.has_output() || !filters_.empty() || !variants_.empty()))
      throw Error("--list applies nothing, so it takes no -f or -o", "run it by itself, or with --use");
    if (lists_) return;
    if (!job_.input) throw Error("input is required", "`pfl apply --help` lists what it takes");
    if (!job_.has_output() && !job_.compiler.dump) throw Error("-o is required", "it may name the input");
  }

  bool stays() const override { return job_.watches; }
  void perform(const Session& session) override {
    if (lists_) {
      show_filters(job_.calls().uses, job_.compiler.options, as_json ? Listing::Json : Listing::Text, session);
      return;
    }
    std::vector<std::string> calls = filters_;
    for (const Variant& variant : variants_) {
      calls.push_back(fmt::format(R"(start_variant("{}"))", variant.name));
      calls.insert(calls.end(), variant.filters.begin(), variant.filters.end());
    }
    job_.perform_or_watch(*this, job_.calls(std::move(calls)), session);
  }

 private:
  struct Variant {
    std::string name;
    std::vector<std::string> filters;
  };

  void add_variant(std::string_view text) {
    const std::size_t equals = text.find('=');
    const std::string label(trim(text.substr(0, equals)));
    if (equals == std::string_view::npos || label.empty() || label.find_first_of("(){}\"\\\r\n") != std::string::npos)
      fail("NAME=CALL, with no brackets, quotes or backslashes in the name");
    auto variant = std::ranges::find(variants_, label, &Variant::name);
    if (variant == variants_.end()) variant = variants_.insert(variant, {label});
    variant->filters.emplace_back(text.substr(equals + 1));
  }

  SceneJob job_;
  std::vector<std::string> filters_;
  std::vector<Variant> variants_;
  bool lists_ = false;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }
std::unique_ptr<Command> make_apply_command() { return std::make_unique<ApplyCommand>(); }

}  // namespace pfl::cli
