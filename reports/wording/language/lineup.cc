#include "reports/wording/language/lineup.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "reports/analysis/compare/comparisons.h"
#include "reports/analysis/compare/guesses.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/analysis/measure/work.h"

namespace boardbench::language {
namespace {

using Specs = std::vector<const v1::Case*>;

template <typename Property>
bool Varies(const Specs& specs, const Property& property) {
  return std::ranges::any_of(specs, [&](const v1::Case* spec) {
    return property(*spec) != property(*specs.front());
  });
}

const std::string& DigestOf(const v1::Case& spec) {
  return spec.task().model_sha256();
}

std::vector<std::string> FileWords(const v1::Case& spec) {
  return absl::StrSplit(
      std::filesystem::path(measure::ParamOf(spec, "model")).stem().string(),
      absl::ByAnyChar("-. "), absl::SkipEmpty());
}

// "Q4_K_M (mostly Q5_0)", unless `name` has the type of most of the weights.
std::string WithPrecision(const std::string& name,
                          const std::string& precision) {
  if (name.empty() || absl::EqualsIgnoreCase(name, precision)) return precision;
  return absl::StrContains(absl::AsciiStrToLower(name),
                           absl::AsciiStrToLower(precision))
             ? name
             : absl::StrCat(name, " (mostly ", precision, ")");
}

// The word of its file's name that tells the quantisation, or nothing.
std::string QuantisationWord(const v1::Case& spec) {
  for (const std::string& word : FileWords(spec)) {
    const std::string upper = absl::AsciiStrToUpper(word);
    const size_t digit = upper.starts_with("IQ") ? 2 : 1;
    if (upper.size() > digit + 1 && upper[digit - 1] == 'Q' &&
        absl::ascii_isdigit(upper[digit]) && upper[digit + 1] == '_')
      return word;
  }
  return "";
}

// People know a file by its name, which need not tell what its tensors are.
std::string FileName(const Specs& specs, const v1::Case& spec) {
  if (!Varies(specs, DigestOf))
    return WithPrecision(QuantisationWord(spec), spec.task().precision());
  std::vector<std::string> words = FileWords(spec);
  std::erase_if(words, [&](const std::string& word) {
    return std::ranges::all_of(specs, [&](const v1::Case* other) {
      return std::ranges::count(FileWords(*other), word) > 0;
    });
  });
  return WithPrecision(absl::StrJoin(words, "-"), spec.task().precision());
}

std::string FormOf(const Specs& specs, const v1::Case& spec) {
  std::vector<std::string> words;
  if (Varies(specs, DigestOf)) words.push_back(FileName(specs, spec));
  if (Varies(specs, std::mem_fn(&v1::Case::backend)))
    words.push_back(spec.backend());
  std::set<std::string> names;
  for (const auto& [name, value] : spec.params().fields()) names.insert(name);
  for (const char* told :
       {"model", "prompt_tokens", "generate_tokens", "depth"})
    names.erase(told);
  for (const std::string& name : names) {
    const auto value = [&](const v1::Case& of) {
      return measure::ParamOf(of, name);
    };
    if (Varies(specs, value))
      words.push_back(absl::StrCat(name, "=", value(spec)));
  }
  return absl::StrJoin(words, " ");
}

void NameForms(const model::Report& report, Lineup& lineup) {
  Specs specs;
  for (const size_t i : lineup.cases) specs.push_back(&report.cases[i].spec);
  const v1::Task& task = specs.front()->task();
  lineup.name =
      Varies(specs, DigestOf)
          ? task.name()
          : absl::StrCat(task.name(), " ", FileName(specs, *specs.front()));
  std::map<std::pair<std::string, std::string>, std::vector<size_t>> alike;
  for (const size_t i : lineup.cases) {
    const v1::Case& spec = report.cases[i].spec;
    alike[{FormOf(specs, spec), spec.task().input_shape()}].push_back(i);
  }
  for (const auto& [key, cases] : alike) {
    for (const size_t i : cases) {
      lineup.forms[i] =
          cases.size() == 1 ? key.first : report.cases[i].spec.label();
    }
  }
}

void FindFront(const model::Report& report, Lineup& lineup) {
  std::vector<size_t>& front = lineup.front;
  for (const size_t i : lineup.cases) {
    for (const size_t index : compare::RankedThenRest(report, i)) {
      if (report.results[index].status == v1::CASE_OK &&
          (front.empty() || report.CaseAt(front[0]).task().input_shape() ==
                                report.CaseAt(index).task().input_shape()))
        front.push_back(index);
    }
  }
  std::ranges::stable_sort(front, {}, [&](size_t index) {
    return std::pair(!compare::IsRanked(report, index),
                     report.MeasurementAt(index).time.value);
  });
}

bool IsInLineup(const model::Report& report, size_t case_index) {
  return measure::IsLanguageModel(report.cases[case_index].spec) &&
         !compare::RankedThenRest(report, case_index).empty();
}

}  // namespace

std::vector<Lineup> LineupsOf(const model::Report& report) {
  std::vector<Lineup> lineups;
  for (size_t i = 0; i < report.cases.size(); ++i) {
    if (!IsInLineup(report, i)) continue;
    const v1::Case& spec = report.cases[i].spec;
    const auto own = std::ranges::find_if(lineups, [&](const Lineup& lineup) {
      return compare::AreOneLanguageModel(
          spec.task(), report.cases[lineup.cases.front()].spec.task());
    });
    (own == lineups.end() ? lineups.emplace_back() : *own).cases.push_back(i);
  }
  for (Lineup& lineup : lineups) {
    NameForms(report, lineup);
    FindFront(report, lineup);
  }
  return lineups;
}

std::string NameIn(const model::Report& report, const Lineup& lineup,
                   size_t result) {
  const model::Result& own = report.results[result];
  const std::string& form = lineup.forms.at(own.case_index);
  if (report.devices.size() == 1) return form.empty() ? lineup.name : form;
  return form.empty() ? own.device : absl::StrCat(own.device, ", ", form);
}

std::string FileNameOf(const model::Report& report, size_t result) {
  const v1::Case& own = report.CaseAt(result);
  Specs specs = {&own};
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const v1::Case& spec = report.cases[i].spec;
    if (IsInLineup(report, i) &&
        compare::AreOneLanguageModel(spec.task(), own.task()))
      specs.push_back(&spec);
  }
  return FileName(specs, own);
}

}  // namespace boardbench::language
