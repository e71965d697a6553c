#include "workloads/problem/problem.h"

#include <algorithm>
#include <sstream>

namespace boardbench::problem {

std::map<std::string, ProblemFactory>& ProblemFactories() {
  static auto* const factories = new std::map<std::string, ProblemFactory>;
  return *factories;
}

std::unique_ptr<Problem> MakeProblem(const std::string& workload,
                                     const ProblemParams& params) {
  return ProblemFactories().at(workload)(params);
}

bool AllFinite(std::span<const float> values) {
  return std::all_of(values.begin(), values.end(),
                     [](float value) { return std::isfinite(value); });
}

CheckResult Mismatch(const std::string& what, size_t index, double found,
                     double expected, double tolerance) {
  std::ostringstream text;
  text.precision(9);
  text << what << " " << index << " is " << found << ", but should be "
       << expected;
  text.precision(2);
  text << " within " << tolerance
       << "; check the device's memory, power supply and overclocking";
  return {.kind = CheckResult::kWrong, .reason = text.str()};
}

CheckResult Overflowed() {
  return {.kind = CheckResult::kDiverged,
          .reason =
              "training diverged: its numbers overflowed single precision; "
              "use a lower learning_rate, or scale very large data down"};
}

CheckResult BlownUp(double growth, const std::string& compared_with) {
  std::ostringstream text;
  text.precision(3);
  text << "training diverged: its error ended at " << growth << " times "
       << compared_with << "; use a lower learning_rate";
  return {.kind = CheckResult::kDiverged, .reason = text.str()};
}

}  // namespace boardbench::problem
