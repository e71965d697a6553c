#include "coordinator/cli/publish.h"

#include <unistd.h>

#include <iostream>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "coordinator/dispatch/screen.h"
#include "coordinator/lab/user_file.h"
#include "reports/formats.h"
#include "reports/summarize.h"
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

absl::Status CheckBaseline(const std::string& baseline,
                           const std::vector<Device>& devices) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const Device& device : devices) names.push_back(device.name);
  return CheckBaseline(baseline, names);
}

absl::Status Publish(const Report& report, const std::string& run_id,
                     const RunOptions& options) {
  ASSIGN_OR_RETURN(const Format* html, FindFormat("html"));
  ASSIGN_OR_RETURN(const Format* json, FindFormat("json"));
  const Path page = (Path(options.out) / "report.html").lexically_normal();
  const Path data = (Path(options.out) / "results.json").lexically_normal();
  absl::Status written = StreamToUserFile(
      data, [&](const Sink& sink) { json->Write(report, sink); });
  written.Update(StreamToUserFile(
      page, [&](const Sink& sink) { html->Write(report, sink); }));
  if (options.json) {
    json->Write(report, [](std::string_view piece) { std::cout << piece; });
  } else {
    std::cout << RenderTerminal(report, WantsColour(STDOUT_FILENO));
  }
  std::cout.flush();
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
