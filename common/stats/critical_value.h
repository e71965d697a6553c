// How many standard errors a two-sided test asks for.
#ifndef BOARDBENCH_COMMON_STATS_CRITICAL_VALUE_H_
#define BOARDBENCH_COMMON_STATS_CRITICAL_VALUE_H_

namespace boardbench::stats {

// Student's t that is exceeded, either way, with this chance.
double CriticalValue(double freedom, double chance);

}  // namespace boardbench::stats

#endif  // BOARDBENCH_COMMON_STATS_CRITICAL_VALUE_H_
