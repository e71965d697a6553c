// Brings ssh's questions to the terminal, one at a time.
//
// Each ssh runs without a terminal, and starts boardbench again as its
// SSH_ASKPASS, which relays the question to the boardbench that started ssh.
#ifndef BOARDBENCH_COORDINATOR_SSH_ASKPASS_H_
#define BOARDBENCH_COORDINATOR_SSH_ASKPASS_H_

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>
#include "absl/status/statusor.h"
#include "coordinator/console/terminal.h"
#include "coordinator/ssh/private_listener.h"

namespace boardbench::ssh {

class Askpass {
 public:
  static absl::StatusOr<std::unique_ptr<Askpass>> Start(
      console::Terminal& terminal);

  // NAME=VALUE settings for one ssh. Thread-safe.
  std::vector<std::string> Environment() const;

 private:
  // A secret is asked for once, unless the ssh that got it asks again.
  struct Secret {
    std::string text;
    std::set<std::string> given_to;
  };

  explicit Askpass(console::Terminal& terminal) : terminal_(terminal) {}
  std::optional<std::string> Answer(const std::string& asker,
                                    const std::string& question);

  console::Terminal& terminal_;
  os::Path program_;
  // By question.
  std::map<std::string, Secret> secrets_;
  std::unique_ptr<PrivateListener> listener_;
};

// If ssh started this process to ask something: does so, and returns the code
// to exit with.
std::optional<int> RelayQuestionFromSsh(int argc, char** argv);

}  // namespace boardbench::ssh

#endif  // BOARDBENCH_COORDINATOR_SSH_ASKPASS_H_
