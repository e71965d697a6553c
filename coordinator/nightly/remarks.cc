#include "coordinator/nightly/remarks.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/wording/trend/comparison.h"
#include "reports/wording/wording.h"

namespace boardbench::nightly {
namespace {

constexpr size_t kMostRemarks = 8;
constexpr size_t kMostSubjects = 4;

std::string SubjectOf(const model::Change& change) {
  std::string subject = trend::SubjectText(change);
  // The objection may be to another figure than the time.
  if (change.before.time && change.after.time &&
      change.after.time->value > change.before.time->value &&
      change.verdict != model::ChangeVerdict::kSame) {
    absl::StrAppend(&subject, " (from ",
                    FormatTime(Seconds(change.before.time->value)), " to ",
                    FormatTime(Seconds(change.after.time->value)), ")");
  }
  if (change.objection == model::Objection::kBroken && change.after.status)
    absl::StrAppend(&subject, " (", wording::StatusText(*change.after.status),
                    ")");
  return subject;
}

}  // namespace

std::vector<model::NightRemark> RemarksOn(const Judgement& judgement,
                                          const References& before) {
  std::vector<model::NightRemark> remarks;
  const auto add = [&](const char* lead, const model::Changes& changes,
                       model::Objection objection,
                       std::string Reference::*kind = &Reference::last_good) {
    std::map<std::string, std::vector<std::string>> by_reference;
    for (const model::Change& change : changes.list) {
      if (change.objection != objection) continue;
      by_reference[change.before.status
                       ? before.at({change.device, change.case_id}).*kind
                       : ""]
          .push_back(SubjectOf(change));
    }
    for (const auto& [reference, subjects] : by_reference) {
      remarks.push_back(
          {absl::StrCat(lead, wording::ListText(subjects, kMostSubjects), "."),
           reference});
    }
  };
  add("Past the limit: ", judgement.changes, model::Objection::kRegression);
  add("Past the limit, in small steps: ", judgement.creep,
      model::Objection::kRegression, &Reference::anchor);
  add("No longer ok: ", judgement.changes, model::Objection::kBroken);
  add("Its board is down: ", judgement.changes, model::Objection::kUnreachable);
  add("Undecided: ", judgement.changes, model::Objection::kUndecided);
  if (!judgement.unreferenced.empty()) {
    remarks.push_back({absl::StrCat(
        "Undecided: the reference has been deleted for ",
        wording::ListText(judgement.unreferenced, kMostSubjects), ".")});
  }
  if (!judgement.has_results()) remarks.push_back({"No result is ok."});
  remarks.resize(std::min(remarks.size(), kMostRemarks));
  return remarks;
}

}  // namespace boardbench::nightly
