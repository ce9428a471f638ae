// Many writes that take effect together, or not at all.
#pragma once

#include <memory>

#include "runtime/base/files.h"

namespace pfl {

/// The disk, but what is written waits under temporary names. Reading does not see it. Of two writes to one path, the
/// later counts.
class StagedFiles : public Files {
 public:
  /// Puts all that was written in place. Without this call, the destructor drops it.
  virtual void commit() = 0;
};

std::unique_ptr<StagedFiles> stage_files();

/// A file that is written piece by piece under a temporary name. Without `commit`, the destructor drops it.
class GrowingFile {
 public:
  explicit GrowingFile(const Path& path);
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;
  ~GrowingFile();

  void append(std::string_view bytes);
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pfl
