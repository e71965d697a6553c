// A comparison for a terminal.
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/text.h"
#include "reports/render/text/terminal.h"
#include "reports/render/text/text_table.h"
#include "reports/wording/trend/comparison.h"

namespace boardbench::text {
namespace {

std::string RunText(const model::Occasion& run) {
  return Printable(absl::StrJoin(trend::RunNames(run), "  "));
}

std::string NotesText(const std::vector<std::string>& notes) {
  std::string text;
  for (const std::string& note : notes)
    absl::StrAppend(&text, Printable(note), "\n");
  return text.empty() ? "" : "\n" + text;
}

}  // namespace

std::string ChangesText(const model::Changes& changes, bool colour) {
  std::string text =
      changes.paired
          ? absl::StrCat("Paired by round in ", RunText(changes.new_run))
          : absl::StrCat("old  ", RunText(changes.old_run), "\nnew  ",
                         RunText(changes.new_run));
  absl::StrAppend(&text, "\n\n",
                  changes.list.empty()
                      ? ""
                      : TableText(trend::ChangeTable(changes), colour),
                  NotesText(trend::ChangeNotes(changes)),
                  NotesText(trend::LayerNotes(changes)), "\n",
                  trend::CountsText(changes), "\n");
  if (!changes.unpaired.empty())
    absl::StrAppend(&text, Printable(trend::UnpairedText(changes)), "\n");
  const wording::WordCell outcome = trend::OutcomeCell(changes);
  if (!outcome.text.empty()) {
    absl::StrAppend(
        &text, Styled(Printable(outcome.text), outcome.style, colour), "\n");
  }
  return text;
}

}  // namespace boardbench::text
