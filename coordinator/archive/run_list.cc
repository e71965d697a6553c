#include "coordinator/archive/run_list.h"

#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/time.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/writer.h"
#include "coordinator/store/store.h"
#include "reports/render/text/text_table.h"
#include "reports/wording/change_text.h"
#include "reports/wording/wording.h"

namespace boardbench::archive {
namespace {

std::string RunsJson(const std::vector<store::RunListing>& runs) {
  return json::JsonText([&](json::JsonWriter& json) {
    json.Each("runs", runs, [&](const store::RunListing& run) {
      json.Set("run_id", run.id)
          .Set("suite", run.suite)
          .Set("devices", run.devices)
          .Set("cases", run.cases)
          .Set("ok", run.ok)
          .Set("started_unix_s", run.started_unix_s)
          .Set("finished_unix_s", run.finished_unix_s)
          .SetAny("label", run.label)
          .SetAny("git_commit", run.git_commit)
          .SetIf(!run.git_commit.empty(), "git_dirty", run.git_dirty)
          .SetIf(run.imported, "imported", true);
    });
  });
}

}  // namespace

std::string TookText(const store::RunListing& run) {
  if (!run.finished_unix_s) return "unfinished";
  return wording::SpanText(run.started_unix_s, *run.finished_unix_s);
}

std::string RunTable(const std::vector<store::RunListing>& runs) {
  wording::WordTable table{.header = {"run", "label", "commit", "started",
                                      "took", "suite", "devices", "cases", "ok",
                                      ""}};
  const absl::TimeZone zone = absl::LocalTimeZone();
  for (const store::RunListing& run : runs) {
    table.rows.push_back(
        {{run.id},
         {run.label},
         {wording::ShortCommit(run.git_commit, run.git_dirty)},
         {absl::FormatTime("%Y-%m-%d %H:%M",
                           absl::FromUnixSeconds(run.started_unix_s), zone)},
         {TookText(run)},
         {run.suite},
         {absl::StrCat(run.devices)},
         {absl::StrCat(run.cases)},
         {absl::StrCat(run.ok, "/", run.results)},
         {run.imported ? "imported" : ""}});
  }
  return text::TableText(table);
}

console::CommandResult ShowRuns(const lab::Lab& lab, bool json) {
  std::vector<store::RunListing> runs;
  if (os::Exists(lab.store_path())) {
    ASSIGN_OR_RETURN(const store::Store store,
                     store::OpenExistingStore(lab.store_path()));
    ASSIGN_OR_RETURN(runs, store.index().ListRuns());
  }
  std::cout << (json           ? RunsJson(runs)
                : runs.empty() ? "No runs yet. `boardbench run` makes one.\n"
                               : RunTable(runs));
  return console::ExitCode::kDone;
}

}  // namespace boardbench::archive
