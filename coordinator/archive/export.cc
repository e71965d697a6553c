#include "coordinator/archive/export.h"

#include <sys/stat.h>

#include <cstddef>
#include <filesystem>
#include <iostream>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/archive/load_report.h"
#include "coordinator/lab/own_report.h"
#include "coordinator/lab/user_file.h"
#include "reports/render/formats.h"

namespace boardbench::archive {
namespace {

// What node_exporter's textfile collector reads.
constexpr char kTextfileExtension[] = ".prom";

bool ToStdout(const ReportOptions& options) {
  return options.out.empty() || options.out == "-";
}

absl::StatusOr<const render::Format*> ChooseFormat(
    const ReportOptions& options) {
  if (!options.format.empty()) return render::FindFormat(options.format);
  const std::string extension =
      absl::AsciiStrToLower(os::Path(options.out).extension().string());
  if (extension.empty() || extension == ".txt")
    return render::FindFormat("text");
  if (extension == ".xml") return render::FindFormat("junit");
  if (extension == kTextfileExtension) return render::FindFormat("prometheus");
  absl::StatusOr<const render::Format*> format =
      render::FindFormat(extension.substr(1));
  if (format.ok()) return format;
  return absl::InvalidArgumentError(absl::StrCat(
      "cannot tell the format from ", options.out, "; give --format"));
}

// A results.json may be the only copy of its run.
absl::Status CheckOutIsNoInput(const ReportOptions& options) {
  for (const std::string& input : options.runs) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(options.out, ignored) &&
        (std::filesystem::equivalent(options.out, input, ignored) ||
         std::filesystem::equivalent(options.out, lab::ResultsIn(input),
                                     ignored))) {
      return absl::InvalidArgumentError(
          absl::StrCat("--out would overwrite ", options.out,
                       ", which the report is made from; choose another name"));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckNothingIsLost(const lab::OwnReports& own,
                                const render::Format& format,
                                const model::Report& report,
                                const os::Path& out) {
  absl::Status safe;
  const auto check = [&](const os::Path& path) {
    if (safe.ok() && !own.MayReplace(path)) safe = lab::RefuseToReplace(path);
  };
  if (!os::Exists(out) || !format.is_folder()) {
    // A folder is no file to write, and the writing says so.
    if (std::error_code ignored; !is_directory(out, ignored)) check(out);
    return safe;
  }
  format.WriteFiles(report, [&](const std::string& name, std::string_view) {
    check(out / name);
  });
  return safe;
}

absl::Status WriteFolder(const lab::OwnReports& own,
                         const render::Format& format,
                         const model::Report& report, const os::Path& folder) {
  absl::Status written = os::MakeDirectories(folder);
  size_t files = 0;
  format.WriteFiles(
      report, [&](const std::string& name, std::string_view contents) {
        if (!written.ok()) return;
        written = own.Write(folder / name,
                            [&](const render::Sink& sink) { sink(contents); });
        ++files;
      });
  RETURN_IF_ERROR(written);
  std::cerr << "Wrote " << Count(files, "file") << " into "
            << Printable(folder.string()) << "\n";
  return absl::OkStatus();
}

absl::Status WriteDocument(const lab::OwnReports& own,
                           const render::Format& format,
                           const model::Report& report, const os::Path& path) {
  // The collector runs as another user.
  if (path.extension() == kTextfileExtension)
    umask(umask(0) & (S_IWGRP | S_IWOTH));
  RETURN_IF_ERROR(own.Write(
      path, [&](const render::Sink& sink) { format.Write(report, sink); }));
  std::cerr << "Wrote " << Printable(path.string()) << "\n";
  return absl::OkStatus();
}

}  // namespace

console::CommandResult ExportRuns(const lab::Lab& lab,
                                  const ReportOptions& options) {
  ASSIGN_OR_RETURN(const render::Format* format, ChooseFormat(options));
  if (format->is_folder() && ToStdout(options)) {
    return absl::InvalidArgumentError(absl::StrCat(
        format->name, " makes several files; name their folder with --out"));
  }
  RETURN_IF_ERROR(CheckOutIsNoInput(options));
  std::vector<std::string> names = options.runs;
  if (names.empty()) names = {"latest"};
  ASSIGN_OR_RETURN(const model::Report report,
                   LoadReport(lab, names, options.baseline, options.need));
  if (ToStdout(options)) {
    format->Write(report, [](std::string_view piece) { std::cout << piece; });
    return console::ExitCode::kDone;
  }
  const lab::OwnReports own(lab);
  RETURN_IF_ERROR(CheckNothingIsLost(own, *format, report, options.out));
  const absl::Status written =
      format->is_folder() ? WriteFolder(own, *format, report, options.out)
                          : WriteDocument(own, *format, report, options.out);
  if (written.ok()) return console::ExitCode::kDone;
  return absl::InvalidArgumentError(absl::StrCat(
      written.message(), "; give --out the path of a ",
      format->is_folder() ? "folder" : "file", " that you can write"));
}

}  // namespace boardbench::archive
