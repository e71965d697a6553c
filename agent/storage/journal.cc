#include "agent/storage/journal.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "agent/process/log.h"
#include "agent/storage/disk.h"
#include "common/base/limits.h"
#include "common/base/random_id.h"
#include "common/base/status_macros.h"
#include "common/os/folder_sync.h"
#include "common/pki/sha256.h"

namespace boardbench::storage {
namespace {

constexpr uint32_t kFormat = 1;
constexpr char kExtension[] = ".journal";

template <typename Message>
absl::StatusOr<Message> ReadMessage(const RecordLog& log, size_t index) {
  ASSIGN_OR_RETURN(const std::string bytes, log.Read(index));
  Message message;
  if (!message.ParseFromString(bytes)) {
    return absl::DataLossError(absl::StrCat(
        "record ", index, " of ", log.path().string(), " is damaged"));
  }
  return message;
}

// Of a file that has no other.
template <typename Message>
absl::StatusOr<Message> ReadSoleMessage(const os::Path& path) {
  ASSIGN_OR_RETURN(const RecordLog log, RecordLog::Open(path));
  return ReadMessage<Message>(log, 0);
}

// Deletes all but the newest files of one kind, and returns those.
std::deque<os::Path> KeepNewest(const os::Path& directory,
                                const char* extension, size_t count) {
  std::deque<os::Path> kept;
  for (const DiskItem& item : ListOldestFirst(directory)) {
    if (item.path.extension() == extension) kept.push_back(item.path);
  }
  for (; kept.size() > count; kept.pop_front()) unlink(kept.front().c_str());
  return kept;
}

void RemoveJob(os::Path journal) {
  unlink(os::Path(journal).replace_extension(".notes").c_str());
  unlink(os::Path(journal).replace_extension(".end").c_str());
  unlink(journal.replace_extension(kExtension).c_str());
}

}  // namespace

bool IsValidId(const std::string& id) {
  constexpr size_t kMaxIdLength = 128;
  return !id.empty() && id.size() <= kMaxIdLength &&
         absl::c_all_of(id, [](char c) {
           return absl::ascii_isalnum(c) || c == '-' || c == '_';
         });
}

std::string JobDigest(const v1::Job& job) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream sink(&bytes);
    google::protobuf::io::CodedOutputStream stream(&sink);
    // Otherwise maps come out in an order that varies.
    stream.SetSerializationDeterministic(true);
    job.SerializeToCodedStream(&stream);
  }
  return pki::Sha256Of(bytes);
}

absl::Status JobJournal::Append(v1::Event event, Mutex& readers) {
  event.set_epoch(epoch_);
  event.set_job_id(job().id());
  event.set_sequence(last_sequence() + 1);
  if (event.ByteSizeLong() > kMaxEventBytes) {
    return absl::InternalError("an event is too large for the journal");
  }
  const std::string record = event.SerializeAsString();
  RETURN_IF_ERROR(log_.Write(record));
  const MutexLock lock(readers);
  log_.NoteRecord(record);
  NoteEvent(event);
  return absl::OkStatus();
}

void JobJournal::NoteEvent(const v1::Event& event) {
  finished_ = event.has_job_finished();
  if (!finished_) return;
  // It may wait weeks to be collected, and its cases may be megabytes.
  google::protobuf::RepeatedPtrField<v1::Case>().Swap(
      header_.mutable_job()->mutable_cases());
}

v1::JobNotes JobJournal::LoadNotes() const {
  auto saved = ReadSoleMessage<v1::JobNotes>(notes_path());
  if (saved.ok()) return *std::move(saved);
  v1::JobNotes notes;
  *notes.mutable_at() = header_.arrived();
  notes.set_age_s(header_.spent_s());
  notes.set_reserve_s(job().reserve_s());
  return notes;
}

absl::Status JobJournal::SaveNotes(const v1::JobNotes& notes) const {
  return RecordLog::Create(notes_path(), notes.SerializeAsString()).status();
}

absl::Status JobJournal::SaveEnd(const v1::Event& end) const {
  return RecordLog::Create(end_path(), end.SerializeAsString()).status();
}

std::optional<v1::Event> JobJournal::LoadEnd() const {
  auto end = ReadSoleMessage<v1::Event>(end_path());
  if (!end.ok() || !end->has_job_finished()) return std::nullopt;
  return *std::move(end);
}

absl::StatusOr<v1::Job> JobJournal::ReadJob() const {
  ASSIGN_OR_RETURN(v1::JournalHeader header,
                   ReadMessage<v1::JournalHeader>(log_, 0));
  return std::move(*header.mutable_job());
}

absl::StatusOr<v1::Event> JobJournal::Read(uint64_t sequence) const {
  return ReadMessage<v1::Event>(log_, sequence);
}

absl::StatusOr<Journal> Journal::Open(const os::Path& directory) {
  for (const char* folder : {"jobs", "done"}) {
    RETURN_IF_ERROR(os::MakeDirectories(directory / folder));
    os::AtomicFile::RemoveLeftovers(directory / folder);
  }
  const os::Path epoch_path = directory / "epoch";
  os::AtomicFile::RemoveLeftovers(directory);
  if (!os::Exists(epoch_path)) {
    RETURN_IF_ERROR(os::WriteFileAtomically(epoch_path, RandomHex(16)));
  }
  ASSIGN_OR_RETURN(const std::string epoch, os::ReadFile(epoch_path));
  // Whoever made these folders may have died before syncing them. The deepest
  // case is a private agent's, LAB/local/RUN/journal/epoch.
  os::SyncParents(epoch_path, 4);
  Journal journal(directory, epoch);
  journal.tombstones_ =
      KeepNewest(directory / "done", kExtension, kMaxTombstones);
  return journal;
}

absl::StatusOr<std::vector<JobJournal>> Journal::Recover() {
  std::vector<JobJournal> jobs;
  std::error_code ignored;
  for (const os::Path& path : os::ListFolder(directory_ / "jobs")) {
    if (path.extension() != kExtension) continue;
    if (os::Exists(TombstonePath(path.stem()))) {
      // The agent stopped in the middle of Bury.
      RemoveJob(path);
      continue;
    }
    absl::StatusOr<JobJournal> job = Load(path);
    if (absl::IsDataLoss(job.status())) {
      process::Log(
          absl::StrCat("setting a job aside: ", job.status().message()));
      std::filesystem::rename(path, os::Path(path) += ".damaged", ignored);
      RemoveJob(path);
      continue;
    }
    RETURN_IF_ERROR(job.status());
    next_arrival_ = std::max(next_arrival_, job->header().arrival() + 1);
    jobs.push_back(*std::move(job));
  }
  KeepNewest(directory_ / "jobs", ".damaged", kMaxDamagedJournals);
  // The agent may have been killed between a rename and its sync.
  if (!jobs.empty()) os::SyncFolder(directory_ / "jobs").IgnoreError();
  std::sort(jobs.begin(), jobs.end(), [](const auto& a, const auto& b) {
    return a.header().arrival() < b.header().arrival();
  });
  return jobs;
}

absl::StatusOr<JobJournal> Journal::Load(const os::Path& path) const {
  ASSIGN_OR_RETURN(RecordLog log, RecordLog::Open(path));
  ASSIGN_OR_RETURN(v1::JournalHeader header,
                   ReadMessage<v1::JournalHeader>(log, 0));
  if (header.format() > kFormat) {
    return absl::FailedPreconditionError(absl::StrCat(
        path.string(), " was written by a newer agent; upgrade this one"));
  }
  JobJournal job(epoch_, std::move(header), std::move(log));
  if (job.last_sequence() > 0) {
    ASSIGN_OR_RETURN(const v1::Event last, job.Read(job.last_sequence()));
    job.NoteEvent(last);
  }
  return job;
}

absl::StatusOr<JobJournal> Journal::Add(v1::JournalHeader header) {
  const v1::Job& job = header.job();
  header.set_format(kFormat);
  header.set_arrival(next_arrival_++);
  header.set_job_digest(JobDigest(job));
  ASSIGN_OR_RETURN(
      RecordLog log,
      RecordLog::Create(directory_ / "jobs" / (job.id() + kExtension),
                        header.SerializeAsString()));
  return JobJournal(epoch_, std::move(header), std::move(log));
}

absl::Status Journal::Bury(const JobJournal& job, bool dropped) {
  v1::JournalHeader tombstone = job.header();
  tombstone.clear_job();
  tombstone.set_final_sequence(job.last_sequence());
  tombstone.set_dropped(dropped);
  const os::Path path = TombstonePath(job.job().id());
  const std::string record = tombstone.SerializeAsString();
  absl::Status written = RecordLog::Create(path, record).status();
  if (!written.ok() && !IsDiskFull(written)) return written;
  RemoveJob(job.log_.path());
  // Now there may be room. If not, only a late retry could tell.
  if (!written.ok() && !RecordLog::Create(path, record).ok())
    return absl::OkStatus();
  tombstones_.push_back(path);
  if (tombstones_.size() > kMaxTombstones) {
    unlink(tombstones_.front().c_str());
    tombstones_.pop_front();
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::JournalHeader> Journal::FindTombstone(
    const std::string& id) const {
  if (IsValidId(id)) {
    auto tombstone = ReadSoleMessage<v1::JournalHeader>(TombstonePath(id));
    if (!absl::IsNotFound(tombstone.status())) return tombstone;
  }
  return absl::NotFoundError("the agent has no such job");
}

os::Path Journal::TombstonePath(const std::string& id) const {
  return directory_ / "done" / (id + kExtension);
}

}  // namespace boardbench::storage
