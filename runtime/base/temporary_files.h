// The names under which files wait to be put in place, and the removal of those that a killed process has left.
#pragma once

#include "runtime/base/files.h"

namespace pfl {

/// A name that no file in the folder has, and that tells which process of which machine asked for it.
Path unused_temporary_name(const Path& folder);

/// Whether a file has such a name, and no process of this machine still needs it. One of another machine may.
bool is_leftover(const Path& path);

/// Removes what processes that have ended left there. Only the first call for a folder looks, as it may be large.
void remove_leftovers(const Path& folder);

/// Makes processes take turns at renaming files in a folder. After a few seconds it goes on without its turn, as the
/// holder may be stopped, or be `flock FOLDER pfl ...`.
class FolderLock {
 public:
  explicit FolderLock(const Path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace pfl
