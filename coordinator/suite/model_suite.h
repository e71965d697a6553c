// The suite behind `boardbench run MODEL`.
#ifndef BOARDBENCH_COORDINATOR_SUITE_MODEL_SUITE_H_
#define BOARDBENCH_COORDINATOR_SUITE_MODEL_SUITE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/suite/suite.h"

namespace boardbench::suite {

// By its ending, or by its content, as Ollama's files have none.
bool IsLanguageModel(const std::string& path);

// By its ending, or because `keys` choose a back end for it.
bool IsModel(const std::string& path, const std::vector<std::string>& keys);

// `keys` are the KEY=VALUE of --set.
absl::StatusOr<Suite> MakeModelSuite(const std::string& path,
                                     const std::vector<std::string>& keys);

// A case for each model, as it would be alone. Later parts of a split model are
// passed over if its first is there, so that *.gguf works.
absl::StatusOr<Suite> MakeLanguageSuite(std::vector<std::string> paths,
                                        const std::vector<std::string>& keys);

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_MODEL_SUITE_H_
