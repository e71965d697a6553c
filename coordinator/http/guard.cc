#include "coordinator/http/guard.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <utility>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"
#include "common/pki/sha256.h"

namespace boardbench::http {
namespace {

using Halves = std::pair<absl::string_view, absl::string_view>;

Halves SplitAt(absl::string_view text, char mark) {
  return absl::StrSplit(text, absl::MaxSplits(mark, 1));
}

// Absent if it is a name.
std::optional<bool> IsLoopbackAddress(const std::string& host) {
  if (in_addr v4{}; inet_pton(AF_INET, host.c_str(), &v4) == 1)
    return ntohl(v4.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  if (in6_addr v6{};
      host.starts_with('[') && host.ends_with(']') &&
      inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &v6) == 1)
    return IN6_IS_ADDR_LOOPBACK(&v6) != 0;
  return std::nullopt;
}

// A page elsewhere can point its own name at us, but not an address. The port
// may be any, as through a tunnel.
bool IsOurs(const Admission& admission, absl::string_view authority) {
  const size_t colon = authority.find_last_not_of("0123456789");
  if (colon != absl::string_view::npos && authority[colon] == ':')
    authority = authority.substr(0, colon);
  const std::string host(absl::StripSuffix(authority, "."));
  if (const std::optional<bool> loopback = IsLoopbackAddress(host))
    return *loopback || !admission.token.empty();
  return absl::EqualsIgnoreCase(host, "localhost") ||
         absl::c_any_of(admission.names, [&](const std::string& name) {
           return absl::EqualsIgnoreCase(name, host);
         });
}

// A browser sends it as the password. Unlike a cookie, that goes to no other
// port, and unlike a query it is in no log or shared address.
std::string TokenIn(const std::string& authorization) {
  const auto [scheme, rest] = SplitAt(authorization, ' ');
  const absl::string_view value = absl::StripAsciiWhitespace(rest);
  if (absl::EqualsIgnoreCase(scheme, "Bearer")) return std::string(value);
  std::string login;
  if (!absl::EqualsIgnoreCase(scheme, "Basic") ||
      !absl::Base64Unescape(value, &login))
    return "";
  return std::string(absl::StripAsciiWhitespace(SplitAt(login, ':').second));
}

std::optional<std::string> Decoded(absl::string_view encoded) {
  std::string text;
  for (size_t i = 0; i < encoded.size(); ++i) {
    const absl::string_view digits = encoded.substr(i + 1, 2);
    // People type "5%" into the address bar, and browsers leave it so.
    if (encoded[i] == '%' && digits.size() == 2 &&
        absl::c_all_of(digits, absl::ascii_isxdigit)) {
      text += absl::HexStringToBytes(digits);
      i += digits.size();
    } else {
      text += encoded[i];
    }
  }
  if (absl::StrContains(text, '\0') || ValidUtf8(text) != text)
    return std::nullopt;
  return text;
}

}  // namespace

std::optional<Refusal> WhyRefuse(const Admission& admission, const Head& head) {
  if (head.hosts.size() != 1)
    return Refusal{400, "A request needs exactly one Host."};
  if (!IsOurs(admission, head.hosts.front())) {
    return Refusal{403,
                   "This server does not answer to that name. If the name is "
                   "yours, give it to `boardbench serve --host NAME`."};
  }
  // Its visitors would pass for this machine's users.
  if (head.forwarded && admission.token.empty()) {
    return Refusal{403,
                   "Behind a proxy, this server needs its token: start it with "
                   "`boardbench serve --host NAME`."};
  }
  if (head.from_stranger && admission.token.empty()) {
    return Refusal{403,
                   "Without a token, this server answers only the user who "
                   "started it. For others, start it with `boardbench serve "
                   "--require-token`."};
  }
  // Digests, so that the time of the comparison tells nothing of the token.
  if (!admission.token.empty() && pki::Sha256Of(TokenIn(head.authorization)) !=
                                      pki::Sha256Of(admission.token)) {
    return Refusal{401,
                   "This needs the token that `boardbench serve` made: as the "
                   "password with any user name, or as a Bearer token."};
  }
  if (head.method != "GET" && head.method != "HEAD")
    return Refusal{405, "This server changes nothing: use GET or HEAD."};
  if (head.has_body) return Refusal{413, "A request may have no body."};
  if (head.fetch_site.ends_with("-site") &&
      head.fetch_destination != "document")
    return Refusal{403, "Other sites may only link to this one."};
  return std::nullopt;
}

std::optional<Request> ParseTarget(std::string_view target) {
  if (!target.starts_with('/')) return std::nullopt;
  const auto [path, query] = SplitAt(AbslView(target), '?');
  Request request;
  for (const auto part : absl::StrSplit(path, '/', absl::SkipEmpty())) {
    std::optional<std::string> text = Decoded(part);
    if (!text) return std::nullopt;
    request.path.push_back(*std::move(text));
  }
  const std::string spaced = absl::StrReplaceAll(query, {{"+", " "}});
  for (const auto pair : absl::StrSplit(spaced, '&', absl::SkipEmpty())) {
    const Halves halves = SplitAt(pair, '=');
    const std::optional<std::string> name = Decoded(halves.first);
    std::optional<std::string> value = Decoded(halves.second);
    if (!name || !value) return std::nullopt;
    request.query[*name] = *std::move(value);
  }
  return request;
}

}  // namespace boardbench::http
