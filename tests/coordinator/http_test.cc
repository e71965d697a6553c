#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <memory>
#include <semaphore>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "coordinator/http/server.h"
#include "tests/support/support.h"

namespace boardbench::http {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;
using ::testing::StartsWith;

int StatusFor(const Admission& admission, const std::string& host,
              const std::string& authorization = "") {
  return WhyRefuse(
             admission,
             {.method = "GET", .hosts = {host}, .authorization = authorization})
      .value_or(Refusal{200})
      .status;
}

TEST(GuardTest, WithoutATokenOnlyLoopbackIsOurs) {
  for (const char* host : {"localhost", "LocalHost.:80", "127.0.0.1:7480",
                           "127.1.2.3", "[::1]", "[::1]:9"})
    EXPECT_EQ(StatusFor({}, host), 200) << host;
  for (const char* host :
       {"", "example.com", "localhost.example.com", "127.0.0.1.example.com",
        "localhost:80@example.com", "0.0.0.0", "192.0.2.1", "[::]", "::1"})
    EXPECT_EQ(StatusFor({}, host), 403) << host;
}

TEST(GuardTest, ATokenComesAsBearerOrPasswordAndOpensNoForeignName) {
  const Admission admission{.names = {"lab.test"}, .token = "secret"};
  EXPECT_EQ(StatusFor(admission, "LAB.test:443", "bearer secret"), 200);
  EXPECT_EQ(StatusFor(admission, "192.0.2.1",
                      "Basic " + absl::Base64Escape("ann:secret ")),
            200);
  EXPECT_EQ(StatusFor(admission, "example.com", "Bearer secret"), 403);
  for (const std::string& wrong : std::vector<std::string>{
           "", "Bearer", "Bearer secre", "Bearer secrets", "secret",
           "Basic secret", "Basic " + absl::Base64Escape("secret:")})
    EXPECT_EQ(StatusFor(admission, "localhost", wrong), 401) << wrong;
}

TEST(GuardTest, AnotherSiteMayOnlyLink) {
  Head head{.method = "GET",
            .hosts = {"localhost"},
            .fetch_site = "cross-site",
            .fetch_destination = "document"};
  EXPECT_FALSE(WhyRefuse({}, head));
  head.fetch_destination = "image";
  EXPECT_TRUE(WhyRefuse({}, head));
  head.fetch_site = "same-origin";
  EXPECT_FALSE(WhyRefuse({}, head));
}

TEST(GuardTest, AnAddressIsSplitBeforeItIsDecoded) {
  const Request request =
      ParseTarget("/runs//a%2Fb+c/?q=x+%26%3D%C3%A9&limit=5%&bare").value();
  EXPECT_THAT(request.path, ElementsAre("runs", "a/b+c"));
  EXPECT_THAT(request.query, ElementsAre(Pair("bare", ""), Pair("limit", "5%"),
                                         Pair("q", "x &=é")));
  for (const char* target : {"", "*", "http://localhost/", "/%00", "/?q=%ff"})
    EXPECT_FALSE(ParseTarget(target)) << target;
}

class ServerTest : public ::testing::Test, Handler, Clock {
 protected:
  // More than the kernel's buffers take for a client that does not read.
  static constexpr size_t kLargeBytes = 32 << 20;

  void Start(Server::Options options = {}) {
    options.host = "127.0.0.1";
    server_ = Server::Listen(std::move(options), *this).value();
    thread_ = std::jthread([this](const std::stop_token& stop) {
      server_->Run({}, *this, [&] { return stop.stop_requested(); });
    });
  }

  // The server calls this object, so it must stop before the destructors begin.
  void TearDown() override { thread_ = {}; }

  os::Fd Say(const std::string& bytes) const {
    os::Fd client(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval patience{.tv_sec = 90};
    setsockopt(client.get(), SOL_SOCKET, SO_RCVTIMEO, &patience,
               sizeof patience);
    const sockaddr_in address{.sin_family = AF_INET,
                              .sin_port = htons(server_->port()),
                              .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(client.get(), reinterpret_cast<const sockaddr*>(&address),
                      sizeof address),
              0);
    EXPECT_OK(os::WriteAll(client.get(), bytes, "the socket"));
    return client;
  }

  os::Fd Ask(const std::string& target) const {
    return Say("GET " + target + " HTTP/1.0\r\nHost: localhost\r\n\r\n");
  }

  static void AwaitAnswer(const os::Fd& client) {
    char first = 0;
    EXPECT_EQ(recv(client.get(), &first, 1, MSG_PEEK), 1);
  }

  // Until the server closes the connection.
  static std::string Hear(const os::Fd& client) {
    std::string all;
    std::string piece(1 << 16, '\0');
    ssize_t size = 0;
    while ((size = read(client.get(), piece.data(), piece.size())) > 0)
      all.append(piece, 0, size);
    EXPECT_TRUE(size == 0 || errno == ECONNRESET);
    return all;
  }

  std::atomic<double> now_s_ = 0;
  std::atomic<int> costly_answers_ = 0;
  std::counting_semaphore<> began_{0};
  std::counting_semaphore<> may_end_{0};

 private:
  Instant Now() const override { return After({}, Seconds(now_s_)); }

  bool IsCostly(const Request& request) const override {
    return request.query.contains("costly");
  }

  Reply Answer(const Request& request, Body& body) override {
    if (request.query.contains("throw")) throw std::runtime_error("/my/path");
    if (IsCostly(request)) {
      ++costly_answers_;
      began_.release();
      may_end_.acquire();
    }
    if (request.query.contains("large"))
      body.Append(std::string(kLargeBytes, 'x'));
    body.Append(absl::StrCat("nice ", getpriority(PRIO_PROCESS, gettid())));
    return {.download = request.Param("name"),
            .location = request.Param("name")};
  }

  std::unique_ptr<Server> server_;
  std::jthread thread_;
};

TEST_F(ServerTest, AnswersRequestsOfOneConnectionInTurn) {
  Start();
  EXPECT_THAT(
      Hear(Say("HEAD /?large HTTP/1.1\r\nHost: localhost\r\n\r\n"
               "GET /?throw HTTP/1.1\r\nHost: localhost\r\n\r\n"
               "GET /?name=a%22%0D%0AX:1 HTTP/1.0\r\nHost: localhost\r\n\r\n")),
      AllOf(HasSubstr("Content-Length: 335544"),
            HasSubstr("\r\n\r\nHTTP/1.1 500"), Not(HasSubstr("/my/path")),
            HasSubstr("filename=\"a___X_1\""), Not(HasSubstr("\nX:1"))));
}

TEST_F(ServerTest, RefusesWhatIsPastItsLimits) {
  Start();
  std::string lines;
  while (lines.size() <= Limits().head_bytes) lines += "A: 1234567890a\r\n";
  const std::string get = "GET / HTTP/1.1\r\nHost: localhost\r\n";
  const std::pair<std::string, std::string> requests[] = {
      {get + lines, "431"},
      {"GET /" + std::string(Limits().head_bytes, 'a'), "431"},
      {get + "Content-Length: 5\r\n\r\n", "413"},
      {get + "Content-Length: 5000000000\r\n\r\n", "413"},
      {get + "Transfer-Encoding: chunked\r\n\r\n", "413"},
      {get + "Host: example.com\r\nConnection: close\r\n\r\n", "400"},
      {"DELETE / HTTP/1.0\r\nHost: localhost\r\n\r\n", "405"},
      {"\x16\x03\x01", "400"}};
  for (const auto& [request, status] : requests) {
    EXPECT_THAT(Hear(Say(request)), StartsWith("HTTP/1.1 " + status))
        << request.substr(0, 80);
  }
}

TEST_F(ServerTest, SlowClientsHoldUpNobodyAndAreDropped) {
  Start({.limits = {.connections = 8}});
  std::vector<os::Fd> slow(20);
  for (os::Fd& client : slow) client = Say("GET / HTTP/1.1\r\nHo");
  const os::Fd deaf = Ask("/?large");
  AwaitAnswer(deaf);
  EXPECT_THAT(Hear(Ask("/")), StartsWith("HTTP/1.1 200"));
  EXPECT_EQ(Hear(slow.front()), "");
  now_s_ = Limits().patience.count() + 1;
  EXPECT_EQ(Hear(slow.back()), "");
}

TEST_F(ServerTest, AStalledDownloadGivesItsRoomToANewOne) {
  Start({.limits = {.spooled_bytes = kLargeBytes / 2}});
  const os::Fd deaf = Ask("/?large");
  AwaitAnswer(deaf);
  const os::Fd eager = Ask("/?large");
  AwaitAnswer(eager);
  // It takes a connection more to have the limits enforced at once.
  Hear(Ask("/"));
  EXPECT_GT(Hear(eager).size(), kLargeBytes);
  EXPECT_LT(Hear(deaf).size(), kLargeBytes);
}

TEST_F(ServerTest, CostlyRequestsShareAnAnswerAndHoldUpNoOthers) {
  Start({.limits = {.waiting_costly = 1}});
  std::vector<os::Fd> clients;
  clients.push_back(Ask("/?costly"));
  began_.acquire();
  while (clients.size() < 10) clients.push_back(Ask("/?costly"));
  EXPECT_THAT(Hear(Ask("/")), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(Hear(Ask("/other?costly")), StartsWith("HTTP/1.1 503"));
  may_end_.release(10);
  for (const os::Fd& client : clients)
    EXPECT_THAT(Hear(client), StartsWith("HTTP/1.1 200"));
  EXPECT_EQ(costly_answers_, 2);
}

TEST_F(ServerTest, YieldsOnlyWhileItShould) {
  std::atomic<bool> measuring = true;
  Start({.should_yield = [&] { return measuring.load(); }});
  for (int i = 0; i < 4; ++i) EXPECT_THAT(Hear(Ask("/")), EndsWith("nice 19"));
  measuring = false;
  EXPECT_THAT(Hear(Ask("/")),
              EndsWith(absl::StrCat("nice ", getpriority(PRIO_PROCESS, 0))));
}

}  // namespace
}  // namespace boardbench::http
