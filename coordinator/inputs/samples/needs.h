// What a case has yet to say before its model can run.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_NEEDS_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_NEEDS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/inputs/networks/model.h"

namespace boardbench::samples {

// Collected, so that one message has all of it and one more try is enough.
struct Needs {
  // Ok if there are no reasons. The flags end the message, for pasting.
  absl::Status status() const;

  std::vector<std::string> reasons;
  std::vector<std::string> flags;
};

// "--set KEY=VALUE", quoted for a shell where it must be.
std::string SetFlag(const std::string& key, const std::string& value);
// The key of `name` in the table `table`.
std::string EntryKey(const std::string& table, const std::string& name);

// `the input "x"`, for messages.
std::string Title(const networks::TensorSpec& input);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_NEEDS_H_
