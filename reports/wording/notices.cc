#include "reports/wording/notices.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "reports/analysis/measure/measurement.h"
#include "reports/wording/warning_texts.h"
#include "reports/wording/wording.h"

namespace boardbench::wording {
namespace {

constexpr size_t kMostLines = 6;
constexpr size_t kMostDevicesInLine = 6;
constexpr size_t kMostCasesInLine = 4;
constexpr size_t kMostReasonLines = 12;

// The devices and cases that one notice concerns.
class Subjects {
 public:
  // A device's items must be added one after another. Either `label` or
  // `detail` may be empty.
  void Add(const std::string& device, const std::string& label,
           const std::string& detail) {
    if (devices_.empty() || devices_.back().name != device) {
      devices_.push_back({device});
    }
    devices_.back().has_details |= !detail.empty();
    devices_.back().items.push_back(
        label.empty() || detail.empty()
            ? label + detail
            : absl::StrCat(label, " (", detail, ")"));
  }

  // Devices with the same items share a line.
  std::vector<std::string> Lines(size_t all_cases) const {
    std::map<std::vector<std::string>, std::vector<std::string>> sharing;
    for (const Device& device : devices_) {
      sharing[device.items].push_back(device.name);
    }
    std::vector<std::string> lines;
    size_t unlisted = 0;
    for (const Device& device : devices_) {
      const auto shared = sharing.extract(device.items);
      if (!shared) continue;
      if (lines.size() == kMostLines) {
        unlisted += shared.mapped().size();
        continue;
      }
      const bool all = all_cases > 1 && device.items.size() == all_cases &&
                       !device.has_details;
      lines.push_back(
          absl::StrCat(ListText(shared.mapped(), kMostDevicesInLine), ": ",
                       all ? absl::StrCat("all ", all_cases, " cases")
                           : ListText(device.items, kMostCasesInLine)));
    }
    if (unlisted > 0) lines.push_back("and " + Count(unlisted, "more device"));
    return lines;
  }

 private:
  struct Device {
    std::string name;
    std::vector<std::string> items;
    bool has_details = false;
  };
  std::vector<Device> devices_;
};

}  // namespace

std::vector<Notice> StatusNotices(const model::Report& report) {
  std::map<std::tuple<bool, v1::CaseStatus, std::string>, Subjects> groups;
  for (const model::Result& result : report.results) {
    if (result.status == v1::CASE_OK || result.backend_missing) continue;
    const bool harmless = model::IsHarmless(result.status);
    groups[{harmless, result.status, ReasonText(result.reason)}].Add(
        result.device, report.CaseOf(result).label(), "");
  }
  std::vector<Notice> notices;
  for (const auto& [key, subjects] : groups) {
    const auto& [harmless, status, reason] = key;
    std::string title = StatusText(status);
    title[0] = absl::ascii_toupper(title[0]);
    notices.push_back(
        {title, reason, subjects.Lines(report.cases.size()), !harmless});
  }
  return notices;
}

std::vector<std::string> MissingBackendLines(const model::Report& report) {
  std::map<std::tuple<std::string, std::string, size_t>,
           std::vector<std::string>>
      devices;
  for (const model::ReportedDevice& device : report.devices) {
    for (const model::MissingBackend& missing : device.missing_backends) {
      if (std::ranges::none_of(report.cases, [&](const auto& reported) {
            return reported.spec.backend() == missing.backend &&
                   !reported.spec.implied();
          }))
        continue;
      devices[{missing.backend, ReasonText(missing.reason), missing.cases}]
          .push_back(device.name);
    }
  }
  std::vector<std::string> lines;
  for (const auto& [key, names] : devices) {
    const auto& [backend, reason, cases] = key;
    lines.push_back(
        absl::StrCat(Count(cases, backend + " case"), " unsupported on ",
                     ListText(names, kMostDevicesInLine), ": ", reason));
  }
  return lines;
}

std::vector<std::string> ReasonLines(const std::string& reason) {
  std::vector<std::string> lines =
      absl::StrSplit(reason, '\n', absl::SkipWhitespace());
  if (lines.size() > kMostReasonLines) {
    lines.erase(lines.begin() + 2, lines.end() - (kMostReasonLines - 2));
    lines[1] = "...";
  }
  for (std::string& line : lines) absl::StripAsciiWhitespace(&line);
  return lines;
}

std::vector<Notice> WarningNotices(const model::Report& report) {
  std::map<model::WarningKind, Subjects> groups;
  for (const model::Warning& warning : report.warnings) {
    groups[warning.kind].Add(
        report.devices[warning.device].name,
        warning.case_index ? report.cases[*warning.case_index].spec.label()
                           : "",
        WarningDetail(report, warning));
  }
  std::vector<Notice> notices;
  for (const auto& [kind, subjects] : groups) {
    const WarningText text = TextOf(kind);
    notices.push_back(
        {text.title, text.advice, subjects.Lines(report.cases.size())});
  }
  return notices;
}

}  // namespace boardbench::wording
