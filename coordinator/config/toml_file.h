// A TOML document that a person wrote or gave as flags, and errors that point
// into it.
#ifndef BOARDBENCH_COORDINATOR_CONFIG_TOML_FILE_H_
#define BOARDBENCH_COORDINATOR_CONFIG_TOML_FILE_H_

#include <toml++/toml.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "common/base/status_macros.h"

namespace boardbench::config {

inline constexpr size_t kMaxTomlBytes = size_t{4} << 20;
inline constexpr size_t kMaxTomlDepth = 32;

// Every error is InvalidArgument and starts with "FILE:LINE: ", or the flag.
class TomlFile {
 public:
  using Digits = std::map<toml::source_position, std::string>;

  static absl::StatusOr<TomlFile> Parse(std::string_view bytes,
                                        const std::string& name);

  // Says that `flag` gave all that was added to the root since the last call.
  // `parsed` is what that was moved from.
  void Attribute(const std::string& flag, const TomlFile* parsed = nullptr);

  const toml::table& root() const { return root_; }
  toml::table& root() { return root_; }
  // As UTF-8 with "\n" line ends.
  const std::string& text() const { return text_; }

  // "FILE:LINE", or the flag.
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

  // TOML tables keep no order.
  bool IsWrittenBefore(const toml::node& a, const toml::node& b) const;
  using Entry = std::pair<std::string, const toml::node*>;
  std::vector<Entry> EntriesAsWritten(const toml::table& table) const;

  // A number in plain digits that a double would not give back, such as 3.10.
  std::optional<std::string> LostDigits(const toml::node& node) const;

  // As TOML, on one line.
  std::string Literal(const toml::node& node) const;
  // "KEY = VALUE" for each entry.
  std::vector<std::string> Assignments(const toml::table& table) const;

  // The items of a list, or the node itself.
  static std::vector<const toml::node*> Items(const toml::node& node);

  // `text` as a TOML string.
  static std::string Quote(const std::string& text);

 private:
  // 0 for a file.
  size_t OriginOf(const toml::node& node) const;

  std::string name_;
  std::string text_;
  toml::table root_;
  std::vector<std::string> flags_;
  // Indexes into `flags_`.
  std::map<const toml::node*, size_t> origins_;
  // Decimals that end in 0, by where they start: in the file, or in each flag.
  std::vector<Digits> padded_;
};

// Moves `place` past `text`. toml++ counts columns in characters.
void Advance(std::string_view text, toml::source_position& place);

}  // namespace boardbench::config

#endif  // BOARDBENCH_COORDINATOR_CONFIG_TOML_FILE_H_
