#include "coordinator/dispatch/file_sender.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"

namespace boardbench::dispatch {
namespace {

constexpr int kMostUploads = 64;
// Once for a damaged start that the agent had kept, and once for a fault
// in passing.
constexpr int kMostRefusals = 2;
// What ends sooner is not worth a word.
constexpr Seconds kWorthTelling{2};

// An agent whose disk hangs still answers pings. After the last chunk, a slow
// card may have the whole file to sync.
Seconds LongestStall(uint64_t file_bytes) {
  constexpr double kSlowestBytesPerS = 1e6;
  return std::chrono::minutes(5) +
         Seconds(static_cast<double>(file_bytes) / kSlowestBytesPerS);
}

}  // namespace

absl::StatusOr<const cases::PlanFile*> FileSupply::Find(
    const std::string& sha256) const {
  if (const auto file = files_.find(sha256); file != files_.end())
    return &file->second;
  const auto why = lost_.find(sha256);
  return absl::FailedPreconditionError(
      why == lost_.end() ? "the agent asked for a file that is not the job's"
                         : why->second);
}

bool FileSupply::TakeTurn() {
  if (uploads_ >= kMostUploads) return false;
  ++uploads_;
  return true;
}

std::string FileSender::Upload::Standing(Instant now) const {
  const double rate =
      static_cast<double>(sent - from) / Seconds(now - began).count();
  std::string text = absl::StrCat("sending a file of ", FormatBytes(size), ": ",
                                  100 * sent / std::max<uint64_t>(size, 1),
                                  "% at ", FormatBytes(rate), "/s");
  if (rate == 0 || sent == size) return text;
  const Seconds left(std::ceil(static_cast<double>(size - sent) / rate));
  return absl::StrCat(text, ", about ", FormatWait(left), " left");
}

FileSender::FileSender(FileSupply& supply, Hooks hooks, const Clock& clock)
    : supply_(supply), hooks_(std::move(hooks)), clock_(clock) {}

void FileSender::Start(remote::AgentClient& client, const v1::Job& job) {
  client_ = &client;
  wanted_.Clear();
  std::set<std::string> seen;
  for (const v1::Case& job_case : job.cases()) {
    for (const auto& [param, file] : job_case.files()) {
      if (seen.insert(file.sha256()).second) *wanted_.add_files() = file;
    }
  }
  Ask();
}

void FileSender::Ask() {
  upload_.reset();
  if (wanted_.files().empty()) return End(absl::OkStatus());
  asked_at_ = clock_.Now();
  client_->FindMissingFiles(
      wanted_,
      [this](const absl::StatusOr<v1::FindMissingFilesResponse>& response) {
        response.ok() ? OnListed(*response) : End(response.status());
      });
}

void FileSender::Stop() {
  if (std::exchange(has_turn_, false)) supply_.EndTurn();
  asked_at_.reset();
  upload_.reset();
  missing_.clear();
  wanted_ = {};
}

void FileSender::Tick() {
  const Instant now = clock_.Now();
  if (upload_ && now - upload_->taken_at > LongestStall(upload_->size)) {
    return End(
        absl::UnavailableError("the device has stopped taking a file; its disk "
                               "may be hung, so check its kernel's log"));
  }
  if (asked_at_ && now - *asked_at_ >= kWorthTelling)
    hooks_.on_activity("checking the files that it has already");
  if (upload_ && now - upload_->began >= kWorthTelling)
    hooks_.on_standing(upload_->Standing(now));
  if (!missing_.empty() && !has_turn_) SendNext();
}

void FileSender::NoteAwoken() {
  if (upload_) upload_->taken_at = clock_.Now();
}

void FileSender::OnListed(const v1::FindMissingFilesResponse& response) {
  asked_at_.reset();
  missing_.clear();
  uint64_t lacking = 0;
  std::set<std::string> seen;
  for (v1::FileRef file : response.missing()) {
    const absl::StatusOr<const cases::PlanFile*> content =
        supply_.Find(file.sha256());
    if (!content.ok()) return End(content.status());
    if (!seen.insert(file.sha256()).second) continue;
    file.set_size_bytes((*content)->size);
    const auto kept = response.received_bytes().find(file.sha256());
    const uint64_t received = kept == response.received_bytes().end()
                                  ? 0
                                  : std::min(kept->second, file.size_bytes());
    lacking += file.size_bytes() - received;
    missing_.push_back({file, received});
  }
  if (lacking < least_lacking_) hooks_.on_headway();
  least_lacking_ = std::min(least_lacking_, lacking);
  SendNext();
}

void FileSender::SendNext() {
  if (missing_.empty()) return End(absl::OkStatus());
  has_turn_ = has_turn_ || supply_.TakeTurn();
  if (!has_turn_) return;
  const auto [file, received] = missing_.back();
  missing_.pop_back();
  const cases::PlanFile& content = **supply_.Find(file.sha256());
  const std::string size = FormatBytes(static_cast<double>(content.size));
  hooks_.on_activity(received == 0
                         ? "sending a file of " + size
                         : absl::StrCat("sending the last ",
                                        FormatBytes(static_cast<double>(
                                            content.size - received)),
                                        " of a file of ", size));
  upload_ = {.size = content.size,
             .from = received,
             .sent = received,
             .began = clock_.Now(),
             .taken_at = clock_.Now()};
  const auto on_chunk = [this](uint64_t sent) {
    if (!upload_) return;
    upload_->sent = sent;
    upload_->taken_at = clock_.Now();
  };
  client_->UploadFile(file, content, received, on_chunk,
                      [this, &content](const absl::Status& status) {
                        status.ok() ? SendNext() : OnRefused(status, content);
                      });
}

void FileSender::OnRefused(const absl::Status& error,
                           const cases::PlanFile& content) {
  if (!absl::IsDataLoss(error) && !absl::IsAborted(error)) return End(error);
  // Another run that sends the same file has taken the upload over. Asking
  // again at once would take it back, and so on for ever.
  if (absl::IsAborted(error))
    return End(absl::UnavailableError(error.message()));
  if (refusals_++ < kMostRefusals) return Ask();
  if (content.path.empty()) return End(error);
  End(absl::FailedPreconditionError(absl::StrCat(
      content.path.string(),
      " has changed since the run began, or the device's disk is faulty; put "
      "the file back and `boardbench resume`, or run again")));
}

void FileSender::End(const absl::Status& status) {
  Stop();
  hooks_.done(status);
}

}  // namespace boardbench::dispatch
