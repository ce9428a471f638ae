#include "compiler/program/profiled_run.h"

#include <algorithm>

namespace pfl {
namespace {

using Site = Profiler::Site;

constexpr Site script_site = 0;

ProfiledRun& run_of(Machine* machine) {
  return *static_cast<ProfiledRun*>(static_cast<RunContext&>(Context::of(machine)).shared.profiler);
}

/// Runs `work`, which tells whether it succeeded, within a site.
bool within(Context& context, Site site, bool counts_as_call, const auto& work) {
  Profiler::Stack* stack = nullptr;
  if (!context.guard([&] { (stack = &run_of(&context).stack())->enter(site, counts_as_call); })) return false;
  const std::size_t depth = stack->depth() - 1;
  const bool succeeded = work();
  stack->return_to(depth);
  return succeeded;
}

bool call_builtin(Machine* machine, std::uint32_t call, const Slot* arguments, Slot* results) {
  return run_of(machine).lowered.tables.native_functions[call](machine, call, arguments, results);
}

bool enter_stream(Machine* machine, std::uint32_t call, const Slot* arguments, Slot* results) noexcept {
  ProfiledRun& run = run_of(machine);
  const std::optional<Site> filter = run.sites.filters[call];
  return Context::of(machine).guard([&] { filter ? run.stack().enter(*filter) : run.stack().enter_query(); }) &&
         call_builtin(machine, call, arguments, results);
}

bool leave_stream(Machine* machine, std::uint32_t call, const Slot* arguments, Slot* results) noexcept {
  run_of(machine).stack().leave_query_or_filter();
  return call_builtin(machine, call, arguments, results);
}

/// Where among its slots a builtin takes the generator that it derives.
std::optional<std::size_t> find_generator(const NativeCall& call) {
  if (!call.needs_run || call.name.starts_with('$')) return std::nullopt;
  for (std::size_t slot = 0; const Type* type : call.parameters) {
    if (type->name == "Generator" && !type->fields.empty() && type->fields[0].is_hidden()) return slot;
    slot += type->width();
  }
  return std::nullopt;
}

bool derive(Machine* machine, std::uint32_t call, const Slot* arguments, Slot* results) noexcept {
  const ProfiledRun& run = run_of(machine);
  const Slot& generator = arguments[find_generator(run.lowered.tables.native_calls[call]).value_or(0)];
  return within(Context::of(machine), run.sites.generators[static_cast<std::size_t>(generator.integer)], true,
                [&] { return call_builtin(machine, call, arguments, results); });
}

double seconds(Profiler::Clock::duration time) { return std::chrono::duration<double>(time).count(); }

}  // namespace

ProfileSites::ProfileSites(const LoweredProgram& program)
    : filters(program.tables.native_calls.size()), rules(program.module.functions.size()) {
  const auto add = [this](std::string_view kind, std::string name, const Span& span) {
    rows.push_back({kind, std::move(name), span.file->name(), span.file->line_of(span.begin)});
    return static_cast<Site>(rows.size() - 1);
  };
  add("script", "", {program.script});
  for (ir::FunctionId id = 0; id < program.module.functions.size(); ++id) {
    const ir::Function& function = program.module.functions[id];
    if (function.provenance.role != ir::Provenance::Role::Filter) continue;
    const auto first = std::ranges::find(function.blocks[0].instructions, ir::Op::CallNative, &ir::Instruction::op);
    filters[first->index] = add("filter", function.name, program.routines[id].function->span);
  }
  for (std::size_t index = 0; const GeneratorTable& table : program.tables.generators) {
    generators.push_back(add(table.kind == GeneratorTable::Kind::LSystem ? "lsystem" : "grammar", table.name,
                             program.routines[program.first_rules[index++]].function->span));
    for (const Production& production : table.productions) {
      const Site site = add("rule", table.name + "." + table.symbols[production.predecessor].name,
                            program.tables.places[production.place].span);
      if (production.guard) rules[*production.guard] = {site, !production.body};
      if (production.body) rules[*production.body] = {site, true};
    }
  }
  rules[program.module.entry] = {script_site, true};
}

ProfiledRun::ProfiledRun(const LoweredProgram& program, ProfileSites program_sites)
    : Profiler(program_sites.rows.size()), lowered(program), sites(std::move(program_sites)), tables_(program.tables) {
  for (std::size_t i = 0; i < tables_.native_calls.size(); ++i) {
    const NativeCall& native = tables_.native_calls[i];
    if (native.name == "$enter") tables_.native_functions[i] = enter_stream;
    if (native.name == "$leave") tables_.native_functions[i] = leave_stream;
    if (find_generator(native)) tables_.native_functions[i] = derive;
  }
}

bool ProfiledRun::call(Context& context, std::uint32_t function, const Slot* arguments, Slot* results) const {
  const auto work = [&] { return engine_->call(context, function, arguments, results); };
  const std::optional<ProfileSites::Rule>& rule = sites.rules[function];
  return rule ? within(context, rule->site, rule->counts_as_call, work) : work();
}

bool ProfiledRun::call_batch(Context& context, Closure* closure, BatchWidths widths, std::size_t count,
                             const Slot* arguments, Slot* results) const {
  return engine_->call_batch(context, closure, widths, count, arguments, results);
}

std::vector<Profile::Row> ProfiledRun::rows() const {
  std::vector<Profile::Row> used;
  for (Site site = 0; const Sums& one : sums()) {
    Profile::Row row = sites.rows[site++];
    row.calls = one.calls;
    row.own = seconds(one.own);
    row.total = seconds(one.total);
    row.paint = seconds(one.paint);
    if (row.calls > 0 || row.total > 0) used.push_back(std::move(row));
  }
  std::ranges::stable_sort(used, std::greater(), [](const Profile::Row& row) { return row.total + row.paint; });
  return used;
}

}  // namespace pfl
