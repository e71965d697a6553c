// Two runs, or the paired variants of one, compared.
#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "reports/render/page/cells.h"
#include "reports/render/web/addresses.h"
#include "reports/render/web/pages.h"
#include "reports/wording/trend/comparison.h"

namespace boardbench::embedded {
extern const std::string_view kSiteCompare;
}  // namespace boardbench::embedded

namespace boardbench::web {
namespace {

constexpr size_t kChangesAtOnce = 200;

page::View RunView(const model::Occasion& run) {
  std::vector<std::string> names = trend::RunNames(run);
  std::erase(names, run.run_id);
  page::View view;
  view.Text("id", run.run_id)
      .Text("about", page::Joined(names))
      .Text("address", RunAddress(run.run_id));
  return view;
}

void AddOutcome(const model::Changes& changes, page::View& view) {
  const wording::WordCell outcome = trend::OutcomeCell(changes);
  const std::string counts = trend::CountsText(changes);
  // Its first sentence has the counts.
  const size_t end = counts.find('.') + 1;
  std::vector<std::string> remarks = {
      outcome.text.empty() ? counts.substr(end) : counts,
      trend::UnpairedText(changes)};
  if (!changes.paired && changes.old_run.run_id == changes.new_run.run_id)
    remarks.emplace_back("The old and the new are the same run.");
  std::erase(remarks, "");
  std::vector<page::View> sides;
  if (!changes.paired)
    sides.push_back(RunView(changes.old_run).Text("side", "Old"));
  sides.push_back(
      RunView(changes.new_run)
          .Text("side", changes.paired ? "Paired by round in" : "New"));
  const bool slower =
      std::ranges::count(changes.list, model::ChangeVerdict::kSlower,
                         &model::Change::verdict) > 0;
  view.Text("lead", outcome.text.empty() ? counts.substr(0, end) : outcome.text)
      .Text("mood", outcome.text.empty() && slower
                        ? "warn"
                        : page::PillOf(outcome.style))
      .TextList("remarks", remarks)
      .List("sides", std::move(sides));
}

// The lower, the more it asks for a look.
int Calmness(const model::Change& change) {
  if (change.objection != model::Objection::kNone)
    return change.objection == model::Objection::kUndecided ? 2 : 0;
  if (change.verdict == model::ChangeVerdict::kSlower ||
      std::ranges::count(change.figures, model::ChangeVerdict::kSlower,
                         &model::FigureChange::verdict) > 0)
    return 1;
  return change.verdict == model::ChangeVerdict::kFaster ? 3 : 4;
}

void KeepOnePage(const CompareForm& form, size_t from,
                 std::deque<model::Change>& list, page::View& view) {
  const size_t all = list.size();
  if (all <= kChangesAtOnce) return;
  std::ranges::stable_sort(list, {}, Calmness);
  from = std::min(from, all - 1);
  list.erase(list.begin(), list.begin() + static_cast<std::ptrdiff_t>(from));
  list.resize(std::min(list.size(), kChangesAtOnce));
  const size_t end = from + list.size();
  const auto at = [&](size_t first) {
    return Address("/compare", {{"old", form.old_run},
                                {"new", form.new_run},
                                {"fail_above", form.fail_above},
                                {"from", absl::StrCat(first)}});
  };
  view.Text("cut",
            absl::StrCat("These are ", from + 1, " to ", end, " of ", all,
                         ". Those that failed or got slower come first."))
      .Markup("neighbours",
              NeighboursHtml(
                  {from > 0 ? at(from - std::min(from, kChangesAtOnce)) : "",
                   end < all ? at(end) : ""}));
}

std::string ChangesHtml(const model::Changes& changes) {
  // Null for the row of another figure.
  std::vector<const model::Change*> rows;
  for (const model::Change& change : changes.list) {
    rows.push_back(&change);
    rows.resize(rows.size() + change.figures.size());
  }
  return page::WordsHtml(trend::ChangeTable(changes),
                         [&](size_t row, std::vector<page::HtmlCell>& cells) {
                           if (const model::Change* change = rows[row]) {
                             cells[0].address =
                                 CaseAddress(change->case_id, change->device);
                           } else {
                             cells[0].style = "under";
                           }
                         });
}

}  // namespace

Page ComparePage(const CompareForm& form, std::optional<model::Changes> changes,
                 size_t from) {
  std::vector<page::View> named;
  named.reserve(form.latest.size());
  for (const model::Occasion& run : form.latest) named.push_back(RunView(run));
  page::View view;
  view.Text("old_run", form.old_run)
      .Text("new_run", form.new_run)
      .Text("fail_above", form.fail_above)
      .Markup("mistake", ProseHtml(form.mistake))
      .List("named", std::move(named));
  if (changes) {
    AddOutcome(*changes, view);
    KeepOnePage(form, from, changes->list, view);
    std::vector<page::View> notes;
    for (const auto& texts :
         {trend::ChangeNotes(*changes), trend::LayerNotes(*changes)}) {
      for (const std::string& text : texts)
        notes.emplace_back().Markup("note", ProseHtml(text));
    }
    view.Markup("changes", ChangesHtml(*changes))
        .List("notes", std::move(notes))
        .Text("swapped", changes->paired
                             ? ""
                             : CompareAddress(form.new_run, form.old_run,
                                              form.fail_above));
  }
  return {.section = Section::kCompare,
          .title = "Compare",
          .main = page::FillTemplate(embedded::kSiteCompare, view)};
}

}  // namespace boardbench::web
