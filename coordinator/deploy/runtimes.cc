#include "coordinator/deploy/runtimes.h"

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"

namespace boardbench {
namespace {

absl::StatusOr<WheelRequest> RequestFor(const Board& board,
                                        const std::string& runtime) {
  WheelRequest request{.runtime = runtime,
                       .architecture = board.Fact("architecture"),
                       .has_libedgetpu = board.Fact("libedgetpu") == "yes"};
  ASSIGN_OR_RETURN(request.python_minor, MinorVersion(board.Fact("python"), 3));
  ASSIGN_OR_RETURN(request.glibc_minor, MinorVersion(board.Fact("glibc"), 2));
  return request;
}

absl::Status Answer(Board& board, const Wheels::Files& files,
                    const Remark& remark) {
  const auto file = files.find(remark.text);
  if (file == files.end()) return absl::OkStatus();
  const auto& [name, bytes] = *file;
  if (remark.kind == "send-size")
    return board.Send(absl::StrCat(bytes.size(), "\n"));
  if (remark.kind != "send") return absl::OkStatus();
  board.Tell(absl::StrCat("copying ", name, " (",
                          FormatBytes(static_cast<double>(bytes.size())), ")"));
  return board.Send(bytes);
}

}  // namespace

absl::StatusOr<bool> InstallRuntime(Board& board,
                                    std::vector<std::string> options,
                                    const std::string& runtime,
                                    Wheels& wheels) {
  options.push_back("--runtime=" + runtime);
  RETURN_IF_ERROR(board.RunInstaller("python", options));
  if (!board.Fact("own").empty() && !wheels.from_folder()) {
    board.Tell(absl::StrCat("keeping its own ", board.Fact("own"),
                            "; --wheels overrides that"));
    return false;
  }
  ASSIGN_OR_RETURN(const WheelRequest request, RequestFor(board, runtime));
  board.Tell(absl::StrCat("finding ", runtime, " for its Python ",
                          board.Fact("python")));
  const absl::StatusOr<Wheels::Files>& files = wheels.For(request);
  RETURN_IF_ERROR(files.status());
  for (const auto& [name, bytes] : *files)
    options.push_back(absl::StrCat("--wheel=", Sha256Of(bytes), ":", name));
  RETURN_IF_ERROR(board.RunInstaller(
      "runtime", options,
      [&](const Remark& remark) { return Answer(board, *files, remark); }));
  return board.Fact("runtime") != "unchanged";
}

}  // namespace boardbench
