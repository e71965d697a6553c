#include "coordinator/devices/capture.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <map>
#include <system_error>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/os/temp_folder.h"
#include "coordinator/console/tool.h"
#include "coordinator/devices/reach.h"
#include "coordinator/lab/user_file.h"

namespace boardbench::devices {
namespace {

using Captured = google::protobuf::RepeatedPtrField<v1::CapturedFile>;

// What a device sent is only ever printed, never run.
constexpr char kReplayScript[] =
    "#!/bin/sh\nwhile cat \"$0.out\"; do sleep 0.1; done\n";

bool StaysInside(const std::string& name) {
  const os::Path path = name;
  return !name.empty() && name.find('\0') == std::string::npos &&
         path.is_relative() && path == path.lexically_normal() &&
         *path.begin() != "..";
}

absl::Status WriteEntry(const os::Path& path, const v1::CapturedFile& file) {
  const auto write = [](const os::Path& to, std::string_view bytes,
                        mode_t mode) -> absl::Status {
    ASSIGN_OR_RETURN(const os::Fd fd,
                     os::OpenFile(to, O_WRONLY | O_CREAT | O_EXCL, mode));
    return os::WriteAll(fd.get(), bytes, to);
  };
  if (!file.program()) return write(path, file.content(), os::kPublicFile);
  RETURN_IF_ERROR(write(path, kReplayScript, 0755));
  return write(path.string() + ".out", file.content(), os::kPublicFile);
}

// Links come last, and lead to real folders, so nothing is written through one.
absl::Status Unfold(const Captured& files, const os::Path& root) {
  for (const v1::CapturedFile& file : files) {
    if (!StaysInside(file.path()) ||
        (file.has_link() && !StaysInside(file.link()))) {
      return absl::InternalError(
          "the device sent a path that leads outside the capture");
    }
    if (file.has_error()) continue;
    const os::Path path = root / file.path();
    RETURN_IF_ERROR(os::MakeDirectories(path.parent_path()));
    RETURN_IF_ERROR(file.has_link() ? os::MakeDirectories(root / file.link())
                                    : WriteEntry(path, file));
  }
  for (const v1::CapturedFile& file : files) {
    if (!file.has_link()) continue;
    const os::Path path = root / file.path();
    const os::Path target =
        (root / file.link()).lexically_relative(path.parent_path());
    if (symlink(target.c_str(), path.c_str()) != 0)
      return os::FileError("link", path);
  }
  return absl::OkStatus();
}

// One line for each folder.
std::string ContentsText(const Captured& files) {
  std::map<std::string, std::string> folders;
  for (const v1::CapturedFile& file : files) {
    const os::Path path = file.path();
    absl::StrAppend(&folders[path.parent_path()], " ", path.filename().string(),
                    file.has_link()    ? " (as /" + file.link() + ")"
                    : file.has_error() ? " (left out: " + file.error() + ")"
                    : file.program()   ? " (what it printed)"
                                       : "");
  }
  std::string text;
  for (const auto& [folder, names] : folders)
    absl::StrAppend(&text, Printable(absl::StrCat("/", folder, ":", names)),
                    "\n");
  return text;
}

absl::StatusOr<std::string> MakeArchive(const Captured& files,
                                        const std::string& contents) {
  ASSIGN_OR_RETURN(const std::string folder, os::MakeTempFolder());
  const absl::Cleanup remove = [&] {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  };
  RETURN_IF_ERROR(os::WriteFileAtomically(folder + "/CONTENTS", contents));
  RETURN_IF_ERROR(Unfold(files, folder));
  // Owners and dates would tell of this machine.
  std::vector<std::string> command = {"TAR_OPTIONS=",
                                      "tar",
                                      "--create",
                                      "--gzip",
                                      "--file=-",
                                      "--sort=name",
                                      "--mtime=@1",
                                      "--numeric-owner",
                                      "--owner=0",
                                      "--group=0",
                                      "--mode=u=rwX,go=rX",
                                      "--directory=" + folder,
                                      "--"};
  for (const os::Path& top : os::ListFolder(folder))
    command.push_back(top.filename());
  ASSIGN_OR_RETURN(const console::ToolResult tar, console::RunTool(command));
  if (tar.ok) return tar.out;
  return absl::InternalError(
      "a capture needs GNU tar and gzip, and tar says: " +
      console::LastLines(tar.errors));
}

}  // namespace

console::CommandResult CaptureDevice(const lab::Lab& lab,
                                     const std::string& device,
                                     const std::string& out) {
  if (os::Exists(out)) {
    return absl::InvalidArgumentError(
        out + " exists already; delete it, or give another --out");
  }
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> chosen,
                   ChooseDevices(lab, {device}));
  if (chosen.size() != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("\"", device, "\" stands for ",
                     Count(chosen.size(), "device"), "; name one of them"));
  }
  ASSIGN_OR_RETURN(const std::vector<Answer> answers,
                   SurveyChosen(lab, chosen, remote::Detail::kCapture));
  const absl::StatusOr<v1::DescribeResponse>& answer =
      answers.front().description;
  if (!answer.ok()) {
    std::cerr << Printable(absl::StrCat(
                     "boardbench: ", device,
                     " gave no capture: ", answer.status().message()))
              << "\n";
    return console::ExitCode::kFailed;
  }
  const std::string contents = ContentsText(answer->capture());
  ASSIGN_OR_RETURN(const std::string archive,
                   MakeArchive(answer->capture(), contents));
  RETURN_IF_ERROR(lab::WriteUserFile(out, archive));
  std::cout << contents;
  std::cerr << "Wrote " << Printable(out) << " (" << FormatBytes(archive.size())
            << "). Unpacked in an empty folder DIR, it serves as "
               "`boardbench-agent inspect --root DIR`.\n";
  return console::ExitCode::kDone;
}

}  // namespace boardbench::devices
