#include "coordinator/deploy/wheel_folder.h"

#include <iostream>

#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/deploy/wheels.h"
#include "coordinator/lab/user_file.h"

namespace boardbench {

CommandResult SaveWheels(const WheelsOptions& options) {
  WheelRequest request{.runtime = options.runtime,
                       .architecture = options.architecture,
                       .has_libedgetpu = options.edge_tpu};
  ASSIGN_OR_RETURN(request.python_minor,
                   MinorVersion(options.python_version, 3));
  ASSIGN_OR_RETURN(request.glibc_minor, MinorVersion(options.glibc, 2));
  Wheels wheels(options.from);
  const absl::StatusOr<Wheels::Files>& files = wheels.For(request);
  RETURN_IF_ERROR(files.status());
  for (const auto& [name, bytes] : *files) {
    const Path path = Path(options.out) / name;
    if (Exists(path) && ReadFile(path).value_or("") != bytes)
      return RefuseToReplace(path);
  }
  RETURN_IF_ERROR(MakeDirectories(options.out));
  for (const auto& [name, bytes] : *files) {
    const Path path = Path(options.out) / name;
    RETURN_IF_ERROR(WriteFileAtomically(path, bytes));
    std::cout << Printable(path.string()) << "\n";
  }
  return ExitCode::kDone;
}

}  // namespace boardbench
