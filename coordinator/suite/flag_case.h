// The one case of a suite that the command line gives.
#ifndef BOARDBENCH_COORDINATOR_SUITE_FLAG_CASE_H_
#define BOARDBENCH_COORDINATOR_SUITE_FLAG_CASE_H_

#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "coordinator/config/toml_file.h"
#include "coordinator/suite/suite.h"

namespace boardbench::suite {

// An error names the flag that gave the key.
class FlagCase {
 public:
  // `origin` stands in errors for what no flag gave.
  FlagCase(const std::string& workload, const std::string& origin);
  FlagCase(const FlagCase&) = delete;

  // Does nothing if the case has that key.
  template <typename Value>
  void Add(const std::string& key, Value value, const std::string& flag) {
    table_.insert(key, std::move(value));
    file_.Attribute(flag);
  }

  // Each is the KEY=VALUE of a --set. A value is text unless it is written as
  // TOML, so that timeout=1h needs no quotes.
  absl::Status Set(const std::vector<std::string>& entries);

  // Null if the case has no such key.
  toml::node* Find(const std::string& key) { return table_.get(key); }
  // Says that `flag` gave what was put into such a node.
  void Attribute(const std::string& flag) { file_.Attribute(flag); }

  // Its text is a suite file that does the same.
  absl::StatusOr<Suite> Finish(const std::string& name,
                               const os::Path& directory);

 private:
  struct Setting {
    std::string entry;
    // Where its value is.
    const toml::table* table;
    std::string key;
  };

  absl::Status SetOne(const std::string& entry);
  std::string LiteralOf(const Setting& setting) const;

  config::TomlFile file_;
  toml::table& table_;
  std::vector<Setting> settings_;
};

}  // namespace boardbench::suite

#endif  // BOARDBENCH_COORDINATOR_SUITE_FLAG_CASE_H_
