#include "agent/process/log.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <system_error>

#include "common/base/mutex.h"
#include "common/base/text.h"
#include "common/os/files.h"

namespace boardbench::process {
namespace {

constexpr size_t kLongestLine = 4096;

// By copying, since whoever started the agent may have the file open too.
void RotateIfFull() {
  struct stat log {};
  if (fstat(STDERR_FILENO, &log) != 0 || !S_ISREG(log.st_mode) ||
      static_cast<size_t>(log.st_size) < kMaxLogBytes) {
    return;
  }
  std::error_code ignored;
  const os::Path path =
      std::filesystem::read_symlink("/proc/self/fd/2", ignored);
  std::filesystem::copy_file(path, os::Path(path) += ".old",
                             std::filesystem::copy_options::overwrite_existing,
                             ignored);
  if (ftruncate(STDERR_FILENO, 0) == 0) lseek(STDERR_FILENO, 0, SEEK_SET);
}

}  // namespace

void Log(const std::string& message) {
  static Mutex mutex;
  const MutexLock lock(mutex);
  RotateIfFull();
  std::fprintf(stderr, "boardbench-agent: %s\n",
               Printable(message.substr(0, kLongestLine)).c_str());
}

}  // namespace boardbench::process
