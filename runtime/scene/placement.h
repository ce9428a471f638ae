// An object's transform. Most only shift their object, and those take a quarter of the room of a matrix.
#pragma once

#include <memory>

#include "runtime/math/vectors.h"

namespace pfl {

class Placement {
 public:
  Placement() = default;
  explicit Placement(const Vec3& offset) : offset_(offset) {}
  Placement(const Mat4& matrix) : offset_(matrix[3]) {
    if (matrix != shift()) matrix_ = std::make_unique<const Mat4>(matrix);
  }
  Placement(const Placement& other) : Placement(other.matrix()) {}
  Placement(Placement&&) noexcept = default;
  Placement& operator=(Placement other) noexcept {
    offset_ = other.offset_;
    matrix_ = std::move(other.matrix_);
    return *this;
  }
  ~Placement() = default;

  Mat4 matrix() const { return matrix_ ? *matrix_ : shift(); }
  const Vec3& offset() const { return offset_; }
  bool only_shifts() const { return !matrix_; }

 private:
  Mat4 shift() const { return {Vec4(1, 0, 0, 0), Vec4(0, 1, 0, 0), Vec4(0, 0, 1, 0), Vec4(offset_, 1)}; }

  Vec3 offset_{0};
  std::unique_ptr<const Mat4> matrix_;
};

}  // namespace pfl
