// Limits that the coordinator and the agent must agree on.
#ifndef BOARDBENCH_COMMON_BASE_LIMITS_H_
#define BOARDBENCH_COMMON_BASE_LIMITS_H_

#include <cstddef>
#include <cstdint>

#include "common/base/clock.h"
#include "proto/job.pb.h"

namespace boardbench {

inline constexpr size_t kMaxCases = 10'000;
inline constexpr uint32_t kMaxRounds = 100'000;
inline constexpr Seconds kMaxSettingTime = std::chrono::hours(24 * 7);
inline constexpr size_t kMaxEventBytes = size_t{1} << 20;
inline constexpr size_t kMaxMessageBytes = size_t{16} << 20;
inline constexpr uint64_t kMaxFileBytes = uint64_t{512} << 30;

// What `outputs` may bring back from one device.
inline constexpr size_t kMaxOutputFilesPerCase = 500;
inline constexpr size_t kMaxOutputNameBytes = 1000;
inline constexpr uint64_t kMaxOutputBytesPerCase = uint64_t{64} << 20;
inline constexpr uint64_t kMaxOutputBytesPerJob = uint64_t{256} << 20;
// What each file counts for beside its bytes.
inline constexpr size_t kOutputOverheadBytes = 1024;

// The longest waits for `cool_to`.
inline constexpr Seconds kMaxCoolingPerRound{60};
inline constexpr Seconds kMaxCoolingPerCase{600};

inline constexpr Seconds kCleanupTime{60};

inline constexpr Seconds kHeartbeatInterval{2};
inline constexpr std::chrono::milliseconds kKeepaliveInterval{10'000};
inline constexpr std::chrono::milliseconds kKeepaliveTimeout{15'000};

// How long a job may go on once it has been told to end.
inline Seconds CleanupTimeLimit(const v1::Job& job) {
  Seconds limit{};
  for (const v1::Case& job_case : job.cases()) {
    if (job_case.params().fields().contains("cleanup")) limit += kCleanupTime;
  }
  return limit;
}

// The longest that a job may hold its board: every case spends its budget, and
// its compulsory rounds and its commands each end just short of their timeout.
inline Seconds JobTimeLimit(const v1::Job& job) {
  Seconds limit = CleanupTimeLimit(job);
  for (const v1::Case& job_case : job.cases()) {
    const v1::Settings& settings = job_case.settings();
    limit += Seconds(settings.budget_s() +
                     settings.min_rounds() * settings.timeout_s());
    if (job_case.params().fields().contains("setup"))
      limit += Seconds(settings.timeout_s());
    if (settings.has_cool_to_c()) limit += kMaxCoolingPerCase;
  }
  return limit;
}

}  // namespace boardbench

#endif  // BOARDBENCH_COMMON_BASE_LIMITS_H_
