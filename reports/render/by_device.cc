#include "reports/render/by_device.h"

#include <atomic>
#include <memory>
#include <utility>

#include "reports/analysis/measure/in_order.h"

namespace boardbench::render {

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
        std::shared_ptr<const model::Rounds::List> loan;
        for (size_t i = 0; i < report.cases.size(); ++i) {
          const size_t index = report.IndexOf(device, i);
          const model::Result& result = report.results[index];
          if (needs_rounds && loan == nullptr && !result.rounds.empty()) {
            loan = result.rounds.Borrow();
          }
          if (!result.not_run) append(index, text);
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
