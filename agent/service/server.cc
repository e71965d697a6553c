#include "agent/service/server.h"

#include <grpc/support/log.h>
#include <grpcpp/grpcpp.h>

#include "absl/strings/str_cat.h"
#include "agent/process/log.h"
#include "agent/service/service.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/rpc/address.h"

namespace boardbench::service {
namespace {

// Each has a thread. Enough for every queued job to be followed, and more.
constexpr int kMaxCalls = 256;

class GrpcServer final : public Server {
 public:
  explicit GrpcServer(const AgentParts& parts)
      : services_(MakeServices(parts)) {}

  ~GrpcServer() override {
    if (server_ == nullptr) return;
    server_->Shutdown(std::chrono::system_clock::now() +
                      std::chrono::milliseconds(200));
  }

  // Returns the port, or 0 on failure.
  int Start(const std::string& address,
            std::shared_ptr<grpc::ServerCredentials> credentials) {
    // Any stranger's connection makes a line, so the log's cap must hold.
    gpr_set_log_function([](gpr_log_func_args* line) {
      process::Log(absl::StrCat("gRPC: ", line->message));
    });
    grpc::ServerBuilder builder;
    int port = 0;
    builder.AddListeningPort(address, std::move(credentials), &port);
    for (const auto& service : services_)
      builder.RegisterService(service.get());
    builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
    builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxCalls));
    // Otherwise a second agent would silently share the port.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    const int interval_ms = kKeepaliveInterval.count();
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, interval_ms);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS,
                               static_cast<int>(kKeepaliveTimeout.count()));
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    builder.AddChannelArgument(
        GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, interval_ms / 2);
    server_ = builder.BuildAndStart();
    return server_ == nullptr ? 0 : port;
  }

  std::string address() const override { return address_; }
  void set_address(std::string address) { address_ = std::move(address); }

 private:
  Services services_;
  std::unique_ptr<grpc::Server> server_;
  std::string address_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::ListenOnTcp(
    const std::string& address, const pki::Credentials& credentials,
    const AgentParts& parts) {
  ASSIGN_OR_RETURN(const rpc::HostPort wanted, rpc::ParseHostPort(address));
  grpc::SslServerCredentialsOptions tls(
      GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  tls.pem_root_certs = credentials.authority;
  tls.pem_key_cert_pairs.push_back({credentials.key, credentials.certificate});
  auto server = std::make_unique<GrpcServer>(parts);
  const int port =
      server->Start("dns:///" + address, grpc::SslServerCredentials(tls));
  if (port == 0) {
    return absl::UnavailableError(absl::StrCat(
        "cannot listen on ", address,
        ": the port is in use or reserved, or the address is not this host's; "
        "choose another with --listen"));
  }
  server->set_address(absl::StrCat(wanted.host, ":", port));
  return server;
}

absl::StatusOr<std::unique_ptr<Server>> Server::ListenOnSocket(
    const os::Path& socket, const AgentParts& parts) {
  auto server = std::make_unique<GrpcServer>(parts);
  server->set_address("unix:" + socket.string());
  if (server->Start(server->address(), grpc::InsecureServerCredentials()) ==
      0) {
    return absl::UnavailableError("cannot listen on " + socket.string());
  }
  return server;
}

}  // namespace boardbench::service
