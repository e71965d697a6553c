#include "agent/process/capped_output.h"

#include <algorithm>

namespace boardbench::process {

void CappedOutput::Append(std::string_view bytes) {
  total_ += bytes.size();
  const size_t room = std::min(kKeptBytes - head_.size(), bytes.size());
  head_.append(bytes.substr(0, room));
  tail_.append(bytes.substr(room));
  // Seldom, since the command is being timed meanwhile.
  if (tail_.size() > 2 * kKeptBytes) tail_.erase(0, tail_.size() - kKeptBytes);
}

std::string CappedOutput::Text() const {
  if (!was_cut()) return head_ + tail_;
  const size_t line_end =
      tail_.find_first_of("\r\n", tail_.size() - kKeptBytes);
  return head_.substr(0, head_.find_last_of("\r\n") + 1) +
         tail_.substr(std::min(line_end, tail_.size()));
}

}  // namespace boardbench::process
