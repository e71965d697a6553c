#include <string>
#include <vector>

#include "coordinator/archive/import.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"

namespace boardbench::commands {
namespace {

class ImportCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "FILE", "", files_,
                   "A results.json, or a folder that has one")
        ->allow_extra_args()
        ->required();
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return archive::ImportRuns(lab, files_);
  }

  std::vector<std::string> files_;
};

const bool kImportCommand = cli::RegisterCommand<ImportCommand>(
    160, "import", "Store another lab's run, from its results.json");

}  // namespace
}  // namespace boardbench::commands
