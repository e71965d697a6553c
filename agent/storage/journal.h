// The agent's memory on disk: for each job, the job and its events.
//
//   epoch                 names this journal
//   jobs/ID.journal       a JournalHeader, then the events
//   jobs/ID.notes         its JobNotes, if it needed any
//   jobs/ID.end           its last event, if it was cancelled and had not ended
//   done/ID.journal       a tombstone: the header alone, without the job
#ifndef BOARDBENCH_AGENT_STORAGE_JOURNAL_H_
#define BOARDBENCH_AGENT_STORAGE_JOURNAL_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "agent/storage/record_log.h"
#include "common/base/mutex.h"
#include "common/os/files.h"
#include "proto/event.pb.h"
#include "proto/journal.pb.h"

namespace boardbench::storage {

inline constexpr size_t kMaxTombstones = 1000;
inline constexpr size_t kMaxDamagedJournals = 3;

// One job. Not thread-safe, but const methods may run side by side.
class JobJournal {
 public:
  const v1::JournalHeader& header() const { return header_; }
  const v1::Job& job() const { return header_.job(); }
  uint64_t last_sequence() const { return log_.size() - 1; }
  bool finished() const { return finished_; }
  int case_count() const { return case_count_; }

  size_t bytes() const { return log_.bytes(); }
  // Events that a damaged tail may have held.
  size_t lost_events() const { return log_.lost(); }

  // Gives the event its epoch, job and sequence number, and syncs it. `readers`
  // is held only to make it visible.
  absl::Status Append(v1::Event event, Mutex& readers)
      ABSL_LOCKS_EXCLUDED(readers);

  // Those last saved; without any, as of the job's arrival.
  v1::JobNotes LoadNotes() const;
  absl::Status SaveNotes(const v1::JobNotes& notes) const;

  // The last event ahead of its turn, while others may still come before it.
  absl::Status SaveEnd(const v1::Event& end) const;
  std::optional<v1::Event> LoadEnd() const;

  // With its cases, which job() lacks once it has finished.
  absl::StatusOr<v1::Job> ReadJob() const;

  // For 1 <= sequence <= last_sequence().
  absl::StatusOr<v1::Event> Read(uint64_t sequence) const;

 private:
  friend class Journal;

  JobJournal(std::string epoch, v1::JournalHeader header, RecordLog log)
      : epoch_(std::move(epoch)),
        header_(std::move(header)),
        log_(std::move(log)),
        case_count_(job().cases_size()) {}

  os::Path notes_path() const {
    return os::Path(log_.path()).replace_extension(".notes");
  }
  os::Path end_path() const {
    return os::Path(log_.path()).replace_extension(".end");
  }
  void NoteEvent(const v1::Event& event);

  std::string epoch_;
  v1::JournalHeader header_;
  RecordLog log_;
  int case_count_;
  bool finished_ = false;
};

// Not thread-safe.
class Journal {
 public:
  static absl::StatusOr<Journal> Open(const os::Path& directory);

  const std::string& epoch() const { return epoch_; }

  // The jobs that are not buried, in order of arrival. A journal whose header
  // is damaged is renamed and passed over; one in a newer format is an error.
  absl::StatusOr<std::vector<JobJournal>> Recover();

  // `header` has the job, and what is known of its submission.
  absl::StatusOr<JobJournal> Add(v1::JournalHeader header);

  // Replaces a finished job by its tombstone, even on a full disk. `dropped`
  // says that nobody has its events.
  absl::Status Bury(const JobJournal& job, bool dropped);

  // NotFound if the job has none. Any thread may call it.
  absl::StatusOr<v1::JournalHeader> FindTombstone(const std::string& id) const;

 private:
  Journal(os::Path directory, std::string epoch)
      : directory_(std::move(directory)), epoch_(std::move(epoch)) {}

  absl::StatusOr<JobJournal> Load(const os::Path& path) const;
  os::Path TombstonePath(const std::string& id) const;

  os::Path directory_;
  std::string epoch_;
  uint64_t next_arrival_ = 0;
  // Oldest first.
  std::deque<os::Path> tombstones_;
};

// Ids name files, so they are letters, digits, '-' and '_'.
bool IsValidId(const std::string& id);

// The same for equal jobs.
std::string JobDigest(const v1::Job& job);

}  // namespace boardbench::storage

#endif  // BOARDBENCH_AGENT_STORAGE_JOURNAL_H_
