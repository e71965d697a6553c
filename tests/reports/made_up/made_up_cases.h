// The cases of a made-up run.
#ifndef BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_CASES_H_
#define BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_CASES_H_

#include <vector>

#include "proto/job.pb.h"

namespace boardbench {

// A longer list starts with the shorter ones.
std::vector<v1::Case> MakeUpCases(int count);

std::vector<v1::Case> MakeUpLanguageCases();

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_CASES_H_
