#include <iostream>
#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/suite/workload_list.h"

namespace boardbench::commands {
namespace {

class WorkloadsCommand final : public cli::Command {
  void AddFlags(CLI::App& command) override {
    cli::AddOption(command, "NAME", "", name_, "Only this workload");
    cli::AddJsonFlag(command, json_);
  }

  console::CommandResult Start(const std::string& /*lab_flag*/) override {
    ASSIGN_OR_RETURN(const std::string list,
                     suite::ListWorkloads(name_, json_));
    std::cout << list;
    return console::ExitCode::kDone;
  }

  std::string name_;
  bool json_ = false;
};

const bool kWorkloadsCommand = cli::RegisterCommand<WorkloadsCommand>(
    130, "workloads", "List the workloads and their parameters");

}  // namespace
}  // namespace boardbench::commands
