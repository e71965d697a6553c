#include "coordinator/models/python_tools.h"

#include <unistd.h>

#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/sha256.h"
#include "common/status_macros.h"

namespace boardbench {
namespace embedded {
extern const std::string_view kModelsCalibration;
extern const std::string_view kModelsConvert;
extern const std::string_view kModelsEdgetpu;
extern const std::string_view kModelsErrors;
extern const std::string_view kModelsForms;
extern const std::string_view kModelsIdx;
extern const std::string_view kModelsMain;
extern const std::string_view kModelsMatmul;
extern const std::string_view kModelsMnist;
extern const std::string_view kModelsOutput;
}  // namespace embedded

namespace {

// In a folder named by its contents, so that releases can share a lab.
absl::StatusOr<Path> Unpack(const Path& cache) {
  const std::map<std::string, std::string_view> modules = {
      {"models_calibration.py", embedded::kModelsCalibration},
      {"models_convert.py", embedded::kModelsConvert},
      {"models_edgetpu.py", embedded::kModelsEdgetpu},
      {"models_errors.py", embedded::kModelsErrors},
      {"models_forms.py", embedded::kModelsForms},
      {"models_idx.py", embedded::kModelsIdx},
      {"models_main.py", embedded::kModelsMain},
      {"models_matmul.py", embedded::kModelsMatmul},
      {"models_mnist.py", embedded::kModelsMnist},
      {"models_output.py", embedded::kModelsOutput},
  };
  Sha256 digest;
  for (const auto& [name, text] : modules) digest.Update(text);
  const Path folder = cache / ("tools-" + digest.Finish().substr(0, 12));
  RETURN_IF_ERROR(MakeDirectories(folder));
  for (const auto& [name, text] : modules) {
    if (ReadFile(folder / name).value_or("") != text)
      RETURN_IF_ERROR(WriteFileAtomically(folder / name, text));
  }
  return folder;
}

}  // namespace

absl::Status BecomePythonTool(
    const std::string& python, const Path& cache, const std::string& command,
    const std::map<std::string, std::string>& options) {
  ASSIGN_OR_RETURN(const Path folder, Unpack(cache));
  std::vector<std::string> arguments = {python, folder / "models_main.py",
                                        command};
  for (const auto& [key, value] : options)
    arguments.push_back(absl::StrCat(key, "=", value));
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  execvp(python.c_str(), pointers.data());
  return absl::InvalidArgumentError(
      absl::StrCat(FileError("run", python).message(),
                   "; name a Python that has TensorFlow with --python or "
                   "$BOARDBENCH_PYTHON"));
}

}  // namespace boardbench
