#include "agent/process/reaper.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>
#include <map>
#include <string_view>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "agent/process/children.h"
#include "common/base/status_macros.h"

namespace boardbench::process {
namespace {

std::atomic<double> unreaped_cpu_s = 0;

// For a reaper that has been stopped, and a command too long for its socket.
constexpr timeval kOrderPatience{.tv_sec = 10};

std::string EncodeOrder(const Invocation& invocation, Seconds longest) {
  std::string bytes(sizeof(ReaperOrder), '\0');
  const auto add = [&](std::string_view text) {
    bytes.append(text.substr(0, text.find('\0'))).push_back('\0');
  };
  ReaperOrder order{.longest_s = longest.count(),
                    .watches_leftovers = invocation.watches_leftovers,
                    .cpus = invocation.cpus};
  add(invocation.file.empty() ? invocation.command.at(0)
                              : invocation.file.native());
  add(invocation.folder.native());
  for (const std::string& argument : invocation.command) {
    add(argument);
    ++order.arguments;
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (invocation.environment.contains({*entry, std::strcspn(*entry, "=")}))
      continue;
    add(*entry);
    ++order.variables;
  }
  for (const auto& [name, value] : invocation.environment) {
    if (!value) continue;
    add(absl::StrCat(name, "=", *value));
    ++order.variables;
  }
  order.bytes = bytes.size() - sizeof order;
  std::memcpy(bytes.data(), &order, sizeof order);
  return bytes;
}

bool SendOrder(int socket, std::string_view bytes,
               const ReaperDescriptors& descriptors) {
  alignas(cmsghdr) char rights[CMSG_SPACE(sizeof descriptors)] = {};
  iovec part{};
  msghdr message{.msg_iov = &part,
                 .msg_iovlen = 1,
                 .msg_control = rights,
                 .msg_controllen = sizeof rights};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  header->cmsg_len = CMSG_LEN(sizeof descriptors);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), &descriptors, sizeof descriptors);
  while (!bytes.empty()) {
    part = {const_cast<char*>(bytes.data()), bytes.size()};
    const ssize_t sent =
        TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL));
    if (sent < 0) return false;
    bytes.remove_prefix(sent);
    message.msg_controllen = 0;
  }
  return true;
}

// Kills the children that this process adopted from a reaper that began at
// `since`, and then theirs. Older ones are its own starter's.
void EndAdopted(uint64_t since) {
  constexpr int kMostPasses = 100;
  for (int pass = 0; pass < kMostPasses; ++pass) {
    bool found = false;
    ForEachChild([&](pid_t child) {
      if (LineageOf(child).began < since || os::Child::Owns(child)) return;
      found = true;
      if (waitpid(child, nullptr, WNOHANG) == 0) kill(child, SIGKILL);
    });
    if (!found) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

// Such as one that outlasted EndAdopted in a hung driver.
void CollectAdopted() {
  while (true) {
    siginfo_t ended{};
    waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid == 0 || os::Child::Owns(ended.si_pid)) return;
    waitpid(ended.si_pid, nullptr, WNOHANG);
  }
}

}  // namespace

absl::Status Reaper::Order(const Invocation& invocation, Seconds longest,
                           const ReaperDescriptors& descriptors) {
  const std::string order = EncodeOrder(invocation, longest);
  if (!process_ || !SendOrder(orders_.get(), order, descriptors)) {
    // One that was killed between rounds says nothing about this round.
    Dismiss();
    RETURN_IF_ERROR(Start());
    if (!SendOrder(orders_.get(), order, descriptors))
      return os::FileError("give an order to", program_);
  }
  reported_ = false;
  return absl::OkStatus();
}

absl::Status Reaper::Start() {
  static_assert(kReaperOrdersFd == 3);
  // Should the reaper be killed, what it leaves comes to this process.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  ASSIGN_OR_RETURN(os::SocketPair orders, os::SocketPair::Create());
  setsockopt(orders.ours.get(), SOL_SOCKET, SO_SNDTIMEO, &kOrderPatience,
             sizeof kOrderPatience);
  ASSIGN_OR_RETURN(
      os::Child process,
      os::Child::Spawn({program_}, {-1, -1, -1, orders.theirs.get()}));
  process_.emplace(std::move(process));
  pid_ = process_->pid();
  orders_ = std::move(orders.ours);
  return absl::OkStatus();
}

void Reaper::NoteReport(const ReaperReport& report) {
  reported_ = true;
  peak_resident_kib_ = std::max(peak_resident_kib_, report.peak_resident_kib);
  unreaped_cpu_s += report.lifetime_cpu_s - cpu_time_.count();
  cpu_time_ = Seconds(report.lifetime_cpu_s);
}

int Reaper::Dismiss() {
  if (!process_) return 0;
  const uint64_t began = LineageOf(process_->pid()).began;
  pid_ = 0;
  process_->KillGroup();
  const int status = process_->Wait();
  process_.reset();
  orders_.Close();
  if (!reported_) EndAdopted(began);
  CollectAdopted();
  NoteReport({});
  return status;
}

uint64_t Reaper::ResidentBytes() const {
  std::vector<pid_t> family = {pid_};
  if (family.front() == 0) return 0;
  std::map<pid_t, std::vector<pid_t>> children;
  ForEachProcess(
      [&](pid_t pid) { children[LineageOf(pid).parent].push_back(pid); });
  uint64_t pages = 0;
  while (!family.empty()) {
    const pid_t pid = family.back();
    family.pop_back();
    uint64_t mapped = 0;
    uint64_t resident = 0;
    std::ifstream(absl::StrCat("/proc/", pid, "/statm")) >> mapped >> resident;
    pages += resident;
    if (const auto own = children.extract(pid))
      family.insert(family.end(), own.mapped().begin(), own.mapped().end());
  }
  return pages * sysconf(_SC_PAGESIZE);
}

Seconds Reaper::CpuTimeOfAll() { return Seconds(unreaped_cpu_s); }

}  // namespace boardbench::process
