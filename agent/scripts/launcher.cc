#include "agent/scripts/launcher.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "agent/rounds/round_result.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/os/process.h"
#include "workloads/catalog/params.h"

namespace boardbench::scripts {
namespace {

bool IsProgram(const os::Path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) &&
         access(path.c_str(), X_OK) == 0;
}

std::string StartAdvice(int error) {
  if (error == ENOEXEC) {
    return "; a script needs a first line such as #!/bin/sh, and a program "
           "must be built for this device's processor, as `setup` can do";
  }
  if (error == ENOENT) {
    return "; the file is there but its interpreter is not, so check its #! "
           "line, which must not end in a Windows line end";
  }
  return "";
}

// The commonest surprise: it ran at home, beside files that were not sent.
std::string MissingFileAdvice(const process::ProcessOutcome& process) {
  for (const char* sign : {"No such file", "ModuleNotFoundError"}) {
    if (absl::StrContains(process.output_tail, sign)) {
      return " (if it lacks a file of yours, send that with `files` or --file)";
    }
  }
  return "";
}

std::string Subject(const std::string& role) {
  return role == "command" ? "the command" : absl::StrCat("`", role, "`");
}

}  // namespace

CommandLauncher::CommandLauncher(process::Reaper& reaper, v1::Case job_case,
                                 os::Path folder, const Clock& clock)
    : reaper_(reaper),
      case_(std::move(job_case)),
      folder_(std::move(folder)),
      clock_(clock) {}

std::string CommandLauncher::SearchPath() const {
  const catalog::Params env(
      catalog::Params(case_.params()).Find("env").struct_value());
  if (env.Find("PATH").has_string_value()) return env.Text("PATH");
  const char* inherited = env.Has("PATH") ? nullptr : std::getenv("PATH");
  return inherited != nullptr ? inherited : "/usr/local/bin:/usr/bin:/bin";
}

// A virtual environment that `setup` made comes before the coordinator's.
std::vector<std::string> CommandLauncher::Words(const std::string& role) const {
  std::vector<std::string> words = catalog::Params(case_.params()).Texts(role);
  for (std::string& word : words) {
    const auto local = case_.local_programs().find(word);
    if (local != case_.local_programs().end() && !local->second.empty() &&
        !os::Exists(folder_ / word)) {
      word = local->second;
    }
  }
  return words;
}

absl::StatusOr<os::Path> CommandLauncher::FindProgram(
    const std::string& role) const {
  const std::string name = Words(role).at(0);
  const bool bare = !absl::StrContains(name, '/');
  const std::string path = SearchPath();
  for (const absl::string_view entry : absl::StrSplit(path, ':')) {
    const os::Path candidate = folder_ / std::string(entry) / name;
    if (bare && IsProgram(candidate)) return candidate;
  }
  if (IsProgram(folder_ / name)) return folder_ / name;

  std::string why = "is not on this device";
  if (os::Exists(folder_ / name)) {
    why = "is not an executable file";
  } else if (case_.local_programs().contains(name)) {
    why =
        "is in a virtual environment, which works only on the machine that "
        "made it; make one in `setup`, or run the device's own python3";
  } else if (absl::StrContains(name, ' ')) {
    why =
        "is not a program; no shell splits it, so give each argument apart, "
        "or run [\"sh\", \"-c\", \"...\"]";
  } else if (bare) {
    why = absl::StrCat("is not in this device's PATH (", path,
                       "); install it, or give its whole path");
  } else if (os::Path(name).is_relative()) {
    why =
        "is not in the scratch folder; add it to `files`, or make it in "
        "`setup`";
  }
  return absl::NotFoundError(
      absl::StrCat(Subject(role), " cannot start: \"", name, "\" ", why));
}

absl::StatusOr<process::ProcessRequest> CommandLauncher::Request(
    const std::string& role) const {
  const catalog::Params params(case_.params());
  ASSIGN_OR_RETURN(const os::Path program, FindProgram(role));
  process::ProcessRequest request{
      .invocation = {.command = Words(role),
                     .file = program,
                     .folder = folder_,
                     .environment = {{"PWD", folder_}}}};
  for (const auto& [name, value] : params.Table("env")) {
    request.invocation.environment[name] =
        value.has_bool_value() ? std::nullopt : std::optional(ParamText(value));
  }
  return request;
}

std::optional<v1::CaseFinished> CommandLauncher::RunUntimed(
    const std::string& role, Seconds time,
    const process::Interrupt& interrupt) const {
  if (!catalog::Params(case_.params()).Has(role)) return std::nullopt;
  absl::StatusOr<process::ProcessRequest> request = Request(role);
  if (!request.ok()) return rounds::CaseFailure(request.status());
  request->timeout = time;
  const absl::StatusOr<process::ProcessOutcome> process =
      Run(*request, interrupt);
  if (!process.ok()) return rounds::CaseFailure(process.status());
  return FailureOf(role, *process, time);
}

std::optional<v1::CaseFinished> FailureOf(
    const std::string& role, const process::ProcessOutcome& process,
    Seconds timeout) {
  using End = process::ProcessOutcome::End;
  const auto end = [&](v1::CaseStatus status, const std::string& what) {
    return rounds::CaseEnd(status,
                           rounds::WithOutput(Subject(role) + what, process));
  };
  const process::ReaperReport& report = process.report;
  if (process.end == End::kTimeout) {
    return end(v1::CASE_TIMEOUT,
               absl::StrCat(" did not end within ", FormatWait(timeout),
                            " and was killed (SIGKILL)",
                            role == "cleanup" ? "" : "; raise `timeout`"));
  }
  if (process.end == End::kInterrupted) {
    return end(v1::CASE_CANCELLED, " was interrupted");
  }
  if (process.end == End::kTooMuchOutput) {
    return end(v1::CASE_FAILED,
               absl::StrCat(" wrote more than ",
                            FormatBytes(process::kMaxChannelBytes),
                            " to file descriptor 3"));
  }
  if (report.start_error != 0) {
    return rounds::CaseEnd(
        v1::CASE_FAILED,
        absl::StrCat(Subject(role), " cannot start: ",
                     std::generic_category().message(report.start_error),
                     StartAdvice(report.start_error)));
  }
  if (report.reaper_signal != 0) {
    return end(v1::CASE_FAILED,
               "'s supervisor " + os::DescribeExit(report.reaper_signal));
  }
  if (report.wait_status == 0) return std::nullopt;
  const bool killed = WIFSIGNALED(report.wait_status) &&
                      WTERMSIG(report.wait_status) == SIGKILL;
  return end(v1::CASE_FAILED,
             absl::StrCat(" ", os::DescribeExit(report.wait_status),
                          killed ? ", as happens when memory runs out"
                                 : MissingFileAdvice(process)));
}

}  // namespace boardbench::scripts
