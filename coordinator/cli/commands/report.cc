#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "coordinator/archive/export.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "reports/render/formats.h"

namespace boardbench {
namespace {

class ReportCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddOption(command, "RUN", "", options_.runs,
              "An id, the start of one, a label, latest, latest~N, or a "
              "results.json file [latest]")
        ->allow_extra_args();
    std::vector<std::string> formats;
    for (const Format& format : Formats()) formats.push_back(format.name);
    AddOption(command, "--format", absl::StrJoin(formats, "|"), options_.format,
              "[by the extension of --out, else text]");
    AddOption(command, "--out", "PATH", options_.out,
              "The file to write, or the folder for svg [stdout]");
    AddOption(command, "--baseline", "DEVICE", options_.baseline,
              "Give every device's times as ratios to this one's");
  }

  CommandResult Run(const Lab& lab) override {
    return ExportRuns(lab, options_);
  }

  ReportOptions options_;
};

const bool kReportCommand = RegisterCommand<ReportCommand>(
    150, "report", "Render one run, or several side by side");

}  // namespace
}  // namespace boardbench
