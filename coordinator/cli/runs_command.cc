#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "common/json.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "coordinator/cli/commands.h"
#include "coordinator/lab/store.h"
#include "reports/text_table.h"

namespace boardbench {
namespace {

void PrintAsJson(const std::vector<RunListing>& runs) {
  Json list = Json::array();
  for (const RunListing& run : runs) {
    Json json = {
        {"run_id", run.id},       {"suite", run.suite},
        {"devices", run.devices}, {"cases", run.cases},
        {"ok", run.ok},           {"started_unix_s", run.started_unix_s}};
    if (run.finished_unix_s) json["finished_unix_s"] = *run.finished_unix_s;
    list.push_back(std::move(json));
  }
  std::cout << JsonText({{"runs", list}});
}

void PrintAsText(const std::vector<RunListing>& runs) {
  TextTable table(
      {"run", "started", "took", "suite", "devices", "cases", "ok"});
  for (const RunListing& run : runs) {
    table.AddRow({run.id,
                  absl::FormatTime("%Y-%m-%d %H:%M",
                                   absl::FromUnixSeconds(run.started_unix_s),
                                   absl::LocalTimeZone()),
                  run.finished_unix_s
                      ? FormatWait(Seconds(std::max<int64_t>(
                            1, *run.finished_unix_s - run.started_unix_s)))
                      : "unfinished",
                  run.suite, absl::StrCat(run.devices), absl::StrCat(run.cases),
                  absl::StrCat(run.ok, "/", run.devices * run.cases)});
  }
  std::cout << (runs.empty() ? "No runs yet. `boardbench run` makes one.\n"
                             : table.Render());
}

}  // namespace

CommandResult RunsCommand(const Lab& lab, bool json) {
  std::vector<RunListing> runs;
  if (Exists(lab.store_path())) {
    ASSIGN_OR_RETURN(const Store store, Store::Open(lab.store_path()));
    ASSIGN_OR_RETURN(runs, store.ListRuns());
  }
  json ? PrintAsJson(runs) : PrintAsText(runs);
  return ExitCode::kDone;
}

}  // namespace boardbench
