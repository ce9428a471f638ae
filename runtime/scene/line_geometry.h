// Tubes that remember their centre lines, so that a drawing can show them as strokes.
#pragma once

#include <mutex>

#include "runtime/geometry/tubes.h"
#include "runtime/scene/model.h"

namespace pfl {

class LineGeometry final : public Geometry {
 public:
  /// The mesh is built, and charged to the budget, when it is first asked for.
  LineGeometry(CenterLines lines, Budget& budget) : lines_(std::move(lines)), budget_(&budget) {}
  /// With the mesh of these lines.
  LineGeometry(CenterLines lines, Mesh mesh) : lines_(std::move(lines)), is_built_(true), mesh_(std::move(mesh)) {}

  const CenterLines& lines() const { return lines_; }
  const Mesh& mesh() const override;
  std::shared_ptr<const Geometry> rescaled(double factor) const override;

 private:
  CenterLines lines_;
  Budget* budget_ = nullptr;
  mutable std::mutex building_;
  mutable std::atomic<bool> is_built_ = false;
  mutable Mesh mesh_;
};

}  // namespace pfl
