// Builds run records by hand.
#ifndef BOARDBENCH_TESTS_REPORTS_RECORDS_H_
#define BOARDBENCH_TESTS_REPORTS_RECORDS_H_

#include <string>
#include <vector>

#include "proto/record.pb.h"

namespace boardbench {

inline v1::RunRecord EmptyRun() {
  v1::RunRecord run;
  run.mutable_plan()->set_run_id("run-1");
  run.mutable_plan()->set_suite_name("quick");
  return run;
}

// The label serves as its id too.
inline v1::Case& AddCase(v1::RunRecord& run, const std::string& label,
                         const std::string& group = "") {
  v1::Case& spec = *run.mutable_plan()->mutable_job()->add_cases();
  spec.set_id(label);
  spec.set_label(label);
  spec.set_name(label.substr(0, label.find(' ')));
  spec.set_workload(spec.name());
  spec.set_backend("cpu");
  spec.set_group(group);
  spec.mutable_settings()->set_precision(0.02);
  return spec;
}

inline v1::DeviceRecord& AddDevice(v1::RunRecord& run,
                                   const std::string& name) {
  v1::DeviceRecord& device = *run.add_devices();
  device.set_name(name);
  return device;
}

// One verified round of one sample for each time, in blocks from 0.
inline std::vector<v1::Round*> AddRounds(v1::DeviceRecord& device,
                                         const std::string& case_id,
                                         const std::vector<double>& times_s) {
  std::vector<v1::Round*> rounds;
  for (const double time_s : times_s) {
    v1::Round* round = device.add_events()->mutable_round();
    round->set_case_id(case_id);
    round->set_block(rounds.size());
    round->add_samples_s(time_s);
    round->set_input_digest("abc");
    round->set_verified(true);
    rounds.push_back(round);
  }
  return rounds;
}

inline v1::CaseFinished& Finish(v1::DeviceRecord& device,
                                const std::string& case_id,
                                v1::CaseStatus status,
                                const std::string& reason = "") {
  v1::CaseFinished& finished = *device.add_events()->mutable_case_finished();
  finished.set_case_id(case_id);
  finished.set_status(status);
  finished.set_reason(reason);
  return finished;
}

inline std::vector<v1::Round*> AddOk(v1::DeviceRecord& device,
                                     const std::string& case_id,
                                     const std::vector<double>& times_s) {
  std::vector<v1::Round*> rounds = AddRounds(device, case_id, times_s);
  Finish(device, case_id, v1::CASE_OK);
  return rounds;
}

inline void GiveUp(v1::DeviceRecord& device, const std::string& reason) {
  device.mutable_given_up()->set_unfinished_status(v1::CASE_UNREACHABLE);
  device.mutable_given_up()->set_reason(reason);
}

// Seven rounds within 1% of their median.
inline std::vector<double> Around(double median_s) {
  std::vector<double> times = {1, 1.01, 0.99, 1.005, 0.995, 1.002, 0.998};
  for (double& time : times) time *= median_s;
  return times;
}

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_REPORTS_RECORDS_H_
