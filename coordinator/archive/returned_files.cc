#include "coordinator/archive/returned_files.h"

#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/store/store.h"
#include "coordinator/suite/file_selection.h"
#include "workloads/command/rules.h"

namespace boardbench::archive {
namespace {

// One part of a path, on any file system.
std::string FolderName(const std::string& text) {
  constexpr size_t kLongest = 100;
  std::string name = text.substr(0, kLongest);
  for (char& c : name) {
    if (!absl::ascii_isalnum(c) && !absl::StrContains("-_.=+,", c)) c = '_';
  }
  return name.empty() || name.starts_with('.') ? "_" + name : name;
}

// By case. Labels that come out alike are told apart by their ids.
std::vector<std::string> CaseFolders(const model::Report& report) {
  std::vector<std::string> folders;
  std::map<std::string, int> uses;
  for (const model::ReportedCase& reported : report.cases)
    ++uses[absl::AsciiStrToLower(
        folders.emplace_back(FolderName(reported.spec.label())))];
  for (size_t i = 0; i < folders.size(); ++i) {
    if (uses[absl::AsciiStrToLower(folders[i])] > 1)
      folders[i] += "-" + FolderName(report.cases[i].spec.id());
  }
  return folders;
}

struct AwaitedFile {
  os::Path path;
  uint64_t size = 0;
};

// By case and name.
using AwaitedFiles = std::map<std::pair<std::string, std::string>, AwaitedFile>;

absl::Status WriteAwaited(const store::Store& store, const std::string& run_id,
                          const std::string& device,
                          const AwaitedFiles& awaited) {
  absl::Status written;
  const AwaitedFile* in_hand = nullptr;
  std::string bytes;
  RETURN_IF_ERROR(store.reader().ForEachOutputPiece(
      run_id, device, [&](const v1::OutputPiece& piece) {
        const auto found = awaited.find({piece.case_id(), piece.name()});
        if (found == awaited.end()) return;
        if (std::exchange(in_hand, &found->second) != &found->second ||
            piece.offset() == 0)
          bytes.clear();
        if (piece.offset() != bytes.size()) return;
        bytes += piece.data();
        if (bytes.size() != in_hand->size) return;
        written.Update(os::MakeDirectories(in_hand->path.parent_path()));
        written.Update(os::WriteFileAtomically(in_hand->path, bytes));
      }));
  for (const auto& [key, file] : awaited) {
    if (!os::Exists(file.path))
      written.Update(absl::DataLossError(
          absl::StrCat(device, " did not send all of ", key.second)));
  }
  return written;
}

}  // namespace

absl::Status WriteReturnedFiles(const lab::Lab& lab,
                                const model::Report& report,
                                const os::Path& out) {
  if (absl::c_all_of(report.results, [](const model::Result& result) {
        return result.outputs.empty();
      }))
    return absl::OkStatus();
  ASSIGN_OR_RETURN(const store::Store store,
                   store::OpenExistingStore(lab.store_path()));
  const os::Path root =
      (out / suite::kOutputsFolder / report.plan().run_id()).lexically_normal();
  const std::vector<std::string> folders = CaseFolders(report);
  absl::Status written;
  size_t count = 0;
  for (size_t device = 0; device < report.devices.size(); ++device) {
    const std::string& name = report.devices[device].own_name;
    AwaitedFiles awaited;
    for (size_t i = 0; i < report.cases.size(); ++i) {
      for (const v1::OutputFile& file :
           report.results[report.IndexOf(device, i)].outputs) {
        ++count;
        const os::Path path =
            root / FolderName(name) / folders[i] / file.name();
        if (command::IsScratchName(file.name()) && !os::Exists(path))
          awaited[{report.cases[i].spec.id(), file.name()}] = {
              path, file.size_bytes()};
      }
    }
    if (!awaited.empty())
      written.Update(
          WriteAwaited(store, report.plan().run_id(), name, awaited));
  }
  if (!written.ok()) {
    return absl::InternalError(absl::StrCat(
        written.message(), "; what came is stored, and `boardbench resume ",
        report.plan().run_id(), " --out DIR` writes it elsewhere"));
  }
  std::cerr << "Brought " << Count(count, "file") << " back into "
            << Printable(root.string()) << "\n";
  return written;
}

}  // namespace boardbench::archive
