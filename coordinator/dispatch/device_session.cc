#include "coordinator/dispatch/device_session.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/selector.h"
#include "common/base/text.h"
#include "coordinator/plan/device_job.h"
#include "coordinator/plan/refusals.h"
#include "workloads/command/rules.h"

namespace boardbench::dispatch {
namespace {

// Each acknowledgement takes a little from the board being measured.
constexpr Seconds kAcknowledgementInterval{10};
// For an agent to end a job and say so.
constexpr Seconds kGrace{30};
// Files can be evicted between their upload and the submission.
constexpr int kMostSubmissions = 5;

constexpr char kLostJournal[] =
    "the agent lost its journal during the job; keep its --dir on a disk that "
    "survives a restart, and run again";

}  // namespace

DeviceSession::DeviceSession(fleet::Device device, const v1::DeviceRecord* past,
                             Context& context)
    : device_(std::move(device)),
      context_(context),
      files_(
          context.files,
          {.on_activity =
               [this](const std::string& activity) {
                 context_.observer.OnActivity(device_.name, activity);
               },
           .on_standing =
               [this](const std::string& standing) {
                 context_.observer.OnSending(device_.name, standing);
               },
           .on_headway = [this] { NoteHeadway(); },
           .done = [this](const absl::Status& status) { OnFilesSent(status); }},
          context.clock),
      events_(context.job, context.places),
      stream_(context.job_time_limit + kGrace, context.clock),
      backoff_(context.clock, context.random),
      next_acknowledgement_(
          After(context.clock.Now(), kAcknowledgementInterval)) {
  // The run goes by the tags that it began with.
  if (past != nullptr)
    device_.tags.assign(past->tags().begin(), past->tags().end());
  for (const v1::Case& job_case : context.job.cases()) {
    if (!Selects(job_case.on(), device_.name, device_.tags)) {
      events_.Exclude(job_case.id());
      continue;
    }
    for (const std::string& name :
         command::SecretNames(catalog::Params(job_case.params()))) {
      const auto secret = context.secrets.find(name);
      if (secret != context.secrets.end()) secrets_.insert(*secret);
    }
  }
  if (past == nullptr) return;
  for (const v1::Event& event : past->events()) events_.Note(event);
  met_ = events_.count() > 0;
  may_have_job_ = true;
  cancelling_ = past->given_up().unfinished_status() == v1::CASE_CANCELLED;
}

void DeviceSession::Tick() {
  if (client_ == nullptr || parting_ || events_.finished()) return;
  if (const absl::Status pulse = stream_.CheckPulse(); !pulse.ok())
    return Fail(pulse);
  files_.Tick();
  EnforceDeadline();
}

bool DeviceSession::WantsToConnect() const {
  return !done_ && client_ == nullptr && backoff_.due();
}

void DeviceSession::Connect() {
  context_.handshakes.Begin(device_.name);
  client_ = context_.network.Connect(device_);
  client_->UseSecrets(secrets_);
  client_->Describe(
      context_.needs_facts ? remote::Detail::kFacts : remote::Detail::kGreeting,
      [this](const absl::StatusOr<v1::DescribeResponse>& response) {
        response.ok() ? OnDescribed(*response) : Fail(response.status());
      });
}

void DeviceSession::Disconnect() {
  context_.handshakes.End(device_.name);
  files_.Stop();
  stream_.Close();
  greeted_ = false;
  client_.reset();
}

void DeviceSession::OnDescribed(const v1::DescribeResponse& description) {
  context_.handshakes.End(device_.name);
  // The last coordinator ended between storing the job's end and saying so.
  if (events_.finished()) return Acknowledge();
  if (events_.count() > 0 && description.epoch() != events_.epoch())
    return GiveUp(v1::CASE_FAILED, kLostJournal);
  if (!std::exchange(met_, true)) NoteHeadway();
  greeted_ = true;
  facts_ = description.facts();
  may_have_job_ ? Follow() : Offer();
}

v1::Job DeviceSession::OwnJob() const {
  v1::Job job = plan::JobFor(context_.job, device_, facts_.architecture());
  plan::RefuseBeyondMemory(facts_, job);
  plan::WithholdUnusableModels(facts_, job);
  for (const std::string& why : no_room_) plan::RefuseLargestModel(why, job);
  return job;
}

// The agent is not known to have the job.
void DeviceSession::Offer() {
  if (cancelling_)
    return GiveUp(v1::CASE_CANCELLED,
                  "the run was cancelled before the device had the job");
  no_room_.clear();
  files_.Start(*client_, OwnJob());
}

void DeviceSession::OnFilesSent(const absl::Status& status) {
  if (absl::IsResourceExhausted(status)) {
    v1::Job job = OwnJob();
    if (plan::RefuseLargestModel(no_room_.emplace_back(status.message()), job))
      return files_.Start(*client_, job);
  }
  status.ok() ? Submit() : Fail(status);
}

void DeviceSession::Submit() {
  if (!may_have_job_ && PastDeadline() >= Seconds::zero())
    return EnforceDeadline();
  may_have_job_ = true;
  client_->Submit(OwnJob(), context_.rules.spent(),
                  [this](const absl::Status& status) { OnSubmitted(status); });
}

void DeviceSession::OnSubmitted(const absl::Status& status) {
  if (absl::IsFailedPrecondition(status) && ++submissions_ < kMostSubmissions)
    return Offer();
  if (!status.ok()) return Fail(status);
  ++submissions_;
  context_.rules.detach && !cancelling_ ? Leave() : Follow();
}

void DeviceSession::Leave() {
  context_.observer.OnActivity(device_.name, "has the job");
  Finish();
}

void DeviceSession::Follow() {
  stream_.Open();
  client_->Follow(
      context_.job.id(), events_.count(),
      [this](const v1::FollowResponse& response) { Receive(response); },
      [this](const absl::Status& status) { OnStreamEnded(status); });
  if (cancelling_) SendCancel();
}

void DeviceSession::Receive(const v1::FollowResponse& response) {
  if (events_.finished()) return;
  if (const absl::Status sound = stream_.Hear(response); !sound.ok())
    return RefuseNonsense(sound);
  if (context_.rules.detach && !cancelling_) return Leave();
  if (backoff_.failing()) context_.observer.OnActivity(device_.name, "is back");
  NoteHeadway();
  context_.observer.OnProgress(device_.name, response.progress());
  for (v1::Event event : response.events()) {
    if (events_.IsRedone(event)) event.clear_kind();
    if (const absl::Status sound = events_.Check(event); !sound.ok())
      return RefuseNonsense(sound);
    events_.Note(event);
    context_.observer.OnEvent(device_.name, event);
    if (events_.finished()) return;
  }
}

void DeviceSession::OnStreamEnded(const absl::Status& status) {
  stream_.Close();
  if (events_.finished()) return;
  if (status.ok())
    return RefuseNonsense(
        absl::InvalidArgumentError("a stream that ended before the job did"));
  // Its disk is full, and the job goes on once there is room.
  if (absl::IsResourceExhausted(status)) return Retry(status);
  if (!absl::IsNotFound(status)) return Fail(status);
  if (events_.count() > 0 || submissions_ >= kMostSubmissions)
    return GiveUp(v1::CASE_FAILED, kLostJournal);
  may_have_job_ = false;
  Offer();
}

Seconds DeviceSession::PastDeadline() const {
  if (!context_.job.has_deadline_s()) return Seconds(-1);
  return context_.rules.spent() - Seconds(context_.job.deadline_s());
}

// An agent that has the job keeps the deadline itself.
void DeviceSession::EnforceDeadline() {
  const Seconds late = PastDeadline();
  if (late < Seconds::zero() || !greeted_) return;
  const std::string deadline =
      "the run's deadline of " + FormatWait(Seconds(context_.job.deadline_s()));
  if (!may_have_job_)
    return GiveUp(v1::CASE_TIMEOUT,
                  deadline + " passed before the device had the job");
  const Seconds grace = kGrace + context_.cleanup_time_limit;
  if (late > grace && stream_.WithoutEvents() > grace)
    GiveUp(v1::CASE_TIMEOUT, "the agent did not end the job at " + deadline);
}

void DeviceSession::NoteStored() {
  if (client_ == nullptr || parting_ || events_.count() == acknowledged_)
    return;
  if (events_.finished() || context_.clock.Now() >= next_acknowledgement_)
    Acknowledge();
}

// One that is lost costs only the agent's disk space.
void DeviceSession::Acknowledge() {
  acknowledged_ = events_.count();
  next_acknowledgement_ = After(context_.clock.Now(), kAcknowledgementInterval);
  client_->Acknowledge(
      context_.job.id(), acknowledged_,
      [this, last = events_.finished()](const absl::Status& /*status*/) {
        if (last) Finish();
      });
}

void DeviceSession::NoteHeadway() {
  backoff_.NoteSuccess();
  overdue_.reset();
}

void DeviceSession::NoteAwoken() {
  if (parting_) return;
  if (stream_.open()) stream_.Open();
  files_.NoteAwoken();
  // Its first call may have run out of time meanwhile.
  if (!greeted_ && !events_.finished()) Disconnect();
  NoteHeadway();
  backoff_.Hurry();
}

void DeviceSession::Cancel() {
  if (done_ || parting_ || events_.finished() ||
      std::exchange(cancelling_, true))
    return;
  if (!may_have_job_) return Offer();
  if (stream_.open()) SendCancel();
  backoff_.Hurry();
}

// Its effect shows in the events, and a broken link shows there too.
void DeviceSession::SendCancel() {
  v1::CancelRequest request;
  request.set_job_id(context_.job.id());
  client_->Cancel(
      request, [](const absl::StatusOr<v1::CancelResponse>& /*response*/) {});
}

void DeviceSession::Abandon() {
  if (done_ || parting_ || events_.finished()) return Finish();
  if (overdue_ && !cancelling_)
    return GiveUp(overdue_->unfinished_status(), overdue_->reason());
  GiveUp(v1::CASE_CANCELLED,
         "the run was cancelled, but the agent did not confirm it and may "
         "still be measuring; `boardbench cancel` tries again");
}

void DeviceSession::Fail(const absl::Status& error) {
  if (events_.finished()) return Finish();
  if (remote::IsLinkFault(error)) return Retry(error);
  GiveUp(v1::CASE_FAILED, std::string(error.message()));
}

void DeviceSession::Retry(const absl::Status& error) {
  const SessionRules& rules = context_.rules;
  Disconnect();
  Seconds patience = met_ ? rules.reconnect_for : rules.first_contact_for;
  if (context_.job.has_deadline_s())
    patience =
        std::min(patience, std::max(backoff_.failing_for() - PastDeadline(),
                                    SessionRules().first_contact_for));
  const std::string cause(error.message());
  const bool link = remote::IsLinkFault(error);
  if (!backoff_.failing() &&
      (met_ || patience > SessionRules().first_contact_for)) {
    context_.observer.OnTrouble(
        device_.name,
        absl::StrCat(met_ && link ? "lost the link" : cause,
                     "; trying again for ", FormatWait(patience)));
  }
  backoff_.NoteFailure(patience);
  // With no answer to the first call, its deadline was patience enough.
  const bool waited = !met_ && absl::IsDeadlineExceeded(error) &&
                      patience <= SessionRules().first_contact_for;
  if (backoff_.failing_for() < patience && !waited) return;
  if (!overdue_)
    context_.observer.OnTrouble(
        device_.name, "no answer; trying again while other devices measure");
  overdue_.emplace().set_unfinished_status(link ? v1::CASE_UNREACHABLE
                                                : v1::CASE_FAILED);
  overdue_->set_reason(
      met_ && link ? absl::StrCat("lost during the run and not back within ",
                                  FormatWait(patience), ": ", cause)
                   : cause);
}

void DeviceSession::RefuseNonsense(const absl::Status& nonsense) {
  NoteGivenUp(v1::CASE_FAILED,
              absl::StrCat("the agent sent nonsense: ", nonsense.message(),
                           "; check its log, and deploy it again"));
  // Nobody will take its rounds, so the board should be freed. A new connection
  // is rid of the stream, which may be endless.
  Disconnect();
  parting_ = true;
  client_ = context_.network.Connect(device_);
  v1::CancelRequest request;
  request.set_job_id(context_.job.id());
  client_->Cancel(
      request, [this](const absl::StatusOr<v1::CancelResponse>& /*response*/) {
        Finish();
      });
}

void DeviceSession::GiveUp(v1::CaseStatus status, const std::string& reason) {
  NoteGivenUp(status, reason);
  Finish();
}

void DeviceSession::NoteGivenUp(v1::CaseStatus status,
                                const std::string& reason) {
  v1::JobFinished end;
  end.set_unfinished_status(status);
  end.set_reason(reason);
  context_.observer.OnGivenUp(device_.name, end);
}

void DeviceSession::Finish() {
  done_ = true;
  Disconnect();
}

}  // namespace boardbench::dispatch
