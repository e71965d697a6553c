#include "reports/render/web/nights.h"

#include "absl/strings/str_cat.h"
#include "reports/render/charts/svg.h"
#include "reports/render/web/addresses.h"
#include "reports/render/web/frame.h"
#include "reports/wording/wording.h"

namespace boardbench::web {

std::string MoodOf(const model::NightVerdict& night) {
  return night.good ? "good" : night.undecided ? "warn" : "bad";
}

page::HtmlCell OutcomeCell(const model::NightVerdict& night) {
  return {.text = night.outcome, .style = "pill " + MoodOf(night)};
}

std::string RemarksHtml(const model::NightVerdict& night) {
  std::string html;
  for (const model::NightRemark& remark : night.remarks) {
    absl::StrAppend(&html, html.empty() ? "" : "<br>",
                    charts::Escape(remark.text));
    if (remark.reference.empty()) continue;
    absl::StrAppend(&html, " ",
                    LinkHtml(CompareAddress(remark.reference, night.run_id),
                             "Compare with the reference"));
  }
  return html;
}

std::string NightsHtml(const std::vector<model::NightVerdict>& nights) {
  page::HtmlTable table(
      "stacks", {{"Label"}, {"Outcome"}, {.text = "Why", .style = "wide"}});
  for (const model::NightVerdict& night : nights) {
    table.Add({{.text = night.label,
                .notes = {"started " + wording::DateText(night.started_unix_s)},
                .address = RunAddress(night.run_id)},
               OutcomeCell(night),
               {.markup = RemarksHtml(night)}});
  }
  return table.Html();
}

}  // namespace boardbench::web
