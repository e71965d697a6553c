// A TOML file that a person wrote, and errors that point into it.
#ifndef BOARDBENCH_COORDINATOR_CONFIG_TOML_FILE_H_
#define BOARDBENCH_COORDINATOR_CONFIG_TOML_FILE_H_

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/status_macros.h"

namespace boardbench {

inline constexpr size_t kMaxTomlBytes = size_t{4} << 20;
inline constexpr size_t kMaxTomlDepth = 32;

// Every error is InvalidArgument and starts with "FILE:LINE: ".
class TomlFile {
 public:
  static absl::StatusOr<TomlFile> Parse(std::string_view bytes,
                                        const std::string& name);

  const toml::table& root() const { return root_; }
  // As UTF-8 with "\n" line ends.
  const std::string& text() const { return text_; }

  // "FILE:LINE".
  std::string Locate(const toml::node& node) const;
  absl::Status Error(const toml::node& node, absl::string_view message) const;

  // `place` finishes the sentence `unknown key "x" ...`.
  absl::Status CheckKeys(const toml::table& table,
                         const std::vector<std::string>& valid,
                         const std::string& place) const;

  absl::StatusOr<std::string> Text(const toml::node& node,
                                   const std::string& key) const;

  // The tables written as [[key]]; none if the key is absent.
  absl::StatusOr<std::vector<const toml::table*>> Tables(
      const std::string& key) const;

  // The items of a list, or the node itself.
  static std::vector<const toml::node*> Items(const toml::node& node);

  // `text` as a TOML string.
  static std::string Quote(const std::string& text);

 private:
  std::string name_;
  std::string text_;
  toml::table root_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_CONFIG_TOML_FILE_H_
