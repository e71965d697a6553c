// The agent's memory on disk: for each job, the job and its events.
//
//   epoch                 names this journal
//   jobs/ID.journal       a JournalHeader, then the events
//   done/ID.journal       a tombstone: the header alone, without the job
#ifndef BOARDBENCH_AGENT_JOURNAL_H_
#define BOARDBENCH_AGENT_JOURNAL_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "agent/record_log.h"
#include "common/files.h"
#include "proto/event.pb.h"
#include "proto/journal.pb.h"

namespace boardbench {

// One job. Not thread-safe.
class JobJournal {
 public:
  const v1::JournalHeader& header() const { return header_; }
  const v1::Job& job() const { return header_.job(); }
  uint64_t last_sequence() const { return log_.size() - 1; }
  bool finished() const { return finished_; }

  // Gives the event its epoch, job and sequence number, and syncs it.
  absl::Status Append(v1::Event event);

  // For 1 <= sequence <= last_sequence().
  absl::StatusOr<v1::Event> Read(uint64_t sequence) const;

 private:
  friend class Journal;

  JobJournal(std::string epoch, v1::JournalHeader header, RecordLog log)
      : epoch_(std::move(epoch)),
        header_(std::move(header)),
        log_(std::move(log)) {}

  std::string epoch_;
  v1::JournalHeader header_;
  RecordLog log_;
  bool finished_ = false;
};

// Not thread-safe.
class Journal {
 public:
  static absl::StatusOr<Journal> Open(const Path& directory);

  const std::string& epoch() const { return epoch_; }

  // The jobs that are not buried, in order of arrival. A journal whose header
  // is damaged is renamed and passed over; one in a newer format is an error.
  absl::StatusOr<std::vector<JobJournal>> Recover();

  absl::StatusOr<JobJournal> Add(const v1::Job& job);

  // Replaces a finished job by its tombstone.
  absl::Status Bury(const JobJournal& job);

  // NotFound if the job has none.
  absl::StatusOr<v1::JournalHeader> FindTombstone(const std::string& id) const;

 private:
  Journal(Path directory, std::string epoch)
      : directory_(std::move(directory)), epoch_(std::move(epoch)) {}

  absl::StatusOr<JobJournal> Load(const Path& path) const;
  Path TombstonePath(const std::string& id) const;

  Path directory_;
  std::string epoch_;
  uint64_t next_arrival_ = 0;
};

// The same for equal jobs.
std::string JobDigest(const v1::Job& job);

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_JOURNAL_H_
