// Puts marks in place of secrets, and keeps their values.
#ifndef BOARDBENCH_COORDINATOR_SUITE_CONCEALER_H_
#define BOARDBENCH_COORDINATOR_SUITE_CONCEALER_H_

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/secrets.h"
#include "common/os/files.h"
#include "workloads/command/secret_finder.h"

namespace boardbench::suite {

// One value has one mark. A value that names a file in `directory` is no
// secret: it says where one is.
class Concealer {
 public:
  Concealer(os::Path directory, const Secrets& known);

  // A value with `{NAME}` of one of these refers to its secret.
  void NoteParam(const std::string& name) { params_.insert(name); }

  // Such values stay as they are.
  void NoteNotSecret(const std::string& name) {
    cleared_.insert(command::Shouted(name));
  }

  // A case sweeps the values of this name. Each is then marked by two
  // digits of its digest, not by its place, so that it keeps its case when they
  // move.
  void NoteSwept(const std::string& name) { swept_.insert(name); }
  // By name: how many values beside the first it has had so far.
  const std::map<std::string, int>& repeats() const { return last_numbers_; }

  std::string InText(std::string_view text);
  std::string InVariable(const std::string& name, std::string_view value);
  // Call after the others, which may show that a parameter is a secret.
  std::string InParam(const std::string& name, std::string_view value);
  std::vector<std::string> InArguments(const std::vector<std::string>& words);

  // Wherever else a secret stands that is too long to be there by chance.
  std::string WhereverKnown(const std::string& text) const;

  const Secrets& secrets() const { return secrets_; }

 private:
  std::string Replace(std::string_view text,
                      const std::vector<command::FoundSecret>& found);
  bool RefersToParam(const std::string& value, const std::string& name);
  bool NamesFile(const std::string& value) const;
  const std::string& MarkOf(const std::string& value, const std::string& name);

  os::Path directory_;
  Secrets secrets_;
  std::map<std::string, std::string> marks_by_value_;
  std::map<std::string, int> last_numbers_;
  std::set<std::string> cleared_;
  std::set<std::string> swept_;
  std::set<std::string> params_ = {"arch"};
  // With the name of the secret that each stands for.
  std::map<std::string, std::string> secret_params_;
};

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_CONCEALER_H_
