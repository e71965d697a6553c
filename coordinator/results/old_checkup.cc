#include "coordinator/results/old_checkup.h"

#include <cstdint>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

namespace boardbench {

void RecoverCheckup(const std::string& what, v1::Checkup& checkup,
                    v1::JobFinished& finished) {
  std::string part;
  const auto between = [&](const char* start, const char* end) {
    absl::string_view rest = what;
    const bool found =
        absl::ConsumePrefix(&rest, start) && absl::ConsumeSuffix(&rest, end);
    part = std::string(rest);
    return found;
  };
  double number = 0;
  const auto number_between = [&](const char* start, const char* end) {
    return between(start, end) && absl::SimpleAtod(part, &number) &&
           number >= 0 && number < 1e6;
  };
  if (between("is throttled (", ")")) {
    checkup.mutable_reading()->set_throttled(true);
    checkup.add_throttle_causes(part);
  } else if (number_between("is at ", " °C already")) {
    checkup.mutable_reading()->set_max_temp_c(number);
  } else if (number_between("has other processes busy on ", " cores")) {
    checkup.set_busy_cpus(number);
  } else if (number_between("has only ", " MiB of memory free")) {
    checkup.set_available_memory_bytes(static_cast<uint64_t>(number * 0x1p20));
  } else if (between("runs a desktop (", ")")) {
    checkup.set_desktop(part);
  } else if (between("does not let the agent open an accelerator without the "
                     "group ",
                     "")) {
    checkup.add_missing_groups(part);
  } else if (between("did not get its own power settings back: ", "")) {
    finished.set_not_restored(std::move(part));
  }
}

}  // namespace boardbench
