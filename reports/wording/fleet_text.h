// The comparison of the devices, in words.
#ifndef BOARDBENCH_REPORTS_WORDING_FLEET_TEXT_H_
#define BOARDBENCH_REPORTS_WORDING_FLEET_TEXT_H_

#include <string>
#include <vector>

#include "reports/model/report.h"

namespace boardbench::wording {

// "1.95× faster than b (95% interval 1.90 – 2.01)".
std::string MarginText(const stats::Estimate& ratio, const std::string& other);

// Which device wins what, by how much and how surely, in a few sentences. None
// for a lone device.
std::vector<std::string> AnswerSentences(const model::Report& report);

// The results of the first case that was searched for its most streams, with
// the most first. None if there is no such case.
std::vector<size_t> ByMostStreams(const model::Report& report);

// Who serves most streams, who keeps up where some do not, and the worst
// slowdown beside a load.
std::vector<std::string> LoadSentences(const model::Report& report);

// "nano-3 is the odd one out among 4 Jetson Nano boards: ...".
std::string OddBoardText(const model::Report& report,
                         const model::OddBoard& odd);

// "The score covers 12 of 20 cases: ...", with why the others are left out.
std::string ScoreScopeText(const model::Report& report,
                           const model::Score& score);

// Follows the device's name: "has no verified result to compare".
std::string UnscoredText(const model::UnscoredDevice& device);

}  // namespace boardbench::wording

#endif  // BOARDBENCH_REPORTS_WORDING_FLEET_TEXT_H_
