#include "agent/scripts/command_rounds.h"

#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "agent/process/log.h"
#include "agent/rounds/admission.h"
#include "agent/scripts/command_round.h"
#include "agent/scripts/scratch.h"
#include "agent/storage/disk.h"
#include "common/base/limits.h"
#include "common/os/folder_sync.h"
#include "workloads/catalog/catalog.h"
#include "workloads/command/homes.h"
#include "workloads/command/rules.h"

namespace boardbench::scripts {
namespace {

constexpr char kNotAllowed[] =
    "this agent does not run commands; its owner can allow them with "
    "`boardbench deploy --allow-commands HOST` or `boardbench-agent serve "
    "--allow-commands`, which hands the lab the agent's account";

// Counts on the disk first, since the cleanup may be what takes the board down.
bool MayTryAgain(const os::Path& home) {
  for (const char* mark : {"tried", "tried-twice"}) {
    if (os::Exists(home / mark)) continue;
    os::WriteFileAtomically(home / mark, "").IgnoreError();
    return true;
  }
  return false;
}

}  // namespace

void CommandRounds::CleanUpLeftovers() {
  for (const os::Path& home :
       command::HomesThatOweCleanup(options_.directory)) {
    const absl::StatusOr<std::string> bytes =
        os::ReadFile(home / command::kOwedCleanup);
    v1::Case job_case;
    if (!bytes.ok() || !job_case.ParseFromString(*bytes) ||
        Home(job_case) != home) {
      continue;
    }
    process::Log(
        absl::StrCat("the cleanup of ", job_case.label(), " is still owed",
                     options_.allowed ? "" : ", but commands are not allowed"));
    if (!options_.allowed) continue;
    if (MayTryAgain(home)) {
      Close(job_case);
    } else {
      process::Log(
          "the agent went down twice during that cleanup, and gives it up");
    }
  }
  reaper_.Dismiss();
  storage::RemoveTree(options_.directory / command::kCommandHomes);
}

absl::StatusOr<rounds::Placement> CommandRounds::Admit(
    const v1::Case& job_case) {
  if (!options_.allowed) return absl::UnimplementedError(kNotAllowed);
  return rounds::Place(job_case, cores_.For(job_case));
}

rounds::RoundResult CommandRounds::Run(const v1::Case& job_case,
                                       const os::Path& cache_dir,
                                       const process::Interrupt& interrupt) {
  if (!catalog::IsCommand(job_case)) {
    return others_.Run(job_case, cache_dir, interrupt);
  }
  const absl::StatusOr<rounds::Placement> place = Admit(job_case);
  if (!place.ok()) {
    return rounds::CaseEnd(v1::CASE_UNSUPPORTED,
                           std::string(place.status().message()));
  }
  std::optional<v1::CaseFinished> failure;
  if (!open_.contains(job_case.id())) failure = Begin(job_case, interrupt);
  rounds::RoundResult result =
      failure ? rounds::RoundResult(*failure)
              : RunCommandRound(Launcher(job_case), *place, interrupt);
  secrets_.Mask(result);
  if (auto* end = std::get_if<v1::CaseFinished>(&result)) {
    end->set_case_id(job_case.id());
    EndCase(*end);
  }
  return result;
}

rounds::PreparedLoad CommandRounds::PrepareLoad(
    const v1::Case& load, const os::Path& cache_dir,
    const process::Interrupt& interrupt) {
  if (!catalog::IsCommand(load))
    return others_.PrepareLoad(load, cache_dir, interrupt);
  const absl::StatusOr<rounds::Placement> place = Admit(load);
  if (!place.ok()) {
    return rounds::CaseEnd(v1::CASE_UNSUPPORTED,
                           std::string(place.status().message()));
  }
  if (auto failure =
          open_.contains(load.id()) ? std::nullopt : Begin(load, interrupt)) {
    secrets_.mask().Apply(*failure->mutable_reason());
    return *std::move(failure);
  }
  v1::Case revealed = secrets_.Reveal(load);
  revealed.mutable_settings()->set_timeout_s(kMaxSettingTime.count());
  const auto repeat =
      [revealed, place = *place, mask = secrets_.mask(),
       folder = Home(load) / command::kScratchFolder,
       &clock = clock_](process::Reaper& reaper, const process::Interrupt& stop,
                        const rounds::LoadWork::AtWork& at_work) {
        const CommandLauncher launcher(reaper, revealed, folder, clock);
        while (true) {
          rounds::RoundResult result =
              RunCommandRound(launcher, place, stop, [&] { at_work({}); });
          if (auto* end = std::get_if<v1::CaseFinished>(&result)) {
            mask.Apply(*end->mutable_reason());
            return std::move(*end);
          }
        }
      };
  return rounds::LoadWork{.run = repeat, .must_settle = true};
}

void CommandRounds::EndCase(v1::CaseFinished& end) {
  const auto open = open_.extract(end.case_id());
  if (!open) {
    others_.EndCase(end);
    return;
  }
  // Before the cleanup, which may delete them. A failed case's logs come too.
  const catalog::Params params(open.mapped().params());
  if (params.Has("outputs") && end.status() != v1::CASE_CANCELLED) {
    outputs_.Send(params, Home(open.mapped()) / command::kScratchFolder,
                  secrets_.mask(), end);
  }
  const std::string fault = Close(open.mapped());
  if (fault.empty()) return;
  absl::StrAppend(end.mutable_reason(), end.reason().empty() ? "" : "; then ",
                  fault);
}

absl::Status CommandRounds::EndJob() {
  for (const auto& [id, job_case] : std::exchange(open_, {})) Close(job_case);
  secrets_.Forget();
  outputs_.EndJob();
  cores_.EndJob();
  reaper_.Dismiss();
  return others_.EndJob();
}

std::optional<v1::CaseFinished> CommandRounds::Begin(
    const v1::Case& job_case, const process::Interrupt& interrupt) {
  if (const auto reason = rounds::WhyUnsupported(job_case, options_.root)) {
    return rounds::CaseEnd(v1::CASE_UNSUPPORTED, *reason);
  }
  if (!job_case.arch_files().empty() &&
      !job_case.arch_files().contains(job_case.arch())) {
    return rounds::CaseEnd(
        v1::CASE_UNSUPPORTED,
        absl::StrCat("the case has no files for this device; add those "
                     "in which {arch} is ",
                     job_case.arch()));
  }
  const os::Path home = Home(job_case);
  absl::Status ready = secrets_.Await(job_case, interrupt);
  if (ready.ok())
    ready = FillScratch(job_case, files_, home / command::kScratchFolder);
  if (ready.ok() && catalog::Params(job_case.params()).Has("cleanup")) {
    ready =
        os::WriteFileAtomically(home / command::kOwedCleanup,
                                job_case.SerializeAsString(), os::kPrivateFile);
    os::SyncParents(home, 2);
  }
  if (!ready.ok()) {
    storage::RemoveTree(home);
    return rounds::CaseFailure(ready);
  }
  open_[job_case.id()] = job_case;
  return Launcher(job_case).RunUntimed(
      "setup", Seconds(job_case.settings().timeout_s()), interrupt);
}

std::string CommandRounds::Close(const v1::Case& job_case) {
  // What cancels the job must not cancel this.
  const process::Interrupt never;
  // The command may have removed it.
  os::MakeDirectories(Home(job_case) / command::kScratchFolder).IgnoreError();
  std::optional<v1::CaseFinished> failure =
      Launcher(job_case).RunUntimed("cleanup", kCleanupTime, never);
  storage::RemoveTree(Home(job_case));
  if (!failure) return "";
  secrets_.mask().Apply(*failure->mutable_reason());
  process::Log(absl::StrCat(job_case.label(), ": ", failure->reason()));
  return failure->reason();
}

CommandLauncher CommandRounds::Launcher(const v1::Case& job_case) {
  return {reaper_, secrets_.Reveal(job_case),
          Home(job_case) / command::kScratchFolder, clock_};
}

os::Path CommandRounds::Home(const v1::Case& job_case) const {
  return options_.directory / command::kCommandHomes / job_case.id();
}

}  // namespace boardbench::scripts
