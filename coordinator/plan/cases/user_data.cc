#include "coordinator/plan/cases/user_data.h"

#include "absl/strings/str_cat.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "workloads/catalog/dataset_file.h"
#include "workloads/catalog/params.h"

namespace boardbench::cases {
namespace {

tables::ColumnChoice TargetOf(const catalog::Params& params) {
  if (!params.Has("target")) return std::monostate();
  if (!params.Text("target").empty()) return params.Text("target");
  return static_cast<int>(params.Integer("target"));
}

}  // namespace

absl::Status UserData::Attach(v1::Case& job_case) {
  const catalog::Params params(job_case.params());
  if (!params.Has("data")) {
    if (!params.Has("target")) return absl::OkStatus();
    return absl::InvalidArgumentError(
        "target names a column of `data`, which this case lacks; add data = "
        "\"file.csv\"");
  }
  if (params.Has("features")) {
    return absl::InvalidArgumentError(
        "with `data`, every column but the target is a feature; leave "
        "`features` out");
  }
  auto& fields = *job_case.mutable_params()->mutable_fields();
  const std::string key =
      absl::StrCat(ParamLiteral(fields["data"]), params.Integer("rows"), " ",
                   params.Has("target") ? ParamLiteral(fields["target"]) : "");
  if (!prepared_.contains(key)) {
    ASSIGN_OR_RETURN(prepared_[key], Prepare(job_case.params()));
  }
  const Prepared& prepared = prepared_[key];
  (*job_case.mutable_files())["data"] = prepared.file;
  fields["rows"] = catalog::NumberValue(prepared.rows);
  fields["features"] = catalog::NumberValue(prepared.features);
  return absl::OkStatus();
}

absl::StatusOr<const tables::Table*> UserData::Load(const std::string& path) {
  if (!tables_.contains(path)) {
    const os::Path file = (directory_ / path).lexically_normal();
    const absl::StatusOr<std::string> bytes = os::ReadFile(directory_ / path);
    if (!bytes.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(
          bytes.status().message(),
          "; `data` is a CSV file's path, relative to the suite file"));
    }
    ASSIGN_OR_RETURN(tables_[path], tables::ReadTable(*bytes, file));
  }
  return &tables_[path];
}

absl::StatusOr<UserData::Prepared> UserData::Prepare(
    const google::protobuf::Struct& given) {
  const catalog::Params params(given);
  ASSIGN_OR_RETURN(const tables::Table* table, Load(params.Text("data")));
  ASSIGN_OR_RETURN(catalog::Dataset dataset,
                   tables::SplitTarget(*table, TargetOf(params)));
  if (params.Has("rows")) {
    const size_t rows = params.Integer("rows");
    if (rows > dataset.rows()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "rows = ", rows, ", but ", params.Text("data"), " has only ",
          dataset.rows(), "; leave `rows` out to use them all"));
    }
    dataset.y.resize(rows);
    dataset.x.resize(rows * dataset.features);
  }
  return Prepared{.file = AddContent(catalog::EncodeDataset(dataset), files_),
                  .rows = dataset.rows(),
                  .features = dataset.features};
}

}  // namespace boardbench::cases
