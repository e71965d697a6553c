// What ails a board, in words, and the command that mends it.
#ifndef BOARDBENCH_REPORTS_WORDING_AILMENT_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_AILMENT_TEXT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "proto/device.pb.h"
#include "reports/model/ailment.h"
#include "reports/model/report.h"

namespace boardbench::wording {

struct AilmentText {
  // For scripts: "low_power_mode".
  std::string kind;
  bool serious = false;
  // Follows the device's name: "is in power mode 5W, and its fastest is MAXN".
  std::string what;
  // To run on the device.
  std::string command;
};

// `ailment` is one of the device's.
AilmentText DescribeAilment(const model::ReportedDevice& device,
                            const model::Ailment& ailment);

// Of all its ailments.
std::vector<AilmentText> AilmentTexts(const model::ReportedDevice& device);

// Of those that Diagnose() finds.
std::vector<AilmentText> DiagnosisTexts(const v1::DeviceFacts& facts,
                                        const v1::Checkup& checkup,
                                        std::optional<int64_t> now_unix_s);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_AILMENT_TEXT_H_
