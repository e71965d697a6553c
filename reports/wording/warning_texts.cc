#include "reports/wording/warning_texts.h"

#include <cmath>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/wording/ailment_text.h"
#include "reports/wording/fairness_text.h"
#include "reports/wording/sentences.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

constexpr std::pair<model::WarningKind, WarningText> kTexts[] = {
    {model::WarningKind::kComputesWrongly,
     {"computes_wrongly", "A board or back end computes wrongly",
      "Its guesses at the next token are far from those that the others agree "
      "on for the same file, so it is not ranked. Run it again; if that stays, "
      "try another build of the server, and test the board's memory and "
      "storage."}},
    {model::WarningKind::kAnswersDiffer,
     {"answers_differ", "One file gives different answers",
      "One of these boards or back ends computes wrongly, and no majority "
      "tells which, so none of them is ranked. Run the file on one more "
      "board."}},
    {model::WarningKind::kInputsVary,
     {"inputs_vary", "Inputs changed between rounds",
      "The rounds did not all do the same work, so the result has no "
      "ratio. Check that nothing alters the case's files, and run it "
      "again."}},
    {model::WarningKind::kInputsDiffer,
     {"inputs_differ", "Inputs differ between devices",
      "The devices did not do the same work, so the result has no "
      "ratio across them. Install the same release of boardbench on "
      "each, and run again."}},
    {model::WarningKind::kMadeUpInput,
     {"made_up_input", "A made-up input chose the work",
      "The time is not the model's, so it is not ranked. Fix the input with "
      "`values`."}},
    {model::WarningKind::kDroppedFrames,
     {"dropped_frames", "Dropped frames",
      "Frames came faster than they were served, so the result is not ranked. "
      "Lengthen `interval`, or choose fewer streams or a smaller model."}},
    {model::WarningKind::kDoubtfulAccuracy,
     {"doubtful_accuracy", "Doubtful accuracy",
      "The inputs or labels seem not to be as the model was trained, so it may "
      "be better than its score."}},
    {model::WarningKind::kFallback,
     {"fallback", "Part of the model did not run as asked",
      "Operators left the accelerator or ran in a wider type, so the time is "
      "not that of what was asked. The result's layers show which; replace "
      "them in the model, or ask for a type that the device has."}},
    {model::WarningKind::kGpuUnused,
     {"gpu_unused", "The GPU was never used",
      "Both sides then timed the CPU. Check that the script's framework was "
      "built for this GPU, and that the script asks for it."}},
    {model::WarningKind::kTimingOnly,
     {"timing_only", "Timing only",
      "The outputs mean nothing, so the time comes without an accuracy. Give "
      "the case calibration data, or a model that is quantised already."}},
    {model::WarningKind::kUnverified,
     {"unverified", "Output not verified",
      "No check vouches for the output. Check it "
      "yourself before you rely on the time."}},
    {model::WarningKind::kPoorFit,
     {"poor_fit", "The model is far from fitted",
      "The time stands, but the model predicts worse than the target's "
      "mean would, whatever r2 says. Raise learning_rate or steps, or "
      "scale the table's columns."}},
    {model::WarningKind::kCleanupFailed,
     {"cleanup_failed", "Cleanup failed",
      "The time stands, but what the case started may still be running, and "
      "may have slowed later cases. Look on the device."}},
    {model::WarningKind::kOutputsMissed,
     {"outputs_missed", "Not every output came back whole",
      "The time stands. Check the paths in `outputs`, and have the command "
      "pack or shorten what is past a cap."}},
    {model::WarningKind::kAgentRestarted,
     {"agent_restarted", "Agent restarted during the job",
      "Rounds from before and after may have met different conditions. "
      "Look for the cause in the agent's log and the board's power "
      "supply, and run again."}},
    {model::WarningKind::kUnwell,
     {"unwell", "Board not at its best",
      "The job found it so, or failed to put it back. Unless that was meant, "
      "run the command on "
      "the device, and check with `boardbench doctor`."}},
    {model::WarningKind::kConditionsChanged,
     {"conditions_changed", "Conditions changed during the job",
      "Rounds before and after are not of the same board. Find out who "
      "or what changed it, and run again."}},
    {model::WarningKind::kThrottled,
     {"throttled", "Throttled",
      "The board slowed itself down, and those rounds count like the "
      "others. Give it a fan or a stronger power supply, or set cool_to."}},
    {model::WarningKind::kSwapping,
     {"swapping", "Swapping",
      "Memory ran short during those rounds. Stop other programs, or "
      "choose a smaller size."}},
    {model::WarningKind::kDisturbed,
     {"disturbed", "Disturbed",
      "Those rounds did not have the processors to themselves. Stop other "
      "work on the device; `boardbench doctor` shows whether it is quiet."}},
    {model::WarningKind::kNotCooled,
     {"not_cooled", "Did not cool down",
      "Those rounds began without reaching cool_to. Raise it, or give "
      "the board a fan."}},
    {model::WarningKind::kDrift,
     {"drift", "Times drifted",
      "Late rounds differ from early ones, so the interval may be too "
      "narrow. Let the device reach a steady temperature, stop other "
      "work on it, and run again."}},
    {model::WarningKind::kNoInterval,
     {"no_interval", "No interval",
      "An interval needs 6 rounds, and without one no winner is named. "
      "Set min_rounds to 6 or more."}},
    {model::WarningKind::kImprecise,
     {"imprecise", "Precision not reached",
      "The interval is wider than the suite's precision asks. Raise budget "
      "(or max_rounds, if that was reached), or stop other work on the "
      "device."}},
};

constexpr bool HasEveryKindInOrder() {
  int next = 0;
  for (const auto& [kind, text] : kTexts) {
    if (static_cast<int>(kind) != next++) return false;
  }
  return next == static_cast<int>(model::WarningKind::kImprecise) + 1;
}
static_assert(HasEveryKindInOrder());

}  // namespace

WarningText TextOf(model::WarningKind kind) {
  return kTexts[static_cast<int>(kind)].second;
}

std::string WarningDetail(const model::Report& report,
                          const model::Warning& warning) {
  const model::ReportedDevice& device = report.devices[warning.device];
  if (const auto* ailment = std::get_if<model::Ailment>(&warning.evidence)) {
    const AilmentText text = DescribeAilment(device, *ailment);
    return absl::StrCat(text.what, " (`", text.command, "`)");
  }
  if (warning.kind == model::WarningKind::kAgentRestarted)
    return Count(device.agent_restarts, "restart");
  const model::Result& result =
      report.results[report.IndexOf(warning.device, *warning.case_index)];
  if (const auto* marked =
          std::get_if<model::MarkedRounds>(&warning.evidence)) {
    return absl::StrCat(marked->rounds, " of ",
                        Count(result.rounds.size(), "round"), ": ",
                        marked->detail);
  }
  if (const auto* use = std::get_if<model::GpuUse>(&warning.evidence))
    return WhyGpuUnused(*use);
  if (const auto* drift = std::get_if<double>(&warning.evidence)) {
    return absl::StrCat("time ", *drift > 0 ? "rose " : "fell ",
                        PercentText(std::abs(*drift)));
  }
  if (warning.kind == model::WarningKind::kInputsDiffer) {
    size_t usual = result.case_index;
    while (!compare::HadUsualInputs(report, usual))
      usual += report.cases.size();
    return "unlike " + report.results[usual].device;
  }
  if (warning.kind == model::WarningKind::kComputesWrongly ||
      warning.kind == model::WarningKind::kAnswersDiffer) {
    const model::Dispute& dispute = *result.measurement->language->dispute;
    return absl::StrCat("against ", report.CaseAt(dispute.other).backend(),
                        " on ", report.results[dispute.other].device, ": ",
                        AgreementText(dispute.agreement));
  }
  if (warning.kind == model::WarningKind::kDroppedFrames) {
    const model::Load& load = result.measurement->load;
    return absl::StrCat(PercentText(load.arrivals->worst_dropped.value), " of ",
                        ShortNumber(load.arrivals->rate), " a second");
  }
  if (warning.kind == model::WarningKind::kImprecise)
    return HalfWidthText(result.measurement->language
                             ? result.measurement->language->decode_per_s
                             : result.measurement->time);
  return std::get<std::string>(warning.evidence);
}

}  // namespace boardbench::wording
