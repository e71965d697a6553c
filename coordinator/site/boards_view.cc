// The front page.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/base/status_macros.h"
#include "coordinator/nightly/nights.h"
#include "coordinator/site/visit.h"
#include "reports/wording/live/live_text.h"

namespace boardbench::site {
namespace {

constexpr size_t kLatestRuns = 8;
constexpr size_t kMostOpenRuns = 20;

// Absent if it has ended, and a board's word that it has not is only stale.
absl::StatusOr<std::optional<web::OpenRun>> OpenRunOf(Visit& visit,
                                                      const std::string& id) {
  ASSIGN_OR_RETURN(const store::Store* store, visit.Store());
  if (store == nullptr) return web::OpenRun{id};
  const web::Collector collector = CollectorOf(visit.lab(), id);
  absl::StatusOr<v1::RunRecord> record = store->reader().LoadOutline(id);
  if (absl::IsNotFound(record.status())) return web::OpenRun{id};
  RETURN_IF_ERROR(record.status());
  if (record->plan().imported()) return web::OpenRun{id};
  if (record->has_finished_unix_s() &&
      web::BoardsLeftBehind(visit.now(), *record).empty())
    return std::nullopt;
  return web::OpenRun{id, collector, *std::move(record)};
}

absl::Status AddRuns(Visit& visit, web::LabOverview& overview) {
  ASSIGN_OR_RETURN(const auto latest, ListRuns(visit, {.most = kLatestRuns}));
  overview.latest = LinesOf(visit, latest);
  std::vector<std::string> ids = live::RunsOnBoards(visit.now());
  std::stable_partition(ids.begin(), ids.end(), [&](const std::string& id) {
    return web::JobsOf(visit.now(), id).at_work();
  });
  for (const web::RunLine& line : overview.latest) {
    if (line.collector == web::Collector::kHere &&
        std::ranges::count(ids, line.run.run_id) == 0)
      ids.insert(ids.begin(), line.run.run_id);
  }
  for (const std::string& id : ids) {
    if (overview.open.size() == kMostOpenRuns) {
      ++overview.open_left_out;
      continue;
    }
    ASSIGN_OR_RETURN(std::optional<web::OpenRun> run, OpenRunOf(visit, id));
    if (run) overview.open.push_back(*std::move(run));
  }
  return absl::OkStatus();
}

absl::Status AddNights(Visit& visit, web::LabOverview& overview) {
  const auto& labels = visit.Nights();
  RETURN_IF_ERROR(labels.status());
  for (const nightly::Nights& nights : *labels) {
    if (const nightly::Night* latest = nights.Latest())
      overview.nights.push_back(nights.VerdictOn(*latest));
  }
  return absl::OkStatus();
}

}  // namespace

Answered AnswerBoards(Visit& visit) {
  web::LabOverview overview{.filter = visit.request().Param("q")};
  if (!visit.now().trouble.empty())
    overview.troubles.push_back(visit.ForVisitors(visit.now().trouble));
  // The boards are worth seeing without the store.
  for (const absl::Status& read :
       {AddRuns(visit, overview), AddNights(visit, overview)}) {
    if (!read.ok())
      overview.troubles.push_back(
          visit.ForVisitors(std::string(read.message())));
  }
  return visit.Show(web::LabPage(visit.now(), overview));
}

}  // namespace boardbench::site
