// The command lines that write results out and read them in.
#ifndef BOARDBENCH_COORDINATOR_CLI_REPORT_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_CLI_REPORT_OPTIONS_H_

#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/options.h"
#include "reports/formats.h"

namespace boardbench {

class ReportCommandLines {
 public:
  void AddAll(const AddCommand& add) { AddReport(add); }

 private:
  void AddReport(const AddCommand& add) {
    CLI::App& command =
        add("report", "Render a stored run",
            [this](const Lab& lab) { return ReportCommand(lab, report_); });
    AddRunName(command, report_.run);
    std::vector<std::string> formats;
    for (const Format& format : Formats()) formats.push_back(format.name);
    AddOption(command, "--format", absl::StrJoin(formats, "|"), report_.format,
              "[by the extension of --out, else text]");
    AddOption(command, "--out", "PATH", report_.out,
              "The file to write [stdout]");
  }

  ReportOptions report_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_REPORT_OPTIONS_H_
