#include "workloads/catalog/outside.h"

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "common/base/text.h"
#include "workloads/catalog/catalog.h"

namespace boardbench::catalog {

absl::Status CheckOutsideName(const std::string& name) {
  constexpr size_t kLongest = 32;
  if (name.empty() || name.size() > kLongest || !absl::ascii_islower(name[0]) ||
      !absl::c_all_of(name, [](char letter) {
        return absl::ascii_islower(letter) || absl::ascii_isdigit(letter) ||
               letter == '_';
      })) {
    return absl::InvalidArgumentError(absl::StrCat(
        "its name must be a small letter, then small letters, digits and '_', "
        "at most ",
        kLongest, " in all"));
  }
  for (const WorkloadSpec& workload : AllWorkloads()) {
    if (absl::c_linear_search(workload.backends, name))
      return absl::InvalidArgumentError("a built-in back end has its name");
  }
  if (const auto near =
          NearestName(name, WorkloadWith(WorkloadRole::kModel).backends)) {
    return absl::InvalidArgumentError(
        absl::StrCat("its name would be taken for a slip for ", *near));
  }
  return absl::OkStatus();
}

}  // namespace boardbench::catalog
