// Jobs and events for the agent's tests.
#ifndef BOARDBENCH_TESTS_AGENT_JOBS_H_
#define BOARDBENCH_TESTS_AGENT_JOBS_H_

#include <string>
#include <vector>

#include "proto/agent.pb.h"
#include "proto/event.pb.h"
#include "proto/job.pb.h"

namespace boardbench {

// Cases of `vector_add` that take exactly six rounds unless they are noisy.
inline v1::Job JobOf(const std::string& id,
                     const std::vector<std::string>& case_ids) {
  v1::Job job;
  job.set_id(id);
  job.set_owner("owner of " + id);
  for (const std::string& case_id : case_ids) {
    v1::Case& job_case = *job.add_cases();
    job_case.set_id(case_id);
    job_case.set_workload("vector_add");
    job_case.set_workload_version(1);
    job_case.set_backend("cpu");
    v1::Settings& settings = *job_case.mutable_settings();
    settings.set_budget_s(20);
    settings.set_precision(0.02);
    settings.set_timeout_s(60);
    settings.set_min_rounds(6);
    settings.set_max_rounds(100);
  }
  return job;
}

inline v1::CancelRequest CancelOf(const std::string& id) {
  v1::CancelRequest request;
  request.set_job_id(id);
  return request;
}

inline v1::Event RoundEvent(const std::string& case_id, double sample_s) {
  v1::Event event;
  event.mutable_round()->set_case_id(case_id);
  event.mutable_round()->add_samples_s(sample_s);
  event.mutable_round()->set_charged_s(1);
  return event;
}

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_AGENT_JOBS_H_
