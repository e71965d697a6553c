// One run: its progress, its report, or a download.
#include <chrono>
#include <ctime>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/archive/load_report.h"
#include "coordinator/archive/run_source.h"
#include "coordinator/archive/stored_secrets.h"
#include "coordinator/lookout/watched_run.h"
#include "coordinator/site/visit.h"
#include "reports/render/page/html.h"
#include "reports/render/web/addresses.h"

namespace boardbench::site {
namespace {

constexpr std::chrono::seconds kHandover(3);

absl::Status CheckView(const http::Request& request) {
  const std::string view = request.Param("view");
  if (view == "progress" && !request.Param("format").empty())
    return absl::InvalidArgumentError("A run's progress has no `format`.");
  if (view.empty() || view == "progress" || view == "report")
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "A run's `view` is `progress` or `report`.");
}

// Null for the page.
absl::StatusOr<const render::Format*> FormatOf(const http::Request& request) {
  if (request.Param("format").empty()) return nullptr;
  ASSIGN_OR_RETURN(const render::Format* format,
                   render::FindFormat(request.Param("format")));
  if (!format->is_folder()) return format;
  return absl::InvalidArgumentError(absl::StrCat(
      format->name, " makes several files, which `boardbench report --format ",
      format->name, " --out FOLDER` writes."));
}

absl::StatusOr<model::Report> ReportOf(const lab::Lab& lab,
                                       const std::string& id) {
  ASSIGN_OR_RETURN(const model::LazyRun run, archive::OpenStoredRun(lab, id));
  return archive::ReportOn(lab, {run});
}

Answered ShowReport(Visit& visit, const store::Store& store,
                    const v1::RunRecord& record, const render::Format* format) {
  const std::string& id = record.plan().run_id();
  const absl::StatusOr<model::Report> report = ReportOf(visit.lab(), id);
  if (report.ok() && format != nullptr) format->Write(*report, visit.sink());
  if (report.ok() && format == nullptr) {
    const auto verdicts = VerdictsOf(visit);
    page::WriteReportUnder(
        web::ReportBarHtml(visit.now(), record,
                           verdicts.contains(id) ? &verdicts.at(id) : nullptr),
        *report, visit.sink());
  }
  // Samples are read as they are written, so a prune meanwhile leaves a gap.
  RETURN_IF_ERROR(store.reader().LoadOutline(id).status());
  if (!report.ok()) return OurFault(report.status());
  if (format == nullptr) return http::Reply{.allow = page::ReportPolicy()};
  const web::Download download = web::DownloadOf(format->name);
  return http::Reply{.content_type = download.content_type + "; charset=utf-8",
                     .download = absl::StrCat(id, "-", download.file)};
}

// What was read of one run for this request.
class RecordOf final : public lookout::Records {
 public:
  explicit RecordOf(const web::OpenRun& run) : run_(run) {}

  bool IsFollowed(const std::string& /*run_id*/) override {
    return run_.collector == web::Collector::kHere;
  }
  std::optional<v1::RunRecord> Standing(
      const std::string& /*run_id*/) override {
    if (run_.collector == web::Collector::kElsewhere) return std::nullopt;
    return run_.record;
  }
  // That would read all of a board's samples at every update of every page.
  v1::JobGlance Tally(const v1::RunPlan& /*plan*/,
                      v1::DeviceRecord /*device*/) override {
    return {};
  }

 private:
  const web::OpenRun& run_;
};

http::Reply ShowProgress(const Visit& visit, const web::OpenRun& run) {
  const v1::RunPlan& plan = run.record.plan();
  RecordOf record(run);
  lookout::WatchedRun watched(run.id, std::nullopt);
  // A board's answer from before the job was handed over says nothing of it.
  const std::chrono::seconds age(run.collector == web::Collector::kElsewhere
                                     ? 0
                                     : std::time(nullptr) -
                                           plan.started_unix_s());
  watched.Update(visit.now(), record, MonotonicClock().Now() - age + kHandover);
  std::vector<live::RunPart> parts = watched.parts();
  const archive::StoredSecrets secrets(plan);
  for (live::RunPart& part : parts) {
    secrets.Conceal(part.note);
    for (v1::CaseGlance& one : *part.job.mutable_cases()) {
      secrets.Conceal(*one.mutable_label());
      secrets.Conceal(*one.mutable_reason());
    }
  }
  return visit.Show(web::ProgressPage(visit.now(), run, std::move(parts),
                                      visit.request().Param("device")));
}

}  // namespace

Answered AnswerRun(Visit& visit, const std::string& name) {
  const http::Request& request = visit.request();
  const std::string view = request.Param("view");
  RETURN_IF_ERROR(CheckView(request));
  ASSIGN_OR_RETURN(const render::Format* format, FormatOf(request));
  const bool wants_report = format != nullptr || view == "report";
  const absl::StatusOr<std::string> id = FindStoredRun(visit, name);
  if (absl::IsNotFound(id.status()) && !wants_report &&
      !web::JobsOf(visit.now(), name).boards.empty())
    return ShowProgress(visit, {name});
  RETURN_IF_ERROR(id.status());
  if (*id != name) {
    return RedirectTo(
        web::RunAddress(*id, {{"view", view},
                              {"format", request.Param("format")},
                              {"device", request.Param("device")}}));
  }
  ASSIGN_OR_RETURN(const store::Store* store, visit.Store());
  const web::Collector collector = CollectorOf(visit.lab(), name);
  ASSIGN_OR_RETURN(v1::RunRecord record, store->reader().LoadStanding(name));
  if (!wants_report && !record.has_finished_unix_s() &&
      !record.plan().imported())
    return ShowProgress(visit, {name, collector, std::move(record)});
  if (view == "progress") return RedirectTo(web::RunAddress(name));
  return ShowReport(visit, *store, record, format);
}

}  // namespace boardbench::site
