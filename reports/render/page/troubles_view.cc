#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/selftest/checks.h"
#include "reports/render/page/cells.h"
#include "reports/render/page/sections.h"
#include "reports/wording/fleet_text.h"
#include "reports/wording/notices.h"
#include "reports/wording/wording.h"

namespace boardbench::page {
namespace {

// More than these would push the rest off the first screen.
constexpr size_t kMostFailuresOnTop = 4;
constexpr size_t kMostOddOnTop = 2;
constexpr size_t kMostFailures = 100;

View NoticeView(const wording::Notice& notice) {
  View view;
  view.Text("title", notice.title)
      .Text("message", notice.text)
      .Flag("failure", notice.is_failure)
      .TextList("subjects", notice.subjects);
  return view;
}

void AddStatuses(const model::Report& report, std::vector<View>& notes,
                 View& page) {
  const std::vector<wording::Notice> notices = wording::StatusNotices(report);
  std::vector<View> on_top;
  size_t failures = 0;
  for (const wording::Notice& notice : notices) {
    if (notes.size() < kMostFailures) notes.push_back(NoticeView(notice));
    if (!notice.is_failure || ++failures > kMostFailuresOnTop) continue;
    on_top.emplace_back()
        .Text("title", notice.title)
        .Text("subject",
              notice.subjects.front() +
                  (notice.subjects.size() > 1 ? ", and on other devices" : ""))
        .Text("reason", BriefReason(notice.text));
  }
  if (failures > on_top.size())
    page.Text("more_failures", Count(failures - on_top.size(), "more failure"));
  if (notices.size() > notes.size())
    page.Text("notes_left_out",
              Count(notices.size() - notes.size(), "more reason"));
  page.List("failures", std::move(on_top));
}

void AddOddBoards(const model::Report& report, View& page) {
  std::vector<View> boards;
  for (const model::OddBoard& odd : report.fleet.odd_boards) {
    boards.emplace_back()
        .Text("text", wording::OddBoardText(report, odd))
        .Text("anchor", DeviceAnchor(odd.device));
  }
  const auto on_top =
      std::span(boards).first(std::min(boards.size(), kMostOddOnTop));
  if (boards.size() > on_top.size())
    page.Text("more_odd",
              Count(boards.size() - on_top.size(), "more odd board"));
  page.List("odd_on_top", {on_top.begin(), on_top.end()});
  page.List("odd", std::move(boards));
}

}  // namespace

void AddTroubles(const model::Report& report, View& page) {
  std::vector<View> notes;
  AddStatuses(report, notes, page);
  std::vector<View> warnings;
  for (const wording::Notice& notice : wording::WarningNotices(report)) {
    const std::string anchor = absl::StrCat("warning-", warnings.size() + 1);
    notes.push_back(NoticeView(notice).Text("anchor", anchor));
    warnings.emplace_back()
        .Text("title", notice.title)
        .Text("anchor", anchor)
        .Text("subject", wording::ListText(notice.subjects, 2));
  }
  AddOddBoards(report, page);
  const bool failed =
      std::any_of(report.results.begin(), report.results.end(),
                  [](const model::Result& result) {
                    return result.status != v1::CASE_OK &&
                           result.status != v1::CASE_UNSUPPORTED;
                  });
  page.Text("counts", wording::StatusCountsText(report))
      .Flag("all_well", report.any_ok() && !failed && warnings.empty() &&
                            report.fleet.odd_boards.empty() &&
                            !selftest::AnyFailed(report))
      .Flag("several_runs", report.runs.size() > 1)
      .TextList("missing", wording::MissingBackendLines(report));
  page.List("warnings", std::move(warnings)).List("notes", std::move(notes));
}

}  // namespace boardbench::page
