// For formats that have something to say of every result.
#ifndef BOARDBENCH_REPORTS_RENDER_BY_DEVICE_H_
#define BOARDBENCH_REPORTS_RENDER_BY_DEVICE_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "reports/render/formats.h"

namespace boardbench::render {

// While it lasts, borrowing any of the device's rounds fetches nothing.
std::shared_ptr<const model::Rounds::List> BorrowRoundsOf(
    const model::Report& report, size_t device);

// Takes an index into Report::results. It may add nothing.
using AppendResult = std::function<void(size_t result, std::string& out)>;

// Writes, in order, each result that was run. Several devices are worked on at
// once, and a device's rounds are fetched once, if `needs_rounds`. What
// `append` adds must start with `separator`, which is left off the very first.
void WriteByDevice(const model::Report& report, bool needs_rounds,
                   std::string_view separator, const AppendResult& append,
                   const Sink& sink);

}  // namespace boardbench::render

#endif  // BOARDBENCH_REPORTS_RENDER_BY_DEVICE_H_
