// Finds where a JSON document's values lie, without building them. What it
// skips is checked only for its brackets and quotes.
#ifndef BOARDBENCH_COORDINATOR_RESULTS_JSON_SCANNER_H_
#define BOARDBENCH_COORDINATOR_RESULTS_JSON_SCANNER_H_

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "coordinator/results/json_source.h"

namespace boardbench {

class JsonScanner {
 public:
  explicit JsonScanner(const JsonSource& source) : source_(source) {}

  // Each of these takes the next value, and so must each call of `take`.
  absl::Status Object(
      const std::function<absl::Status(const std::string& key)>& take);
  absl::Status List(const std::function<absl::Status()>& take);
  absl::StatusOr<std::string> Text();
  absl::StatusOr<ByteRange> Skip();

  // Fails unless only white space is left.
  absl::Status End();

  // Of the next byte that is not white space.
  size_t NextOffset();

 private:
  static constexpr int kEnd = -1;

  int Peek() {
    if (next_ == buffer_.size() && !Refill()) return kEnd;
    return static_cast<unsigned char>(buffer_[next_]);
  }
  bool Refill();
  bool Take(char wanted);
  absl::Status Sequence(char open, char close,
                        const std::function<absl::Status()>& take);
  // From after its opening quote. `raw` may be null.
  bool PassText(std::string* raw);
  absl::Status PassBrackets();
  absl::Status Expected(std::string_view what);

  const JsonSource& source_;
  std::string buffer_;
  size_t buffer_offset_ = 0;
  size_t next_ = 0;
  absl::Status reading_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_COORDINATOR_RESULTS_JSON_SCANNER_H_
