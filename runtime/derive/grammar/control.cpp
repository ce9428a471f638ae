#include "runtime/derive/grammar/control.h"

#include <algorithm>
#include <cmath>

#include "runtime/derive/grammar/attributes.h"
#include "runtime/derive/grammar/descent.h"
#include "runtime/math/transform.h"

namespace pfl {

struct ControlGrid {
  /// Of each link only the id and the value count.
  using Cell = std::vector<const AttributeLink*>;

  std::int64_t columns, rows;
  /// Row by row, from the bottom.
  std::vector<Cell> cells;

  std::size_t index(std::int64_t column, std::int64_t row) const {
    return static_cast<std::size_t>(row * columns + column);
  }
};

namespace {

/// With room for a few attributes.
constexpr std::size_t cell_bytes = 64;

/// The first cell whose middle is at `place` or beyond.
std::int64_t cell_from(double place, std::int64_t count) {
  return static_cast<std::int64_t>(std::clamp(std::ceil(place - 0.5 - 1e-9), 0.0, static_cast<double>(count)));
}

void put(ControlGrid::Cell& cell, const AttributeLink* link) {
  const auto old = std::ranges::find(cell, link->id, &AttributeLink::id);
  (old == cell.end() ? cell.emplace_back() : *old) = link;
}

/// Hands what the piece has set since `inherited` to the cells whose middles its scope covers.
void paint(ControlGrid& grid, const Piece& piece, const AttributeLink* inherited) {
  ControlGrid::Cell own;
  for (const AttributeLink* link = piece.attributes; link != inherited; link = link->earlier)
    if (!link->is_default && std::ranges::count(own, link->id, &AttributeLink::id) == 0) own.push_back(link);
  if (own.empty()) return;

  Bounds covered;
  for (const Vec3& corner : {Vec3(0, 0, 0), Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(1, 1, 0)})
    covered.include(piece.form.frame.place(corner * piece.form.size));
  if (!is_finite(covered.size())) return;
  const std::int64_t first_column = cell_from(covered.min.x, grid.columns);
  const std::int64_t end_column = cell_from(covered.max.x, grid.columns);
  for (std::int64_t row = cell_from(covered.min.y, grid.rows); row < cell_from(covered.max.y, grid.rows); ++row)
    for (std::int64_t column = first_column; column < end_column; ++column)
      for (const AttributeLink* link : own) put(grid.cells[grid.index(column, row)], link);
}

void derive_grid(Worker& worker, Ledger& ledger, Step start, ControlGrid& grid) {
  const AttributeLink* inherited = start.piece.attributes;
  Descent descent(worker, ledger);
  descent.add(std::move(start));
  while (Step* step = descent.next()) {
    worker.context.budget().poll();
    if (step->generator.table->kind == GeneratorTable::Kind::LSystem)
      fail("only grammars can hand out attributes, but `{}` is an L-system", step->generator.table->name);
    if (step->kind != Step::Kind::Keep && descent.rewrite(*step)) continue;
    paint(grid, step->piece, inherited);
    ledger.release(step->bytes);
  }
}

}  // namespace

void control(Worker& worker, Piece& piece, const Generator& generator, std::int64_t columns, std::int64_t rows) {
  if (columns < 1 || rows < 1) fail("a control grid needs a column and a row, but this is {} by {}", columns, rows);
  Context& context = worker.context;
  context.budget().check_room(static_cast<std::size_t>(columns), cell_bytes, "this control grid");
  context.budget().check_room(static_cast<std::size_t>(rows), static_cast<std::size_t>(columns) * cell_bytes,
                              "this control grid");
  const Worker::Focus focus = worker.focus;
  Ledger& ledger = focus.successor->ledger();
  const auto cell_count = static_cast<std::size_t>(columns * rows);
  ledger.use(cell_count * cell_bytes);
  ControlGrid grid{columns, rows, std::vector<ControlGrid::Cell>(cell_count)};

  Step start = focus.successor->start_of(
      generator, {.form = {.size = Vec3(columns, rows, 0)}, .site = piece.site, .attributes = piece.attributes});
  const std::uint64_t key = start.key;
  const Ledger::Rule rule = ledger.rule;
  // Unlike a hand-over this nests, since the successor goes on afterwards.
  if (--context.depth_left < 0) context.fail_too_deep();
  context.check_progress();
  derive_grid(worker, ledger, std::move(start), grid);
  ++context.depth_left;
  ledger.rule = rule;
  worker.focus = focus;
  worker.start_stream(~key);
  piece.control = worker.keep(std::move(grid));
}

void enter_cell(Worker& worker, Piece& piece, std::int64_t column, std::int64_t row) {
  const ControlGrid* grid = piece.control;
  if (!grid) throw Error("this shape has no control grid", "`control(Plan(), columns, rows)` must come before `cell`");
  if (column < 0 || column >= grid->columns || row < 0 || row >= grid->rows)
    throw Error(fmt::format("a control grid of {} by {} has no cell ({}, {})", grid->columns, grid->rows, column, row),
                "columns and rows count from 0");
  for (const AttributeLink* link : grid->cells[grid->index(column, row)]) {
    worker.focus.successor->ledger().use(2 * sizeof(AttributeLink));
    piece.attributes = worker.keep(AttributeLink{link->id, link->value, false, piece.attributes});
  }
}

}  // namespace pfl
