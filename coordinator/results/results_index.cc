#include "coordinator/results/results_index.h"

#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "coordinator/results/json_scanner.h"
#include "reports/render/document/results_schema.h"

namespace boardbench {
namespace {

absl::StatusOr<ResultPlace> ScanResult(const JsonSource& source,
                                       JsonScanner& scanner) {
  const size_t start = scanner.NextOffset();
  std::optional<std::string> device;
  std::optional<std::string> case_id;
  RETURN_IF_ERROR(scanner.Object([&](const std::string& key) -> absl::Status {
    if (key != "device" && key != "case_id") return scanner.Skip().status();
    ASSIGN_OR_RETURN(std::string text, scanner.Text());
    (key == "device" ? device : case_id) = std::move(text);
    return absl::OkStatus();
  }));
  if (!device || !case_id) {
    return source.ErrorAt(start,
                          "a result needs a \"device\" and a \"case_id\"");
  }
  return ResultPlace{*device, *case_id, {start, scanner.NextOffset() - start}};
}

absl::Status CheckSchema(const JsonSource& source, ByteRange range) {
  ASSIGN_OR_RETURN(const nlohmann::json schema, source.Parse(range));
  if (schema == kResultsSchema) return absl::OkStatus();
  return source.ErrorAt(
      range.offset,
      absl::StrCat("this boardbench reads \"schema\" ", kResultsSchema,
                   ", so upgrade it if the file is from a newer one"));
}

absl::Status CheckDistinct(const JsonSource& source,
                           const ResultsIndex& index) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const ResultPlace& result : index.results) {
    if (seen.emplace(result.device, result.case_id).second) continue;
    return source.ErrorAt(result.range.offset,
                          absl::StrCat("this is a second result of case ",
                                       result.case_id, " on ", result.device));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ResultsIndex> IndexResults(const JsonSource& source) {
  ResultsIndex index;
  JsonScanner scanner(source);
  std::set<std::string> keys;
  RETURN_IF_ERROR(scanner.Object([&](const std::string& key) -> absl::Status {
    keys.insert(key);
    if (key == "results") {
      return scanner.List([&]() -> absl::Status {
        ASSIGN_OR_RETURN(ResultPlace place, ScanResult(source, scanner));
        index.results.push_back(std::move(place));
        return absl::OkStatus();
      });
    }
    if (key == "devices") {
      return scanner.List([&]() -> absl::Status {
        ASSIGN_OR_RETURN(const ByteRange range, scanner.Skip());
        index.devices.push_back(range);
        return absl::OkStatus();
      });
    }
    ASSIGN_OR_RETURN(const ByteRange range, scanner.Skip());
    index.members[key] = range;
    return key == "schema" ? CheckSchema(source, range) : absl::OkStatus();
  }));
  RETURN_IF_ERROR(scanner.End());
  for (const char* key : {"schema", "run_id", "results"}) {
    if (keys.contains(key)) continue;
    return source.ErrorAt(0, absl::StrCat("the file has no \"", key, "\""));
  }
  RETURN_IF_ERROR(CheckDistinct(source, index));
  return index;
}

}  // namespace boardbench
