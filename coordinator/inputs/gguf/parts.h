// The files of one model: a lone one, or NAME-00001-of-00003.gguf and the rest.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_GGUF_PARTS_H_
#define BOARDBENCH_COORDINATOR_INPUTS_GGUF_PARTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"
#include "coordinator/inputs/gguf/header.h"

namespace boardbench::gguf {

struct PartName {
  // All that comes before the numbers.
  std::string stem;
  // From 1.
  uint32_t number = 0;
  uint32_t count = 0;

  // Absent unless `path` ends as a part's does.
  static std::optional<PartName> Of(const std::string& path);
  std::string Sibling(uint32_t other) const;
};

// The first has the model's keys, and only its own are kept. `name` is as the
// user wrote it, and starts at `directory`.
absl::StatusOr<std::vector<Header>> ReadParts(const os::Path& directory,
                                              const std::string& name);

}  // namespace boardbench::gguf

#endif  // BOARDBENCH_COORDINATOR_INPUTS_GGUF_PARTS_H_
