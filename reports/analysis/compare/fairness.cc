#include "reports/analysis/compare/fairness.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "reports/analysis/compare/agreement.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/guesses.h"
#include "reports/analysis/compare/luck.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/round_keys.h"
#include "reports/analysis/measure/work.h"
#include "workloads/catalog/catalog.h"
#include "workloads/inference/runtime.h"

namespace boardbench::compare {
namespace {

struct Side {
  const v1::Case& spec;
  const model::Result& result;
  const model::Measurement& measured;
};

// The gravest difference decides.
class Differences {
 public:
  void Add(model::FairnessKind kind, model::Unlikeness difference) {
    by_kind_[kind].push_back(std::move(difference));
  }

  void AddIfUnequal(model::FairnessKind kind, const std::string& what,
                    const std::string& ours, const std::string& theirs) {
    if (ours != theirs) Add(kind, model::UnequalValues{what, ours, theirs});
  }

  model::FairnessKind Gravest() const {
    return by_kind_.empty() ? model::FairnessKind::kIdenticalWork
                            : by_kind_.rbegin()->first;
  }

  std::vector<model::Unlikeness> GravestFirst() const {
    std::vector<model::Unlikeness> all;
    for (auto kind = by_kind_.rbegin(); kind != by_kind_.rend(); ++kind)
      all.insert(all.end(), kind->second.begin(), kind->second.end());
    return all;
  }

 private:
  std::map<model::FairnessKind, std::vector<model::Unlikeness>> by_kind_;
};

constexpr model::FairnessKind kHarmless = model::FairnessKind::kIdenticalWork;
constexpr model::FairnessKind kOtherForm = model::FairnessKind::kSameTask;
constexpr model::FairnessKind kOtherWork = model::FairnessKind::kNotComparable;

bool AreOldAndNew(const v1::Case& a, const v1::Case& b) {
  return a.against_case_id() == b.id() || b.against_case_id() == a.id();
}

void CompareNetworks(const v1::Case& a, const v1::Case& b, Differences& found) {
  const v1::Task& ours = a.task();
  const v1::Task& theirs = b.task();
  if (ours.model_sha256() == theirs.model_sha256()) return;
  if (measure::IsLanguageModel(a) && !AreOneLanguageModel(ours, theirs)) {
    found.Add(AreOldAndNew(a, b) ? kOtherForm : kOtherWork,
              model::Mismatch::kOtherNetwork);
    return;
  }
  const auto is_named = [](const v1::Task& task) {
    return !task.network().empty() &&
           !task.network().starts_with(measure::kInferredNetwork);
  };
  const bool same =
      !ours.network().empty() && ours.network() == theirs.network();
  if (!same && !(is_named(ours) && is_named(theirs))) {
    found.Add(kOtherForm, model::Mismatch::kUnknownNetwork);
  } else if (same) {
    found.Add(kOtherForm, model::Mismatch::kOtherFiles);
  } else {
    found.Add(AreOldAndNew(a, b) ? kOtherForm : kOtherWork,
              model::Mismatch::kOtherNetwork);
  }
}

void CompareModels(const Side& a, const Side& b, Differences& found) {
  const v1::Task& ours = a.spec.task();
  const v1::Task& theirs = b.spec.task();
  found.AddIfUnequal(kOtherWork,
                     measure::IsLanguageModel(a.spec) ? "work" : "input shape",
                     ours.input_shape(), theirs.input_shape());
  found.AddIfUnequal(kOtherWork, "batch", measure::GroupedNumber(ours.batch()),
                     measure::GroupedNumber(theirs.batch()));
  found.AddIfUnequal(kOtherWork, "classes",
                     measure::GroupedNumber(ours.classes()),
                     measure::GroupedNumber(theirs.classes()));
  if (ours.classes() == 0 && theirs.classes() == 0) {
    // Converters pack the same boxes or mask in other shapes.
    const bool one_answer =
        ours.network() == theirs.network() &&
        ((!a.measured.boxes.empty() && !b.measured.boxes.empty()) ||
         (!a.measured.masks.empty() && !b.measured.masks.empty()));
    found.AddIfUnequal(one_answer ? kOtherForm : kOtherWork, "output shape",
                       ours.output_shape(), theirs.output_shape());
  }
  CompareNetworks(a.spec, b.spec, found);
  if (found.Gravest() == kOtherWork) return;
  if (ours.source_digest() != theirs.source_digest()) {
    found.Add(kOtherForm, model::Mismatch::kOtherSamples);
  } else if (ours.model_sha256() == theirs.model_sha256() &&
             a.measured.input_digest != b.measured.input_digest) {
    found.Add(a.spec.id() == b.spec.id() ? kOtherWork : kOtherForm,
              model::Mismatch::kOtherPreparation);
  }
}

void CompareModelWithNative(const v1::Case& model, const v1::Case& native,
                            Differences& found) {
  if (model.task().name() == measure::NativeTaskName(native) &&
      model.task().batch() == 1) {
    found.Add(kOtherForm, model::Mismatch::kConstantWeights);
  } else {
    found.Add(kOtherWork, model::ModelOfOtherWork{
                              measure::NativeTaskName(native),
                              model.task().name(), measure::WorkText(model)});
  }
}

std::set<std::string> ParamNames(const v1::Case& a, const v1::Case& b) {
  std::set<std::string> names;
  for (const v1::Case* spec : {&a, &b}) {
    for (const auto& [name, value] : spec->params().fields())
      names.insert(name);
  }
  return names;
}

// A user's script is whatever its suite says it is: we cannot see its work.
void CompareNatives(const Side& a, const Side& b, Differences& found) {
  found.AddIfUnequal(kOtherWork, "workload", a.spec.workload(),
                     b.spec.workload());
  if (found.Gravest() == kOtherWork) return;
  const bool vouched_for = catalog::IsCommand(a.spec) &&
                           !a.spec.group().empty() &&
                           a.spec.group() == b.spec.group();
  const model::FairnessKind kind = vouched_for ? kOtherForm : kOtherWork;
  std::map<std::string, std::string> ours = measure::WorkParams(a.spec);
  std::map<std::string, std::string> theirs = measure::WorkParams(b.spec);
  for (const std::string& name : ParamNames(a.spec, b.spec))
    found.AddIfUnequal(kind, name, ours[name], theirs[name]);
  if (found.Gravest() == kHarmless &&
      measure::PrecisionOf(a.spec) == measure::PrecisionOf(b.spec) &&
      a.measured.input_digest != b.measured.input_digest) {
    found.Add(a.spec.id() == b.spec.id() ? kOtherWork : kind,
              model::Mismatch::kOtherInputs);
  }
}

// People give the narrower type more input, to make up for its fewer bytes.
void NoteOffsetPrecision(const v1::Case& a, const v1::Case& b,
                         Differences& found) {
  const double ours = measure::InputAmount(a);
  const double theirs = measure::InputAmount(b);
  if (a.workload() != b.workload() ||
      measure::PrecisionOf(a) == measure::PrecisionOf(b) || ours <= 0 ||
      theirs <= 0 || ours == theirs) {
    return;
  }
  found.Add(kOtherWork,
            model::MoreWork{measure::PrecisionOf(ours > theirs ? a : b),
                            std::max(ours / theirs, theirs / ours)});
}

void CompareMeans(const v1::Case& a, const v1::Case& b, Differences& found) {
  found.AddIfUnequal(kHarmless, "back end", a.backend(), b.backend());
  for (const std::string& name : ParamNames(a, b)) {
    const bool is_means = catalog::IsVariantParam(name) || name == "interval" ||
                          inference::IsRuntimeSetting(name);
    // One that a back end lacks is no difference of its own.
    const bool both_have = a.params().fields().contains(name) &&
                           b.params().fields().contains(name);
    if (is_means &&
        (both_have || a.backend() == b.backend() || name == "interval"))
      found.AddIfUnequal(kHarmless, name, measure::ParamOf(a, name),
                         measure::ParamOf(b, name));
  }
}

void CompareLoads(const v1::Case& a, const v1::Case& b, Differences& found) {
  if (!a.has_task() || !b.has_task()) return;
  const auto streams = [](const v1::Case& spec) {
    const std::string text = measure::ParamOf(spec, "streams");
    return text.empty() ? "1" : text;
  };
  found.AddIfUnequal(kOtherWork, "streams", streams(a), streams(b));
  found.AddIfUnequal(kOtherWork, "beside", measure::ParamOf(a, "beside"),
                     measure::ParamOf(b, "beside"));
}

std::string ArithmeticOf(const Side& side) {
  return side.measured.arithmetic.value_or(measure::PrecisionOf(side.spec));
}

// A device may compute in a wider type than the case asks for.
void ComparePrecisions(const Side& a, const Side& b, Differences& found) {
  if (measure::PrecisionOf(a.spec) == measure::PrecisionOf(b.spec)) {
    found.AddIfUnequal(kOtherForm, "arithmetic", ArithmeticOf(a),
                       ArithmeticOf(b));
  } else {
    found.AddIfUnequal(kOtherForm, "precision", measure::PrecisionOf(a.spec),
                       measure::PrecisionOf(b.spec));
  }
}

void NoteCaveats(const Side& side, const Side& other, Differences& found) {
  const std::string& backend = side.spec.backend();
  if (side.measured.inputs_vary)
    found.Add(kOtherWork, model::SideCaveat{backend, side.result.device});
  for (const auto& [kind, text] : side.measured.caveats) {
    // A board's server has the same ones for every file.
    const auto shared = other.measured.caveats.find(kind);
    if (side.measured.language && shared != other.measured.caveats.end() &&
        shared->second == text)
      continue;
    found.Add(kHarmless, model::SideCaveat{backend, side.result.device, text});
  }
  if (IsDisputed(side.result))
    found.Add(kOtherWork, model::SideCaveat{backend, side.result.device,
                                            "its answers are in doubt"});
}

std::optional<model::Agreement> AgreementOf(const Side& a, const Side& b) {
  const v1::Task& ours = a.spec.task();
  const v1::Task& theirs = b.spec.task();
  if (ours.source_digest() != theirs.source_digest()) return std::nullopt;
  const auto fineness = [](const v1::Task& task) {
    return task.language().bits_per_weight() +
           2 * (task.precision() == "fp32") + (task.precision() == "fp16");
  };
  const bool ours_leads = fineness(ours) > fineness(theirs);
  std::optional<model::Agreement> agreement =
      ours_leads ? AgreementWith(a.measured, b.measured)
                 : AgreementWith(b.measured, a.measured);
  if (agreement && ours.precision() != theirs.precision())
    agreement->reference_precision = (ours_leads ? ours : theirs).precision();
  return agreement;
}

// Whether their versions are as far apart as their back ends' are now.
bool AreInStep(const v1::Case& a, const v1::Case& b) {
  const auto workload = catalog::FindWorkload(a.workload());
  return workload.ok() &&
         a.workload_version() + (*workload)->VersionOn(b.backend()) ==
             b.workload_version() + (*workload)->VersionOn(a.backend());
}

}  // namespace

model::Fairness JudgeFairness(const model::Report& report, size_t result,
                              size_t other) {
  const Side a{report.CaseAt(result), report.results[result],
               report.MeasurementAt(result)};
  const Side b{report.CaseAt(other), report.results[other],
               report.MeasurementAt(other)};
  Differences found;
  if (a.spec.workload() == b.spec.workload() && !AreInStep(a.spec, b.spec)) {
    found.AddIfUnequal(kOtherWork, "workload version",
                       absl::StrCat(a.spec.workload_version()),
                       absl::StrCat(b.spec.workload_version()));
  }
  if (a.spec.has_task() && b.spec.has_task()) {
    CompareModels(a, b, found);
  } else if (a.spec.has_task()) {
    CompareModelWithNative(a.spec, b.spec, found);
  } else if (b.spec.has_task()) {
    CompareModelWithNative(b.spec, a.spec, found);
  } else {
    CompareNatives(a, b, found);
  }
  CompareLoads(a.spec, b.spec, found);
  ComparePrecisions(a, b, found);
  NoteOffsetPrecision(a.spec, b.spec, found);
  CompareMeans(a.spec, b.spec, found);
  if (a.spec.backend() == b.spec.backend())
    found.AddIfUnequal(kHarmless, "server", measure::ServerOf(a.measured),
                       measure::ServerOf(b.measured));
  NoteCaveats(a, b, found);
  NoteCaveats(b, a, found);
  return {found.Gravest(), found.GravestFirst(),
          found.Gravest() == kOtherWork ? std::nullopt : AgreementOf(a, b)};
}

model::JudgedPair JudgePair(const model::Report& report, size_t result,
                            size_t other) {
  model::JudgedPair pair{result, other, JudgeFairness(report, result, other)};
  if (pair.fairness.kind == model::FairnessKind::kNotComparable) return pair;
  if (report.DeviceOf(result) == report.DeviceOf(other))
    pair.comparison = Compare(report, result, other);
  if (pair.comparison) {
    pair.comparison =
        Judge(other, Widened(pair.comparison->ratio, report.widening));
  } else {
    pair.comparison = Judge(other, stats::EstimateUnpairedRatio(
                                       report.MeasurementAt(result).standing,
                                       report.MeasurementAt(other).standing));
  }
  return pair;
}

}  // namespace boardbench::compare
