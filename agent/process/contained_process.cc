#include "agent/process/contained_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <iterator>
#include <optional>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/os/process.h"

namespace boardbench::process {
namespace {

using End = ProcessOutcome::End;

// A process that waits in a hung driver outlasts even SIGKILL.
constexpr Seconds kStopPatience{4};
// After so much more than its timeout, the reaper ends a process unasked.
constexpr Seconds kReaperLeeway{1};

// Appends one read to `bytes`, and closes `fd` at its end. Returns whether it
// read anything.
bool ReadSome(os::Fd& fd, std::string& bytes) {
  char buffer[1 << 16];
  const ssize_t count =
      TEMP_FAILURE_RETRY(read(fd.get(), buffer, sizeof buffer));
  if (count > 0) {
    bytes.append(buffer, count);
  } else if (count == 0 || errno != EAGAIN) {
    fd.Close();
  }
  return count > 0;
}

// The agent's ends of the streams.
class Conversation {
 public:
  Conversation(os::Fd out, os::Fd err, os::Fd channel, os::Fd control,
               const ProcessRequest& request)
      : out_(std::move(out)),
        err_(std::move(err)),
        channel_(std::move(channel)),
        control_(std::move(control)),
        input_(request.input),
        on_channel_(request.on_channel),
        keeps_output_(request.output != ProcessRequest::Output::kTail) {
    for (const os::Fd* fd : {&out_, &err_, &channel_, &control_}) {
      if (fd->valid()) fcntl(fd->get(), F_SETFL, O_NONBLOCK);
    }
  }

  // Until the reaper has reported or died, or has failed to end the runner in
  // time.
  void Run(Instant deadline, const Interrupt& interrupt, const Clock& clock) {
    std::optional<Instant> give_up_at;
    WriteInput();
    while (control_.valid()) {
      const Seconds left = deadline - clock.Now();
      if (interrupt.raised()) Stop(End::kInterrupted);
      if (left <= Seconds::zero()) {
        // The runner may have ended in time while the agent was held up.
        ReadReport();
        if (!control_.valid()) break;
        Stop(End::kTimeout);
      }
      const bool stopping = outcome_.end != End::kByItself;
      if (stopping && !give_up_at)
        give_up_at = After(clock.Now(), kStopPatience);
      if (stopping && clock.Now() >= *give_up_at) break;
      pollfd events[] = {
          {.fd = out_.get(), .events = POLLIN},
          {.fd = err_.get(), .events = POLLIN},
          {.fd = channel_.get(),
           .events =
               static_cast<int16_t>(POLLIN | (input_.empty() ? 0 : POLLOUT))},
          {.fd = control_.get(), .events = POLLIN},
          {.fd = stopping ? -1 : interrupt.fd(), .events = POLLIN}};
      const double wait_ms = std::min(std::ceil(left.count() * 1e3), 6e4);
      poll(events, std::size(events),
           stopping ? 100 : static_cast<int>(wait_ms));
      if (events[2].revents != 0) WriteInput();
      if (events[3].revents != 0) ReadReport();
      if (control_.valid()) ReadStreams();
    }
    // What was written just before the end; a pipe holds no more than this.
    constexpr int kLastReads = 64;
    for (int i = 0; i < kLastReads && ReadStreams(); ++i) {
    }
  }

  bool reported() const { return report_bytes_.size() == sizeof(ReaperReport); }

  // Absent if the reaper died without a report.
  std::optional<ProcessOutcome> TakeOutcome() {
    if (control_.valid()) {
      outcome_.output_tail +=
          "\n(it could not be ended; a driver or disk may be hung)";
      return std::move(outcome_);
    }
    if (!reported()) return std::nullopt;
    std::memcpy(&outcome_.report, report_bytes_.data(), sizeof(ReaperReport));
    if (outcome_.report.overdue) outcome_.end = End::kTimeout;
    return std::move(outcome_);
  }

  const std::string& output_tail() const { return outcome_.output_tail; }

 private:
  void Stop(End end) {
    if (outcome_.end != End::kByItself) return;
    outcome_.end = end;
    shutdown(control_.get(), SHUT_WR);
  }

  void ReadReport() {
    ReadSome(control_, report_bytes_);
    if (reported()) control_.Close();
  }

  void WriteInput() {
    if (input_.empty()) return;
    const ssize_t sent =
        send(channel_.get(), input_.data(), input_.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      input_.remove_prefix(sent);
    } else if (errno != EAGAIN && errno != EINTR) {
      input_ = {};
    }
  }

  bool ReadOutput(os::Fd& fd, CappedOutput& kept) {
    std::string& tail = outcome_.output_tail;
    const size_t before = tail.size();
    if (!fd.valid() || !ReadSome(fd, tail)) return false;
    if (keeps_output_) kept.Append(std::string_view(tail).substr(before));
    tail.erase(0, tail.size() - std::min(tail.size(), kOutputTailBytes));
    return true;
  }

  bool ReadStreams() {
    const bool read_out = ReadOutput(out_, outcome_.out);
    const bool read_err = ReadOutput(err_, outcome_.err);
    const bool read_channel =
        channel_.valid() && ReadSome(channel_, outcome_.channel);
    if (read_channel && on_channel_) on_channel_(outcome_.channel);
    if (outcome_.channel.size() > kMaxChannelBytes) {
      Stop(End::kTooMuchOutput);
      channel_.Close();
    }
    return read_out || read_err || read_channel;
  }

  os::Fd out_;
  os::Fd err_;
  os::Fd channel_;
  os::Fd control_;
  std::string_view input_;
  const std::function<void(std::string_view)>& on_channel_;
  bool keeps_output_;
  std::string report_bytes_;
  ProcessOutcome outcome_;
};

}  // namespace

absl::StatusOr<ProcessOutcome> RunContained(Reaper& reaper,
                                            const ProcessRequest& request,
                                            const Interrupt& interrupt,
                                            const Clock& clock) {
  using Output = ProcessRequest::Output;
  // Pipes, since a script cannot open /dev/stderr when that is a socket.
  ASSIGN_OR_RETURN(os::Pipe err, os::Pipe::Create());
  os::Pipe out;
  if (request.output == Output::kKeep) {
    ASSIGN_OR_RETURN(out, os::Pipe::Create());
  }
  if (request.output == Output::kKeepErrors) {
    ASSIGN_OR_RETURN(out.writer, os::OpenFile("/dev/null", O_RDWR));
  }
  const os::Fd& their_out =
      (request.output == Output::kTail ? err : out).writer;
  ASSIGN_OR_RETURN(os::SocketPair channel, os::SocketPair::Create());
  ASSIGN_OR_RETURN(os::SocketPair control, os::SocketPair::Create());

  const Instant deadline = After(clock.Now(), request.timeout);
  RETURN_IF_ERROR(reaper.Order(request.invocation,
                               request.timeout + kReaperLeeway,
                               {.out = their_out.get(),
                                .err = err.writer.get(),
                                .channel = channel.theirs.get(),
                                .control = control.theirs.get()}));
  out.writer.Close();
  err.writer.Close();
  channel.theirs.Close();
  control.theirs.Close();

  Conversation conversation(std::move(out.reader), std::move(err.reader),
                            std::move(channel.ours), std::move(control.ours),
                            request);
  conversation.Run(deadline, interrupt, clock);
  std::optional<ProcessOutcome> outcome = conversation.TakeOutcome();
  if (conversation.reported()) {
    reaper.NoteReport(outcome->report);
    return *std::move(outcome);
  }
  const int status = reaper.Dismiss();
  if (outcome) return *std::move(outcome);
  return absl::InternalError(absl::StrCat("the runner's supervisor ",
                                          os::DescribeExit(status), " ",
                                          conversation.output_tail()));
}

}  // namespace boardbench::process
