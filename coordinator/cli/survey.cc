#include "coordinator/cli/survey.h"

#include "common/random_id.h"
#include "common/status_macros.h"
#include "coordinator/cli/reach.h"

namespace boardbench {

absl::StatusOr<std::vector<Answer>> Survey(const Lab& lab,
                                           const std::vector<std::string>& on,
                                           bool with_checkup) {
  ASSIGN_OR_RETURN(const std::vector<Device> devices, ChooseDevices(lab, on));
  ASSIGN_OR_RETURN(const Reach reach,
                   Reach::Open(lab, devices, "survey-" + RandomHex(8),
                               /*share_board=*/false));
  std::vector<Answer> answers(devices.size());
  std::vector<std::unique_ptr<AgentClient>> clients;
  size_t awaited = devices.size();
  for (size_t i = 0; i < devices.size(); ++i) {
    clients.push_back(reach.network->Connect(devices[i]));
    clients.back()->Describe(
        with_checkup,
        [&, i](const absl::StatusOr<v1::DescribeResponse>& response) {
          answers[i] = {devices[i], response};
          --awaited;
        });
  }
  while (awaited > 0) reach.network->Poll(Seconds(1));
  return answers;
}

}  // namespace boardbench
