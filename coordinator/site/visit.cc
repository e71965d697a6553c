#include "coordinator/site/visit.h"

#include <filesystem>
#include <iostream>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/archive/run_list.h"
#include "coordinator/lab/run_lock.h"

namespace boardbench::site {

absl::StatusOr<const store::Store*> Visit::Store() {
  if (!store_) {
    if (!os::Exists(lab_.store_path())) return nullptr;
    absl::StatusOr<store::Store> opened =
        store::OpenExistingStore(lab_.store_path());
    if (!opened.ok()) return OurFault(opened.status());
    store_.emplace(*std::move(opened));
  }
  return &*store_;
}

const absl::StatusOr<std::vector<nightly::Nights>>& Visit::Nights() {
  if (!nights_) nights_ = nightly::ReadAllNights(lab_);
  return *nights_;
}

absl::StatusOr<int64_t> Visit::Number(const std::string& name, int64_t usual,
                                      int64_t least, int64_t most) const {
  const std::string text = request_.Param(name);
  if (text.empty()) return usual;
  if (int64_t number = 0;
      absl::SimpleAtoi(text, &number) && number >= least && number <= most)
    return number;
  return absl::InvalidArgumentError(
      absl::StrCat("In this address, `", name, "` must be a whole number from ",
                   least, most < INT32_MAX ? absl::StrCat(" to ", most) : " on",
                   ", not \"", text, "\"."));
}

std::string Visit::ForVisitors(const std::string& message) const {
  std::error_code ignored;
  return absl::StrReplaceAll(
      message,
      {{std::filesystem::absolute(lab_.directory() / "", ignored).string(), ""},
       {(lab_.directory() / "").string(), ""}});
}

render::Sink Visit::sink() const {
  return [&body = body_](std::string_view piece) { body.Append(piece); };
}

http::Reply Visit::Show(const web::Page& page, int status) const {
  body_.Clear();
  body_.Append(web::PageHtml(page));
  return {.status = status, .allow = web::PagePolicy()};
}

http::Reply Visit::ShowError(const absl::Status& error) const {
  const std::string message(error.message());
  if (absl::IsInvalidArgument(error))
    return Show(web::ErrorPage("This address has a mistake", message), 400);
  if (absl::IsNotFound(error))
    return Show(web::ErrorPage("Not found", ForVisitors(message)), 404);
  std::cerr << absl::StrCat("boardbench: ", Printable(message), "\n");
  return Show(web::ErrorPage("This cannot be shown", ForVisitors(message)),
              500);
}

http::Reply RedirectTo(const std::string& address) {
  return {.status = 302, .location = address};
}

absl::Status OurFault(const absl::Status& error) {
  return absl::IsInvalidArgument(error) ? absl::InternalError(error.message())
                                        : error;
}

absl::StatusOr<std::string> FindStoredRun(Visit& visit,
                                          const std::string& name) {
  ASSIGN_OR_RETURN(const store::Store* store, visit.Store());
  if (store == nullptr)
    return absl::NotFoundError(
        "This lab has no runs yet. `boardbench run quick` makes one.");
  absl::StatusOr<std::string> id = store->index().FindRun(name);
  // As it may be pasted.
  if (absl::IsInvalidArgument(id.status()))
    id = store->index().FindRun(std::string(absl::StripAsciiWhitespace(name)));
  if (!absl::IsInvalidArgument(id.status())) return id;
  return absl::NotFoundError(
      absl::StrCat(id.status().message(),
                   ". A run that is not there may have been pruned, or be "
                   "another coordinator's."));
}

absl::StatusOr<std::vector<store::RunListing>> ListRuns(
    Visit& visit, const store::RunQuery& query) {
  ASSIGN_OR_RETURN(const store::Store* store, visit.Store());
  if (store == nullptr) return std::vector<store::RunListing>();
  return store->index().ListRuns(query);
}

model::Occasion OccasionOf(const store::RunListing& run) {
  return {.run_id = run.id,
          .started_unix_s = run.started_unix_s,
          .label = run.label,
          .git_commit = run.git_commit,
          .git_dirty = run.git_dirty};
}

std::vector<web::RunLine> LinesOf(Visit& visit,
                                  const std::vector<store::RunListing>& runs) {
  const lab::Lab& lab = visit.lab();
  const store::Store* store = visit.Store().value_or(nullptr);
  std::vector<web::RunLine> lines;
  lines.reserve(runs.size());
  const auto verdicts = VerdictsOf(visit);
  for (const store::RunListing& run : runs) {
    lines.push_back({.run = OccasionOf(run),
                     .suite = run.suite,
                     .took = archive::TookText(run),
                     .devices = run.devices,
                     .cases = run.cases,
                     .ok = run.ok,
                     .results = run.results,
                     .sound = run.ok == run.results ||
                              store->index().IsSound(run).value_or(false),
                     .imported = run.imported});
    if (!run.finished_unix_s && !run.imported)
      lines.back().collector = CollectorOf(lab, run.id);
    if (verdicts.contains(run.id)) lines.back().night = verdicts.at(run.id);
  }
  return lines;
}

std::map<std::string, model::NightVerdict> VerdictsOf(Visit& visit) {
  std::map<std::string, model::NightVerdict> verdicts;
  const auto& labels = visit.Nights();
  if (!labels.ok()) return verdicts;
  for (const nightly::Nights& nights : *labels) {
    for (const nightly::Night& night : nights.list) {
      if (night.ended_unix_s) verdicts[night.run_id] = nights.VerdictOn(night);
    }
  }
  return verdicts;
}

web::Collector CollectorOf(const lab::Lab& lab, const std::string& run_id) {
  return lab::RunLock::IsHeld(lab.directory(), run_id)
             ? web::Collector::kHere
             : web::Collector::kNobody;
}

}  // namespace boardbench::site
