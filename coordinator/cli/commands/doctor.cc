#include <string>
#include <vector>

#include "coordinator/cli/command.h"
#include "coordinator/cli/flags.h"
#include "coordinator/devices/doctor.h"

namespace boardbench {
namespace {

class DoctorCommand final : public LabCommand {
  void AddFlags(CLI::App& command) override {
    AddSelector(command, on_);
    AddJsonFlag(command, json_);
  }

  CommandResult Run(const Lab& lab) override {
    return ExamineDevices(lab, on_, json_);
  }

  std::vector<std::string> on_;
  bool json_ = false;
};

const bool kDoctorCommand = RegisterCommand<DoctorCommand>(
    100, "doctor",
    "Find what would spoil each device's measurements, and how to mend it");

}  // namespace
}  // namespace boardbench
