// A parser, as the seeded tests and libFuzzer see it.
#ifndef BOARDBENCH_TESTS_FUZZ_TARGET_H_
#define BOARDBENCH_TESTS_FUZZ_TARGET_H_

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/os/files.h"

namespace boardbench {

struct FuzzTarget {
  // Valid inputs, to mutate.
  std::vector<std::string> (*samples)() = nullptr;
  // Parses any bytes, and returns whether they were accepted. A property that
  // fails ends the process, which is what libFuzzer looks for.
  bool (*check)(const std::string& bytes) = nullptr;
};

// Call from a namespace-scope initializer.
bool RegisterFuzzTarget(const std::string& name, FuzzTarget target);

const std::map<std::string, FuzzTarget>& FuzzTargets();

void Require(bool holds, std::string_view property);

// Whether it is ok. If not, it must be an error about the user's input.
bool AcceptedOrExplained(const absl::Status& status);

// A file of the project's.
std::string SourceFile(const os::Path& name);

// Replaces a file in this process's own folder, without waiting for the disk.
os::Path ScratchFile(const os::Path& name, std::string_view bytes);
const os::Path& ScratchFolder();

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_FUZZ_TARGET_H_
