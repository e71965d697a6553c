#include "agent/scripts/output_sender.h"

#include <filesystem>
#include <set>
#include <system_error>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "workloads/command/rules.h"

namespace boardbench::scripts {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostMissesTold = 5;

// Never less than the coordinator counts, so that tiny files have a cap too.
uint64_t ChargeFor(uint64_t size) { return size + kOutputOverheadBytes; }

// Links to folders are not followed.
void AddFiles(const os::Path& scratch, const std::string& name,
              std::set<std::string>& names) {
  std::error_code error;
  if (!is_directory(fs::symlink_status(scratch / name, error))) {
    names.insert(name);
    return;
  }
  for (fs::recursive_directory_iterator entry(scratch / name, error);
       !error && entry != fs::end(entry); entry.increment(error)) {
    std::error_code ignored;
    if (!is_directory(entry->symlink_status(ignored)))
      names.insert(entry->path().lexically_relative(scratch));
  }
}

absl::Status CheckInside(const os::Path& scratch, const std::string& name) {
  std::error_code error;
  const os::Path real = fs::canonical(scratch / name, error);
  if (!fs::is_regular_file(real, error))
    return absl::InvalidArgumentError("is not a plain file");
  if (!command::IsScratchName(name) ||
      !command::IsScratchName(
          real.lexically_relative(fs::canonical(scratch, error))))
    return absl::InvalidArgumentError("leads out of the scratch folder");
  if (name.size() > kMaxOutputNameBytes || ValidUtf8(name) != name)
    return absl::InvalidArgumentError(
        "has a name that is too long or not UTF-8");
  return absl::OkStatus();
}

}  // namespace

void OutputSender::Send(const catalog::Params& params, const os::Path& scratch,
                        const SecretMask& mask, v1::CaseFinished& end) {
  std::vector<std::string> misses;
  std::set<std::string> names;
  for (const std::string& listed : params.Texts("outputs")) {
    std::vector<std::string> matches = {command::PlainName(listed)};
    if (!os::Exists(scratch / matches[0]))
      matches = command::PathsMatching(scratch, matches[0]);
    if (matches.empty()) misses.push_back(listed + " was not written");
    for (const std::string& match : matches) AddFiles(scratch, match, names);
  }
  case_bytes_ = 0;
  for (const std::string& name : names) {
    std::string shown = name;
    mask.ApplyToFile(shown);
    absl::Status sent = CheckInside(scratch, name);
    if (sent.ok()) sent = SendFile(scratch / name, shown, mask, end);
    if (!sent.ok()) {
      misses.push_back(absl::StrCat(shown.substr(0, kMaxOutputNameBytes), " ",
                                    sent.message()));
    }
  }
  if (const size_t count = misses.size(); count > kMostMissesTold) {
    misses.resize(kMostMissesTold);
    misses.push_back(absl::StrCat("and ", count - kMostMissesTold, " more"));
  }
  end.set_outputs_missed(ValidUtf8(absl::StrJoin(misses, "; ")));
}

absl::Status OutputSender::SendFile(const os::Path& path,
                                    const std::string& name,
                                    const SecretMask& mask,
                                    v1::CaseFinished& end) {
  const auto past = [](const std::string& cap, const char* scope) {
    return absl::OutOfRangeError(
        absl::StrCat("is past the cap of ", cap, " for ", scope));
  };
  std::error_code ignored;
  const uint64_t size = fs::file_size(path, ignored);
  if (static_cast<size_t>(end.outputs_size()) >= kMaxOutputFilesPerCase)
    return past(Count(kMaxOutputFilesPerCase, "file"), "a case");
  if (size > kMaxOutputBytesPerCase - case_bytes_)
    return past(FormatBytes(kMaxOutputBytesPerCase), "a case");
  if (job_bytes_ + ChargeFor(size) > kMaxOutputBytesPerJob)
    return past(FormatBytes(kMaxOutputBytesPerJob), "a device's run");
  ASSIGN_OR_RETURN(std::string bytes, os::ReadFile(path, size));
  const bool masked = mask.ApplyToFile(bytes);
  case_bytes_ += size;
  job_bytes_ += ChargeFor(size);

  v1::Event event;
  v1::OutputPiece& piece = *event.mutable_output();
  piece.set_case_id(end.case_id());
  piece.set_name(name);
  do {
    piece.set_data(bytes.substr(piece.offset(), kMaxEventBytes / 2));
    RETURN_IF_ERROR(append_(event));
    piece.set_offset(piece.offset() + piece.data().size());
  } while (piece.offset() < bytes.size());
  v1::OutputFile& file = *end.add_outputs();
  file.set_name(name);
  file.set_size_bytes(bytes.size());
  return masked ? absl::DataLossError("has stars in place of a secret")
                : absl::OkStatus();
}

}  // namespace boardbench::scripts
