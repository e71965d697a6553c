#include "coordinator/lab/own_report.h"

#include <fcntl.h>
#include <re2/re2.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string_view>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"
#include "coordinator/lab/user_file.h"

namespace boardbench::lab {
namespace {

absl::StatusOr<std::string> ReadEnds(const os::Path& path) {
  constexpr size_t kEndBytes = 16384;
  std::error_code error;
  const size_t size = file_size(path, error);
  if (error) return absl::NotFoundError("no ordinary file");
  ASSIGN_OR_RETURN(const os::Fd file, os::OpenFile(path, O_RDONLY));
  ASSIGN_OR_RETURN(const std::string head,
                   os::ReadAt(file.get(), 0, kEndBytes, path));
  ASSIGN_OR_RETURN(
      const std::string tail,
      os::ReadAt(file.get(), std::max(size, 2 * kEndBytes) - kEndBytes,
                 kEndBytes, path));
  return head + tail;
}

// Its format and run, which an edit leaves as they were. Absent for a file that
// is no report.
std::optional<std::string> SubjectOf(const std::string& ends) {
  static const auto* const outlines = [] {
    auto* all = new std::map<std::string, RE2>;
    for (const render::Format& format : render::Formats())
      all->try_emplace(format.name, "(?s)" + format.outline, RE2::Latin1);
    return all;
  }();
  static const RE2* const run_id =
      new RE2(R"((\d{8}-\d{6}-[0-9a-f]+))", RE2::Latin1);
  for (const auto& [name, outline] : *outlines) {
    if (!RE2::FullMatch(ends, outline)) continue;
    std::string run;
    RE2::PartialMatch(ends, *run_id, &run);
    return absl::StrCat(run, ".", name);
  }
  return std::nullopt;
}

bool IsSealWhole(const os::Path& path) {
  const std::string whole = os::ReadFile(path).value_or("");
  const size_t seal = std::min(whole.rfind(render::kSealStart), whole.size());
  const std::string_view text = whole;
  return text.substr(seal).starts_with(render::kSealStart +
                                       pki::Sha256Of(text.substr(0, seal)));
}

}  // namespace

os::Path StandInFor(const os::Path& usual, int taken) {
  if (taken == 0) return usual;
  return usual.parent_path() /
         absl::StrCat(usual.stem().string(), "-boardbench",
                      taken == 1 ? "" : absl::StrCat("-", taken),
                      usual.extension().string());
}

os::Path ResultsIn(const os::Path& folder) {
  const os::Path usual = folder / "results.json";
  os::Path found = usual;
  std::string latest;
  for (int taken = 0; taken == 0 || os::Exists(StandInFor(usual, taken));
       ++taken) {
    const os::Path path = StandInFor(usual, taken);
    const std::string subject =
        SubjectOf(ReadEnds(path).value_or("")).value_or("");
    // A run's id is the second in which it began, and a random end.
    const std::string began = subject.substr(0, subject.rfind('-'));
    if (!subject.ends_with(".json") || began < latest) continue;
    found = path;
    latest = began;
  }
  return found;
}

bool OwnReports::MayReplace(const os::Path& path) const {
  return OriginOf(path) != Origin::kUsers;
}

absl::Status OwnReports::Write(
    const os::Path& path,
    const std::function<void(const render::Sink&)>& produce) const {
  if (OriginOf(path) != Origin::kNothingToLose) RETURN_IF_ERROR(KeepCopy(path));
  pki::Sha256 digest;
  RETURN_IF_ERROR(StreamToUserFile(path, [&](const render::Sink& sink) {
    produce([&](std::string_view piece) {
      digest.Update(piece);
      sink(piece);
    });
  }));
  // Without the marks the next write keeps a copy, so nothing is at stake.
  const std::optional<std::string> subject =
      SubjectOf(ReadEnds(path).value_or(""));
  if (subject && os::MakeDirectories(Mark("")).ok() &&
      os::OpenFile(Mark(digest.Finish()), O_WRONLY | O_CREAT).ok())
    os::OpenFile(Mark(*subject), O_WRONLY | O_CREAT).IgnoreError();
  return absl::OkStatus();
}

OwnReports::Origin OwnReports::OriginOf(const os::Path& path) const {
  std::error_code ignored;
  const auto [known, is_new] =
      origins_.try_emplace({path, last_write_time(path, ignored)});
  if (is_new) known->second = Examine(path);
  return known->second;
}

OwnReports::Origin OwnReports::Examine(const os::Path& path) const {
  const auto own_if = [](bool own) {
    return own ? Origin::kNothingToLose : Origin::kUsers;
  };
  struct stat info {};
  // A link that leads nowhere is the user's too.
  if (stat(path.c_str(), &info) != 0)
    return own_if(lstat(path.c_str(), &info) != 0);
  if (!S_ISREG(info.st_mode)) return own_if(!S_ISDIR(info.st_mode));
  if (info.st_size == 0) return Origin::kNothingToLose;
  const std::string ends = ReadEnds(path).value_or("");
  const std::optional<std::string> subject = SubjectOf(ends);
  if (!subject) return Origin::kUsers;
  if (absl::StrContains(ends, render::kSealStart))
    return own_if(IsSealWhole(path));
  if (!os::Exists(Mark(*subject))) return Origin::kUnsure;
  const absl::StatusOr<std::string> digest = pki::Sha256OfFile(path);
  return own_if(digest.ok() && os::Exists(Mark(*digest)));
}

absl::Status OwnReports::KeepCopy(const os::Path& path) const {
  ASSIGN_OR_RETURN(const std::string digest, pki::Sha256OfFile(path));
  const os::Path copy =
      lab_ / "replaced" / digest.substr(0, 16) / path.filename();
  std::error_code error;
  create_directories(copy.parent_path(), error);
  if (!error)
    copy_file(path, copy, std::filesystem::copy_options::overwrite_existing,
              error);
  if (error) {
    return absl::InvalidArgumentError(absl::StrCat(
        path.string(), " may hold your edits, and the lab cannot keep a copy (",
        error.message(), ")"));
  }
  std::cerr << Printable(absl::StrCat("This lab did not write ", path.string(),
                                      ", so it keeps a copy: ", copy.string()))
            << "\n";
  return absl::OkStatus();
}

}  // namespace boardbench::lab
