// What names runs, and what limits the gate and `prune`.

#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "coordinator/config/quantities.h"
#include "coordinator/store/retention.h"
#include "coordinator/store/store.h"
#include "tests/fuzz/target.h"

namespace boardbench {
namespace {

constexpr char kCommit[] = "0123456789abcdef";

store::Store ThreeRuns() {
  store::Store store = store::Store::Open(ScratchFolder() / "names.db").value();
  for (int i = 1; i <= 3; ++i) {
    v1::RunPlan plan;
    plan.set_run_id(absl::StrCat("2026030", i, "-120000"));
    plan.set_label("nightly");
    plan.set_git_commit(kCommit);
    Require(store.writer().BeginRun(plan, {}).ok(), "a run is stored");
  }
  return store;
}

bool CheckRunName(const std::string& name) {
  static const store::Store store = ThreeRuns();
  const absl::StatusOr<std::string> id = store.index().FindRun(name);
  if (!AcceptedOrExplained(id.status())) return false;
  Require(store.index().FindRun(*id) == id, "an id names its own run");
  const std::string stem = name.substr(0, name.rfind('~'));
  Require(id->starts_with(name) || stem == "latest" || stem == "nightly" ||
              std::string(kCommit).starts_with(stem),
          "only a run's own names find it");
  return true;
}

std::vector<std::string> RunNameSamples() {
  return {"latest", "latest~2", "nightly~1", "20260302", "0123456~1"};
}

bool CheckLimit(const std::string& text) {
  const std::optional<double> share = config::ParsePercentage(text);
  const std::optional<Seconds> age = store::ParseAge(text);
  Require(!share || !age, "nothing is both a percentage and an age");
  if (share) {
    Require(std::isfinite(*share) && *share >= 0, "a percentage is finite");
    Require(text.find('%') != std::string::npos, "it has its sign");
  }
  if (age)
    Require(std::isfinite(age->count()) && age->count() >= 0,
            "an age is finite");
  return share || age;
}

std::vector<std::string> LimitSamples() {
  return {"5%", "0.5 %", "1e2%", "90d", "4 weeks", "1h30m", "1e300y"};
}

const bool kHistoryTargets =
    RegisterFuzzTarget("run_name", {RunNameSamples, CheckRunName}) &&
    RegisterFuzzTarget("percentage_or_age", {LimitSamples, CheckLimit});

}  // namespace
}  // namespace boardbench
