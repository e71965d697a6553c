#include "coordinator/metrics/lab_metrics.h"

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/time/clock.h"
#include "common/base/mutex.h"
#include "common/base/status_macros.h"
#include "coordinator/metrics/latest_results.h"
#include "coordinator/nightly/nights.h"
#include "coordinator/store/store.h"
#include "reports/render/prometheus/exposition.h"

namespace boardbench::metrics {
namespace {

using Labels = std::vector<nightly::Nights>;

std::vector<prometheus::NightSample> LastNights(const Labels& labels) {
  std::vector<prometheus::NightSample> samples;
  for (const nightly::Nights& nights : labels) {
    if (nights.list.empty()) continue;
    prometheus::NightSample& sample = samples.emplace_back();
    sample.label = nights.label;
    // A first night that never ends must be missed too.
    sample.unix_s = nights.list.front().started_unix_s;
    if (const nightly::Night* latest = nights.Latest()) {
      sample.unix_s = *latest->ended_unix_s;
      sample.outcome = nights.VerdictOn(*latest).outcome;
    }
    if (const nightly::Night* good = nights.LastGood())
      sample.good_unix_s = good->ended_unix_s;
  }
  return samples;
}

// When each accepted night started, by its run.
using Accepted = std::map<std::string, int64_t>;

Accepted AcceptedNights(const Labels& labels) {
  Accepted accepted;
  for (const nightly::Nights& nights : labels) {
    for (const nightly::Night& night : nights.list) {
      if (night.accepted) accepted[night.run_id] = night.started_unix_s;
    }
  }
  return accepted;
}

// A slowdown that someone has accepted is no regression.
void DropAccepted(const Labels& labels, const Accepted& accepted,
                  prometheus::ResultSample& sample) {
  if (!sample.regression || !sample.change) return;
  for (const nightly::Nights& nights : labels) {
    const auto own =
        nights.references.find({sample.key.device, sample.key.case_id});
    if (own == nights.references.end()) continue;
    const auto night = accepted.find(own->second.anchor);
    if (night != accepted.end() && night->second >= sample.change->unix_s)
      sample.regression.reset();
  }
}

class CachedMetrics final : public LabMetrics {
 public:
  explicit CachedMetrics(lab::Lab lab) : lab_(std::move(lab)) {}

  // What cannot be read does not hide the rest.
  absl::Status Write(const model::LabNow& now,
                     const render::Sink& sink) override {
    std::vector<prometheus::BoardSample> boards;
    boards.reserve(now.boards.size());
    for (const model::BoardNow& board : now.boards)
      boards.push_back(prometheus::SampleOf(board));
    absl::StatusOr<Labels> read = nightly::ReadAllNights(lab_);
    const bool has_nights = read.ok();
    const Labels labels = std::move(read).value_or(Labels());
    const absl::StatusOr<Shared> results = Results(labels);
    const std::vector<prometheus::NightSample> nights = LastNights(labels);
    prometheus::Exposition exposition{
        .boards = boards,
        .nights = nights,
        .sources = {{"fleet", now.trouble.empty()},
                    {"nights", has_nights},
                    {"store", results.ok()}}};
    if (results.ok()) {
      exposition.results = (*results)->samples;
      exposition.results_left_out = (*results)->left_out;
    }
    prometheus::Write(exposition, sink);
    return absl::OkStatus();
  }

 private:
  using Shared = std::shared_ptr<const LatestResults>;

  absl::StatusOr<Shared> Results(const Labels& labels) {
    if (!os::Exists(lab_.store_path()))
      return std::make_shared<const LatestResults>();
    const MutexLock lock(mutex_);
    ASSIGN_OR_RETURN(const store::Store store,
                     store::OpenExistingStore(lab_.store_path()));
    ASSIGN_OR_RETURN(std::string fingerprint, store.index().Fingerprint());
    const Accepted accepted = AcceptedNights(labels);
    for (const auto& [run, started] : accepted) fingerprint += run;
    if (results_ == nullptr || fingerprint != fingerprint_) {
      ASSIGN_OR_RETURN(LatestResults fresh,
                       LoadLatestResults(store.series(), absl::Now()));
      for (prometheus::ResultSample& sample : fresh.samples)
        DropAccepted(labels, accepted, sample);
      results_ = std::make_shared<const LatestResults>(std::move(fresh));
      fingerprint_ = std::move(fingerprint);
    }
    return results_;
  }

  const lab::Lab lab_;
  Mutex mutex_;
  Shared results_ ABSL_GUARDED_BY(mutex_);
  std::string fingerprint_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<LabMetrics> LabMetrics::Of(const lab::Lab& lab) {
  return std::make_unique<CachedMetrics>(lab);
}

}  // namespace boardbench::metrics
