// The start and the end of a stream that may be endless.
#ifndef BOARDBENCH_AGENT_PROCESS_CAPPED_OUTPUT_H_
#define BOARDBENCH_AGENT_PROCESS_CAPPED_OUTPUT_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace boardbench::process {

class CappedOutput {
 public:
  // Of each of the two.
  static constexpr size_t kKeptBytes = size_t{1} << 20;

  void Append(std::string_view bytes);

  bool was_cut() const { return total_ > 2 * kKeptBytes; }

  // Lines that the cut went through are left out, since part of a number would
  // read as another number.
  std::string Text() const;

 private:
  std::string head_;
  std::string tail_;
  size_t total_ = 0;
};

}  // namespace boardbench::process

#endif  // BOARDBENCH_AGENT_PROCESS_CAPPED_OUTPUT_H_
