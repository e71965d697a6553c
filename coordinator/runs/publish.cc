#include "coordinator/runs/publish.h"

#include <unistd.h>

#include <iostream>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/console/screen.h"
#include "coordinator/lab/own_report.h"
#include "reports/render/formats.h"
#include "reports/render/text/terminal.h"

namespace boardbench::runs {
namespace {

// The same name each time, so that a second run replaces the first one's.
os::Path PlaceFor(const lab::OwnReports& own, const os::Path& directory,
                  const os::Path& name) {
  const os::Path usual = (directory / name).lexically_normal();
  os::Path path = usual;
  for (int taken = 1; !own.MayReplace(path); ++taken)
    path = lab::StandInFor(usual, taken);
  if (path != usual) {
    std::cerr << Printable(
                     absl::StrCat(usual.string(),
                                  " is not boardbench's, so it stays; writing ",
                                  path.string(), " instead"))
              << "\n";
  }
  return path;
}

void PrintResults(const model::Report& report, const render::Format& json,
                  const FollowOptions& options) {
  if (options.json) {
    json.Write(report, [](std::string_view piece) { std::cout << piece; });
  } else {
    std::cout << text::RenderSummary(report,
                                     console::WantsColour(STDOUT_FILENO));
  }
  std::cout.flush();
}

}  // namespace

absl::Status PrepareOutput(const os::Path& directory) {
  absl::Status usable = os::MakeDirectories(directory);
  if (usable.ok())
    usable = os::AtomicFile::Create(directory / "results.json", os::kPublicFile)
                 .status();
  if (usable.ok()) return usable;
  return absl::InvalidArgumentError(
      absl::StrCat(usable.message(), "; choose another folder with --out"));
}

absl::Status Publish(const lab::Lab& lab, const model::Report& report,
                     const std::string& run_id, const FollowOptions& options) {
  ASSIGN_OR_RETURN(const render::Format* html, render::FindFormat("html"));
  ASSIGN_OR_RETURN(const render::Format* json, render::FindFormat("json"));
  if (!options.writes_files) {
    PrintResults(report, *json, options);
    return absl::OkStatus();
  }
  const lab::OwnReports own(lab);
  const os::Path page = PlaceFor(own, options.out, "report.html");
  const os::Path data = PlaceFor(own, options.out, "results.json");
  absl::Status written = own.Write(
      data, [&](const render::Sink& sink) { json->Write(report, sink); });
  written.Update(own.Write(
      page, [&](const render::Sink& sink) { html->Write(report, sink); }));
  PrintResults(report, *json, options);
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

}  // namespace boardbench::runs
