#include <iostream>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/lab/store.h"
#include "coordinator/lab/user_file.h"
#include "reports/formats.h"
#include "reports/summarize.h"

namespace boardbench {
namespace {

absl::StatusOr<const Format*> ChooseFormat(const ReportOptions& options) {
  if (!options.format.empty()) return FindFormat(options.format);
  const std::string extension = Path(options.out).extension();
  if (extension.empty() || extension == ".txt") return FindFormat("text");
  absl::StatusOr<const Format*> format = FindFormat(extension.substr(1));
  if (format.ok()) return format;
  return absl::InvalidArgumentError(absl::StrCat(
      "cannot tell the format from ", options.out, "; give --format"));
}

}  // namespace

CommandResult ReportCommand(const Lab& lab, const ReportOptions& options) {
  ASSIGN_OR_RETURN(const Format* format, ChooseFormat(options));
  ASSIGN_OR_RETURN(const v1::RunRecord record,
                   LoadNamedRun(lab.store_path(), options.run));
  const std::string text = format->render(Summarize(record));
  if (options.out.empty() || options.out == "-") {
    std::cout << text;
    return ExitCode::kDone;
  }
  const absl::Status written = WriteUserFile(options.out, text);
  if (!written.ok()) {
    return absl::InvalidArgumentError(
        absl::StrCat(written.message(),
                     "; give --out the path of a file that you can write"));
  }
  std::cerr << "Wrote " << Printable(options.out) << "\n";
  return ExitCode::kDone;
}

}  // namespace boardbench
