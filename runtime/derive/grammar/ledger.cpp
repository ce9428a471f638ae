#include "runtime/derive/grammar/ledger.h"

#include <cmath>
#include <utility>

namespace pfl {
namespace {

Error runaway(const std::string& message, std::string_view flag) {
  return Error(fmt::format("{} ({})", message, flag),
               fmt::format("look for a production that never stops applying, or raise {}", flag));
}

}  // namespace

Ledger::Ledger(Totals& totals, bool wants_traces)
    : totals_(totals),
      limits_(totals.budget.limits()),
      wants_traces_(wants_traces),
      settled_symbols_(totals.symbols),
      settled_objects_(totals.objects) {}

std::string Ledger::rule_name() const {
  if (rule.production == &rule.table->axiom) return fmt::format("`{}`", rule.table->name);
  return fmt::format("`{}` of `{}`", rule.table->symbols[rule.production->predecessor].name, rule.table->name);
}

void Ledger::fail_too_deep() const {
  throw runaway(fmt::format("{} is derived more than {} deep", rule_name(), limits_.max_depth), "--max-depth");
}

void Ledger::check_counts() const {
  if (settled_symbols_ > limits_.max_symbols)
    throw runaway(fmt::format("{} takes the derivation beyond {} symbols", rule_name(), limits_.max_symbols),
                  "--max-symbols");
  if (settled_objects_ > limits_.max_objects)
    throw runaway(fmt::format("{} takes the derivation beyond {} objects", rule_name(), limits_.max_objects),
                  "--max-objects");
}

void Ledger::settle() {
  totals_.budget.poll();
  settled_symbols_ = totals_.symbols += std::exchange(symbols_, 0);
  settled_objects_ = totals_.objects += std::exchange(objects_, 0);
  if (rule.production) check_counts();
  if (bytes_ <= 0) {
    totals_.budget.refund(static_cast<std::size_t>(-bytes_));
  } else {
    try {
      totals_.budget.charge(static_cast<std::size_t>(bytes_), 1, "the derivation");
    } catch (const Error&) {
      if (!rule.production) throw;
      throw runaway(fmt::format("{} takes the run beyond {} MiB of memory", rule_name(), limits_.max_memory_mib),
                    "--max-memory");
    }
  }
  totals_.bytes += std::exchange(bytes_, 0);
}

const MassLink* Ledger::add_mass(Worker& worker, const Piece& piece, std::span<const Selector> face_selectors) {
  if (!wants_traces_ || !is_solid(piece.form)) return nullptr;
  bytes_ += sizeof(MassLink);
  MassLink mass{.form = piece.form, .earlier = piece.masses};
  for (const Selector selector : face_selectors) mass.selectors |= 1U << static_cast<unsigned>(selector);
  return traces.masses.emplace_back(worker.keep(std::move(mass)));
}

void Ledger::add_plane(SnapPlane plane) {
  if (!wants_traces_) return;
  use(sizeof(SnapPlane) + plane.label.size());
  traces.planes.push_back(std::move(plane));
}

void Ledger::report(const Site* site, std::string_view name, double value) {
  if (!std::isfinite(value)) fail("a reported value must be finite, but `{}` is given {}", name, value);
  const auto [entry, is_new] = reports[site].try_emplace(std::string(name));
  entry->second += value;
  if (is_new) use(2 * sizeof(*entry) + name.size());
}

}  // namespace pfl
