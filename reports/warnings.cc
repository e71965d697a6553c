#include "reports/warnings.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/stats/drift.h"
#include "common/text.h"
#include "reports/wording.h"

namespace boardbench {
namespace {

constexpr std::pair<v1::Mark::Kind, WarningKind> kMarkWarnings[] = {
    {v1::Mark::THROTTLED, WarningKind::kThrottled},
    {v1::Mark::DISTURBED, WarningKind::kDisturbed},
    {v1::Mark::SWAPPING, WarningKind::kSwapping},
    {v1::Mark::NOT_COOLED, WarningKind::kNotCooled},
    {v1::Mark::CONDITIONS_CHANGED, WarningKind::kConditionsChanged}};

void WarnAboutResult(const Report& report, const Result& result,
                     std::vector<Warning>& warnings) {
  const auto warn = [&](WarningKind kind, std::string detail = "") {
    warnings.push_back(
        {kind, result.device, result.case_index, std::move(detail)});
  };
  const Measurement& measured = *result.measurement;
  if (measured.inputs_vary) {
    warn(WarningKind::kInputsVary);
  } else {
    const Result& fastest =
        report.results[report.cases[result.case_index].ranking.front()];
    if (measured.input_digest != fastest.measurement->input_digest) {
      warn(WarningKind::kInputsDiffer, absl::StrCat("unlike ", fastest.device));
    }
  }
  if (!measured.verified) warn(WarningKind::kUnverified);
  for (const Metric& metric : measured.metrics) {
    if (metric.name == "determination" && metric.value < 0)
      warn(WarningKind::kPoorFit);
  }
  for (const auto& [mark, kind] : kMarkWarnings) {
    const auto marked = measured.board.marks.find(mark);
    if (marked == measured.board.marks.end()) continue;
    warn(kind, absl::StrCat(marked->second.rounds, " of ",
                            Count(result.rounds.size(), "round"), ": ",
                            marked->second.detail));
  }
  // It is one round on purpose.
  if (measured.board.sustained) return;

  const double precision = report.CaseOf(result).settings().precision();
  if (const auto change = DetectDrift(result.round_medians, precision)) {
    warn(WarningKind::kDrift,
         absl::StrCat("time ", *change > 0 ? "rose " : "fell ",
                      PercentText(*change > 0 ? *change : -*change)));
  }
  const std::optional<double> half_width = RelativeHalfWidth(measured.time);
  if (!half_width) {
    warn(WarningKind::kNoInterval);
  } else if (*half_width > precision &&
             // A group is as precise as its ratios, whatever its own intervals.
             result.stop_reason != v1::STOP_PRECISION) {
    warn(WarningKind::kImprecise, HalfWidthText(measured.time));
  }
}

}  // namespace

std::vector<Warning> FindWarnings(const Report& report) {
  std::vector<Warning> warnings;
  for (const ReportedDevice& device : report.devices) {
    for (const Ailment& ailment : device.ailments) {
      if (!ailment.serious) continue;
      warnings.push_back(
          {WarningKind::kUnwell, device.name, std::nullopt,
           absl::StrCat(ailment.what, " (`", ailment.command, "`)")});
    }
    if (device.agent_restarts == 0) continue;
    warnings.push_back({WarningKind::kAgentRestarted, device.name, std::nullopt,
                        Count(device.agent_restarts, "restart")});
  }
  for (const Result& result : report.results) {
    if (result.status == v1::CASE_OK) WarnAboutResult(report, result, warnings);
  }
  std::stable_sort(
      warnings.begin(), warnings.end(),
      [](const Warning& a, const Warning& b) { return a.kind < b.kind; });
  return warnings;
}

WarningText TextOf(WarningKind kind) {
  switch (kind) {
    case WarningKind::kInputsVary:
      return {"inputs_vary", "Inputs changed between rounds",
              "The rounds did not all do the same work, so the result has no "
              "ratio. Check that nothing alters the case's files, and run it "
              "again."};
    case WarningKind::kInputsDiffer:
      return {"inputs_differ", "Inputs differ between devices",
              "The devices did not do the same work, so the result has no "
              "ratio across them. Install the same release of boardbench on "
              "each, and run again."};
    case WarningKind::kUnverified:
      return {"unverified", "Output not checked",
              "There was nothing to check the output against. Check it "
              "yourself before you rely on the time."};
    case WarningKind::kPoorFit:
      return {"poor_fit", "The model is far from fitted",
              "The time stands, but the model predicts worse than the target's "
              "mean would, whatever r2 says. Raise learning_rate or steps, or "
              "scale the table's columns."};
    case WarningKind::kAgentRestarted:
      return {"agent_restarted", "Agent restarted during the job",
              "Rounds from before and after may have met different conditions. "
              "Look for the cause in the agent's log and the board's power "
              "supply, and run again."};
    case WarningKind::kUnwell:
      return {"unwell", "Board not at its best",
              "The job found it so. Unless that was meant, run the command on "
              "the device, and check with `boardbench doctor`."};
    case WarningKind::kConditionsChanged:
      return {"conditions_changed", "Conditions changed during the job",
              "Rounds before and after are not of the same board. Find out who "
              "or what changed it, and run again."};
    case WarningKind::kThrottled:
      return {
          "throttled", "Throttled",
          "The board slowed itself down, and those rounds count like the "
          "others. Give it a fan or a stronger power supply, or set cool_to."};
    case WarningKind::kSwapping:
      return {"swapping", "Swapping",
              "Memory ran short during those rounds. Stop other programs, or "
              "choose a smaller size."};
    case WarningKind::kDisturbed:
      return {
          "disturbed", "Disturbed",
          "Those rounds did not have the processors to themselves. Stop other "
          "work on the device; `boardbench doctor` shows whether it is quiet."};
    case WarningKind::kNotCooled:
      return {"not_cooled", "Did not cool down",
              "Those rounds began without reaching cool_to. Raise it, or give "
              "the board a fan."};
    case WarningKind::kDrift:
      return {"drift", "Times drifted",
              "Late rounds differ from early ones, so the interval may be too "
              "narrow. Let the device reach a steady temperature, stop other "
              "work on it, and run again."};
    case WarningKind::kNoInterval:
      return {"no_interval", "No interval",
              "An interval needs 6 rounds, and without one no winner is named. "
              "Set min_rounds to 6 or more."};
    case WarningKind::kImprecise:
      break;
  }
  return {"imprecise", "Precision not reached",
          "The interval is wider than the suite's precision asks. Raise budget "
          "(or max_rounds, if that was reached), or stop other work on the "
          "device."};
}

}  // namespace boardbench
