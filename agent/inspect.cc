#include "agent/inspect.h"

#include "agent/board/checkup.h"
#include "common/json/writer.h"

namespace boardbench {

std::string InspectBoard(const Path& root) {
  v1::Checkup checkup =
      TakeCheckup(BoardFiles(root), kCheckupWatch, MonotonicClock());
  const v1::DeviceFacts facts = checkup.facts();
  v1::Reading reading = checkup.reading();
  reading.clear_at_s();
  checkup.clear_facts();
  checkup.clear_reading();
  return JsonText([&](JsonWriter& json) {
    json.Fields(facts).Fields(reading).Fields(checkup);
  });
}

}  // namespace boardbench
