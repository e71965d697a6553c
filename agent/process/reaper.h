// The agent's hold on a boardbench-reaper, which serves one job's rounds.
#ifndef BOARDBENCH_AGENT_PROCESS_REAPER_H_
#define BOARDBENCH_AGENT_PROCESS_REAPER_H_

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "agent/process/reaper_protocol.h"
#include "common/base/clock.h"
#include "common/os/files.h"
#include "common/os/process.h"

namespace boardbench::process {

struct Invocation {
  std::vector<std::string> command;
  // What is run under the command's name. Empty for that name itself.
  os::Path file;
  // Empty for the agent's own.
  os::Path folder;
  // Changes to the agent's environment. One without a value unsets.
  std::map<std::string, std::optional<std::string>> environment;
  // As in ReaperOrder.
  bool watches_leftovers = false;
  cpu_set_t cpus{};
};

// Its process starts with the first order. For one thread.
class Reaper {
 public:
  explicit Reaper(os::Path program) : program_(std::move(program)) {}
  ~Reaper() { Dismiss(); }

  // The order before must have been reported.
  absl::Status Order(const Invocation& invocation, Seconds longest,
                     const ReaperDescriptors& descriptors);
  void NoteReport(const ReaperReport& report);

  // Kills the process and all that an unreported order started, and returns its
  // wait status. The next order starts another.
  int Dismiss();

  // Of the largest process that it has run.
  uint64_t peak_resident_bytes() const { return peak_resident_kib_ * 1024; }

  // Of its process and all that are below it now. For any thread.
  uint64_t ResidentBytes() const;

  // What getrusage(2) does not count until this program's reapers have ended.
  static Seconds CpuTimeOfAll();

 private:
  absl::Status Start();

  os::Path program_;
  std::optional<os::Child> process_;
  std::atomic<pid_t> pid_ = 0;
  os::Fd orders_;
  bool reported_ = true;
  Seconds cpu_time_{};
  int64_t peak_resident_kib_ = 0;
};

}  // namespace boardbench::process

#endif  // BOARDBENCH_AGENT_PROCESS_REAPER_H_
