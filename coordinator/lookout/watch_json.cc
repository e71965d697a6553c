#include "coordinator/lookout/watch_json.h"

#include "common/base/text.h"
#include "common/json/writer.h"
#include "reports/wording/live/live_text.h"
#include "reports/wording/wording.h"

namespace boardbench::lookout {
namespace {

void SetCase(const v1::CaseGlance& one, json::JsonWriter& json) {
  json.Set("case_id", one.case_id())
      .Set("label", one.label())
      .Set("status", wording::StatusName(one.status()))
      .Set("rounds", one.rounds())
      .SetIf(one.has_median_s(), "median_s", one.median_s())
      .SetIf(one.has_low_s(), "ci_low_s", one.low_s())
      .SetIf(one.has_high_s(), "ci_high_s", one.high_s())
      .SetAny("reason", ValidUtf8(one.reason()));
}

void SetPart(const live::RunPart& part, json::JsonWriter& json) {
  const v1::QueuedJob& job = part.job.job();
  json.Set("name", part.device)
      .Set("state", live::StageName(part.stage))
      .SetIf(part.stage <= live::Stage::kRunning, "place", part.place)
      .SetAny("case_id", part.job.case_id())
      .SetIf(job.has_remaining_s(), "remaining_s", job.remaining_s())
      .SetAny("note", ValidUtf8(part.note))
      .SetIf(job.cases() > 0, "cases", job.cases())
      .Each("results", part.job.cases(),
            [&](const v1::CaseGlance& one) { SetCase(one, json); });
}

void SetBoard(const model::BoardNow& board, json::JsonWriter& json) {
  const v1::Reading& heat = board.glance.reading();
  json.Set("name", board.name)
      .Set("state", live::AvailabilityCell(board.availability).text)
      .SetAny("reason", ValidUtf8(board.reason))
      .SetIf(heat.has_max_temp_c(), "max_temp_c", heat.max_temp_c())
      .SetIf(heat.has_throttled(), "throttled", heat.throttled());
}

}  // namespace

std::string WatchJson(const model::LabNow& lab,
                      const std::vector<WatchedRun>& runs) {
  return json::JsonText([&](json::JsonWriter& json) {
    json.Each("runs", runs, [&](const WatchedRun& run) {
      json.Set("run_id", run.id())
          .Set("owner", run.owner())
          .SetAny("label", run.record() ? run.record()->plan().label() : "")
          .Set("in_this_lab", run.record().has_value())
          .Set("in_progress", !run.is_over())
          .Each("devices", run.parts(),
                [&](const live::RunPart& part) { SetPart(part, json); });
    });
    json.Each("devices", lab.boards,
              [&](const model::BoardNow& board) { SetBoard(board, json); });
  });
}

}  // namespace boardbench::lookout
