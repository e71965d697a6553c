// Decides from its head alone whether a request is let in.
#ifndef BOARDBENCH_COORDINATOR_HTTP_GUARD_H_
#define BOARDBENCH_COORDINATOR_HTTP_GUARD_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/http/handler.h"

namespace boardbench::http {

struct Admission {
  // What a `Host` may be, beside localhost and loopback addresses.
  std::vector<std::string> names;
  // If there is one, every request needs it, and `Host` may be any address.
  std::string token;
};

// As the client sent them.
struct Head {
  std::string method;
  std::string target;
  bool has_body = false;
  std::vector<std::string> hosts;
  std::string authorization;
  // A proxy says that it passed this on.
  bool forwarded = false;
  // Not the client's word: its socket is neither this user's nor root's.
  bool from_stranger = false;
  // Sec-Fetch-Site and Sec-Fetch-Dest.
  std::string fetch_site;
  std::string fetch_destination;
};

struct Refusal {
  int status = 0;
  std::string why;
};

std::optional<Refusal> WhyRefuse(const Admission& admission, const Head& head);

// Absent unless it is a path, with any query, in percent-encoded UTF-8.
std::optional<Request> ParseTarget(std::string_view target);

}  // namespace boardbench::http

#endif  // BOARDBENCH_COORDINATOR_HTTP_GUARD_H_
