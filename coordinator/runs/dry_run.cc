#include "coordinator/runs/dry_run.h"

#include <iostream>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/limits.h"
#include "common/base/param_text.h"
#include "common/base/text.h"
#include "common/json/writer.h"
#include "reports/render/document/results_document.h"
#include "reports/render/text/text_table.h"

namespace boardbench::runs {
namespace {

Seconds TotalBudget(const v1::Job& job) {
  Seconds total{};
  for (const v1::Case& job_case : job.cases())
    total += Seconds(job_case.settings().budget_s());
  return total;
}

std::vector<std::string> Names(const std::vector<fleet::Device>& devices) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const fleet::Device& device : devices) names.push_back(device.name);
  return names;
}

void PrintAsJson(const v1::Job& job, const std::optional<v1::Need>& need,
                 const std::vector<fleet::Device>& devices) {
  std::cout << json::JsonText([&](json::JsonWriter& json) {
    json.Set("devices", Names(devices));
    json.Set("need", need);
    json.Each("cases", job.cases(), [&](const v1::Case& job_case) {
      document::SetCaseIdentity(job_case, json);
      json.SetAny("on", job_case.on());
    });
    json.Set("budget_s", TotalBudget(job)).Set("longest_s", JobTimeLimit(job));
  });
}

}  // namespace

std::string DescribeExtent(const v1::Job& job,
                           const std::vector<fleet::Device>& devices) {
  return absl::StrCat(Count(job.cases_size(), "case"), " on ",
                      devices.size() == 1 ? devices.front().name
                                          : Count(devices.size(), "device"),
                      ", with ", FormatWait(TotalBudget(job)), " of budget");
}

void PrintDryRun(const v1::Job& job, const std::optional<v1::Need>& need,
                 const std::vector<fleet::Device>& devices, bool json) {
  if (json) return PrintAsJson(job, need, devices);
  wording::WordTable table{.header = {"case", "back end", "budget", "precision",
                                      "timeout", "case id", "on"}};
  for (const v1::Case& job_case : job.cases()) {
    const v1::Settings& settings = job_case.settings();
    table.rows.push_back({{job_case.label()},
                          {job_case.backend()},
                          {FormatWait(Seconds(settings.budget_s()))},
                          {settings.has_question()
                               ? "until the gate can tell"
                               : absl::StrCat(settings.precision() * 100, "%")},
                          {FormatWait(Seconds(settings.timeout_s()))},
                          {job_case.id()},
                          {job_case.on()}});
  }
  std::cout << text::TableText(table)
            << "\nDevices, in parallel: " << absl::StrJoin(Names(devices), ", ")
            << "\n"
            << DescribeExtent(job, devices)
            << ". A case stops sooner once it is precise enough,\n"
               "and later if its min_rounds do not fit its budget.\n"
            << "The longest the run can take is "
            << FormatWait(JobTimeLimit(job))
            << ", if every one of those rounds lasts until its timeout.\n"
               "Sending files and waiting behind other jobs come on top.\n";
}

}  // namespace boardbench::runs
