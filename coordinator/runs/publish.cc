#include "coordinator/runs/publish.h"

#include <unistd.h>

#include <iostream>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/console/screen.h"
#include "coordinator/lab/own_report.h"
#include "coordinator/lab/user_file.h"
#include "reports/render/formats.h"
#include "reports/render/text/terminal.h"

namespace boardbench {
namespace {

// The same name each time, so that a second run replaces the first one's.
Path PlaceFor(const Path& directory, const Path& name) {
  const Path usual = (directory / name).lexically_normal();
  Path path = usual;
  for (int number = 1; !MayHoldReport(path); ++number) {
    path.replace_filename(
        absl::StrCat(name.stem().string(), "-boardbench",
                     number == 1 ? "" : absl::StrCat("-", number),
                     name.extension().string()));
  }
  if (path != usual) {
    std::cerr << Printable(
                     absl::StrCat(usual.string(),
                                  " is not boardbench's, so it stays; writing ",
                                  path.string(), " instead"))
              << "\n";
  }
  return path;
}

}  // namespace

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
                     const FollowOptions& options) {
  ASSIGN_OR_RETURN(const Format* html, FindFormat("html"));
  ASSIGN_OR_RETURN(const Format* json, FindFormat("json"));
  const Path page = PlaceFor(options.out, "report.html");
  const Path data = PlaceFor(options.out, "results.json");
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
