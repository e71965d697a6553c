#include "common/rpc/address.h"

#include <string_view>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace boardbench::rpc {
namespace {

bool IsHost(std::string_view host) {
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const std::string_view punctuation = bracketed ? ":.%-_" : ".-_";
  return !host.empty() && absl::c_all_of(host, [&](char c) {
    return absl::ascii_isalnum(c) || absl::c_linear_search(punctuation, c);
  });
}

}  // namespace

absl::StatusOr<HostPort> ParseHostPort(const std::string& address) {
  const size_t colon = address.rfind(':');
  HostPort parsed{.host = address.substr(0, colon)};
  const std::string port =
      colon == std::string::npos ? "" : address.substr(colon + 1);
  if (!IsHost(parsed.host) || !absl::c_all_of(port, absl::ascii_isdigit) ||
      !absl::SimpleAtoi(port, &parsed.port) || parsed.port > 65535) {
    return absl::InvalidArgumentError(absl::StrCat(
        "\"", address,
        "\" is not an address: write HOST:PORT with a port up to 65535, such "
        "as nano-1.lab:7070 or [fd00::1]:7070"));
  }
  return parsed;
}

}  // namespace boardbench::rpc
