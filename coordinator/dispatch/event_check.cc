#include "coordinator/dispatch/event_check.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "common/base/credible_streams.h"
#include "common/base/credible_times.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/message.h"
#include "workloads/command/rules.h"

namespace boardbench::dispatch {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Beyond two restarts for each case, which is what a faulty case can cause.
constexpr size_t kMostRestarts = 1000;

template <typename... Parts>
absl::Status Nonsense(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

absl::Status CheckNumber(double number, const std::string& name) {
  const bool is_time = name.ends_with("_s") && !name.ends_with("_per_s");
  const bool sound = is_time ? IsCredibleTime(number) : std::isfinite(number);
  return sound ? absl::OkStatus() : Nonsense(number, " for ", name);
}

// By reflection, so that a new field is covered too. The values of a map go by
// the map's name.
absl::Status CheckNumbers(const Message& message, const std::string& map_name) {
  const google::protobuf::Reflection& view = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  view.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool many = field->is_repeated();
    const int count = many ? view.FieldSize(message, field) : 1;
    for (int i = 0; i < count; ++i) {
      if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
        RETURN_IF_ERROR(
            CheckNumber(many ? view.GetRepeatedDouble(message, field, i)
                             : view.GetDouble(message, field),
                        map_name.empty() ? field->name() : map_name));
      } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
        RETURN_IF_ERROR(
            CheckNumbers(many ? view.GetRepeatedMessage(message, field, i)
                              : view.GetMessage(message, field),
                         field->is_map() ? field->name() : ""));
      }
    }
  }
  return absl::OkStatus();
}

const std::string& CaseOf(const v1::Event& event) {
  if (event.has_output()) return event.output().case_id();
  return event.has_round() ? event.round().case_id()
                           : event.case_finished().case_id();
}

bool IsEnding(v1::CaseStatus status) {
  return status >= v1::CASE_OK && status <= v1::CASE_CANCELLED;
}

// Empty pieces count too, so that they cannot come without end.
uint64_t ChargeFor(const v1::OutputPiece& piece) {
  return std::max(piece.data().size(), kOutputOverheadBytes);
}

bool IsOutputName(const std::string& name) {
  return name.size() <= kMaxOutputNameBytes && command::IsScratchName(name);
}

bool IsPaired(const v1::PowerTrace& trace) {
  return trace.at_s_size() == trace.watts_size();
}

}  // namespace

CasePlaces PlacesOf(const v1::Job& job) {
  CasePlaces places;
  for (int i = 0; i < job.cases_size(); ++i) places[job.cases(i).id()] = i;
  return places;
}

EventCheck::EventCheck(const v1::Job& job, const CasePlaces& places)
    : job_(job),
      places_(places),
      cases_(job.cases_size()),
      most_asides_(kMostRestarts) {
  // A damaged journal leaves an event of no kind for each that it lost.
  for (const v1::Case& job_case : job.cases())
    most_asides_ += 3 + size_t{job_case.settings().max_rounds()};
}

bool EventCheck::IsRedone(const v1::Event& event) const {
  const auto place = places_.find(CaseOf(event));
  if (!restarted_ || place == places_.end()) return false;
  const CaseState& state = cases_[place->second];
  return state.finished ||
         (event.has_round() && event.round().block() < state.next_block);
}

absl::Status EventCheck::Check(const v1::Event& event) const {
  if (event.job_id() != job_.id()) return Nonsense("an event of another job");
  if (count_ > 0 && event.epoch() != epoch_)
    return Nonsense("an event from another journal");
  if (finished_) return Nonsense("an event after the job's end");
  if (event.sequence() != count_ + 1)
    return Nonsense("event ", event.sequence(), " where ", count_ + 1,
                    " was due");
  if (event.ByteSizeLong() > kMaxEventBytes)
    return Nonsense("an event of more than 1 MiB");
  RETURN_IF_ERROR(CheckNumbers(event, ""));
  if (event.has_round()) return CheckRound(event.round());
  if (event.has_output()) return CheckOutput(event.output());
  if (event.has_case_finished()) return CheckCaseEnd(event.case_finished());
  if (event.has_job_finished()) return CheckJobEnd(event.job_finished());
  // A start, or a kind of event from a later release.
  if (asides_ >= most_asides_)
    return Nonsense(asides_, " events about no case");
  return absl::OkStatus();
}

absl::Status EventCheck::CheckOpen(const std::string& case_id) const {
  const auto place = places_.find(case_id);
  if (place == places_.end())
    return Nonsense("an event of a case that is not the job's");
  if (cases_[place->second].finished)
    return Nonsense("an event of a case that had ended");
  return absl::OkStatus();
}

absl::Status EventCheck::CheckRound(const v1::Round& round) const {
  RETURN_IF_ERROR(CheckOpen(round.case_id()));
  const int place = places_.at(round.case_id());
  const uint32_t most = job_.cases(place).settings().max_rounds();
  if (cases_[place].rounds >= most)
    return Nonsense("more rounds than the case's max_rounds of ", most);
  if (round.block() < cases_[place].next_block || round.block() >= kMaxRounds)
    return Nonsense("a round of block ", round.block(), " out of turn");
  if (round.samples_s().empty()) return Nonsense("a round with no samples");
  if (*absl::c_min_element(round.samples_s()) < kShortestSampleS)
    return Nonsense("a sample that took no time");
  if (!AreCredibleStreams(round.streams()))
    return Nonsense("streams that no model could have served");
  if (round.has_alone_s() && round.alone_s() < kShortestSampleS)
    return Nonsense("a sample that took no time");
  if (!IsPaired(round.telemetry().sensor()) ||
      !IsPaired(round.telemetry().meter()))
    return Nonsense("power figures without their times");
  return absl::OkStatus();
}

absl::Status EventCheck::CheckOutput(const v1::OutputPiece& piece) const {
  RETURN_IF_ERROR(CheckOpen(piece.case_id()));
  if (!catalog::Params(job_.cases(places_.at(piece.case_id())).params())
           .Has("outputs"))
    return Nonsense("a file that nobody asked for");
  if (!IsOutputName(piece.name()))
    return Nonsense("a file whose name leaves its folder");
  if (output_bytes_ + ChargeFor(piece) > kMaxOutputBytesPerJob)
    return Nonsense("more files than `outputs` may bring");
  return absl::OkStatus();
}

absl::Status EventCheck::CheckCaseEnd(const v1::CaseFinished& end) const {
  RETURN_IF_ERROR(CheckOpen(end.case_id()));
  if (!IsEnding(end.status()))
    return Nonsense("a case's end with no known status");
  for (const v1::OutputFile& file : end.outputs()) {
    if (!IsOutputName(file.name()))
      return Nonsense("a file whose name leaves its folder");
  }
  if (end.status() == v1::CASE_OK &&
      cases_[places_.at(end.case_id())].rounds == 0)
    return Nonsense("a case that is ok with no rounds");
  return absl::OkStatus();
}

absl::Status EventCheck::CheckJobEnd(const v1::JobFinished& end) const {
  const v1::CaseStatus status = end.unfinished_status();
  const bool settles = IsEnding(status) && status != v1::CASE_OK;
  if (settles || absl::c_all_of(cases_, std::mem_fn(&CaseState::finished)))
    return absl::OkStatus();
  return Nonsense("the job's end before that of its cases");
}

void EventCheck::Note(const v1::Event& event) {
  ++count_;
  epoch_ = event.epoch();
  finished_ = event.has_job_finished();
  restarted_ = restarted_ || (count_ > 1 && event.has_job_started());
  if (event.has_job_started()) output_bytes_ = 0;
  if (event.has_output()) output_bytes_ += ChargeFor(event.output());
  const auto place = places_.find(CaseOf(event));
  if (place == places_.end()) {
    ++asides_;
    return;
  }
  CaseState& state = cases_[place->second];
  state.finished = event.has_case_finished();
  if (!event.has_round()) return;
  ++state.rounds;
  state.next_block = event.round().block() + 1;
}

}  // namespace boardbench::dispatch
