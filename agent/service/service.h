// The calls of agent.proto, mapped onto the queue and the file cache.
#ifndef BOARDBENCH_AGENT_SERVICE_SERVICE_H_
#define BOARDBENCH_AGENT_SERVICE_SERVICE_H_

#include <functional>

#include "agent/service/server.h"
#include "proto/agent.grpc.pb.h"

namespace boardbench {

class AgentService final : public v1::Agent::Service {
 public:
  explicit AgentService(const AgentParts& parts) : parts_(parts) {}

  // Whether the caller is allowed in.
  grpc::Status Admit(const grpc::ServerContext& context) const;

  grpc::Status Describe(grpc::ServerContext* context,
                        const v1::DescribeRequest* request,
                        v1::DescribeResponse* response) override;
  grpc::Status FindMissingFiles(
      grpc::ServerContext* context, const v1::FindMissingFilesRequest* request,
      v1::FindMissingFilesResponse* response) override;
  grpc::Status UploadFile(grpc::ServerContext* context,
                          grpc::ServerReader<v1::FileChunk>* reader,
                          v1::UploadFileResponse* response) override;
  grpc::Status Submit(grpc::ServerContext* context,
                      const v1::SubmitRequest* request,
                      v1::SubmitResponse* response) override;
  grpc::Status Follow(grpc::ServerContext* context,
                      const v1::FollowRequest* request,
                      grpc::ServerWriter<v1::FollowResponse>* writer) override;
  grpc::Status Acknowledge(grpc::ServerContext* context,
                           const v1::AcknowledgeRequest* request,
                           v1::AcknowledgeResponse* response) override;
  grpc::Status Cancel(grpc::ServerContext* context,
                      const v1::CancelRequest* request,
                      v1::CancelResponse* response) override;

 private:
  absl::StatusOr<Caller> Identify(const grpc::ServerContext& context) const;
  // Streams ask again as they go.
  absl::Status CheckNotRevoked(const Caller& caller) const;
  // Runs `handler` if the caller is allowed in.
  grpc::Status Handle(
      const grpc::ServerContext& context,
      const std::function<absl::Status(const Caller&)>& handler) const;
  absl::Status LearnRevocations(const v1::DescribeRequest& request) const;

  const AgentParts parts_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_SERVICE_SERVICE_H_
