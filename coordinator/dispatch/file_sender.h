// Brings an agent the files that it lacks, going on where an upload broke off.
#ifndef BOARDBENCH_COORDINATOR_DISPATCH_FILE_SENDER_H_
#define BOARDBENCH_COORDINATOR_DISPATCH_FILE_SENDER_H_

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "coordinator/plan/cases/plan_file.h"
#include "coordinator/remote/agent_client.h"

namespace boardbench::dispatch {

// What all of a run's devices are sent.
class FileSupply {
 public:
  // `lost` says, by digest, why a file of the job is not among `files`. Both
  // must outlive the supply.
  FileSupply(const cases::PlanFiles& files,
             const std::map<std::string, std::string>& lost)
      : files_(files), lost_(lost) {}

  absl::StatusOr<const cases::PlanFile*> Find(const std::string& sha256) const;

  // Each upload holds buffers, so only so many run at once.
  bool TakeTurn();
  void EndTurn() { --uploads_; }

 private:
  const cases::PlanFiles& files_;
  const std::map<std::string, std::string>& lost_;
  int uploads_ = 0;
};

// Serves one device, over any number of connections.
class FileSender {
 public:
  struct Hooks {
    std::function<void(const std::string& activity)> on_activity;
    // From Tick, once an upload has lasted a moment.
    std::function<void(const std::string& standing)> on_standing;
    // The agent has more than it was last known to have.
    std::function<void()> on_headway;
    remote::AgentClient::Done done;
  };

  FileSender(FileSupply& supply, Hooks hooks, const Clock& clock);
  FileSender(const FileSender&) = delete;
  ~FileSender() { Stop(); }

  // `job` is the device's own.
  void Start(remote::AgentClient& client, const v1::Job& job);
  // Call when the client goes.
  void Stop();
  // Goes on if it was waiting for its turn, and ends an upload that has
  // stalled.
  void Tick();
  // Gives an upload its time anew.
  void NoteAwoken();

 private:
  struct Missing {
    v1::FileRef file;
    uint64_t received = 0;
  };

  struct Upload {
    uint64_t size = 0;
    // In the file: where this upload began, and how far it has come.
    uint64_t from = 0;
    uint64_t sent = 0;
    Instant began;
    // When the agent last took more.
    Instant taken_at;

    std::string Standing(Instant now) const;
  };

  void Ask();
  void OnListed(const v1::FindMissingFilesResponse& response);
  void SendNext();
  void OnRefused(const absl::Status& error, const cases::PlanFile& content);
  void End(const absl::Status& status);

  FileSupply& supply_;
  Hooks hooks_;
  const Clock& clock_;
  // While the agent has yet to say what it lacks.
  std::optional<Instant> asked_at_;
  std::optional<Upload> upload_;
  remote::AgentClient* client_ = nullptr;
  v1::FindMissingFilesRequest wanted_;
  std::vector<Missing> missing_;
  uint64_t least_lacking_ = std::numeric_limits<uint64_t>::max();
  int refusals_ = 0;
  bool has_turn_ = false;
};

}  // namespace boardbench::dispatch

#endif  // BOARDBENCH_COORDINATOR_DISPATCH_FILE_SENDER_H_
