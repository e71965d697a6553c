#include "workloads/inference/adapter.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/files.h"
#include "common/json_lines.h"
#include "common/resources.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "workloads/catalog/params.h"
// Defines kAdapterFiles.
#include "adapter_files.inc"

namespace boardbench {
namespace {

// Any Python can read this much, so an old one gets to say that it is too old.
// The working folder leaves the path, lest a file there hide a module.
constexpr char kStart[] = R"(
import os, sys
if sys.version_info < (3, 6):
    os.write(3, ('{"outcome": "UNSUPPORTED", "reason": "the adapters need Python 3.6 or '
        'newer, and this is %d.%d; set BOARDBENCH_PYTHON to a newer one"}\n'
        % sys.version_info[:2]).encode())
    sys.exit(0)
sys.path[:] = [sys.argv[1]] + [folder for folder in sys.path if folder]
from adapters.main import main
main(sys.argv[2])
)";

// A file that is right already is left alone, so Python keeps its byte code.
absl::Status Unpack(const Path& folder) {
  RETURN_IF_ERROR(MakeDirectories(folder));
  for (const auto& [name, text] : kAdapterFiles) {
    const Path path = folder / name;
    if (ReadFile(path).value_or("") == *text) continue;
    ASSIGN_OR_RETURN(const Fd fd, OpenFile(path, O_WRONLY | O_CREAT | O_TRUNC));
    RETURN_IF_ERROR(WriteAll(fd.get(), *text, path));
  }
  return absl::OkStatus();
}

absl::Status Exec(v1::RoundRequest& request) {
  if (request.cache_dir().empty())
    return absl::InvalidArgumentError("the request has no cache_dir");
  RETURN_IF_ERROR(Unpack(Path(request.cache_dir()) / "adapters"));
  if (Params(request.params()).Text("threads") == "all")
    (*request.mutable_params()->mutable_fields())["threads"] =
        NumberValue(UsableCpus("/"));
  ASSIGN_OR_RETURN(const std::string line, ToJsonLine(request));
  const char* chosen = std::getenv("BOARDBENCH_PYTHON");
  const char* python =
      chosen != nullptr && *chosen != '\0' ? chosen : "python3";
  const char* command[] = {
      python, "-c", kStart, request.cache_dir().c_str(), line.c_str(), nullptr};
  execvp(python, const_cast<char**>(command));
  return absl::UnimplementedError(absl::StrCat(
      "this device cannot start ", python, " (", std::strerror(errno),
      "); install Python with `sudo apt-get install python3`, or set "
      "BOARDBENCH_PYTHON to one that it has"));
}

}  // namespace

v1::RoundReport BecomeAdapter(v1::RoundRequest request) {
  const absl::Status status = Exec(request);
  v1::RoundReport report;
  report.set_outcome(absl::IsUnimplemented(status)
                         ? v1::RoundReport::UNSUPPORTED
                         : v1::RoundReport::FAILED);
  report.set_reason(ValidUtf8(StdView(status.message())));
  return report;
}

}  // namespace boardbench
