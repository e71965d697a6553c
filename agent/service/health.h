// The standard health check. gRPC has one built in, but that keeps a thread for
// every two cores, each of which wakes twice a second on an idle board.
#ifndef BOARDBENCH_AGENT_SERVICE_HEALTH_H_
#define BOARDBENCH_AGENT_SERVICE_HEALTH_H_

#include <chrono>
#include <functional>
#include <thread>
#include <utility>

#include "proto/agent.grpc.pb.h"
#include "proto/health.grpc.pb.h"

namespace boardbench::service {

// The agent serves for as long as it answers.
class HealthService final : public grpc::health::v1::Health::Service {
 public:
  using Request = grpc::health::v1::HealthCheckRequest;
  using Response = grpc::health::v1::HealthCheckResponse;

  using Admit = std::function<grpc::Status(const grpc::ServerContext&)>;

  explicit HealthService(Admit admit) : admit_(std::move(admit)) {}

  grpc::Status Check(grpc::ServerContext* context, const Request* request,
                     Response* response) override {
    if (grpc::Status admitted = admit_(*context); !admitted.ok())
      return admitted;
    *response = StatusOf(*request);
    if (response->status() == Response::SERVING) return grpc::Status::OK;
    return {grpc::StatusCode::NOT_FOUND, "the agent has no such service"};
  }

  grpc::Status Watch(grpc::ServerContext* context, const Request* request,
                     grpc::ServerWriter<Response>* writer) override {
    // A synchronous call can only poll for its end.
    for (bool first = true; !context->IsCancelled(); first = false) {
      if (grpc::Status admitted = admit_(*context); !admitted.ok())
        return admitted;
      if (first) writer->Write(StatusOf(*request));
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    return grpc::Status::CANCELLED;
  }

 private:
  static Response StatusOf(const Request& request) {
    const bool known = request.service().empty() ||
                       request.service() == v1::Agent::service_full_name();
    Response response;
    response.set_status(known ? Response::SERVING : Response::SERVICE_UNKNOWN);
    return response;
  }

  Admit admit_;
};

}  // namespace boardbench::service

#endif  // BOARDBENCH_AGENT_SERVICE_HEALTH_H_
