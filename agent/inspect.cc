#include "agent/inspect.h"

#include "agent/board/checkup.h"
#include "common/json/json.h"

namespace boardbench {

std::string InspectBoard(const Path& root) {
  v1::Checkup checkup =
      TakeCheckup(BoardFiles(root), kCheckupWatch, MonotonicClock());
  Json json = MessageJson(checkup.facts());
  checkup.mutable_reading()->clear_at_s();
  json.update(MessageJson(checkup.reading()));
  checkup.clear_facts();
  checkup.clear_reading();
  json.update(MessageJson(checkup));
  return JsonText(json);
}

}  // namespace boardbench
