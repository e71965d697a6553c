#include "coordinator/transport/grpc_network.h"

#include <arpa/inet.h>
#include <grpc/support/log.h>
#include <grpc/support/time.h>

#include <cstdlib>
#include <unordered_map>
#include <vector>

#include "common/base/limits.h"
#include "common/rpc/grpc_status.h"
#include "common/rpc/version.h"
#include "coordinator/ssh/tunnel.h"
#include "coordinator/transport/grpc_calls.h"
#include "coordinator/transport/link_errors.h"

namespace boardbench::transport {
namespace {

constexpr Seconds kDescribeDeadline{10};
// These wait for the board's disk, which may be a slow SD card.
constexpr Seconds kCallDeadline{30};

// The agent may have gigabytes to check. Keepalive pings notice a dead one.
constexpr Seconds kCheckFilesDeadline{900};
constexpr double kSlowestCheckBytesPerS = 10e6;

// Not on the calendar's clock, which may jump.
gpr_timespec DeadlineIn(Seconds time) {
  return gpr_time_add(
      gpr_now(GPR_CLOCK_MONOTONIC),
      gpr_time_from_micros(
          std::chrono::duration_cast<std::chrono::microseconds>(time).count(),
          GPR_TIMESPAN));
}

// Owns the calls in flight, each until its last operation has completed.
class CallQueue {
 public:
  ~CallQueue() {
    queue_.Shutdown();
    void* tag = nullptr;
    bool ok = false;
    while (queue_.Next(&tag, &ok)) {
    }
  }

  template <typename CallType, typename... Arguments>
  std::shared_ptr<CallType> Add(Arguments&&... arguments) {
    auto call =
        std::make_shared<CallType>(std::forward<Arguments>(arguments)...);
    calls_[static_cast<Call*>(call.get())] = call;
    return call;
  }

  void Poll(Seconds patience) {
    // So that a flood of events cannot keep the caller from storing them.
    constexpr int kMostAtOnce = 256;
    for (int handled = 0; handled < kMostAtOnce; ++handled) {
      void* tag = nullptr;
      bool ok = false;
      const auto deadline =
          DeadlineIn(handled == 0 ? patience : Seconds::zero());
      if (queue_.AsyncNext(&tag, &ok, deadline) !=
          grpc::CompletionQueue::GOT_EVENT)
        return;
      if (!static_cast<Call*>(tag)->Proceed(ok)) calls_.erase(tag);
    }
  }

  grpc::CompletionQueue& queue() { return queue_; }

 private:
  grpc::CompletionQueue queue_;
  std::unordered_map<void*, std::shared_ptr<Call>> calls_;
};

auto StatusTo(remote::AgentClient::Done done) {
  return [done = std::move(done)](const auto& response) {
    done(response.status());
  };
}

class GrpcClient final : public remote::AgentClient {
 public:
  GrpcClient(fleet::Device device,
             const std::shared_ptr<grpc::Channel>& channel,
             std::unique_ptr<ssh::Tunnel> tunnel, CallQueue& calls,
             const std::vector<v1::Revocation>& revocations)
      : device_(std::move(device)),
        tunnel_(std::move(tunnel)),
        stub_(channel),
        calls_(calls),
        revocations_(revocations) {}

  ~GrpcClient() override {
    for (const std::weak_ptr<Call>& started : started_) {
      if (const std::shared_ptr<Call> call = started.lock()) call->Abandon();
    }
  }

  void Describe(remote::Detail detail,
                Reply<v1::DescribeResponse> reply) override {
    v1::DescribeRequest request;
    using enum remote::Detail;
    request.set_omit_facts(detail == kGreeting || detail == kGlance);
    request.set_want_checkup(detail == kCheckup || detail == kGlanceAndCheckup);
    request.set_want_capture(detail == kCapture);
    request.set_want_glance(detail == kGlance || detail == kGlanceAndCheckup);
    if (!device_.is_local())
      request.mutable_revocations()->Add(revocations_.begin(),
                                         revocations_.end());
    *request.mutable_version() = rpc::ThisVersion();
    Unary(&Stub::AsyncDescribe, request, kDescribeDeadline,
          [reply](const absl::StatusOr<v1::DescribeResponse>& response) {
            const absl::Status fits =
                response.ok() ? rpc::CheckVersionsFit(rpc::ThisVersion(),
                                                      response->version())
                              : response.status();
            reply(fits.ok() ? response : fits);
          });
  }

  void FindMissingFiles(const v1::FindMissingFilesRequest& request,
                        Reply<v1::FindMissingFilesResponse> reply) override {
    Seconds deadline = kCheckFilesDeadline;
    for (const v1::FileRef& file : request.files())
      deadline += Seconds(static_cast<double>(file.size_bytes()) /
                          kSlowestCheckBytesPerS);
    Unary(&Stub::AsyncFindMissingFiles, request, deadline, reply);
  }

  // The streams may take any time; keepalive pings end them on a dead link.
  void UploadFile(const v1::FileRef& file, const cases::PlanFile& content,
                  uint64_t offset, OnChunk on_chunk, Done done) override {
    Track<UploadCall>(file, content, offset, std::move(on_chunk),
                      Explained(std::move(done)))
        ->Start(stub_, calls_.queue());
  }

  void UseSecrets(const Secrets& secrets) override { secrets_ = secrets; }

  void Follow(const std::string& job_id, uint64_t after_sequence,
              std::function<void(const v1::FollowResponse&)> receive,
              Done done) override {
    v1::FollowRequest request;
    request.set_job_id(job_id);
    request.set_after_sequence(after_sequence);
    request.mutable_secrets()->insert(secrets_.begin(), secrets_.end());
    Track<FollowCall>(std::move(receive), Explained(std::move(done)))
        ->Start(stub_, request, calls_.queue());
  }

  void Submit(const v1::Job& job, Seconds spent, Done done) override {
    v1::SubmitRequest request;
    request.set_spent_s(spent.count());
    *request.mutable_version() = rpc::ThisVersion();
    *request.mutable_job() = job;
    request.mutable_secrets()->insert(secrets_.begin(), secrets_.end());
    Unary(&Stub::AsyncSubmit, request, kCallDeadline,
          StatusTo(std::move(done)));
  }

  void Acknowledge(const std::string& job_id, uint64_t sequence,
                   Done done) override {
    v1::AcknowledgeRequest request;
    request.set_job_id(job_id);
    request.set_through_sequence(sequence);
    Unary(&Stub::AsyncAcknowledge, request, kCallDeadline,
          StatusTo(std::move(done)));
  }

  void Cancel(const v1::CancelRequest& request,
              Reply<v1::CancelResponse> reply) override {
    Unary(&Stub::AsyncCancel, request, kDescribeDeadline, reply);
  }

 private:
  using Stub = v1::Agent::Stub;
  template <typename Request, typename Response>
  using Method = std::unique_ptr<grpc::ClientAsyncResponseReader<Response>> (
      Stub::*)(grpc::ClientContext*, const Request&, grpc::CompletionQueue*);

  absl::Status Explain(const grpc::Status& status) const {
    absl::Status error = ExplainCallError(rpc::FromGrpc(status), device_);
    if (tunnel_ == nullptr || !remote::IsLinkFault(error)) return error;
    return tunnel_->Explain(error);
  }

  Call::Finished Explained(Done done) const {
    return [this, done = std::move(done)](const grpc::Status& status) {
      done(Explain(status));
    };
  }

  template <typename CallType, typename... Arguments>
  std::shared_ptr<CallType> Track(Arguments&&... arguments) {
    std::erase_if(started_, [](const auto& call) { return call.expired(); });
    auto call = calls_.Add<CallType>(std::forward<Arguments>(arguments)...);
    started_.push_back(call);
    return call;
  }

  template <typename Request, typename Response, typename Callback>
  void Unary(Method<Request, Response> method, const Request& request,
             Seconds deadline, Callback reply) {
    const auto call = Track<UnaryCall<Response>>(
        [this, reply](const grpc::Status& status, const Response& response) {
          using Result = absl::StatusOr<Response>;
          reply(status.ok() ? Result(response) : Result(Explain(status)));
        });
    call->context().set_deadline(DeadlineIn(deadline));
    call->Start((stub_.*method)(&call->context(), request, &calls_.queue()));
  }

  fleet::Device device_;
  std::unique_ptr<ssh::Tunnel> tunnel_;
  Stub stub_;
  CallQueue& calls_;
  const std::vector<v1::Revocation>& revocations_;
  Secrets secrets_;
  std::vector<std::weak_ptr<Call>> started_;
};

grpc::ChannelArguments ChannelArguments() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveInterval.count());
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveTimeout.count());
  // Otherwise the pings stop on a quiet stream.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // An https_proxy is meant for the internet, and cannot reach a lab.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Sessions try again by themselves, so gRPC need keep no copy of an upload.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_CHANNELZ, 0);
  // A new client must not inherit the failed connection of the one before.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return arguments;
}

// A numeric address needs no resolver, and so none of its threads.
std::string TargetOf(const std::string& address) {
  in_addr numeric{};
  const std::string host = address.substr(0, address.rfind(':'));
  return (inet_pton(AF_INET, host.c_str(), &numeric) == 1 ? "ipv4:"
                                                          : "dns:///") +
         address;
}

class GrpcNetwork final : public remote::Network {
 public:
  GrpcNetwork(NetworkOptions options, const ssh::Ssh& ssh)
      : options_(std::move(options)),
        tls_(grpc::SslCredentials(
            {.pem_root_certs = options_.credentials.authority,
             .pem_private_key = options_.credentials.key,
             .pem_cert_chain = options_.credentials.certificate})),
        ssh_(ssh) {}

  std::unique_ptr<remote::AgentClient> Connect(
      const fleet::Device& device) override {
    grpc::ChannelArguments arguments = ChannelArguments();
    std::shared_ptr<grpc::Channel> channel;
    std::unique_ptr<ssh::Tunnel> tunnel;
    if (device.is_local()) {
      channel = grpc::CreateCustomChannel(
          "unix:" + options_.local_socket().string(),
          grpc::InsecureChannelCredentials(), arguments);
    } else {
      arguments.SetSslTargetNameOverride(
          pki::CertifiedName(pki::Role::kAgent, device.name));
      std::string target = TargetOf(device.address);
      if (device.via_ssh) {
        // Without descriptors to spare, the calls fail and are tried again.
        tunnel = ssh::Tunnel::Open(ssh_, device).value_or(nullptr);
        target = "unix-abstract:" + (tunnel ? tunnel->socket() : "no-tunnel");
      }
      channel = grpc::CreateCustomChannel(target, tls_, arguments);
    }
    return std::make_unique<GrpcClient>(device, channel, std::move(tunnel),
                                        calls_, options_.revocations);
  }

  void Poll(Seconds patience) override { calls_.Poll(patience); }

 private:
  NetworkOptions options_;
  std::shared_ptr<grpc::ChannelCredentials> tls_;
  const ssh::Ssh& ssh_;
  CallQueue calls_;
};

}  // namespace

std::unique_ptr<remote::Network> MakeGrpcNetwork(NetworkOptions options,
                                                 const ssh::Ssh& ssh) {
  // The system's resolver knows mDNS names such as nano.local; gRPC's does not.
  setenv("GRPC_DNS_RESOLVER", "native", /*replace=*/0);
  // Every fault is reported with its device, and log lines would tear the
  // progress display.
  if (std::getenv("GRPC_VERBOSITY") == nullptr) {
    gpr_set_log_function([](gpr_log_func_args* /*line*/) {});
  }
  return std::make_unique<GrpcNetwork>(std::move(options), ssh);
}

}  // namespace boardbench::transport
