#include "reports/render/by_device.h"

#include <atomic>
#include <memory>
#include <utility>

#include "reports/analysis/measure/in_order.h"

namespace boardbench::render {

std::shared_ptr<const model::Rounds::List> BorrowRoundsOf(
    const model::Report& report, size_t device) {
  for (size_t i = 0; i < report.cases.size(); ++i) {
    const model::Rounds& rounds =
        report.results[report.IndexOf(device, i)].rounds;
    if (!rounds.empty()) return rounds.Borrow();
  }
  return nullptr;
}

void WriteByDevice(const model::Report& report, bool needs_rounds,
                   std::string_view separator, const AppendResult& append,
                   const Sink& sink) {
  size_t skipped = separator.size();
  // Devices are alike, and a text that grows to megabytes is copied many times.
  std::atomic<size_t> last_size = 0;
  measure::InOrder(
      report.devices.size(),
      [&](size_t device) {
        std::string text;
        text.reserve(last_size + last_size / 4);
        const auto loan =
            needs_rounds ? BorrowRoundsOf(report, device) : nullptr;
        for (size_t i = 0; i < report.cases.size(); ++i) {
          const size_t index = report.IndexOf(device, i);
          if (!report.results[index].not_run) append(index, text);
        }
        last_size = text.size();
        return text;
      },
      [&](std::string_view text) {
        if (!text.empty()) sink(text.substr(std::exchange(skipped, 0)));
        return true;
      });
}

}  // namespace boardbench::render
