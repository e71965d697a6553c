// The command lines that write results out and read them in.
#ifndef BOARDBENCH_COORDINATOR_CLI_REPORT_OPTIONS_H_
#define BOARDBENCH_COORDINATOR_CLI_REPORT_OPTIONS_H_

#include <string>
#include <vector>

#include "absl/strings/str_join.h"
#include "coordinator/cli/commands.h"
#include "coordinator/cli/options.h"
#include "coordinator/cli/report_commands.h"
#include "reports/render/formats.h"

namespace boardbench {

class ReportCommandLines {
 public:
  void AddAll(const AddCommand& add) {
    AddReport(add);
    AddImport(add);
    add("schema", "Print the JSON Schema of results.json",
        [](const Lab& /*lab*/) { return SchemaCommand(); });
  }

 private:
  void AddReport(const AddCommand& add) {
    CLI::App& command =
        add("report", "Render one run, or several side by side",
            [this](const Lab& lab) { return ReportCommand(lab, report_); });
    AddOption(command, "RUN", "", report_.runs,
              "An id, the start of one, a label, latest, latest~N, or a "
              "results.json file [latest]")
        ->allow_extra_args();
    std::vector<std::string> formats;
    for (const Format& format : Formats()) formats.push_back(format.name);
    AddOption(command, "--format", absl::StrJoin(formats, "|"), report_.format,
              "[by the extension of --out, else text]");
    AddOption(command, "--out", "PATH", report_.out,
              "The file to write, or the folder for svg [stdout]");
    AddOption(command, "--baseline", "DEVICE", report_.baseline,
              "Give every device's times as ratios to this one's");
  }

  void AddImport(const AddCommand& add) {
    CLI::App& command =
        add("import", "Store another lab's run, from its results.json",
            [this](const Lab& lab) { return ImportCommand(lab, files_); });
    AddOption(command, "FILE", "", files_,
              "A results.json, or a folder that has one")
        ->allow_extra_args()
        ->required();
  }

  ReportOptions report_;
  std::vector<std::string> files_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CLI_REPORT_OPTIONS_H_
