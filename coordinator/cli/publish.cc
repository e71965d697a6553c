#include "coordinator/cli/publish.h"

#include <unistd.h>

#include <iostream>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "coordinator/dispatch/screen.h"
#include "coordinator/lab/user_file.h"
#include "reports/formats.h"
#include "reports/terminal.h"

namespace boardbench {

absl::Status PrepareOutput(const Path& directory) {
  absl::Status usable = MakeDirectories(directory);
  if (usable.ok())
    usable =
        AtomicFile::Create(directory / "results.json", kPublicFile).status();
  if (usable.ok()) return usable;
  return absl::InvalidArgumentError(
      absl::StrCat(usable.message(), "; choose another folder with --out"));
}

absl::Status Publish(const Report& report, const std::string& run_id,
                     const RunOptions& options) {
  ASSIGN_OR_RETURN(const Format* html, FindFormat("html"));
  ASSIGN_OR_RETURN(const Format* json, FindFormat("json"));
  const Path page = (Path(options.out) / "report.html").lexically_normal();
  const Path data = (Path(options.out) / "results.json").lexically_normal();
  const std::string json_text = json->render(report);
  absl::Status written = WriteUserFile(data, json_text);
  written.Update(WriteUserFile(page, html->render(report)));
  std::cout << (options.json
                    ? json_text
                    : RenderTerminal(report, WantsColour(STDOUT_FILENO)))
            << std::flush;
  if (!written.ok()) {
    return absl::InternalError(absl::StrCat(
        written.message(), "; the results are stored, and `boardbench report ",
        run_id, " --out FILE` writes them elsewhere"));
  }
  std::cerr << Printable(absl::StrCat("Wrote ", page.string(), " and ",
                                      data.string()))
            << "\n";
  return absl::OkStatus();
}

}  // namespace boardbench
