// The calls of agent.proto, mapped onto the queue and the file cache.
#ifndef BOARDBENCH_AGENT_SERVICE_H_
#define BOARDBENCH_AGENT_SERVICE_H_

#include "agent/server.h"
#include "proto/agent.grpc.pb.h"

namespace boardbench {

class AgentService final : public v1::Agent::Service {
 public:
  // With `over_tls`, a caller must hold a coordinator's certificate.
  AgentService(const AgentParts& parts, bool over_tls)
      : queue_(parts.queue),
        files_(parts.files),
        board_(parts.board),
        over_tls_(over_tls) {}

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
  // Runs `handler` if the caller is allowed in.
  grpc::Status Handle(const grpc::ServerContext& context,
                      const std::function<absl::Status()>& handler) const;

  JobQueue& queue_;
  const FileCache& files_;
  BoardFiles board_;
  bool over_tls_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_AGENT_SERVICE_H_
