// The pages of a served lab, from what has been loaded for them.
//
// Text that they are given is as it arrived: they make it safe.
#ifndef BOARDBENCH_REPORTS_RENDER_WEB_PAGES_H_
#define BOARDBENCH_REPORTS_RENDER_WEB_PAGES_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "proto/record.pb.h"
#include "reports/model/changes.h"
#include "reports/model/history.h"
#include "reports/model/lab_now.h"
#include "reports/model/night.h"
#include "reports/render/web/frame.h"
#include "reports/render/web/run_state.h"
#include "reports/wording/live/run_parts.h"

namespace boardbench::web {

// A stored run in a list.
struct RunLine {
  model::Occasion run;
  std::string suite;
  std::string took;
  int devices = 0;
  int cases = 0;
  int64_t ok = 0;
  int64_t results = 0;
  // Those that are not ok are unsupported.
  bool sound = false;
  bool imported = false;
  // Absent once it has nothing more to come.
  std::optional<Collector> collector;
  std::optional<model::NightVerdict> night;
};

struct OpenRun {
  std::string id;
  Collector collector = Collector::kElsewhere;
  // As far as the store has it: with each device's last event at most.
  v1::RunRecord record;
};

struct LabOverview {
  // Words that a board must have in its name, tags or state.
  std::string filter;
  std::vector<OpenRun> open;
  size_t open_left_out = 0;
  std::vector<RunLine> latest;
  // The last of each label.
  std::vector<model::NightVerdict> nights;
  // Why the fleet, the store or the nights cannot be used.
  std::vector<std::string> troubles;
};
Page LabPage(const model::LabNow& lab, const LabOverview& overview);

Page RunsPage(const model::LabNow& lab, const std::vector<RunLine>& runs,
              const std::string& words, const Neighbours& neighbours);
// Its table alone. `picks` adds a choice of the old and the new run.
std::string RunsHtml(const model::LabNow& lab, const std::vector<RunLine>& runs,
                     bool picks);

// `parts` has one for each of its boards. With `device`, the estimates are that
// board's alone.
Page ProgressPage(const model::LabNow& lab, const OpenRun& run,
                  std::vector<live::RunPart> parts, const std::string& device);

// Those that a run gave up, and that are back and still have its job.
std::vector<std::string> BoardsLeftBehind(const model::LabNow& lab,
                                          const v1::RunRecord& record);

// What stands over a run's report. `record` is as in OpenRun.
std::string ReportBarHtml(const model::LabNow& lab, const v1::RunRecord& record,
                          const model::NightVerdict* night = nullptr);

struct Download {
  std::string file;
  std::string content_type;
  std::string holds;
};
// Of a format that is one file.
Download DownloadOf(const std::string& format);

// Whether `text` has each of the words, in any capitals.
bool HasWords(const std::string& text, const std::string& words);

// Each history must have a point.
Page HistoryPage(const std::vector<model::CaseHistory>& histories,
                 const std::string& words, const Neighbours& neighbours);
// One case, on at least one device. A lone one has the table of its runs, and
// `longer`, unless empty, is the address that shows more of them. If
// `narrowed`, there may be other devices.
Page CasePage(const std::vector<model::CaseHistory>& histories,
              const Neighbours& neighbours, const std::string& longer,
              bool narrowed);

struct CompareForm {
  std::string old_run;
  std::string new_run;
  std::string fail_above;
  // To choose from.
  std::vector<model::Occasion> latest;
  // Why there is no comparison, if one was asked for.
  std::string mistake;
};
// `from` is the first of the changes to show.
Page ComparePage(const CompareForm& form, std::optional<model::Changes> changes,
                 size_t from = 0);

}  // namespace boardbench::web

#endif  // BOARDBENCH_REPORTS_RENDER_WEB_PAGES_H_
