// What work a case does, as against how it does it.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_MEASURE_WORK_H_
#define BOARDBENCH_REPORTS_ANALYSIS_MEASURE_WORK_H_

#include <map>
#include <string>

#include "proto/job.pb.h"

namespace boardbench::measure {

// Begins a Task.network that was inferred from a suite's files. Two such that
// differ may still be one network.
inline constexpr char kInferredNetwork[] = "files: ";

// The parameters of a native case that decide what is computed, precision
// aside, as text.
std::map<std::string, std::string> WorkParams(const v1::Case& spec);

// Such as "matmul n=256". A model whose task has this name computes the same.
std::string NativeTaskName(const v1::Case& spec);

// Such as "224x224x3, batch 1, 1,000 classes", or "n=256".
std::string WorkText(const v1::Case& spec, bool no_classes = false);

// How much input one operation takes, in a unit that compares only within one
// workload; 0 if unknown.
double InputAmount(const v1::Case& spec);

// For people. Never empty.
std::string LabelOf(const v1::Case& spec);

// As text; empty if the case has no such parameter.
std::string ParamOf(const v1::Case& spec, const std::string& name);

// Of a case's arithmetic, such as "int8"; empty if it has none to state.
std::string PrecisionOf(const v1::Case& spec);

// The arithmetic probe that native work and data sheets are held against.
bool IsFp32Peak(const v1::Case& spec);

// "50,000".
std::string GroupedNumber(double value);

}  // namespace boardbench::measure

#endif  // BOARDBENCH_REPORTS_ANALYSIS_MEASURE_WORK_H_
