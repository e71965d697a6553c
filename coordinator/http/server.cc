#include "coordinator/http/server.h"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "coordinator/http/connection.h"
#include "coordinator/http/lane.h"

namespace boardbench::http {
namespace {

using asio::ip::tcp;

class AsioServer final : public Server {
 public:
  AsioServer(Options options, const Clock& clock)
      : options_(std::move(options)), clock_(clock) {}

  // Throws, as Asio does.
  void Bind() {
    const std::string host(
        absl::StripSuffix(absl::StripPrefix(options_.host, "["), "]"));
    endpoint_ = *tcp::resolver(events_)
                     .resolve(host, absl::StrCat(options_.port),
                              tcp::resolver::numeric_service)
                     .begin();
    acceptor_.open(endpoint_.protocol());
    KeepFromChildren(acceptor_.native_handle());
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    acceptor_.bind(endpoint_);
    acceptor_.listen();
    endpoint_ = acceptor_.local_endpoint();
  }

  int port() const override { return endpoint_.port(); }
  bool is_loopback() const override {
    return endpoint_.address().is_loopback();
  }

  void Run(const Admission& admission, Handler& handler,
           const std::function<bool()>& stop) override {
    const Limits& limits = options_.limits;
    constexpr size_t kQuickThreads = 2;
    Lane quick(handler, kQuickThreads, limits.waiting, options_.should_yield);
    Lane costly(handler, 1, limits.waiting_costly, options_.should_yield);
    on_request_ = [&](const Head& head, const std::weak_ptr<Connection>& from) {
      std::optional<Refusal> refusal = WhyRefuse(admission, head);
      const std::optional<Request> request = ParseTarget(head.target);
      if (!refusal && !request)
        refusal = {400, "An address must be a path in percent-encoded UTF-8."};
      if (!refusal && !(handler.IsCostly(*request) ? costly : quick)
                           .Join(*request, DeliveryTo(from)))
        refusal = {503, "Too many requests are waiting; try again shortly."};
      if (refusal)
        from.lock()->Send(PlainResponse(refusal->status, refusal->why));
    };
    const auto busy = asio::make_work_guard(events_);
    while (!stop()) {
      if (!accepting_) Accept();
      events_.run_for(std::chrono::milliseconds(200));
      EnforceLimits();
    }
    acceptor_.close();
    for (const auto& connection : connections_) connection->Close();
  }

 private:
  // Such as ssh, for a tunnel.
  static void KeepFromChildren(int fd) { fcntl(fd, F_SETFD, FD_CLOEXEC); }

  void Accept() {
    accepting_ = true;
    acceptor_.async_accept(
        [this](const boost::system::error_code& fault, Socket socket) {
          // If it lacks descriptors, trying again at once would spin.
          accepting_ = false;
          if (fault) return;
          KeepFromChildren(socket.native_handle());
          boost::system::error_code ignored;
          socket.set_option(tcp::no_delay(true), ignored);
          connections_
              .emplace_front(std::make_shared<Connection>(
                  std::move(socket), options_.limits.head_bytes, clock_,
                  on_request_))
              ->AwaitRequest();
          EnforceLimits();
          Accept();
        });
  }

  Lane::Deliver DeliveryTo(const std::weak_ptr<Connection>& client) {
    return [this, client](const std::shared_ptr<const Response>& response) {
      asio::post(events_, [client, response] {
        if (const auto connection = client.lock()) connection->Send(response);
      });
    };
  }

  // The latest to have made progress are kept.
  void EnforceLimits() {
    const Limits& limits = options_.limits;
    const Instant now = clock_.Now();
    const auto stall = [now](const std::shared_ptr<Connection>& connection) {
      return now - connection->stalled_since().value_or(now);
    };
    std::ranges::stable_sort(connections_, {}, stall);
    std::set<const Response*> spooled;
    size_t spooled_bytes = 0;
    size_t open = 0;
    for (const std::shared_ptr<Connection>& connection : connections_) {
      if (!connection->is_open()) continue;
      const Response* response = connection->response();
      const size_t bytes = response != nullptr && !spooled.contains(response)
                               ? response->body.bytes_on_disk()
                               : 0;
      if (open == limits.connections || stall(connection) > limits.patience ||
          (bytes > 0 && spooled_bytes > limits.spooled_bytes)) {
        connection->Close();
        continue;
      }
      ++open;
      if (bytes > 0) spooled.insert(response);
      spooled_bytes += bytes;
    }
    std::erase_if(connections_,
                  [](const auto& one) { return !one->is_open(); });
  }

  const Options options_;
  const Clock& clock_;
  asio::io_context events_;
  asio::basic_socket_acceptor<tcp, asio::io_context::executor_type> acceptor_{
      events_};
  tcp::endpoint endpoint_;
  bool accepting_ = false;
  Connection::OnRequest on_request_;
  std::deque<std::shared_ptr<Connection>> connections_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Listen(Options options,
                                                       const Clock& clock) {
  const std::string address = absl::StrCat(options.host, ":", options.port);
  auto server = std::make_unique<AsioServer>(std::move(options), clock);
  try {
    server->Bind();
  } catch (const boost::system::system_error& error) {
    return absl::UnavailableError(absl::StrCat("cannot listen on ", address,
                                               ": ", error.code().message()));
  }
  return server;
}

}  // namespace boardbench::http
