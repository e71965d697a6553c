// What people write: tables, suites, fleets and arguments.

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "common/base/limits.h"
#include "common/base/text.h"
#include "common/rpc/address.h"
#include "common/table/text_encoding.h"
#include "coordinator/config/quantities.h"
#include "coordinator/deploy/targets.h"
#include "coordinator/fleet/fleet.h"
#include "coordinator/fleet/selector.h"
#include "coordinator/inputs/tables/table.h"
#include "coordinator/plan/plan.h"
#include "coordinator/suite/suite.h"
#include "tests/fuzz/target.h"
#include "workloads/catalog/dataset_file.h"

namespace boardbench {
namespace {

bool CheckTable(const std::string& bytes) {
  const absl::StatusOr<tables::Table> table =
      tables::ReadTable(bytes, "data.csv");
  if (!AcceptedOrExplained(table.status())) return false;
  Require(table->rows() > 0 &&
              table->rows() * table->columns == table->values.size(),
          "a table is a whole number of rows");
  Require(std::ranges::all_of(
              table->values, [](double value) { return std::isfinite(value); }),
          "its values are finite");
  const std::string text = table::DecodeText(bytes, "data.csv").value();
  Require(text == ValidUtf8(text), "decoded text is UTF-8");
  const absl::StatusOr<catalog::Dataset> dataset =
      tables::SplitTarget(*table, {});
  if (!AcceptedOrExplained(dataset.status())) return false;
  const catalog::Dataset again =
      catalog::DecodeDataset(catalog::EncodeDataset(*dataset)).value();
  Require(again.x == dataset->x && again.y == dataset->y,
          "it reaches a device unchanged");
  return true;
}

std::vector<std::string> TableSamples() {
  return {"x,y\n1,2\n3.5,-4e2\n",
          "\xef\xbb\xbfsep=;\r\nTitle\r\n\r\n\"a "
          "b\";y\r\n1.234,5;2,5\r\n3,25;4\r\n",
          "# note\n1\t2\t3\n4\t5\t6\n",
          std::string("\xff\xfe"
                      "1\0,\0"
                      "2\0\n\0",
                      10)};
}

// Only names within the scratch folder may be opened.
bool MayLeaveItsFolder(const suite::Suite& suite) {
  return suite.text.find_first_of("/\\~") != std::string::npos ||
         suite.text.find("..") != std::string::npos;
}

bool CheckSuite(const std::string& bytes) {
  const absl::StatusOr<suite::Suite> suite =
      suite::ParseSuite(bytes, "suite.toml", ScratchFolder());
  if (!AcceptedOrExplained(suite.status())) return false;
  if (MayLeaveItsFolder(*suite)) return true;
  const absl::StatusOr<plan::Plan> plan = plan::MakePlan(*suite);
  if (!AcceptedOrExplained(plan.status())) return false;
  std::set<std::string> ids;
  for (const v1::Case& job_case : plan->job.cases()) {
    Require(ids.insert(job_case.id()).second, "case ids are distinct");
    const catalog::WorkloadSpec& workload =
        *catalog::FindWorkload(job_case.workload()).value();
    Require(
        catalog::CompleteParams(workload, job_case.backend(), job_case.params())
            .ok(),
        "an agent accepts the parameters");
  }
  Require(!ids.empty() && ids.size() <= kMaxCases,
          "cases are within the limit");
  v1::Job sent;
  Require(sent.ParseFromString(plan->job.SerializeAsString()),
          "the job can be sent");
  return true;
}

std::vector<std::string> SuiteSamples() {
  return {SourceFile("suites/quick.toml"), R"(budget = "1m30s"
precision = "2%"
[[case]]
name = "sizes"
workload = "matmul"
n = { from = 16, to = 64, times = 2 }
threads = [1, "all"]
cool_to = "50C"
)"};
}

bool CheckFleet(const std::string& bytes) {
  const auto fleet = fleet::ParseFleet(bytes, "fleet.toml");
  if (!AcceptedOrExplained(fleet.status())) return false;
  const fleet::Device added{.name = "added-by-the-test",
                            .address = "127.0.0.1:9"};
  const absl::StatusOr<std::string> longer =
      fleet::FleetWith(added, bytes, "fleet.toml");
  // A layout that cannot be edited safely may be refused, but never spoilt.
  if (!longer.ok()) return true;
  std::vector<fleet::Device> expected = *fleet;
  expected.push_back(added);
  Require(fleet::ParseFleet(*longer, "fleet.toml").value() == expected,
          "adding a device keeps the others");
  const auto shorter =
      fleet::FleetWithout(expected.front().name, *longer, "fleet.toml");
  expected.erase(expected.begin());
  Require(!shorter.ok() ||
              fleet::ParseFleet(*shorter, "fleet.toml").value() == expected,
          "removing a device keeps the others");
  return true;
}

std::vector<std::string> FleetSamples() {
  return {R"(# The lab
[[device]]
name = "nano-1"  # by the window
address = "nano-1.lab:7070"
tags = ["jetson",
        'gpu']

[[device]]
name = "coral"
address = "[::1]:7071"
)"};
}

// What is typed on a command line.
bool CheckWords(const std::string& text) {
  const std::optional<Seconds> time = config::ParseDuration(text);
  Require(!time || (std::isfinite(time->count()) && time->count() >= 0),
          "a duration is finite and not negative");
  const std::optional<double> share = config::ParsePercentage(text);
  Require(!share || std::isfinite(*share), "a percentage is finite");
  const std::optional<double> celsius = config::ParseCelsius(text);
  Require(!celsius || (*celsius >= 0 && *celsius <= 150),
          "a temperature is in range");
  const absl::StatusOr<rpc::HostPort> address = rpc::ParseHostPort(text);
  Require(!address.ok() || (address->port >= 0 && address->port <= 65535),
          "a port is in range");

  const std::vector<fleet::Device> fleet = {
      {.name = "nano-1", .address = "a:1", .tags = {"jetson"}},
      {.name = "coral", .address = "b:1"}};
  const auto selected = fleet::SelectDevices(fleet, {text});
  Require(!AcceptedOrExplained(selected.status()) || !selected->empty(),
          "a selector matches, or is refused");
  const auto targets = deploy::ChooseTargets({.hosts = {text}}, fleet);
  if (AcceptedOrExplained(targets.status())) {
    for (const deploy::Target& target : *targets)
      Require(!target.device.ssh.destination.starts_with('-'),
              "ssh cannot take a host for an option");
  }
  return time || share || celsius || address.ok() || selected.ok() ||
         targets.ok();
}

std::vector<std::string> WordSamples() {
  return {"1h30m",
          "1.5 min",
          "2%",
          "50 °C",
          "[::1]:7070",
          "nano-*,tag:jet*,local",
          "board=me@host.lab"};
}

const bool kUserFileTargets =
    RegisterFuzzTarget("table", {TableSamples, CheckTable}) &&
    RegisterFuzzTarget("suite", {SuiteSamples, CheckSuite}) &&
    RegisterFuzzTarget("fleet", {FleetSamples, CheckFleet}) &&
    RegisterFuzzTarget("words", {WordSamples, CheckWords});

}  // namespace

}  // namespace boardbench
