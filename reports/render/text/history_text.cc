// History for a terminal.
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/render/text/terminal.h"
#include "reports/render/text/text_table.h"
#include "reports/wording/change_text.h"
#include "reports/wording/trend/history.h"

namespace boardbench::text {

std::string HistoryText(const std::vector<model::CaseHistory>& histories,
                        bool colour) {
  std::string text;
  for (const model::CaseHistory& history : histories) {
    absl::StrAppend(
        &text, text.empty() ? "" : "\n",
        Styled(Printable(history.label + " on " + history.key.device),
               wording::TextStyle::kBold, colour),
        "  ", trend::Sparkline(history), "\n",
        TableText(trend::PointsTable(history), colour));
    const std::vector<std::string> changes = wording::ChangePointTexts(history);
    for (const std::string& change : changes)
      absl::StrAppend(&text, "Change point: ", Printable(change), "\n");
    if (changes.empty()) {
      absl::StrAppend(&text, "No change point in ",
                      Count(history.points.size(), "run"), ".\n");
    }
  }
  return text;
}

std::string HistoryOverviewText(
    const std::vector<model::CaseHistory>& histories, bool colour) {
  std::string changes;
  for (const model::CaseHistory& history : histories) {
    for (const std::string& change : wording::ChangePointTexts(history)) {
      absl::StrAppend(&changes,
                      Printable(absl::StrCat(history.label, " on ",
                                             history.key.device, ": ", change)),
                      "\n");
    }
  }
  return absl::StrCat(
      TableText(trend::OverviewTable(histories), colour, EmptyColumns::kShown),
      changes.empty() ? "" : "\nChange points\n", changes,
      "\n`boardbench history CASE` lists a case's runs.\n");
}

}  // namespace boardbench::text
