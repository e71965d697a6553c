#include "tests/reports/made_up/made_up_cases.h"

#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/pki/sha256.h"
#include "tests/reports/made_up/made_up_language.h"
#include "workloads/catalog/params.h"

namespace boardbench {
namespace {

google::protobuf::Value& Param(v1::Case& spec, const std::string& name) {
  return (*spec.mutable_params()->mutable_fields())[name];
}

v1::Case Named(const std::string& workload, const std::string& backend,
               const std::string& label, const std::string& group) {
  v1::Case spec;
  spec.set_id(pki::Sha256Of(label).substr(0, 16));
  spec.set_name(label.substr(0, label.find(' ')));
  spec.set_label(label);
  spec.set_workload(workload);
  spec.set_workload_version(1);
  spec.set_backend(backend);
  spec.set_group(group);
  v1::Settings& settings = *spec.mutable_settings();
  settings.set_budget_s(2);
  settings.set_precision(0.05);
  settings.set_timeout_s(600);
  settings.set_min_rounds(6);
  settings.set_max_rounds(100);
  return spec;
}

v1::Case Native(const std::string& workload, const std::string& backend,
                double n, double flops, double bytes) {
  const std::string size = absl::StrCat(" n=", std::llround(n));
  v1::Case spec =
      Named(workload, backend, absl::StrCat(workload, " ", backend, size),
            workload + size);
  Param(spec, "n").set_number_value(n);
  if (backend == "cpu") Param(spec, "threads").set_number_value(1);
  if (workload == "matmul") Param(spec, "dtype").set_string_value("fp32");
  spec.mutable_work()->set_flops(flops);
  spec.mutable_work()->set_bytes(bytes);
  auto& rates = *spec.mutable_work()->mutable_rates();
  if (flops > bytes) {
    rates["gflops"] = flops / 1e9;
  } else {
    rates["gb_per_s"] = bytes / 1e9;
  }
  return spec;
}

v1::Case Model(const std::string& precision, int side) {
  v1::Case spec =
      Named("inference", "litert",
            absl::StrCat("classifier ", precision, " ", side, "x", side), "");
  const std::string file = absl::StrCat(precision, "-", side, ".tflite");
  Param(spec, "model").set_string_value(file);
  v1::FileRef& model = (*spec.mutable_files())["model"];
  model.set_sha256(pki::Sha256Of(file));
  model.set_size_bytes(4 << 20);
  v1::Task& task = *spec.mutable_task();
  task.set_name("classifier");
  task.set_precision(precision);
  task.set_model_sha256(model.sha256());
  task.set_network("made-up");
  task.set_input_shape(absl::StrCat(side, "x", side, "x3"));
  task.set_batch(1);
  task.set_classes(10);
  task.set_source_digest(pki::Sha256Of(task.input_shape()));
  spec.mutable_work()->set_flops(side * side *
                                 (precision == "int8" ? 2e3 : 5e3));
  (*spec.mutable_work()->mutable_rates())["inferences_per_s"] = 1;
  return spec;
}

void AddOnBoth(const std::string& workload, double n, double flops,
               double bytes, std::vector<v1::Case>& cases) {
  for (const char* backend : {"cpu", "cuda"}) {
    cases.push_back(Native(workload, backend, n, flops, bytes));
  }
}

void AddMatmul(double n, std::vector<v1::Case>& cases) {
  AddOnBoth("matmul", n, 2 * n * n * n, 12 * n * n, cases);
}

}  // namespace

std::vector<v1::Case> MakeUpLanguageCases() {
  const MadeUpFile narrow{.precision = "Q4_0", .bits_per_weight = 4.5};
  std::vector<v1::Case> cases = {
      MakeUpLanguageCase(narrow),
      MakeUpLanguageCase({}),
      MakeUpLanguageCase({.precision = "F16", .bits_per_weight = 16}),
      MakeUpLanguageCase(narrow, 1024),
      MakeUpLanguageCase(narrow, 4096),
      MakeUpLanguageCase({"Big-3B", "Q4_0", 4.5, 3e9})};
  cases.push_back(Native("bandwidth", "cpu", 16e6, 32e6, 192e6));
  cases.back().set_implied(true);
  Param(cases.back(), "threads") = catalog::TextValue("all");
  cases.push_back(Native("bandwidth", "cuda", 16e6, 32e6, 192e6));
  cases.back().set_implied(true);
  return cases;
}

std::vector<v1::Case> MakeUpCases(int count) {
  std::vector<v1::Case> cases;
  AddMatmul(256, cases);
  AddOnBoth("vector_add", 4e6, 4e6, 48e6, cases);
  cases.push_back(Model("fp32", 224));
  cases.push_back(Model("int8", 224));
  cases.push_back(Model("int8", 96));
  v1::Case& launch =
      cases.emplace_back(Named("launch", "cuda", "launch wait=end", ""));
  Param(launch, "wait").set_string_value("end");
  AddOnBoth("bandwidth", 16e6, 32e6, 192e6, cases);
  AddOnBoth("peak_flops", 393216, 8e8, 3e6, cases);
  for (const double n : {16, 32, 64, 128, 512, 1024}) AddMatmul(n, cases);
  for (int step = 1; std::cmp_less(cases.size(), count); ++step) {
    AddMatmul(24 * step + 1, cases);
    const double n = 20'000.0 * step * step + 1;
    AddOnBoth("vector_add", n, n, 12 * n, cases);
  }
  cases.resize(count);
  return cases;
}

}  // namespace boardbench
