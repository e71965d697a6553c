#include <string>
#include <vector>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/doctor.h"

namespace boardbench::commands {
namespace {

class DoctorCommand final : public cli::LabCommand {
  void AddFlags(CLI::App& command) override {
    cli::AddSelector(command, on_);
    cli::AddJsonFlag(command, json_);
  }

  console::CommandResult Run(const lab::Lab& lab) override {
    return devices::ExamineDevices(lab, on_, json_);
  }

  std::vector<std::string> on_;
  bool json_ = false;
};

const bool kDoctorCommand = cli::RegisterCommand<DoctorCommand>(
    100, "doctor",
    "Find what would spoil each device's measurements, and how to mend it");

}  // namespace
}  // namespace boardbench::commands
