// One client, whose requests are read and answered in turn.
#ifndef BOARDBENCH_COORDINATOR_HTTP_CONNECTION_H_
#define BOARDBENCH_COORDINATOR_HTTP_CONNECTION_H_

// Asio 1.74 uses std::exchange without it.
#include <utility>
// The rest follows.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "common/base/clock.h"
#include "coordinator/http/guard.h"
#include "coordinator/http/lane.h"

namespace boardbench::http {

namespace asio = boost::asio;
using Socket =
    asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

// For the server's thread alone.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  // It must lead to one call of Send.
  using OnRequest = std::function<void(const Head&, std::weak_ptr<Connection>)>;

  Connection(Socket socket, size_t most_head_bytes, const Clock& clock,
             OnRequest on_request)
      : socket_(std::move(socket)),
        most_head_bytes_(most_head_bytes),
        clock_(clock),
        on_request_(std::move(on_request)) {}

  void AwaitRequest();
  void Send(std::shared_ptr<const Response> response);
  void Close();

  bool is_open() const { return socket_.is_open(); }
  // Since when it has waited for its client. Absent while it waits for us.
  std::optional<Instant> stalled_since() const { return stalled_since_; }
  // Null unless one is being sent.
  const Response* response() const { return response_.get(); }

 private:
  // Calls `then` once there is more in `received_`.
  void Receive(void (Connection::*then)());
  void Parse();
  void SendPiece(std::string piece);
  void SendMore();
  void Drain();

  Socket socket_;
  const size_t most_head_bytes_;
  const Clock& clock_;
  const OnRequest on_request_;
  std::optional<Instant> stalled_since_;

  std::string received_;
  std::optional<
      boost::beast::http::request_parser<boost::beast::http::empty_body>>
      parser_;
  size_t head_bytes_ = 0;
  bool keep_alive_ = false;
  bool head_only_ = false;

  std::shared_ptr<const Response> response_;
  size_t offset_ = 0;
  std::string piece_;
};

}  // namespace boardbench::http

#endif  // BOARDBENCH_COORDINATOR_HTTP_CONNECTION_H_
