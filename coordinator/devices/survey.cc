#include "coordinator/devices/survey.h"

#include "common/base/status_macros.h"
#include "coordinator/devices/reach.h"

namespace boardbench {

absl::StatusOr<std::vector<Answer>> Survey(const Lab& lab,
                                           const std::vector<std::string>& on,
                                           bool with_checkup) {
  ASSIGN_OR_RETURN(const std::vector<Device> devices, ChooseDevices(lab, on));
  ASSIGN_OR_RETURN(const Reach reach, Reach::Open(lab, devices));
  std::vector<Answer> answers(devices.size());
  reach.AskAll(devices, [&](AgentClient& client, size_t i, const auto& done) {
    client.Describe(
        with_checkup,
        [&, i, done](const absl::StatusOr<v1::DescribeResponse>& response) {
          answers[i] = {devices[i], response};
          done();
        });
  });
  return answers;
}

}  // namespace boardbench
