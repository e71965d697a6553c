// Where each of a model's inputs gets its values.
#ifndef BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_SOURCE_H_
#define BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_SOURCE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/inputs/networks/model.h"
#include "coordinator/inputs/samples/input_set.h"
#include "coordinator/inputs/samples/needs.h"
#include "workloads/catalog/params.h"

namespace boardbench::samples {

struct Source {
  enum class Kind {
    kRandom,
    kImages,
    kArray,
    kLines,
    // By `values`, or as the only value that the model takes.
    kGiven,
    // It steers the work, and the case says nothing of it.
    kMadeUp,
  };

  Kind kind = Kind::kRandom;
  // Of kArray; it is the set's.
  const Array* array = nullptr;
  // Of kLines.
  os::Path file;
  // Of kGiven and kMadeUp. `dims` are those of the nested lists.
  networks::Dims dims;
  std::vector<double> numbers;
  std::vector<std::string> texts;
};

// The place of the input that `key` of the parameter `param` names.
absl::StatusOr<size_t> FindInput(const networks::Model& model,
                                 const std::string& param,
                                 const std::string& key);

// One for each input. Those of kMadeUp have no numbers yet.
absl::StatusOr<std::vector<Source>> ChooseSources(const networks::Model& model,
                                                  const catalog::Params& params,
                                                  const InputSet& set,
                                                  Needs& needs);

}  // namespace boardbench::samples

#endif  // BOARDBENCH_COORDINATOR_INPUTS_SAMPLES_SOURCE_H_
