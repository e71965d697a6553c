// This process's children, by the C library alone, for the reaper's sake.
#ifndef BOARDBENCH_AGENT_PROCESS_CHILDREN_H_
#define BOARDBENCH_AGENT_PROCESS_CHILDREN_H_

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace boardbench::process {

// Zeros for a process that has gone.
struct Lineage {
  pid_t parent = 0;
  // In clock ticks since boot.
  uint64_t began = 0;
};

inline Lineage LineageOf(pid_t pid) {
  char text[1024];
  snprintf(text, sizeof text, "/proc/%d/stat", pid);
  const int fd = open(text, O_RDONLY | O_CLOEXEC);
  if (fd < 0) return {};
  const ssize_t size = read(fd, text, sizeof text - 1);
  close(fd);
  text[size < 0 ? 0 : size] = '\0';
  Lineage lineage;
  // The second field is the name, in brackets, and may hold anything.
  const char* at = strrchr(text, ')');
  for (int field = 3; at != nullptr && (at = strchr(at, ' ')) != nullptr;
       ++field) {
    ++at;
    if (field == 4) lineage.parent = atoi(at);
    if (field == 22) lineage.began = strtoull(at, nullptr, 10);
  }
  return lineage;
}

template <typename Visit>
void ForEachProcess(const Visit& visit) {
  DIR* processes = opendir("/proc");
  if (processes == nullptr) return;
  while (const dirent* entry = readdir(processes)) {
    if (const pid_t pid = atoi(entry->d_name); pid > 0) visit(pid);
  }
  closedir(processes);
}

// Scans /proc, since not every kernel has /proc/PID/task/TID/children. A
// child's id cannot be reused before this process has waited for it.
template <typename Visit>
void ForEachChild(const Visit& visit) {
  ForEachProcess([&](pid_t pid) {
    if (LineageOf(pid).parent == getpid()) visit(pid);
  });
}

inline double SecondsOf(const timeval& time) {
  return static_cast<double>(time.tv_sec) + time.tv_usec * 1e-6;
}

// Of this process, and of the children that it has waited for.
inline double LifetimeCpuSeconds() {
  double seconds = 0;
  for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    seconds += SecondsOf(usage.ru_utime) + SecondsOf(usage.ru_stime);
  }
  return seconds;
}

}  // namespace boardbench::process

#endif  // BOARDBENCH_AGENT_PROCESS_CHILDREN_H_
