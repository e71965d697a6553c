#include "agent/service.h"

#include <grpc/grpc_security_constants.h>

#include <string_view>

#include "absl/strings/str_cat.h"
#include "agent/board/checkup.h"
#include "agent/board/facts.h"
#include "common/credentials.h"
#include "common/grpc_status.h"
#include "common/limits.h"
#include "common/status_macros.h"
#include "common/version.h"

namespace boardbench {
namespace {

// The handshake has already refused a certificate that is not the lab's or not
// for a client. This holds the role even if a TLS library skips the latter.
bool IsCoordinator(const grpc::ServerContext& context) {
  const std::string suffix = CertifiedName(Role::kCoordinator, "");
  for (const grpc::string_ref& name :
       context.auth_context()->FindPropertyValues(
           GRPC_X509_SAN_PROPERTY_NAME)) {
    if (std::string_view(name.data(), name.size()).ends_with(suffix))
      return true;
  }
  return false;
}

}  // namespace

grpc::Status AgentService::Handle(
    const grpc::ServerContext& context,
    const std::function<absl::Status()>& handler) const {
  if (over_tls_ && !IsCoordinator(context)) {
    return {grpc::StatusCode::PERMISSION_DENIED,
            "only a coordinator's certificate may call an agent"};
  }
  return ToGrpc(handler());
}

grpc::Status AgentService::Describe(grpc::ServerContext* context,
                                    const v1::DescribeRequest* request,
                                    v1::DescribeResponse* response) {
  return Handle(*context, [&] {
    *response->mutable_version() = ThisVersion();
    queue_.Describe(*response);
    if (!request->want_checkup()) {
      *response->mutable_facts() = board_.WithoutStalling(&ReadFacts);
      return absl::OkStatus();
    }
    // During a job the load is the job's own.
    const bool idle = response->running_owner().empty();
    v1::Checkup& checkup = *response->mutable_checkup();
    checkup = TakeCheckup(board_, idle ? kCheckupWatch : Seconds::zero(),
                          MonotonicClock());
    response->set_allocated_facts(checkup.release_facts());
    return absl::OkStatus();
  });
}

grpc::Status AgentService::FindMissingFiles(
    grpc::ServerContext* context, const v1::FindMissingFilesRequest* request,
    v1::FindMissingFilesResponse* response) {
  return Handle(*context, [&] {
    for (const v1::FileRef& file : request->files()) {
      if (!files_.Has(file)) *response->add_missing() = file;
    }
    return absl::OkStatus();
  });
}

grpc::Status AgentService::UploadFile(grpc::ServerContext* context,
                                      grpc::ServerReader<v1::FileChunk>* reader,
                                      v1::UploadFileResponse* /*response*/) {
  return Handle(*context, [&] {
    v1::FileChunk chunk;
    if (!reader->Read(&chunk)) {
      return absl::InvalidArgumentError("an upload needs at least one chunk");
    }
    ASSIGN_OR_RETURN(Upload upload, files_.BeginUpload(chunk.file()));
    do {
      RETURN_IF_ERROR(upload.Append(chunk.data()));
    } while (reader->Read(&chunk));
    return upload.Finish();
  });
}

grpc::Status AgentService::Submit(grpc::ServerContext* context,
                                  const v1::SubmitRequest* request,
                                  v1::SubmitResponse* /*response*/) {
  return Handle(*context, [&] {
    RETURN_IF_ERROR(CheckVersionsFit(request->version(), ThisVersion()));
    for (const v1::Case& job_case : request->job().cases()) {
      for (const auto& [param, file] : job_case.files()) {
        if (!files_.Has(file)) {
          return absl::FailedPreconditionError(absl::StrCat(
              "the file for `", param, "` must be uploaded before the job"));
        }
      }
    }
    return queue_.Submit(request->job());
  });
}

grpc::Status AgentService::Follow(
    grpc::ServerContext* context, const v1::FollowRequest* request,
    grpc::ServerWriter<v1::FollowResponse>* writer) {
  return Handle(*context, [&] {
    uint64_t sequence = request->after_sequence();
    // The first answer goes out at once, to say where the job stands.
    for (Seconds patience{};; patience = kHeartbeatInterval) {
      ASSIGN_OR_RETURN(v1::FollowResponse response,
                       queue_.Follow(request->job_id(), sequence, patience));
      response.mutable_progress()->set_sent_at_s(
          SecondsSinceBoot(MonotonicClock().Now()));
      if (!writer->Write(response)) return absl::CancelledError();
      if (response.progress().state() == v1::Progress::FINISHED) {
        return absl::OkStatus();
      }
      sequence += response.events_size();
    }
  });
}

grpc::Status AgentService::Acknowledge(grpc::ServerContext* context,
                                       const v1::AcknowledgeRequest* request,
                                       v1::AcknowledgeResponse* /*response*/) {
  return Handle(*context, [&] {
    return queue_.Acknowledge(request->job_id(), request->through_sequence());
  });
}

grpc::Status AgentService::Cancel(grpc::ServerContext* context,
                                  const v1::CancelRequest* request,
                                  v1::CancelResponse* /*response*/) {
  return Handle(*context, [&] { return queue_.Cancel(request->job_id()); });
}

}  // namespace boardbench
