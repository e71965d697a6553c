#include "coordinator/results/results_file.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/results/json_events.h"
#include "coordinator/results/json_fields.h"
#include "coordinator/results/json_plan.h"
#include "coordinator/results/results_index.h"
#include "reports/render/document/results_document.h"

namespace boardbench::results {
namespace {

struct FiledJob {
  JobFrame frame;
  std::vector<ByteRange> results;
};

struct FiledRun {
  v1::RunRecord head;
  std::vector<FiledJob> jobs;
  // Each case's first result, in the file's order.
  std::vector<const ResultPlace*> cases;
  std::set<std::string> case_ids;
};

absl::Status Located(const JsonSource& source, size_t offset,
                     const absl::Status& status) {
  return status.ok() ? status
                     : source.ErrorAt(offset, StdView(status.message()));
}

absl::StatusOr<v1::DeviceRecord> LoadJob(const JsonSource& source,
                                         const FiledJob& job) {
  v1::DeviceRecord device = job.frame.device;
  for (int i = 0; i < job.frame.starts; ++i) {
    v1::JobStarted& started = *device.add_events()->mutable_job_started();
    if (i + 1 == job.frame.starts) started = job.frame.started;
  }
  for (const ByteRange& range : job.results) {
    ASSIGN_OR_RETURN(const json::Json result, source.Parse(range));
    RETURN_IF_ERROR(
        Located(source, range.offset, AddResultEvents(result, device)));
  }
  *device.add_events()->mutable_job_finished() = job.frame.finished;
  return device;
}

// Sorts the file's devices and results into its runs.
class RunSorter {
 public:
  RunSorter(const JsonSource& source, const ResultsIndex& index)
      : source_(source), index_(index) {}

  absl::StatusOr<std::vector<FiledRun>> Sort() && {
    RETURN_IF_ERROR(AddRuns());
    for (const ByteRange& range : index_.devices) {
      ASSIGN_OR_RETURN(const json::Json device, source_.Parse(range));
      RETURN_IF_ERROR(Located(source_, range.offset, AddDevice(device)));
    }
    for (const ResultPlace& result : index_.results) {
      if (!places_.contains(result.device)) {
        JobFrame frame;
        frame.device.set_name(result.device);
        RETURN_IF_ERROR(Located(source_, result.range.offset,
                                AddJob(std::move(frame), json::Json())));
      }
      const auto [run, job] = places_.at(result.device);
      runs_[run].jobs[job].results.push_back(result.range);
      if (runs_[run].case_ids.insert(result.case_id).second) {
        runs_[run].cases.push_back(&result);
      }
    }
    RETURN_IF_ERROR(CheckFilled());
    for (FiledRun& run : runs_) RETURN_IF_ERROR(MatchCases(run));
    return std::move(runs_);
  }

 private:
  absl::Status AddRuns() {
    const size_t offset = index_.runs_offset;
    const json::Json* listed = json::FindMember(index_.head, "runs");
    const auto heads =
        listed == nullptr ? std::span(&index_.head, 1) : json::Items(*listed);
    if (heads.empty())
      return Located(source_, offset, MustBe("runs", "a list of runs"));
    for (const json::Json& head : heads) {
      absl::StatusOr<v1::RunRecord> record = ReadRunHead(head);
      RETURN_IF_ERROR(Located(source_, offset, record.status()));
      run_by_id_.emplace(record->plan().run_id(), runs_.size());
      runs_.push_back({*std::move(record)});
    }
    return absl::OkStatus();
  }

  absl::Status AddDevice(const json::Json& device) {
    ASSIGN_OR_RETURN(JobFrame frame, ReadJobFrame(device));
    return AddJob(std::move(frame), device);
  }

  absl::Status AddJob(JobFrame frame, const json::Json& device) {
    const std::string name = frame.device.name();
    size_t run = 0;
    if (runs_.size() > 1) {
      const json::Json& id = json::Member(device, "run_id");
      if (!id.IsString() || !run_by_id_.contains(json::StringOf(id))) {
        return MustBe("run_id", "that of one of the \"runs\"");
      }
      run = run_by_id_.at(json::StringOf(id));
      RETURN_IF_ERROR(
          FillField("name", json::Member(device, "name_in_run"), frame.device));
    }
    if (!places_.try_emplace(name, run, runs_[run].jobs.size()).second ||
        !own_names_.emplace(run, frame.device.name()).second) {
      return absl::InvalidArgumentError(
          absl::StrCat("this is a second device named ", name));
    }
    runs_[run].jobs.push_back({std::move(frame)});
    return absl::OkStatus();
  }

  // A report has a result for every device and case, so a small file could
  // otherwise ask for any amount of memory.
  absl::Status CheckFilled() const {
    size_t cases = 0;
    for (const FiledRun& run : runs_) cases += run.cases.size();
    const size_t results = index_.results.size();
    if (places_.size() * cases <= std::max<size_t>(100 * results, 100'000)) {
      return absl::OkStatus();
    }
    return source_.ErrorAt(
        0, absl::StrCat("the file has only ", Count(results, "result"), " for ",
                        Count(cases, "case"), " on ",
                        Count(places_.size(), "device")));
  }

  // A script that edits a file edits its results, so they have the last word on
  // which cases there are. Among several runs, their labels are the report's.
  absl::Status MatchCases(FiledRun& run) const {
    auto& cases = *run.head.mutable_plan()->mutable_job()->mutable_cases();
    cases.erase(std::remove_if(cases.begin(), cases.end(),
                               [&](const v1::Case& spec) {
                                 return !run.case_ids.contains(spec.id());
                               }),
                cases.end());
    std::map<std::string, v1::Case*> listed;
    for (v1::Case& spec : cases) listed[spec.id()] = &spec;
    for (const ResultPlace* first : run.cases) {
      v1::Case* spec = listed[first->case_id];
      if (spec != nullptr && runs_.size() > 1) continue;
      if (spec == nullptr) spec = cases.Add();
      spec->set_id(first->case_id);
      ASSIGN_OR_RETURN(const json::Json result, source_.Parse(first->range));
      RETURN_IF_ERROR(Located(
          source_, first->range.offset,
          FillFields(result, document::StoredKeysOfResults().result, *spec)));
    }
    return absl::OkStatus();
  }

  const JsonSource& source_;
  const ResultsIndex& index_;
  std::vector<FiledRun> runs_;
  std::map<std::string, size_t> run_by_id_;
  // By the name that results use: the run, and the job in it.
  std::map<std::string, std::pair<size_t, size_t>> places_;
  std::set<std::pair<size_t, std::string>> own_names_;
};

}  // namespace

absl::StatusOr<std::vector<model::LazyRun>> OpenResultsFile(
    const os::Path& path) {
  ASSIGN_OR_RETURN(JsonSource opened, JsonSource::Open(path));
  ASSIGN_OR_RETURN(const ResultsIndex index, IndexResults(opened));
  const auto source = std::make_shared<const JsonSource>(std::move(opened));
  ASSIGN_OR_RETURN(std::vector<FiledRun> filed,
                   RunSorter(*source, index).Sort());
  std::vector<model::LazyRun> runs;
  for (FiledRun& own : filed) {
    model::LazyRun& run = runs.emplace_back();
    run.outline = std::move(own.head);
    for (const FiledJob& job : own.jobs) {
      *run.outline.add_devices() = job.frame.device;
    }
    run.load = [source, jobs = std::make_shared<std::vector<FiledJob>>(
                            std::move(own.jobs))](size_t device) {
      return LoadJob(*source, (*jobs)[device]);
    };
  }
  return runs;
}

}  // namespace boardbench::results
