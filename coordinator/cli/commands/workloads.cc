#include <iostream>
#include <string>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/suite/workload_list.h"

namespace boardbench {
namespace {

class WorkloadsCommand final : public Command {
  void AddFlags(CLI::App& command) override {
    AddOption(command, "NAME", "", name_, "Only this workload");
    AddJsonFlag(command, json_);
  }

  CommandResult Start(const std::string& /*lab_flag*/) override {
    ASSIGN_OR_RETURN(const std::string list, ListWorkloads(name_, json_));
    std::cout << list;
    return ExitCode::kDone;
  }

  std::string name_;
  bool json_ = false;
};

const bool kWorkloadsCommand = RegisterCommand<WorkloadsCommand>(
    130, "workloads", "List the workloads and their parameters");

}  // namespace
}  // namespace boardbench
