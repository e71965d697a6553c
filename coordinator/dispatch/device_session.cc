#include "coordinator/dispatch/device_session.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "common/limits.h"
#include "common/text.h"

namespace boardbench {
namespace {

// Enough for an agent that was started a moment ago.
constexpr Seconds kFirstContactPatience{1.5};
constexpr Seconds kShortestRetry{0.2};
constexpr Seconds kLongestRetry{5};
constexpr Seconds kLongestSilence = 10 * kHeartbeatInterval;
// Each acknowledgement takes a little from the board being measured.
constexpr Seconds kAcknowledgementInterval{10};

}  // namespace

DeviceSession::DeviceSession(Device device, const Context& context)
    : device_(std::move(device)), context_(context) {
  next_acknowledgement_ = After(context_.clock.Now(), kAcknowledgementInterval);
  Connect();
}

void DeviceSession::Tick() {
  if (done_ || job_finished_) return;
  const Instant now = context_.clock.Now();
  if (client_ == nullptr && now >= retry_at_) {
    Connect();
  } else if (last_heard_ && now - *last_heard_ > kLongestSilence) {
    Fail(absl::UnavailableError("the agent was silent for " +
                                FormatWait(kLongestSilence)));
  }
}

void DeviceSession::Connect() {
  client_ = context_.network.Connect(device_);
  client_->Describe(
      /*with_checkup=*/false,
      [this](const absl::StatusOr<v1::DescribeResponse>& response) {
        response.ok() ? OnDescribed(*response) : Fail(response.status());
      });
}

void DeviceSession::OnDescribed(const v1::DescribeResponse& description) {
  if (received_ > 0 && description.epoch() != epoch_) {
    return GiveUp(
        v1::CASE_FAILED,
        "the agent lost its journal during the job; keep its --dir on a "
        "disk that survives a restart, and run again");
  }
  if (!epoch_) failing_since_.reset();
  epoch_ = description.epoch();
  if (context_.plan.files.empty()) return Submit();

  v1::FindMissingFilesRequest request;
  for (const auto& [sha256, content] : context_.plan.files) {
    v1::FileRef& file = *request.add_files();
    file.set_sha256(sha256);
    file.set_size_bytes(content.size);
  }
  client_->FindMissingFiles(
      request,
      [this](const absl::StatusOr<v1::FindMissingFilesResponse>& response) {
        if (!response.ok()) return Fail(response.status());
        to_upload_.assign(response->missing().begin(),
                          response->missing().end());
        UploadNext();
      });
}

void DeviceSession::UploadNext() {
  if (to_upload_.empty()) return Submit();
  const v1::FileRef file = to_upload_.back();
  to_upload_.pop_back();
  const auto content = context_.plan.files.find(file.sha256());
  if (content == context_.plan.files.end()) {
    return Fail(absl::InternalError(
        "the agent asked for a file that is not the job's"));
  }
  context_.observer.OnActivity(
      device_.name, "sending a file of " + FormatBytes(content->second.size));
  client_->UploadFile(file, content->second, Then(&DeviceSession::UploadNext));
}

void DeviceSession::Submit() {
  submit_sent_ = true;
  client_->Submit(context_.plan.job, Then(&DeviceSession::Follow));
}

void DeviceSession::Follow() {
  last_heard_ = context_.clock.Now();
  client_->Follow(
      job_id(), received_,
      [this](const v1::FollowResponse& response) { Receive(response); },
      [this](const absl::Status& status) {
        if (job_finished_) return;
        Fail(status.ok() ? absl::InternalError(
                               "the agent's events ended before the job did")
                         : status);
      });
  if (cancelling_) SendCancel();
}

void DeviceSession::Receive(const v1::FollowResponse& response) {
  last_heard_ = context_.clock.Now();
  failing_since_.reset();
  context_.observer.OnProgress(device_.name, response.progress());
  for (const v1::Event& event : response.events()) {
    if (job_finished_) return;
    if (event.job_id() != job_id() || event.epoch() != epoch_ ||
        event.sequence() != received_ + 1) {
      return GiveUp(v1::CASE_FAILED,
                    "the agent sent an event that is not the job's next");
    }
    ++received_;
    job_finished_ = event.has_job_finished();
    context_.observer.OnEvent(device_.name, event);
  }
}

void DeviceSession::NoteStored() {
  stored_ = received_;
  if (done_ || client_ == nullptr || stored_ == acknowledged_) return;
  if (job_finished_ || context_.clock.Now() >= next_acknowledgement_)
    Acknowledge();
}

// One that is lost costs only the agent's disk space.
void DeviceSession::Acknowledge() {
  acknowledged_ = stored_;
  next_acknowledgement_ = After(context_.clock.Now(), kAcknowledgementInterval);
  client_->Acknowledge(
      job_id(), stored_,
      [this, last = job_finished_](const absl::Status& /*status*/) {
        if (last) Finish();
      });
}

void DeviceSession::Cancel() {
  if (done_ || job_finished_ || cancelling_) return;
  cancelling_ = true;
  if (!submit_sent_) {
    return GiveUp(v1::CASE_CANCELLED,
                  "the run was cancelled before the device had the job");
  }
  if (last_heard_) SendCancel();
  retry_at_ = context_.clock.Now();
}

// Its effect shows in the events, and a broken link shows there too.
void DeviceSession::SendCancel() {
  client_->Cancel(job_id(), [](const absl::Status& /*status*/) {});
}

void DeviceSession::Abandon() {
  if (done_ || job_finished_) return Finish();
  GiveUp(v1::CASE_CANCELLED,
         "the run was cancelled, but the agent did not confirm it and may "
         "still be measuring; `boardbench cancel` tries again");
}

void DeviceSession::Fail(const absl::Status& error) {
  const std::string cause(error.message());
  if (!IsLinkFault(error)) return GiveUp(v1::CASE_FAILED, cause);

  const Instant now = context_.clock.Now();
  // A local agent that does not answer is not coming back.
  const Seconds patience = epoch_ && !device_.is_local()
                               ? context_.reconnect_for
                               : kFirstContactPatience;
  if (!failing_since_) {
    failing_since_ = now;
    if (epoch_) {
      context_.observer.OnActivity(
          device_.name,
          "lost the link; trying again for " + FormatWait(patience));
    }
  }
  const Seconds failing = now - *failing_since_;
  // With no answer to the first call, its deadline was patience enough.
  if (failing >= patience || (!epoch_ && absl::IsDeadlineExceeded(error))) {
    return GiveUp(v1::CASE_UNREACHABLE,
                  epoch_
                      ? absl::StrCat("lost during the run and not back within ",
                                     FormatWait(patience), ": ", cause)
                      : cause);
  }
  client_.reset();
  last_heard_.reset();
  // Waiting as long again as it has failed doubles the delay each time.
  retry_at_ =
      After(now, std::min(std::clamp(failing, kShortestRetry, kLongestRetry),
                          patience - failing));
}

void DeviceSession::GiveUp(v1::CaseStatus status, const std::string& reason) {
  v1::JobFinished end;
  end.set_unfinished_status(status);
  end.set_reason(reason);
  context_.observer.OnGivenUp(device_.name, end);
  Finish();
}

void DeviceSession::Finish() {
  done_ = true;
  client_.reset();
}

AgentClient::Done DeviceSession::Then(void (DeviceSession::*next)()) {
  return [this, next](const absl::Status& status) {
    if (!status.ok()) return Fail(status);
    failing_since_.reset();
    (this->*next)();
  };
}

}  // namespace boardbench
