// How many standard errors a two-sided test asks for.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CRITICAL_VALUE_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CRITICAL_VALUE_H_

namespace boardbench::measure {

// Student's t that is exceeded, either way, with this chance.
double CriticalValue(double freedom, double chance);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_CRITICAL_VALUE_H_
