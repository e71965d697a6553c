#include "agent/service/service.h"

#include <grpc/grpc_security_constants.h>
#include <malloc.h>

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "agent/board/capture/capture.h"
#include "agent/board/checkup.h"
#include "agent/board/facts.h"
#include "agent/jobs/board_lock.h"
#include "agent/rounds/admission.h"
#include "agent/service/glance.h"
#include "agent/service/health.h"
#include "agent/service/language_servers.h"
#include "agent/storage/disk.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/rpc/grpc_status.h"
#include "common/rpc/version.h"
#include "workloads/command/rules.h"

namespace boardbench::service {
namespace {

absl::Status CheckFilesPresent(const v1::Job& job,
                               const storage::FileCache& files) {
  for (const v1::Case& job_case : job.cases()) {
    for (const auto& [param, file] : job_case.files()) {
      if (files.Has(file)) continue;
      return absl::FailedPreconditionError(absl::StrCat(
          "the file for `", param, "` must be uploaded before the job"));
    }
  }
  return absl::OkStatus();
}

class AgentService final : public v1::Agent::Service {
 public:
  explicit AgentService(const AgentParts& parts) : parts_(parts) {}

  // An error unless the caller is allowed in.
  absl::StatusOr<rpc::Caller> Identify(
      const grpc::ServerContext& context) const {
    if (parts_.revocations == nullptr) return rpc::Caller();
    const std::shared_ptr<const grpc::AuthContext> peer =
        context.auth_context();
    std::vector<std::string_view> names;
    for (const grpc::string_ref& name :
         peer->FindPropertyValues(GRPC_X509_SAN_PROPERTY_NAME)) {
      names.emplace_back(name.data(), name.size());
    }
    // The handshake has already refused a certificate that is not the lab's or
    // not for a client. This holds the role even if a TLS library skips the
    // latter.
    const std::optional<rpc::Caller> caller = rpc::CallerNamed(names);
    if (!caller)
      return absl::PermissionDeniedError(
          "only a coordinator's certificate may call an agent");
    RETURN_IF_ERROR(CheckNotRevoked(*caller));
    return *caller;
  }

  grpc::Status Describe(grpc::ServerContext* context,
                        const v1::DescribeRequest* request,
                        v1::DescribeResponse* response) override {
    // They carry their own proof, and may mend the entry that shuts the caller
    // out.
    response->set_revocations_error(
        ValidUtf8(StdView(LearnRevocations(*request).message())));
    return Handle(*context, [&](const rpc::Caller& /*caller*/) {
      *response->mutable_version() = rpc::ThisVersion();
      parts_.queue.feed().Describe(*response);
      const bool working = !response->queue().empty() &&
                           response->queue(0).state() == v1::Progress::RUNNING;
      if (parts_.board_lock && !working)
        response->set_board_holder(jobs::BoardHolder(*parts_.board_lock));
      if (request->want_glance()) {
        AddGlance(parts_, *request, *response);
        return absl::OkStatus();
      }
      if (request->want_capture()) {
        for (v1::CapturedFile& file : capture::CaptureBoard(parts_.board))
          *response->add_capture() = std::move(file);
      }
      if (request->omit_facts()) return absl::OkStatus();
      if (!request->want_checkup()) {
        *response->mutable_facts() =
            parts_.board.WithoutStalling(&board::ReadFacts);
        ListLanguageServers(*response->mutable_facts());
        rounds::ListOutsideRuntimes(*response->mutable_checkup());
        return absl::OkStatus();
      }
      // During a job the load is the job's own.
      const bool idle = response->running_owner().empty();
      v1::Checkup& checkup = *response->mutable_checkup();
      checkup = board::TakeCheckup(
          parts_.board, idle ? board::kCheckupWatch : Seconds::zero(),
          MonotonicClock());
      response->set_allocated_facts(checkup.release_facts());
      rounds::ListOutsideRuntimes(checkup);
      if (idle && response->board_holder().empty())
        rounds::TryOutsideRuntimes(parts_.programs, checkup);
      return absl::OkStatus();
    });
  }

  grpc::Status FindMissingFiles(
      grpc::ServerContext* context, const v1::FindMissingFilesRequest* request,
      v1::FindMissingFilesResponse* response) override {
    return Handle(*context, [&](const rpc::Caller& /*caller*/) {
      std::map<std::string, const v1::FileRef*> files;
      std::map<std::string, uint64_t> sizes;
      for (const v1::FileRef& file : request->files()) {
        files.emplace(file.sha256(), &file);
        sizes.emplace(file.sha256(),
                      std::min(file.size_bytes(), kMaxFileBytes));
      }
      RETURN_IF_ERROR(parts_.files.room().Check(sizes));
      for (const auto& [digest, file] : files) {
        if (parts_.files.Offer(*file)) continue;
        *response->add_missing() = *file;
        if (const uint64_t received = parts_.files.ReceivedBytes(*file);
            received > 0) {
          (*response->mutable_received_bytes())[digest] = received;
        }
      }
      return absl::OkStatus();
    });
  }

  grpc::Status UploadFile(grpc::ServerContext* context,
                          grpc::ServerReader<v1::FileChunk>* reader,
                          v1::UploadFileResponse* /*response*/) override {
    grpc::Status uploaded = Handle(*context, [&](const rpc::Caller& caller) {
      v1::FileChunk chunk;
      if (!reader->Read(&chunk))
        return absl::InvalidArgumentError("an upload needs at least one chunk");
      ASSIGN_OR_RETURN(storage::Upload upload,
                       parts_.files.BeginUpload(chunk.file(), chunk.offset()));
      do {
        RETURN_IF_ERROR(CheckNotRevoked(caller));
        RETURN_IF_ERROR(upload.Append(chunk.data()));
      } while (reader->Read(&chunk));
      return upload.Finish();
    });
    // No job need follow, and an idle agent should not keep what the file went
    // through.
    malloc_trim(0);
    return uploaded;
  }

  grpc::Status Submit(grpc::ServerContext* context,
                      const v1::SubmitRequest* request,
                      v1::SubmitResponse* /*response*/) override {
    return Handle(*context, [&](const rpc::Caller& caller) {
      const v1::Job& job = request->job();
      RETURN_IF_ERROR(
          rpc::CheckVersionsFit(request->version(), rpc::ThisVersion()));
      RETURN_IF_ERROR(rounds::CheckJob(job));
      const Secrets secrets(request->secrets().begin(),
                            request->secrets().end());
      if (!parts_.queue.feed().HasFinished(job.id())) {
        RETURN_IF_ERROR(CheckFilesPresent(job, parts_.files));
        RETURN_IF_ERROR(command::CheckHasSecrets(job, secrets));
      }
      RETURN_IF_ERROR(parts_.queue.requests().Submit(
          job, Seconds(request->spent_s()), caller));
      RETURN_IF_ERROR(parts_.queue.requests().GiveSecrets(job.id(), secrets));
      // A revocation may have come meanwhile.
      absl::Status allowed = CheckNotRevoked(caller);
      if (!allowed.ok())
        parts_.queue.requests().CancelRevoked(*parts_.revocations);
      return allowed;
    });
  }

  grpc::Status Follow(grpc::ServerContext* context,
                      const v1::FollowRequest* request,
                      grpc::ServerWriter<v1::FollowResponse>* writer) override {
    return Handle(*context, [&](const rpc::Caller& caller) {
      RETURN_IF_ERROR(parts_.queue.requests().GiveSecrets(
          request->job_id(),
          {request->secrets().begin(), request->secrets().end()}));
      uint64_t sequence = request->after_sequence();
      // The first answer goes out at once, to say where the job stands.
      for (Seconds patience{};; patience = kHeartbeatInterval) {
        ASSIGN_OR_RETURN(
            v1::FollowResponse response,
            parts_.queue.feed().Follow(request->job_id(), sequence, patience));
        RETURN_IF_ERROR(CheckNotRevoked(caller));
        response.mutable_progress()->set_sent_at_s(
            SecondsSinceBoot(MonotonicClock().Now()));
        if (!writer->Write(response)) return absl::CancelledError();
        if (response.progress().state() == v1::Progress::FINISHED)
          return absl::OkStatus();
        sequence += response.events_size();
        // Short rounds go out together, since each message costs both sides.
        constexpr Seconds kGatherFor{0.1};
        if (!response.events().empty() &&
            response.ByteSizeLong() < kMaxEventBytes / 2)
          parts_.queue.feed().AwaitEnd(request->job_id(), kGatherFor);
      }
    });
  }

  grpc::Status Acknowledge(grpc::ServerContext* context,
                           const v1::AcknowledgeRequest* request,
                           v1::AcknowledgeResponse* /*response*/) override {
    return Handle(*context, [&](const rpc::Caller& /*caller*/) {
      return parts_.queue.requests().Acknowledge(request->job_id(),
                                                 request->through_sequence());
    });
  }

  grpc::Status Cancel(grpc::ServerContext* context,
                      const v1::CancelRequest* request,
                      v1::CancelResponse* response) override {
    return Handle(*context, [&](const rpc::Caller& /*caller*/) {
      ASSIGN_OR_RETURN(*response, parts_.queue.requests().Cancel(*request));
      return absl::OkStatus();
    });
  }

 private:
  // Streams ask again as they go.
  absl::Status CheckNotRevoked(const rpc::Caller& caller) const {
    if (parts_.revocations == nullptr || !parts_.revocations->Refuses(caller))
      return absl::OkStatus();
    return absl::PermissionDeniedError(
        absl::StrCat("the credentials of ", caller.name,
                     " were revoked; the lab's owner can issue new ones with "
                     "`boardbench grant`"));
  }

  // Runs `handler` if the caller is allowed in.
  grpc::Status Handle(
      const grpc::ServerContext& context,
      const std::function<absl::Status(const rpc::Caller&)>& handler) const {
    const absl::StatusOr<rpc::Caller> caller = Identify(context);
    return rpc::ToGrpc(caller.ok() ? handler(*caller) : caller.status());
  }

  absl::Status LearnRevocations(const v1::DescribeRequest& request) const {
    absl::Status saved;
    if (parts_.revocations == nullptr) return saved;
    bool news = false;
    for (const v1::Revocation& revocation : request.revocations()) {
      const uint32_t before =
          parts_.revocations->GenerationOf(revocation.holder());
      saved.Update(parts_.revocations->Learn(revocation));
      news = news ||
             parts_.revocations->GenerationOf(revocation.holder()) != before;
    }
    if (news) parts_.queue.requests().CancelRevoked(*parts_.revocations);
    return storage::ExplainFullDisk(saved);
  }

  const AgentParts parts_;
};

}  // namespace

Services MakeServices(const AgentParts& parts) {
  auto agent = std::make_unique<AgentService>(parts);
  auto health = std::make_unique<HealthService>(
      [&service = *agent](const grpc::ServerContext& context) {
        return rpc::ToGrpc(service.Identify(context).status());
      });
  return {std::move(agent), std::move(health)};
}

}  // namespace boardbench::service
