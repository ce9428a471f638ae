// The looks and inserts that one worker has made. A million pieces that ask for the same one get the same one.
#pragma once

#include <unordered_map>

#include "runtime/derive/appearance.h"

namespace pfl {

class Worker;

/// What it gives lasts as long as the worker.
class Wardrobe {
 public:
  explicit Wardrobe(Budget& budget) : budget_(budget) {}
  Wardrobe(const Wardrobe&) = delete;
  Wardrobe& operator=(const Wardrobe&) = delete;
  ~Wardrobe() { budget_.refund(charged_); }

  const Look* look(const Look& wanted);
  /// These two throw if there is nothing to see.
  const Insert* insert(const std::shared_ptr<const Geometry>& geometry);
  const Insert* insert(const std::shared_ptr<const Scene>& asset);
  /// The same insert, shown the other way round along an axis.
  const Insert* mirrored(const Insert* insert, int axis);

 private:
  void charge(std::size_t bytes);

  Budget& budget_;
  std::size_t charged_ = 0;
  /// By a hash of the content.
  std::unordered_multimap<std::uint64_t, Look> looks_;
  std::unordered_multimap<std::uint64_t, const Insert*> inserts_by_mesh_;
  /// By the address of what they hold on to.
  std::unordered_map<const void*, Insert> inserts_;
  std::array<std::unordered_map<const Insert*, Insert>, 3> mirrored_;
};

Wardrobe& wardrobe_of(Worker& worker);

}  // namespace pfl
