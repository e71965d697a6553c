// Lets tests/e2e try made-up files where boardbench takes only pinned ones.
//
//   models_driver fetch CACHE ORIGIN NAME SIZE DIGEST
//   models_driver twin MODEL.tflite TWIN.onnx
//   models_driver candidates RUNTIME PYTHON_MINOR [edgetpu]

#include <iostream>
#include <string>
#include <vector>

#include "common/base/status_macros.h"
#include "common/os/files.h"
#include "coordinator/deploy/wheels.h"
#include "coordinator/models/model_cache.h"
#include "coordinator/models/onnx_twin.h"

namespace boardbench {
namespace {

absl::Status Fetch(const std::vector<std::string>& words) {
  constexpr size_t kGitDigits = 40;
  models::PublishedFile file{.name = words.at(3),
                             .origin = words.at(2),
                             .size_bytes = std::stoull(words.at(4))};
  (words.at(5).size() == kGitDigits ? file.git_blob : file.sha256) =
      words.at(5);
  console::StderrScreen screen;
  return models::FillCache({file}, {.cache = words.at(1)}, screen).status();
}

absl::Status Drive(const std::vector<std::string>& words) {
  if (words.at(0) == "fetch") return Fetch(words);
  if (words.at(0) == "twin") {
    ASSIGN_OR_RETURN(const std::string model, os::ReadFile(words.at(1)));
    ASSIGN_OR_RETURN(const std::string twin, models::OnnxTwin(model));
    return os::WriteFileAtomically(words.at(2), twin);
  }
  const inference::WheelRequest request{.runtime = words.at(1),
                                        .architecture = "aarch64",
                                        .python_minor = std::stoi(words.at(2)),
                                        .has_libedgetpu = words.size() > 3};
  for (const std::string& candidate :
       inference::RuntimeNamed(request.runtime)
           .wheels(request, /*from_folder=*/false))
    std::cout << candidate << "\n";
  return absl::OkStatus();
}

}  // namespace
}  // namespace boardbench

int main(int argc, char** argv) {
  const absl::Status status = boardbench::Drive({argv + 1, argv + argc});
  std::cerr << status.message();
  return status.ok() ? 0 : 1;
}
