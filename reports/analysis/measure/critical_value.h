// How far two-sided intervals reach.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CRITICAL_VALUE_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CRITICAL_VALUE_H_

#include <optional>
#include <span>

namespace boardbench::measure {

// Student's t that is exceeded, either way, with this chance.
double CriticalValue(double freedom, double chance);

// Half the interval of a figure, from its values without each of some groups of
// the inputs. Absent with too few groups.
std::optional<double> JackknifeReach(std::span<const double> left_out,
                                     double chance);

// Clopper and Pearson's lower bound on the share that is ours.
double LeastShare(double ours, double others, double chance);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CRITICAL_VALUE_H_
