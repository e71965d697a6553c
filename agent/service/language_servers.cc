#include "agent/service/language_servers.h"

#include <unistd.h>

#include <cstdlib>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "common/os/files.h"
#include "workloads/llm/servers.h"

namespace boardbench::service {
namespace {

bool IsInstalled(const llm::ServerProgram& server) {
  const char* named = std::getenv(server.variable);
  const std::string name =
      named != nullptr && *named != '\0' ? named : server.program;
  if (absl::StrContains(name, '/')) return access(name.c_str(), X_OK) == 0;
  const char* path = std::getenv("PATH");
  for (const auto folder :
       absl::StrSplit(path != nullptr ? path : "/bin:/usr/bin", ':')) {
    if (access((os::Path(std::string(folder)) / name).c_str(), X_OK) == 0)
      return true;
  }
  return false;
}

}  // namespace

void ListLanguageServers(v1::DeviceFacts& facts) {
  for (const llm::ServerProgram& server : llm::kServerPrograms) {
    if (IsInstalled(server))
      (*facts.mutable_runtimes())[server.program] = "installed";
  }
}

}  // namespace boardbench::service
