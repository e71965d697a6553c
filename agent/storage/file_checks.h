// Whether files that are named by their SHA-256 still have it.
#ifndef BOARDBENCH_AGENT_STORAGE_FILE_CHECKS_H_
#define BOARDBENCH_AGENT_STORAGE_FILE_CHECKS_H_

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "common/base/clock.h"
#include "common/base/mutex.h"
#include "common/os/files.h"

namespace boardbench::storage {

// Thread-safe.
class FileChecks {
 public:
  // Reads the file unless it was found sound within `trust_for` and has not
  // changed since. A damaged one is deleted.
  bool IsSound(const os::Path& file, Seconds trust_for);
  // For one that was hashed as it arrived.
  void NoteSound(const os::Path& file);
  // Dates the file as used now, which does not count as a change.
  void Touch(const os::Path& file);
  void Forget(const os::Path& file);

 private:
  // Inode, size, and time of the last change, which nobody can set back.
  using Stamp = std::tuple<ino_t, off_t, int64_t, int64_t>;
  struct Check {
    Stamp stamp;
    Instant at;
  };

  static Stamp StampOf(const os::Path& file);
  bool WasChecked(const os::Path& file, Seconds within);

  // Held to read a whole file, so that a repeated call waits for the first.
  Mutex reading_;
  Mutex mutex_ ABSL_ACQUIRED_AFTER(reading_);
  // By digest.
  std::map<std::string, Check> checks_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace boardbench::storage

#endif  // BOARDBENCH_AGENT_STORAGE_FILE_CHECKS_H_
