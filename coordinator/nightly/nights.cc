#include "coordinator/nightly/nights.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/json/reader.h"
#include "common/json/writer.h"
#include "common/pki/sha256.h"

namespace boardbench::nightly {
namespace {

constexpr int kVersion = 1;
constexpr std::array<std::string_view, 5> kOutcomeNames = {
    "ungated", "passed", "undecided", "failed", "regressed"};

os::Path FolderOfNights(const lab::Lab& lab) {
  return lab.directory() / "nights";
}

// A label is any text, so it cannot be the name.
os::Path FileOfLabel(const lab::Lab& lab, const std::string& label,
                     const char* ending) {
  constexpr size_t kDigits = 16;
  return FolderOfNights(lab) /
         (pki::Sha256Of(label).substr(0, kDigits) + ending);
}

std::string TextAt(const json::Json& object, std::string_view key) {
  return json::StringOf(json::Member(object, key));
}

std::optional<int64_t> WholeAt(const json::Json& object, std::string_view key) {
  constexpr double kLargest = 1e15;
  const json::Json& value = json::Member(object, key);
  if (!value.IsNumber() || value.GetDouble() < 0 ||
      value.GetDouble() > kLargest)
    return std::nullopt;
  return static_cast<int64_t>(value.GetDouble());
}

std::optional<Nights> NightsIn(const json::Json& file) {
  const json::Json& list = json::Member(file, "nights");
  const json::Json& references = json::Member(file, "references");
  Nights nights{.label = TextAt(file, "label")};
  if (WholeAt(file, "version") != kVersion || nights.label.empty() ||
      !list.IsArray() || !references.IsArray())
    return std::nullopt;
  for (const json::Json& item : json::Items(list)) {
    const size_t outcome =
        std::ranges::find(kOutcomeNames, TextAt(item, "outcome")) -
        kOutcomeNames.begin();
    const std::optional<int64_t> started = WholeAt(item, "started_unix_s");
    if (outcome == kOutcomeNames.size() || !started ||
        TextAt(item, "run").empty())
      return std::nullopt;
    nights.list.push_back({.run_id = TextAt(item, "run"),
                           .started_unix_s = *started,
                           .ended_unix_s = WholeAt(item, "ended_unix_s"),
                           .outcome = static_cast<Outcome>(outcome),
                           .accepted = json::Member(item, "accepted").IsTrue(),
                           .settled = json::Member(item, "settled").IsTrue()});
    for (const json::Json& remark :
         json::Items(json::Member(item, "remarks"))) {
      nights.list.back().remarks.push_back(
          {TextAt(remark, "text"), TextAt(remark, "reference")});
    }
  }
  for (const json::Json& item : json::Items(references)) {
    const Reference reference{TextAt(item, "last_good"), TextAt(item, "anchor"),
                              WholeAt(item, "nights_left_out").value_or(0)};
    if (reference.last_good.empty() || reference.anchor.empty())
      return std::nullopt;
    nights.references[{TextAt(item, "device"), TextAt(item, "case_id")}] =
        reference;
  }
  return nights;
}

absl::StatusOr<Nights> ReadNightsFile(const os::Path& path) {
  ASSIGN_OR_RETURN(const std::string text, os::ReadFile(path));
  const absl::StatusOr<json::Json> file = json::ParseJson(text);
  if (file.ok() && WholeAt(*file, "version") > kVersion) {
    return absl::FailedPreconditionError(absl::StrCat(
        path.string(), " is from a newer boardbench; upgrade this one"));
  }
  std::optional<Nights> nights = file.ok() ? NightsIn(*file) : std::nullopt;
  if (nights) return *std::move(nights);
  return absl::DataLossError(absl::StrCat(
      path.string(),
      " is damaged; restore it, or delete it and the next night is the first"));
}

// Not the run's own lock, which goes before the night is gated.
std::string LifeOf(const std::string& run_id) { return "night " + run_id; }

absl::StatusOr<Nights> ReadAsTheyStand(const lab::Lab& lab,
                                       const os::Path& path) {
  ASSIGN_OR_RETURN(Nights nights, ReadNightsFile(path));
  if (nights.list.empty() || nights.list.back().ended_unix_s) return nights;
  const std::string id = nights.list.back().run_id;
  if (lab::RunLock::IsHeld(lab.directory(), LifeOf(id))) return nights;
  // It may have ended since the file was read.
  ASSIGN_OR_RETURN(nights, ReadNightsFile(path));
  for (Night& night : nights.list) {
    if (night.run_id == id && !night.ended_unix_s) night.NoteKilled();
  }
  return nights;
}

}  // namespace

void Night::NoteKilled() {
  ended_unix_s = started_unix_s;
  outcome = Outcome::kFailed;
  remarks = {{"It was killed, or its machine restarted."}};
}

std::string_view NameOf(Outcome outcome) {
  return kOutcomeNames.at(static_cast<size_t>(outcome));
}

std::set<std::string> RunsOf(const References& references) {
  std::set<std::string> ids;
  for (const auto& [key, reference] : references)
    ids.insert({reference.last_good, reference.anchor});
  return ids;
}

const Night* Nights::Latest() const {
  const Night* found = nullptr;
  for (const Night& night : list) {
    if (night.ended_unix_s) found = &night;
  }
  return found;
}

const Night* Nights::LastGood() const {
  const Night* found = nullptr;
  for (const Night& night : list) {
    if (night.ended_unix_s && night.good()) found = &night;
  }
  return found;
}

model::NightVerdict Nights::VerdictOn(const Night& night) const {
  return {.label = label,
          .run_id = night.run_id,
          .started_unix_s = night.started_unix_s,
          .outcome =
              std::string(night.accepted ? "accepted" : NameOf(night.outcome)),
          .good = night.good(),
          .undecided = night.outcome == Outcome::kUndecided,
          .remarks = night.remarks};
}

absl::StatusOr<std::vector<Nights>> ReadAllNights(const lab::Lab& lab) {
  std::vector<Nights> all;
  for (const os::Path& path : os::ListFolder(FolderOfNights(lab))) {
    if (path.extension() != ".json") continue;
    ASSIGN_OR_RETURN(Nights nights, ReadAsTheyStand(lab, path));
    // A copy that someone keeps beside it is not the label's file.
    if (path == FileOfLabel(lab, nights.label, ".json"))
      all.push_back(std::move(nights));
  }
  std::ranges::sort(all, {}, &Nights::label);
  return all;
}

absl::StatusOr<Nights> ReadNights(const lab::Lab& lab,
                                  const std::string& label) {
  absl::StatusOr<Nights> nights =
      ReadNightsFile(FileOfLabel(lab, label, ".json"));
  if (absl::IsNotFound(nights.status())) return Nights{.label = label};
  return nights;
}

absl::StatusOr<os::Fd> LockNights(const lab::Lab& lab,
                                  const std::string& label) {
  RETURN_IF_ERROR(os::MakeDirectories(FolderOfNights(lab)));
  absl::StatusOr<os::Fd> lock =
      os::LockFile(FileOfLabel(lab, label, ".lock"), /*wait=*/false);
  if (!absl::IsUnavailable(lock.status())) return lock;
  return absl::UnavailableError(
      absl::StrCat("a night of \"", label,
                   "\" is still running; wait for it to end, or follow it "
                   "with `boardbench watch`"));
}

absl::StatusOr<lab::RunLock> ShowAlive(const lab::Lab& lab,
                                       const std::string& run_id) {
  return lab::RunLock::Take(lab.directory(), LifeOf(run_id));
}

absl::Status WriteNights(const lab::Lab& lab, const Nights& nights) {
  const std::string text = json::JsonText([&](json::JsonWriter& out) {
    out.Set("version", kVersion).Set("label", nights.label);
    out.Each("nights", nights.list, [&](const Night& night) {
      out.Set("run", night.run_id)
          .Set("started_unix_s", night.started_unix_s)
          .Set("ended_unix_s", night.ended_unix_s)
          .Set("outcome", NameOf(night.outcome))
          .SetIf(night.accepted, "accepted", true)
          .SetIf(night.settled, "settled", true);
      if (night.remarks.empty()) return;
      out.Each("remarks", night.remarks, [&](const model::NightRemark& remark) {
        out.Set("text", remark.text).Set("reference", remark.reference);
      });
    });
    out.Each("references", nights.references, [&](const auto& entry) {
      const auto& [key, reference] = entry;
      out.Set("device", key.first)
          .Set("case_id", key.second)
          .Set("last_good", reference.last_good)
          .Set("anchor", reference.anchor)
          .SetIf(reference.nights_left_out > 0, "nights_left_out",
                 reference.nights_left_out);
    });
  });
  return os::WriteFileAtomically(FileOfLabel(lab, nights.label, ".json"), text);
}

}  // namespace boardbench::nightly
