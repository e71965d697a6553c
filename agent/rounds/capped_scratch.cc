#include "agent/rounds/capped_scratch.h"

#include <variant>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "agent/storage/disk.h"
#include "common/base/text.h"
#include "workloads/command/homes.h"

namespace boardbench::rounds {
namespace {

// A folder that takes longer than this to walk, such as a build tree, is walked
// so seldom that it costs a fiftieth of the time.
constexpr Seconds kQuickLook{0.002};
constexpr int kRestPerLook = 50;

uint64_t BytesIn(const os::Path& folder) {
  uint64_t bytes = 0;
  for (const storage::DiskItem& item : storage::ListOldestFirst(folder))
    bytes += item.bytes;
  return bytes;
}

}  // namespace

RoundResult CappedScratch::Run(const v1::Case& job_case,
                               const os::Path& cache_dir,
                               const process::Interrupt& interrupt) {
  // Before a round rather than after it, so that no finished round is lost.
  while (total_bytes_ > max_bytes_) EndLargest();
  if (auto ended = ended_.extract(job_case.id())) {
    return CaseEnd(
        v1::CASE_FAILED,
        absl::StrCat("the job's scratch folders passed their cap of ",
                     FormatBytes(max_bytes_), ", and this case's held ",
                     FormatBytes(ended.mapped().bytes),
                     "; have it write less, or start the agent with a larger "
                     "--max-scratch",
                     ended.mapped().fault.empty() ? "" : "; then ",
                     ended.mapped().fault));
  }
  Use& use = uses_[job_case.id()];
  use.cache_dir = cache_dir;
  RoundResult result = rounds_.Run(job_case, cache_dir, interrupt);
  if (std::holds_alternative<v1::CaseFinished>(result)) {
    Free(job_case.id());
  } else {
    Measure(job_case, use);
  }
  return result;
}

void CappedScratch::EndCase(v1::CaseFinished& end) {
  // It had all its rounds before its folder went.
  if (auto ended = ended_.extract(end.case_id())) {
    end.mutable_reason()->append(ended.mapped().fault);
    return;
  }
  rounds_.EndCase(end);
  Free(end.case_id());
}

absl::Status CappedScratch::EndJob() {
  uses_.clear();
  ended_.clear();
  total_bytes_ = 0;
  return rounds_.EndJob();
}

void CappedScratch::Measure(const v1::Case& job_case, Use& use) {
  const Instant begin = clock_.Now();
  if (begin < use.next_look) return;
  total_bytes_ -= use.bytes;
  const auto bytes_of = [this](const v1::Case& each) {
    return BytesIn(directory_ / command::kCommandHomes / each.id() /
                   command::kScratchFolder);
  };
  use.bytes = BytesIn(use.cache_dir) + bytes_of(job_case);
  for (const v1::Case& load : job_case.loads()) use.bytes += bytes_of(load);
  total_bytes_ += use.bytes;
  const Seconds took = clock_.Now() - begin;
  if (took > kQuickLook) use.next_look = After(begin, kRestPerLook * took);
}

void CappedScratch::EndLargest() {
  const auto largest =
      absl::c_max_element(uses_, [](const auto& a, const auto& b) {
        return a.second.bytes < b.second.bytes;
      });
  const uint64_t bytes = largest->second.bytes;
  v1::CaseFinished end;
  end.set_case_id(largest->first);
  EndCase(end);
  ended_[end.case_id()] = {.bytes = bytes, .fault = end.reason()};
}

// A command's folder goes with its cleanup.
void CappedScratch::Free(const std::string& case_id) {
  const auto use = uses_.extract(case_id);
  if (!use) return;
  total_bytes_ -= use.mapped().bytes;
  storage::RemoveTree(use.mapped().cache_dir);
}

}  // namespace boardbench::rounds
