#include "agent/capped_scratch.h"

#include <variant>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "agent/disk.h"
#include "common/text.h"
#include "workloads/command/homes.h"

namespace boardbench {
namespace {

// A folder that takes longer than this to walk, such as a build tree, is walked
// so seldom that it costs a fiftieth of the time.
constexpr Seconds kQuickLook{0.002};
constexpr int kRestPerLook = 50;

uint64_t BytesIn(const Path& folder) {
  uint64_t bytes = 0;
  for (const DiskItem& item : ListOldestFirst(folder)) bytes += item.bytes;
  return bytes;
}

}  // namespace

RoundResult CappedScratch::Run(const v1::Case& job_case, const Path& cache_dir,
                               const Interrupt& interrupt) {
  Use& use = uses_[job_case.id()];
  use.cache_dir = cache_dir;
  // Before the round rather than after it, so that no finished round is lost.
  Measure(job_case.id(), use);
  if (total_bytes_ > max_bytes_ && HoldsMost(use)) {
    v1::CaseFinished end = CaseEnd(
        v1::CASE_FAILED,
        absl::StrCat("the job's scratch folders passed their cap of ",
                     FormatBytes(max_bytes_), ", and this case's holds ",
                     FormatBytes(use.bytes),
                     "; have it write less, or start the agent with a larger "
                     "--max-scratch"));
    end.set_case_id(job_case.id());
    EndCase(end);
    return end;
  }
  RoundResult result = rounds_.Run(job_case, cache_dir, interrupt);
  if (std::holds_alternative<v1::CaseFinished>(result)) Free(job_case.id());
  return result;
}

void CappedScratch::EndCase(v1::CaseFinished& end) {
  rounds_.EndCase(end);
  Free(end.case_id());
}

absl::Status CappedScratch::EndJob() {
  uses_.clear();
  total_bytes_ = 0;
  return rounds_.EndJob();
}

void CappedScratch::Measure(const std::string& case_id, Use& use) {
  const Instant begin = clock_.Now();
  if (begin < use.next_look) return;
  total_bytes_ -= use.bytes;
  use.bytes = BytesIn(use.cache_dir) +
              BytesIn(directory_ / kCommandHomes / case_id / kScratchFolder);
  total_bytes_ += use.bytes;
  const Seconds took = clock_.Now() - begin;
  if (took > kQuickLook) use.next_look = After(begin, kRestPerLook * took);
}

bool CappedScratch::HoldsMost(const Use& use) const {
  return absl::c_all_of(uses_, [&](const auto& other) {
    return other.second.bytes <= use.bytes;
  });
}

// A command's folder goes with its cleanup.
void CappedScratch::Free(const std::string& case_id) {
  const auto use = uses_.extract(case_id);
  if (!use) return;
  total_bytes_ -= use.mapped().bytes;
  RemoveTree(use.mapped().cache_dir);
}

}  // namespace boardbench
