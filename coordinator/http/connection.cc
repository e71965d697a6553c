#include "coordinator/http/connection.h"

#include <unistd.h>

#include <algorithm>
#include <boost/asio/write.hpp>
#include <boost/beast/http/status.hpp>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "coordinator/http/peer_user.h"

namespace boardbench::http {
namespace {

namespace beast = boost::beast::http;
using Fault = boost::system::error_code;

Head HeadOf(const beast::request_parser<beast::empty_body>& parser,
            Socket& socket) {
  const auto& request = parser.get();
  Head head{.method = std::string(request.method_string()),
            .target = std::string(request.target()),
            .has_body = !parser.is_done(),
            .authorization = std::string(request[beast::field::authorization]),
            .fetch_site = std::string(request["Sec-Fetch-Site"]),
            .fetch_destination = std::string(request["Sec-Fetch-Dest"])};
  for (const auto& field : request) {
    if (field.name() == beast::field::host)
      head.hosts.emplace_back(field.value());
  }
  for (const char* name :
       {"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host",
        "X-Forwarded-Proto", "X-Real-IP"})
    head.forwarded |= request.count(name) > 0;
  const std::optional<uid_t> user = PeerUser(socket.native_handle());
  head.from_stranger = !user || (*user != 0 && *user != geteuid());
  return head;
}

std::string Attachment(std::string name) {
  std::ranges::replace_if(
      name,
      [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '-'; },
      '_');
  return absl::StrCat("attachment; filename=\"", name, "\"");
}

std::string HeadText(const Response& response, bool keep_alive) {
  const Reply& reply = response.reply;
  std::string text = absl::StrCat(
      "HTTP/1.1 ", reply.status, " ",
      std::string(beast::obsolete_reason(beast::int_to_status(reply.status))),
      "\r\n");
  const auto add = [&](const char* name, const std::string& value) {
    absl::StrAppend(&text, name, ": ", Printable(value), "\r\n");
  };
  add("Content-Type", reply.content_type);
  add("Content-Length", absl::StrCat(response.body.size()));
  add("Content-Security-Policy",
      absl::StrCat(
          "default-src 'none'; base-uri 'none'; frame-ancestors 'none'",
          reply.allow.empty() ? "" : "; ", reply.allow));
  add("X-Content-Type-Options", "nosniff");
  add("Cross-Origin-Resource-Policy", "same-origin");
  add("Referrer-Policy", "no-referrer");
  add("Cache-Control", "no-store");
  add("Connection", keep_alive ? "keep-alive" : "close");
  if (!reply.download.empty())
    add("Content-Disposition", Attachment(reply.download));
  if (!reply.location.empty()) add("Location", reply.location);
  if (reply.status == 401)
    add("WWW-Authenticate", "Basic realm=\"boardbench\"");
  if (reply.status == 405) add("Allow", "GET, HEAD");
  if (reply.status == 503) add("Retry-After", "10");
  return text + "\r\n";
}

}  // namespace

void Connection::AwaitRequest() {
  stalled_since_ = clock_.Now();
  parser_.emplace().header_limit(static_cast<uint32_t>(most_head_bytes_));
  head_bytes_ = 0;
  keep_alive_ = head_only_ = false;
  received_.empty() ? Receive(&Connection::Parse) : Parse();
}

void Connection::Receive(void (Connection::*then)()) {
  constexpr size_t kAtOnce = 4096;
  piece_ = std::string(kAtOnce, '\0');
  socket_.async_read_some(
      asio::buffer(piece_),
      [self = shared_from_this(), then](const Fault& fault, size_t size) {
        if (fault) return self->Close();
        self->received_.append(self->piece_, 0, size);
        (*self.*then)();
      });
}

void Connection::Parse() {
  Fault fault;
  const size_t used = parser_->put(asio::buffer(received_), fault);
  received_.erase(0, used);
  // The parser's own limit forgets the lines that it has already taken.
  head_bytes_ += used;
  if (head_bytes_ + (fault ? received_.size() : 0) >= most_head_bytes_) {
    Send(PlainResponse(
        431, absl::StrCat("A request's address and headers may have ",
                          FormatBytes(static_cast<double>(most_head_bytes_)),
                          " in all.")));
  } else if (fault == beast::error::need_more) {
    Receive(&Connection::Parse);
  } else if (fault == beast::error::body_limit) {
    Send(PlainResponse(413, "A request may have no body."));
  } else if (fault) {
    Send(PlainResponse(400, "This server speaks plain HTTP/1.1."));
  } else {
    const Head head = HeadOf(*parser_, socket_);
    keep_alive_ = parser_->keep_alive() && !head.has_body;
    head_only_ = head.method == "HEAD";
    stalled_since_.reset();
    on_request_(head, weak_from_this());
  }
}

void Connection::Send(std::shared_ptr<const Response> response) {
  if (!is_open()) return;
  response_ = std::move(response);
  offset_ = head_only_ ? response_->body.size() : 0;
  SendPiece(HeadText(*response_, keep_alive_));
}

void Connection::SendPiece(std::string piece) {
  stalled_since_ = clock_.Now();
  piece_ = std::move(piece);
  asio::async_write(socket_, asio::buffer(piece_),
                    [self = shared_from_this()](const Fault& fault, size_t) {
                      fault ? self->Close() : self->SendMore();
                    });
}

void Connection::SendMore() {
  if (!is_open()) return;
  if (offset_ < response_->body.size()) {
    std::string piece = response_->body.Read(offset_).value_or("");
    offset_ += piece.size();
    return piece.empty() ? Close() : SendPiece(std::move(piece));
  }
  response_.reset();
  if (keep_alive_) return AwaitRequest();
  Fault ignored;
  socket_.shutdown(Socket::shutdown_send, ignored);
  head_bytes_ = 0;
  Drain();
}

// Closing with bytes unread resets the connection, and can take the answer away
// from the client.
void Connection::Drain() {
  constexpr size_t kMostDrained = 1 << 20;
  head_bytes_ += std::exchange(received_, {}).size();
  head_bytes_ > kMostDrained ? Close() : Receive(&Connection::Drain);
}

void Connection::Close() {
  Fault ignored;
  socket_.close(ignored);
  response_.reset();
}

}  // namespace boardbench::http
