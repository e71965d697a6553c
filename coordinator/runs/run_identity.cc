#include "coordinator/runs/run_identity.h"

#include <filesystem>
#include <optional>
#include <random>
#include <system_error>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "common/base/random_id.h"
#include "common/base/text.h"
#include "common/rpc/version.h"
#include "coordinator/devices/reach.h"
#include "coordinator/revision/git_commit.h"
#include "coordinator/suite/suite_source.h"

namespace boardbench::runs {
namespace {

constexpr size_t kLongestLabel = 200;

// Without secrets, and without what only says where the results go.
std::vector<std::string> RepeatingCommand(const suite::Suite& suite,
                                          const RunOptions& options) {
  const suite::CommandLineCase& own = options.command;
  std::vector<std::string> words = {"boardbench", "run"};
  if (own.arguments.empty()) words.push_back(options.suite);
  words.insert(words.end(), options.more_models.begin(),
               options.more_models.end());
  const auto add = [&](const char* option, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {option, value});
  };
  for (const std::string& selector : options.on) add("--on", selector);
  for (const std::string& selector : options.require)
    add("--require", selector);
  for (const std::string& term : options.need) add("--need", term);
  add("--baseline", options.baseline);
  add("--against", options.against.value_or(""));
  for (const std::string& figure : options.gate.also) add("--gate-on", figure);
  if (options.gate.allow_undecided) words.emplace_back("--allow-undecided");
  add("--fail-above", options.gate.fail_above);
  if (options.gate.strict) words.emplace_back("--strict");
  if (options.gate.allow_unreachable > 0)
    add("--allow-unreachable", absl::StrCat(options.gate.allow_unreachable));
  if (options.share_board) words.emplace_back("--share-board");
  if (options.cpu_vs_gpu) words.emplace_back("--cpu-vs-gpu");
  for (const std::string& file : own.files) add("--file", file);
  for (const std::string& metric : own.metrics) add("--metric", metric);
  add("--time", own.time);
  for (const std::string& name : own.secrets) add("--secret", name);
  for (const std::string& path : own.outputs) add("--output", path);
  for (const std::string& entry : suite.set_flags) add("--set", entry);
  if (own.arguments.empty()) return words;
  words.emplace_back("--");
  // The suite may have given a file another path, so only its marks are taken.
  const auto& in_suite =
      suite.tables.front().sweeps.front().values.front().list_value();
  for (int i = 0; i < in_suite.values_size(); ++i) {
    const std::string& word = in_suite.values(i).string_value();
    words.push_back(
        absl::StrContains(word, kSecretMarkStart) ? word : own.arguments[i]);
  }
  return words;
}

}  // namespace

absl::Status CheckLabel(const std::string& label) {
  if (label == "latest" || label.starts_with("latest~")) {
    return absl::InvalidArgumentError(absl::StrCat(
        "\"", label, "\" names a run already; choose another --label"));
  }
  if (label.size() <= kLongestLabel) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      "a --label has at most ", kLongestLabel, " bytes; choose a shorter one"));
}

v1::RunPlan NameRun(const suite::Suite& suite, const RunOptions& options,
                    v1::Job& job) {
  const absl::Time now = absl::Now();
  job.set_id(absl::FormatTime("%Y%m%d-%H%M%S-", now, absl::UTCTimeZone()) +
             RandomHex(6));
  job.set_owner(devices::Owner());
  job.set_shuffle_seed(std::random_device()());
  v1::RunPlan run;
  run.set_run_id(job.id());
  run.set_started_unix_s(absl::ToUnixSeconds(now));
  run.set_coordinator_version(rpc::ThisVersion().release());
  run.set_suite_name(ValidUtf8(suite.name));
  run.set_suite_text(suite.text);
  run.set_title(suite.title);
  if (suite.need) *run.mutable_need() = *suite.need;
  run.set_selftest(options.suite == suite::kSelftestSuite);
  const os::Path directory = suite.directory.empty() ? "." : suite.directory;
  std::error_code ignored;
  run.set_suite_directory(
      ValidUtf8(std::filesystem::absolute(directory, ignored).string()));
  run.set_against_ref(ValidUtf8(options.against.value_or("")));
  run.set_label(ValidUtf8(options.label));
  for (const std::string& word : RepeatingCommand(suite, options))
    run.add_command(ValidUtf8(word));
  os::Path first = ".";
  os::Path second = directory;
  if (options.prefers_commit_of_suite) first.swap(second);
  std::optional<revision::GitCommit> commit = revision::FindGitCommit(first);
  if (!commit && second != first) commit = revision::FindGitCommit(second);
  if (commit) {
    run.set_git_commit(commit->id);
    run.set_git_dirty(commit->dirty);
  }
  *run.mutable_job() = job;
  return run;
}

}  // namespace boardbench::runs
