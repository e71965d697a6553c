// Starting and ending child processes from a program that has threads.
#ifndef BOARDBENCH_COMMON_OS_PROCESS_H_
#define BOARDBENCH_COMMON_OS_PROCESS_H_

#include <sys/types.h>

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "common/os/files.h"

namespace boardbench::os {

// Owns a child process. Destroying it kills one that still runs.
class Child {
 public:
  // `descriptors[i]` becomes the child's descriptor i, or /dev/null where it is
  // -1; the child inherits no others. It gets a session of its own, so that a
  // Ctrl-C at the terminal reaches only its parent.
  static absl::StatusOr<Child> Spawn(const std::vector<std::string>& arguments,
                                     const std::vector<int>& descriptors);

  Child(Child&& other) noexcept
      : pid_(std::exchange(other.pid_, -1)), wait_status_(other.wait_status_) {}
  Child& operator=(Child&&) = delete;
  ~Child();

  // Whether one that Spawn started has this id, and has not been waited for.
  static bool Owns(pid_t pid);

  pid_t pid() const { return pid_; }

  // Ends it and whatever it started that stayed in its process group.
  void KillGroup() const;

  // Lets it outlive this object and this process.
  void Disown() { pid_ = -1; }

  // As waitpid(2) gives it.
  int Wait();

 private:
  explicit Child(pid_t pid) : pid_(pid) {}

  pid_t pid_;
  int wait_status_ = 0;
};

// Arguments for Child::Spawn that look the program up in PATH. `command` may
// start with NAME=VALUE settings.
inline std::vector<std::string> ThroughEnv(std::vector<std::string> command) {
  command.insert(command.begin(), {"/usr/bin/env", "--"});
  return command;
}

// The two ends of a pipe, closed on exec.
struct Pipe {
  static absl::StatusOr<Pipe> Create();

  Fd reader;
  Fd writer;
};

// The two ends of a stream socket, closed on exec.
struct SocketPair {
  static absl::StatusOr<SocketPair> Create();

  Fd ours;
  Fd theirs;
};

// "exited with code 3", "was killed by signal 11 (SIGSEGV, Segmentation
// fault)".
std::string DescribeExit(int wait_status);

// Opens /dev/null in place of a closed stdin, stdout or stderr, so that no file
// or socket gets its number. Call first in main.
void OpenStandardDescriptors();

// The folder of the running program, with links resolved.
Path ProgramDirectory();

// Another of boardbench's programs, in the folder of the running one.
absl::StatusOr<Path> SiblingProgram(const std::string& name);

}  // namespace boardbench::os

#endif  // BOARDBENCH_COMMON_OS_PROCESS_H_
