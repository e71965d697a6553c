// Keeps a problem's reference from one round for the next.
#ifndef BOARDBENCH_WORKLOADS_RUNNER_REFERENCE_CACHE_H_
#define BOARDBENCH_WORKLOADS_RUNNER_REFERENCE_CACHE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "common/os/files.h"

namespace boardbench {

// It only saves time: a damaged entry reads as absent, and one that cannot be
// written is computed again.
class ReferenceCache {
 public:
  // `key` holds all that the reference depends on. With an empty `directory`
  // nothing is kept.
  ReferenceCache(const Path& directory, const std::string& key);

  std::optional<std::vector<double>> Load(size_t size) const;
  void Store(const std::vector<double>& reference) const;

 private:
  Path file_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_WORKLOADS_RUNNER_REFERENCE_CACHE_H_
