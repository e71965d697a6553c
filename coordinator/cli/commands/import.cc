#include <string>
#include <vector>

#include "coordinator/archive/import.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench {
namespace {

class ImportCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddOption(command, "FILE", "", files_,
              "A results.json, or a folder that has one")
        ->allow_extra_args()
        ->required();
  }

  CommandResult Run(const Lab& lab) override { return ImportRuns(lab, files_); }

  std::vector<std::string> files_;
};

const bool kImportCommand = RegisterCommand<ImportCommand>(
    160, "import", "Store another lab's run, from its results.json");

}  // namespace
}  // namespace boardbench
