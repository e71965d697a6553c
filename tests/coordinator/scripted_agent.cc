#include "tests/coordinator/scripted_agent.h"

#include <algorithm>

#include "common/base/status_macros.h"

namespace boardbench {
namespace {

using Receive = std::function<void(const v1::FollowResponse&)>;

class ScriptedClient final : public remote::AgentClient {
 public:
  ScriptedClient(ScriptedAgent& agent, const Clock& clock, DueCalls& due)
      : agent_(agent), clock_(clock), due_(due) {
    ++agent_.connections;
    ++agent_.open_connections;
  }
  ~ScriptedClient() override {
    *alive_ = false;
    --agent_.open_connections;
  }

  void Describe(remote::Detail detail,
                Reply<v1::DescribeResponse> reply) override {
    Later([=, this] {
      if (detail != remote::Detail::kGreeting)
        return reply(absl::InternalError("a run needs no facts"));
      if (agent_.mute) return;
      if (agent_.down) return reply(absl::UnavailableError("refused"));
      if (agent_.silent) return reply(absl::DeadlineExceededError("no answer"));
      v1::DescribeResponse response;
      response.set_epoch(agent_.epoch);
      reply(response);
    });
  }

  void FindMissingFiles(const v1::FindMissingFilesRequest& request,
                        Reply<v1::FindMissingFilesResponse> reply) override {
    v1::FindMissingFilesResponse response;
    const v1::FileRef& file = request.files(0);
    if (agent_.file.size() < file.size_bytes()) {
      *response.add_missing() = file;
      if (agent_.keeps_parts)
        (*response.mutable_received_bytes())[file.sha256()] =
            agent_.file.size();
    }
    Later([=] { reply(response); });
  }

  void UploadFile(const v1::FileRef& file, const cases::PlanFile& content,
                  uint64_t offset, OnChunk on_chunk, Done done) override {
    if (agent_.disk_hangs) return;
    if (content.size - offset > agent_.bytes_a_poll) {
      return Later([=, this, &content] {
        on_chunk(offset + agent_.bytes_a_poll);
        agent_.file.resize(offset + agent_.bytes_a_poll);
        UploadFile(file, content, agent_.file.size(), on_chunk, done);
      });
    }
    Later([done, status = Take(content, offset)] { done(status); });
  }

  void UseSecrets(const Secrets& /*secrets*/) override {}

  void Submit(const v1::Job& /*job*/, Seconds spent, Done done) override {
    ++agent_.submissions;
    agent_.spent_at_submission = spent;
    if (!agent_.submitted_at_s) agent_.submitted_at_s = Now();
    Later([done] { done(absl::OkStatus()); });
  }

  void Follow(const std::string& job_id, uint64_t after, Receive receive,
              Done done) override {
    Later([=, this] {
      if (agent_.down) return done(absl::UnavailableError("reset"));
      if (!agent_.submitted_at_s) return done(absl::NotFoundError("no job"));
      if (!agent_.stream_fault.ok()) return done(agent_.stream_fault);
      if (after == agent_.last_sequence) return done(absl::OkStatus());
      const v1::FollowResponse response = ResponseAfter(job_id, after);
      Follow(job_id, after + response.events_size(), receive, done);
      const int times = agent_.silent ? 0 : agent_.floods ? 100 : 1;
      const std::shared_ptr<bool> alive = alive_;
      for (int i = 0; i < times && *alive; ++i) receive(response);
    });
  }

  void Acknowledge(const std::string& /*job_id*/, uint64_t sequence,
                   Done done) override {
    agent_.acknowledged = sequence;
    Later([done] { done(absl::OkStatus()); });
  }

  void Cancel(const v1::CancelRequest& /*request*/,
              Reply<v1::CancelResponse> reply) override {
    Later([reply, this] {
      agent_.cancelled = true;
      reply(v1::CancelResponse());
    });
  }

 private:
  double Now() const { return SecondsSinceBoot(clock_.Now()); }

  void Later(const std::function<void()>& action) {
    due_.emplace_back([alive = alive_, action] {
      if (*alive) action();
    });
  }

  absl::Status Take(const cases::PlanFile& content, uint64_t offset) {
    agent_.upload_offsets.push_back(offset);
    if (agent_.damaged_uploads-- > 0) return absl::DataLossError("bad digest");
    ASSIGN_OR_RETURN(const std::string bytes,
                     content.Read(offset, agent_.upload_lasts));
    agent_.file.replace(offset, std::string::npos, bytes);
    return agent_.file.size() < content.size ? absl::UnavailableError("reset")
                                             : absl::OkStatus();
  }

  v1::FollowResponse ResponseAfter(const std::string& job_id, uint64_t after) {
    const bool cancelled = agent_.cancelled && agent_.obeys_cancel;
    if (cancelled) agent_.last_sequence = after + 1;
    v1::FollowResponse response;
    if (agent_.stuck) *response.mutable_progress() = *agent_.stuck;
    if (agent_.silent) return response;
    uint64_t last = after;
    if (cancelled || !(agent_.stuck || agent_.floods)) {
      const auto made =
          static_cast<uint64_t>(Now() - agent_.submitted_at_s.value_or(0));
      last = std::min(agent_.last_sequence, cancelled ? after + 1 : made);
    }
    constexpr int kMostAtOnce = 100;
    while (after < last && response.events_size() < kMostAtOnce)
      *response.add_events() = EventAfter(job_id, after++, cancelled);
    return response;
  }

  v1::Event EventAfter(const std::string& job_id, uint64_t after,
                       bool cancelled) const {
    v1::Event event;
    event.set_epoch(agent_.epoch);
    event.set_job_id(job_id);
    event.set_sequence(after + 1);
    if (event.sequence() == agent_.last_sequence) {
      event.mutable_job_finished()->set_unfinished_status(
          cancelled ? v1::CASE_CANCELLED : v1::CASE_TIMEOUT);
    } else {
      event.mutable_round()->set_case_id("c");
      event.mutable_round()->set_block(after);
      event.mutable_round()->set_charged_s(10);
      event.mutable_round()->add_samples_s(1);
    }
    agent_.tamper(event);
    return event;
  }

  ScriptedAgent& agent_;
  const Clock& clock_;
  DueCalls& due_;
  std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);
};

}  // namespace

std::unique_ptr<remote::AgentClient> ConnectTo(ScriptedAgent& agent,
                                               const Clock& clock,
                                               DueCalls& due) {
  return std::make_unique<ScriptedClient>(agent, clock, due);
}

}  // namespace boardbench
