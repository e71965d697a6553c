#include "agent/reaper.h"

#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "common/status_macros.h"

namespace boardbench {
namespace {

std::atomic<double> unreaped_cpu_s = 0;

// For a reaper that has been stopped, and a command too long for its socket.
constexpr timeval kOrderPatience{.tv_sec = 10};

std::string EncodeOrder(const Invocation& invocation) {
  std::string bytes(sizeof(ReaperOrder), '\0');
  const auto add = [&](std::string_view text) {
    bytes.append(text.substr(0, text.find('\0'))).push_back('\0');
  };
  ReaperOrder order;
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

}  // namespace

absl::Status Reaper::Order(const Invocation& invocation,
                           const ReaperDescriptors& descriptors) {
  const std::string order = EncodeOrder(invocation);
  if (process_ && SendOrder(orders_.get(), order, descriptors))
    return absl::OkStatus();
  // One that was killed between rounds says nothing about this round.
  Dismiss();
  RETURN_IF_ERROR(Start());
  if (SendOrder(orders_.get(), order, descriptors)) return absl::OkStatus();
  return FileError("give an order to", program_);
}

absl::Status Reaper::Start() {
  static_assert(kReaperOrdersFd == 3);
  ASSIGN_OR_RETURN(SocketPair orders, SocketPair::Create());
  setsockopt(orders.ours.get(), SOL_SOCKET, SO_SNDTIMEO, &kOrderPatience,
             sizeof kOrderPatience);
  ASSIGN_OR_RETURN(Child process,
                   Child::Spawn({program_}, {-1, -1, -1, orders.theirs.get()}));
  process_.emplace(std::move(process));
  orders_ = std::move(orders.ours);
  return absl::OkStatus();
}

void Reaper::NoteReport(const ReaperReport& report) {
  unreaped_cpu_s += report.lifetime_cpu_s - cpu_time_.count();
  cpu_time_ = Seconds(report.lifetime_cpu_s);
}

int Reaper::Dismiss() {
  if (!process_) return 0;
  process_->KillGroup();
  const int status = process_->Wait();
  process_.reset();
  orders_.Close();
  NoteReport({});
  return status;
}

Seconds Reaper::CpuTimeOfAll() { return Seconds(unreaped_cpu_s); }

}  // namespace boardbench
