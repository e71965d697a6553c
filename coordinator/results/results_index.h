// Where things lie in a results.json.
#ifndef BOARDBENCH_COORDINATOR_RESULTS_RESULTS_INDEX_H_
#define BOARDBENCH_COORDINATOR_RESULTS_RESULTS_INDEX_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/results/json_source.h"

namespace boardbench::results {

struct ResultPlace {
  std::string device;
  std::string case_id;
  ByteRange range;
};

struct ResultsIndex {
  std::vector<ByteRange> devices;
  // No two have the same device and case.
  std::vector<ResultPlace> results;
  // The file's keys that say what was run.
  json::Json head;
  size_t runs_offset = 0;
};

// InvalidArgument unless it is a results.json of a schema that we know.
absl::StatusOr<ResultsIndex> IndexResults(JsonSource& source);

}  // namespace boardbench::results

#endif  // BOARDBENCH_COORDINATOR_RESULTS_RESULTS_INDEX_H_
