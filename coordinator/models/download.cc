#include "coordinator/models/download.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/console/tool.h"

namespace boardbench::models {
namespace {

constexpr uint64_t kMostBytes = uint64_t{256} << 20;

std::string Progress(const PublishedFile& file, uint64_t bytes) {
  std::string text =
      absl::StrCat(file.name, ": ", FormatBytes(static_cast<double>(bytes)));
  if (file.size_bytes > 0)
    absl::StrAppend(&text, " (", 100 * bytes / file.size_bytes, "%)");
  return text;
}

// OutOfRange if the server will not go on from the middle.
absl::Status Outcome(int wait_status, const std::string& errors) {
  constexpr int kCannotResume = 33;
  constexpr int kNoCurl = 127;
  if (wait_status == 0) return absl::OkStatus();
  const int code = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0;
  if (code == kNoCurl)
    return absl::FailedPreconditionError(
        "curl is not installed; run `sudo apt install curl`");
  const std::string cause = console::LastLines(errors);
  if (code == kCannotResume || absl::StrContains(cause, "error: 416"))
    return absl::OutOfRangeError(cause);
  if (absl::StrContains(cause, "error: 404")) return absl::NotFoundError(cause);
  return absl::UnavailableError(
      cause.empty() ? "curl " + os::DescribeExit(wait_status) : cause);
}

// Appends the rest of the file to `part`.
absl::Status Receive(const PublishedFile& file, const std::string& address,
                     const os::Path& part, console::Screen& screen) {
  ASSIGN_OR_RETURN(
      const os::Fd out,
      os::OpenFile(part, O_WRONLY | O_CREAT | O_APPEND, os::kPublicFile));
  uint64_t bytes = lseek(out.get(), 0, SEEK_END);
  ASSIGN_OR_RETURN(os::SocketPair link, os::SocketPair::Create());
  const console::Capture errors;
  ASSIGN_OR_RETURN(
      os::Child curl,
      console::StartTool(
          {"curl", "--fail", "--location", "--silent", "--show-error",
           "--globoff", "--connect-timeout", "20", "--speed-time", "60",
           "--continue-at", absl::StrCat(bytes), "--url", address},
          {-1, link.theirs.get(), errors.fd()}));
  link.theirs.Close();
  std::array<char, 65536> chunk{};
  ssize_t size = 0;
  while ((size = read(link.ours.get(), chunk.data(), chunk.size())) > 0) {
    bytes += size;
    if (bytes > kMostBytes) return absl::DataLossError("it is far too large");
    RETURN_IF_ERROR(os::WriteAll(
        out.get(), {chunk.data(), static_cast<size_t>(size)}, part));
    screen.Draw({{Progress(file, bytes)}});
  }
  screen.Draw({});
  const int wait_status = curl.Wait();
  if (bytes == 0) unlink(part.c_str());
  RETURN_IF_ERROR(Outcome(wait_status, errors.Text()));
  screen.Print({Progress(file, bytes)});
  if (IsCopyOf(file, part)) return absl::OkStatus();
  return absl::DataLossError(
      "what came has another digest than the published file");
}

}  // namespace

absl::Status Download(const PublishedFile& file, const std::string& address,
                      const os::Path& path, console::Screen& screen) {
  const os::Path part = path.string() + ".part";
  const bool resumed = os::Exists(part);
  screen.Print(
      {absl::StrCat(resumed ? "Going on with " : "Downloading ", address)});
  absl::Status received = Receive(file, address, part, screen);
  if (resumed && (absl::IsOutOfRange(received) || absl::IsDataLoss(received))) {
    unlink(part.c_str());
    received = Receive(file, address, part, screen);
  }
  if (absl::IsDataLoss(received)) unlink(part.c_str());
  if (!received.ok()) {
    return {received.code(), absl::StrCat("cannot download ", address, ": ",
                                          received.message())};
  }
  if (std::rename(part.c_str(), path.c_str()) != 0)
    return os::FileError("make", path);
  return absl::OkStatus();
}

}  // namespace boardbench::models
