// The jobs that have or want a host's board, across all its agents.
//
// The line is a file of slots beside the board's lock. A job locks its slot, so
// the kernel takes a dead agent out of the line. The line only sets the order:
// the board's lock alone keeps two agents from measuring at once.
#ifndef BOARDBENCH_COMMON_RPC_BOARD_LINE_H_
#define BOARDBENCH_COMMON_RPC_BOARD_LINE_H_

#include <sys/types.h>

#include <vector>

#include "common/base/clock.h"
#include "common/os/files.h"
#include "proto/agent.pb.h"

namespace boardbench::rpc {

// $BOARDBENCH_BOARD_LOCK, else a file that every user on the host can reach.
os::Path BoardLockPath();

// The job that has the board, then those that wait, in order of arrival.
std::vector<v1::QueuedJob> ReadBoardLine(const os::Path& board_lock,
                                         const Clock& clock);

// A job's place in the line, until it is destroyed. If the file cannot be
// written, the job lets earlier ones go first but is not seen by later ones.
class BoardTicket {
 public:
  BoardTicket(const os::Path& board_lock, const Clock& clock);

  // A job that is not RUNNING must do so every second. Otherwise it is passed
  // over, so that a stopped process keeps nobody from a free board.
  void Show(const v1::QueuedJob& job) const;

  // In the order of ReadBoardLine.
  std::vector<v1::QueuedJob> Ahead() const;

 private:
  os::Path path_;
  const Clock& clock_;
  double arrived_s_;
  os::Fd file_;
  off_t offset_ = -1;
};

}  // namespace boardbench::rpc

#endif  // BOARDBENCH_COMMON_RPC_BOARD_LINE_H_
