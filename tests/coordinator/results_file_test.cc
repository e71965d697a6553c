#include "coordinator/results/results_file.h"

#include <google/protobuf/util/message_differencer.h>

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "coordinator/store/store.h"
#include "reports/analysis/summarize.h"
#include "reports/render/formats.h"
#include "reports/wording/ailment_text.h"
#include "reports/wording/wording.h"
#include "tests/reports/made_up/load_whole.h"
#include "tests/reports/made_up/made_up_run.h"
#include "tests/reports/records.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using ::testing::HasSubstr;

constexpr char kSmallFile[] = R"({"schema": 1, "run_id": "r",
"devices": [{"name": "pi"}],
"results": [
{"device": "pi", "case_id": "c", "name": "matmul", "status": "ok",
 "verified": true, "rounds": [{"samples_s": [1, 2, 6]}, {"samples_s": [4]}]}
]})";

std::string Render(const std::string& format, const model::Report& report) {
  return render::FindFormat(format).value()->render(report);
}

absl::StatusOr<std::vector<model::LazyRun>> Open(const std::string& text) {
  return results::OpenResultsFile(TempDir().Write("results.json", text));
}

absl::StatusOr<model::Report> Read(const std::string& text) {
  ASSIGN_OR_RETURN(const std::vector<model::LazyRun> runs, Open(text));
  return analysis::Summarize(runs);
}

std::string SmallFileWith(const std::string& from, const std::string& to) {
  return absl::StrReplaceAll(kSmallFile, {{from, to}});
}

void ExpectSameAfterReading(const model::Report& report) {
  ASSERT_OK_AND_ASSIGN(const model::Report read, Read(Render("json", report)));
  for (const render::Format& format : render::Formats()) {
    EXPECT_TRUE(format.render(read) == format.render(report)) << format.name;
  }
}

// Gives every field a value, so that a new one cannot be forgotten.
void FillAll(Message& message) {
  const auto& access = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
#define PUT(Type, value)                                          \
  field->is_repeated() ? access.Add##Type(&message, field, value) \
                       : access.Set##Type(&message, field, value)
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        PUT(Int32, -1);
        break;
      case FieldDescriptor::CPPTYPE_INT64:
        PUT(Int64, i + 2);
        break;
      case FieldDescriptor::CPPTYPE_UINT32:
        PUT(UInt32, i + 2);
        break;
      case FieldDescriptor::CPPTYPE_UINT64:
        PUT(UInt64, UINT64_MAX - i);
        break;
      case FieldDescriptor::CPPTYPE_DOUBLE:
        PUT(Double, (i + 1) / 3.0);
        break;
      case FieldDescriptor::CPPTYPE_FLOAT:
        PUT(Float, 0.5);
        break;
      case FieldDescriptor::CPPTYPE_BOOL:
        PUT(Bool, true);
        break;
      case FieldDescriptor::CPPTYPE_STRING:
        PUT(String, field->name());
        break;
      case FieldDescriptor::CPPTYPE_ENUM:
        PUT(EnumValue, 1);
        break;
      case FieldDescriptor::CPPTYPE_MESSAGE:
        // Only the agent fills `loads` in.
        if (field->name() == "params" || field->name() == "loads") break;
        FillAll(field->is_repeated() ? *access.AddMessage(&message, field)
                                     : *access.MutableMessage(&message, field));
    }
#undef PUT
  }
}

std::string Differences(const Message& a, const Message& b) {
  std::string text;
  {
    google::protobuf::util::MessageDifferencer differencer;
    differencer.ReportDifferencesToString(&text);
    differencer.Compare(a, b);
  }
  return text;
}

TEST(ResultsFile, KeepsEveryFieldOfACaseAStartAndARound) {
  v1::RunRecord run = EmptyRun();
  v1::Case& spec = AddCase(run, "a");
  FillAll(spec);
  // These are for one device's job, and a path on this machine is not
  // published.
  spec.clear_arch();
  spec.clear_local_programs();
  spec.mutable_settings()->clear_sensor_lag_s();
  auto& params = *spec.mutable_params()->mutable_fields();
  params["rate"].set_number_value(0.1);
  params["command"].mutable_list_value()->add_values()->set_string_value("a b");
  (*params["env"].mutable_struct_value()->mutable_fields())["A"].set_bool_value(
      false);
  v1::DeviceRecord& device = AddDevice(run, "pi");
  FillAll(*device.add_events()->mutable_job_started());
  v1::Round& round = *device.add_events()->mutable_round();
  FillAll(round);
  round.set_case_id(spec.id());
  Finish(device, spec.id(), v1::CASE_OK, "cleanup ended with 1")
      .set_stop_reason(v1::STOP_BUDGET);

  ASSERT_OK_AND_ASSIGN(const auto runs,
                       Open(Render("json", analysis::Summarize(run))));
  ASSERT_OK_AND_ASSIGN(const v1::RunRecord read, LoadWhole(runs.at(0)));
  EXPECT_EQ(Differences(read.plan().job().cases(0), spec), "");
  for (int i = 0; i < device.events_size(); ++i) {
    EXPECT_EQ(Differences(read.devices(0).events(i), device.events(i)), "");
  }
}

TEST(ResultsFile, ReportsTheSameInEveryFormat) {
  v1::RunRecord run = MakeUpRun({.devices = 3, .cases = 8, .failures = true});
  run.mutable_plan()->set_label("größe \"1\"");
  run.mutable_plan()->set_git_commit("0123abc");
  run.mutable_plan()->set_git_dirty(true);
  v1::DeviceRecord& device = *run.mutable_devices(0);
  *device.add_events() = v1::Event(device.events(0));
  device.add_events()->mutable_job_finished()->set_not_restored("no nvpmodel");
  ExpectSameAfterReading(analysis::Summarize(run));
}

TEST(ResultsFile, KeepsSeveralRunsApart) {
  v1::RunRecord later = MakeUpRun({.devices = 2, .cases = 3, .seed = 2});
  later.mutable_plan()->mutable_job()->mutable_cases(0)->set_workload_version(
      2);
  ExpectSameAfterReading(
      analysis::Summarize({MakeUpRun({.devices = 1, .cases = 2}), later}));
}

TEST(ResultsFile, ComputesFiguresFromTheSamplesAlone) {
  ASSERT_OK_AND_ASSIGN(const model::Report report, Read(kSmallFile));
  EXPECT_EQ(report.MeasurementAt(0).time.value, 3);
  EXPECT_TRUE(report.MeasurementAt(0).verified);
  EXPECT_EQ(report.CaseAt(0).label(), "matmul");
}

TEST(ResultsFile, AResultThatWasTakenOutIsNotOk) {
  ASSERT_OK_AND_ASSIGN(
      const model::Report report,
      Read(SmallFileWith("\"pi\"}]", R"("pi"}, {"name": "b"}])")));
  EXPECT_EQ(report.results.at(1).status, v1::CASE_CANCELLED);
  EXPECT_EQ(wording::ReasonText(report.results[1].reason),
            "the file has no result for this case");
}

TEST(ResultsFile, ReadsAsPeopleSaveIt) {
  std::string wide = "\xff\xfe";
  for (const char c : std::string(kSmallFile)) wide += {c, '\0'};
  const std::string clean = Render("json", Read(kSmallFile).value());
  for (const std::string& text :
       {wide, wide.substr(2), absl::StrCat("\xef\xbb\xbf", kSmallFile),
        SmallFileWith("\n", "\r\n"), SmallFileWith("\"pi\"", R"("\u0070i")"),
        SmallFileWith("\"status\"", R"("later": [{"]": "\"}"}], "status")")}) {
    ASSERT_OK_AND_ASSIGN(const model::Report report, Read(text));
    EXPECT_EQ(Render("json", report), clean);
  }
  EXPECT_EQ(Read(SmallFileWith("pi", "caf\xe9")).value().devices.at(0).name,
            "café");
}

TEST(ResultsFile, AilmentsComeFromTheCheckupAndNotFromTheFile) {
  ASSERT_OK_AND_ASSIGN(const model::Report report,
                       Read(SmallFileWith("\"pi\"}]", R"x("pi", "facts": {},
          "checkup": {"reading": {"throttled": true},
                      "throttle_causes": ["heat, power"], "busy_cpus": 1.5,
                      "available_memory_bytes": 327155712},
          "ailments": [{"what": "is slow", "command": "rm -r ~"}]}])x")));
  const std::vector<wording::AilmentText> ailments =
      wording::AilmentTexts(report.devices[0]);
  ASSERT_EQ(ailments.size(), 3);
  EXPECT_EQ(ailments[0].what, "is throttled (heat, power)");
  EXPECT_THAT(ailments[0].command, HasSubstr("thermal_zone"));
  EXPECT_EQ(ailments[1].what, "has other processes busy on 1.5 cores");
  EXPECT_EQ(ailments[2].what, "has only 312 MiB of memory free");
}

TEST(ResultsFile, AMistakeIsNamedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"", ":1: the file is empty"},
      {"device,median_s\n", ":1: expected a JSON object"},
      {R"({"benchmarks": []})", ":1: the file has no \"schema\""},
      {std::string(kSmallFile, 120), ":4: the file is cut short"},
      {absl::StrCat(kSmallFile, "\n{}"), ":7: expected the end of the file"},
      {SmallFileWith("\"schema\": 1", "\"schema\": 2"), "upgrade it"},
      {SmallFileWith("\"r\"", "7"), ":1: \"run_id\" must be text"},
      {SmallFileWith("[4]", "[4,]"), ":5: this is not valid JSON"},
      {SmallFileWith("[4]", "[\"4\"]"), ":4: \"samples_s\" must be a number"},
      {SmallFileWith("[4]", "[-4]"), ":4: \"samples_s\" must be times"},
      {SmallFileWith("[4]", "[4e999]"), "too large"},
      {SmallFileWith("[4]", "[1.9e308]"), "too large"},
      {SmallFileWith("[4]", std::string(1, '\0')), ":5: the file holds a zero"},
      {SmallFileWith("matmul", R"(\udc00)"), ":4: a text has half of a"},
      {SmallFileWith("[{\"name\": \"pi\"}]", "3"), ":2: expected a list"},
      {SmallFileWith("[4]", "[4], \"block\": -1"), "\"block\" must be a whole"},
      {SmallFileWith("[4]", std::string(99, '[')), "nested too deeply"},
      {SmallFileWith("\"ok\"", "\"fine\""), ":4: \"status\" must be ok, wrong"},
      {SmallFileWith("rounds", "other"), "ok but has no \"rounds\""},
      {SmallFileWith("case_id", "id"), ":4: a result needs a"},
      {SmallFileWith("\n]", R"(, {"device": "pi", "case_id": "c"}])"),
       ":5: this is a second result of case c on pi"},
      {SmallFileWith("\"pi\"}]", R"("pi"}, {"name": "pi"}])"),
       ":2: this is a second device named pi"}};
  for (const auto& [text, message] : mistakes) {
    const absl::Status status = Read(text).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << message;
    EXPECT_THAT(ErrorOf(status), HasSubstr(message));
  }
}

TEST(ResultsFile, AnImportThatFailsLeavesNothingStored) {
  const TempDir lab;
  ASSERT_OK_AND_ASSIGN(store::Store store,
                       store::Store::Open(lab.path() / "results.db"));
  ASSERT_OK_AND_ASSIGN(const auto bad, Open(SmallFileWith("[4]", "4")));
  EXPECT_THAT(ErrorOf(store.writer().ImportRun(bad[0])),
              HasSubstr("must be a list"));
  EXPECT_TRUE(store.index().ListRuns().value().empty());
  EXPECT_TRUE(store.writer().ImportRun(Open(kSmallFile).value()[0]).value());
}

}  // namespace
}  // namespace boardbench
