// Where each view of a served lab is. Any name may be given: it is encoded.
#ifndef BOARDBENCH_REPORTS_RENDER_WEB_ADDRESSES_H_
#define BOARDBENCH_REPORTS_RENDER_WEB_ADDRESSES_H_

#include <string>
#include <utility>
#include <vector>

namespace boardbench::web {

// Those without a value are left out.
using Parameters = std::vector<std::pair<std::string, std::string>>;

// In letters, digits, "-._" and "%".
std::string Encoded(const std::string& name);

// `path` is encoded already.
std::string Address(std::string path, const Parameters& parameters);

std::string RunAddress(const std::string& id,
                       const Parameters& parameters = {});
// Without a device, on all.
std::string CaseAddress(const std::string& case_id,
                        const std::string& device = "");
std::string CompareAddress(const std::string& old_id, const std::string& new_id,
                           const std::string& fail_above = "");

}  // namespace boardbench::web

#endif  // BOARDBENCH_REPORTS_RENDER_WEB_ADDRESSES_H_
