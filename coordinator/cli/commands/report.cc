#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "coordinator/archive/export.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "reports/render/formats.h"

namespace boardbench::commands {
namespace {

class ReportCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "RUN", "", options_.runs,
                   "An id, the start of one, a label, latest, latest~N, or a "
                   "results.json file [latest]")
        ->allow_extra_args();
    std::vector<std::string> formats;
    for (const render::Format& format : render::Formats())
      formats.push_back(format.name);
    cli::AddOption(command, "--format", absl::StrJoin(formats, "|"),
                   options_.format, "[by the extension of --out, else text]");
    cli::AddOption(command, "--out", "PATH", options_.out,
                   "The file to write, or the folder for svg [stdout]");
    cli::AddOption(command, "--baseline", "DEVICE", options_.baseline,
                   "Give every device's times as ratios to this one's");
    cli::AddOption(command, "--need", "KEY=VALUE", options_.need,
                   "Ask the run again with this term, as in fps=60 or "
                   "watts=none, at today's prices; may be repeated");
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return archive::ExportRuns(lab, options_);
  }

  archive::ReportOptions options_;
};

const bool kReportCommand = cli::RegisterCommand<ReportCommand>(
    150, "report", "Render one run, or several side by side");

}  // namespace
}  // namespace boardbench::commands
