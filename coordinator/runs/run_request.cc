#include "coordinator/runs/run_request.h"

#include <iostream>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/base/limits.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "coordinator/config/quantities.h"
#include "coordinator/devices/reach.h"
#include "coordinator/plan/device_job.h"
#include "coordinator/plan/plan_secrets.h"
#include "coordinator/plan/question.h"
#include "coordinator/revision/old_variants.h"
#include "coordinator/revision/shared_paths.h"
#include "coordinator/runs/conclusion.h"
#include "coordinator/runs/follow_run.h"
#include "coordinator/runs/vision_files.h"
#include "coordinator/suite/command_suite.h"
#include "coordinator/suite/model_suite.h"
#include "coordinator/suite/need.h"
#include "coordinator/suite/suite_source.h"
#include "reports/analysis/summarize.h"
#include "workloads/command/rules.h"

namespace boardbench::runs {
namespace {

bool IsUnconvertedModel(const os::Path& path) {
  constexpr const char* kEndings[] = {".h5",  ".keras",  ".pb",   ".pt",
                                      ".pth", ".engine", ".plan", ".trt"};
  return absl::c_linear_search(kEndings, path.extension().string());
}

v1::Question QuestionOf(const model::GateRules& rules) {
  v1::Question question;
  question.set_limit(rules.limit());
  question.set_memory(rules.memory);
  question.set_energy(rules.energy);
  return question;
}

absl::StatusOr<suite::Suite> ChooseSuite(const RunOptions& options) {
  const suite::CommandLineCase& command = options.command;
  if (!command.arguments.empty()) {
    if (options.suite == suite::kDefaultSuite)
      return suite::CommandSuite(command);
    return absl::InvalidArgumentError(
        "give a suite, or a command after --, but not both");
  }
  if (suite::LooksLikeProgram(options.suite)) {
    return absl::InvalidArgumentError(absl::StrCat(
        options.suite,
        " is a program, not a suite; to measure it, put its command after --, "
        "as in `boardbench run -- ",
        options.suite.ends_with(".py")          ? "python3 "
        : absl::StrContains(options.suite, '/') ? ""
                                                : "./",
        options.suite, "`"));
  }
  const bool is_language = suite::IsLanguageModel(options.suite);
  if (!is_language && !options.more_models.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "give one suite or model, or several .gguf files, but not ",
        options.suite, " with ", options.more_models.front()));
  }
  const bool is_model =
      is_language || suite::IsModel(options.suite, command.keys);
  if (!is_model && options.suite.ends_with(".safetensors")) {
    return absl::InvalidArgumentError(absl::StrCat(
        options.suite,
        " is a safetensors file, which no back end takes; for a language "
        "model, download it as GGUF, or convert it with llama.cpp's "
        "convert_hf_to_gguf.py"));
  }
  if (!is_model && IsUnconvertedModel(options.suite)) {
    return absl::InvalidArgumentError(absl::StrCat(
        options.suite,
        " is a model in a form that no back end takes; give a .tflite or .onnx "
        "file, which `boardbench models convert` makes from Keras"));
  }
  if (!command.files.empty() || !command.metrics.empty() ||
      !command.secrets.empty() || !command.outputs.empty() ||
      !command.time.empty() || (!command.keys.empty() && !is_model)) {
    return absl::InvalidArgumentError(
        "--file, --metric, --time, --secret, --output and --set go with a "
        "command after --, and --set with a model too; in a suite, write them "
        "as keys of the case");
  }
  if (is_language) {
    std::vector<std::string> paths = options.more_models;
    paths.insert(paths.begin(), options.suite);
    return suite::MakeLanguageSuite(paths, command.keys);
  }
  return is_model ? suite::MakeModelSuite(options.suite, command.keys)
                  : suite::LoadSuite(options.suite);
}

absl::Status AddNeed(const std::vector<std::string>& flags, Request& request) {
  std::optional<v1::Need>& need = request.suite.need;
  ASSIGN_OR_RETURN(need, suite::NeedWithFlags(need, flags));
  if (!need) return absl::OkStatus();
  plan::AskOfAll(*need, request.plan);
  std::map<std::string, std::string> currencies;
  for (const fleet::Device& device : request.devices) {
    if (device.price && !device.currency.empty())
      currencies.try_emplace(device.currency, device.name);
  }
  return analysis::CheckCurrencies(*need, std::move(currencies));
}

}  // namespace

absl::StatusOr<Request> ReadRequest(const lab::Lab& lab,
                                    const RunOptions& options) {
  Request request;
  ASSIGN_OR_RETURN(request.suite, ChooseSuite(options));
  if (options.cpu_vs_gpu) {
    ASSIGN_OR_RETURN(request.suite, suite::PairCpuWithGpu(request.suite));
  }
  ASSIGN_OR_RETURN(request.devices, devices::ChooseDevices(lab, options.on));
  ASSIGN_OR_RETURN(request.required,
                   RequiredDevices(request.devices, options.require));
  RETURN_IF_ERROR(SupplyModels(lab, options, request.suite));
  ASSIGN_OR_RETURN(request.plan,
                   plan::MakePlan(request.suite, [](const std::string& text) {
                     std::cerr << Printable(text) << "\n";
                   }));
  if (options.against) {
    ASSIGN_OR_RETURN(request.checkout,
                     revision::AddOldVariants(request.suite, *options.against,
                                              *options.against, request.plan));
    ASSIGN_OR_RETURN(request.shared_data,
                     revision::FindSharedData(
                         *request.checkout, request.plan.job, lab.directory()));
  }
  ASSIGN_OR_RETURN(const std::vector<fleet::Device> fleet, lab.LoadFleet());
  RETURN_IF_ERROR(
      plan::MatchCasesToDevices(fleet, request.plan, request.devices));
  ASSIGN_OR_RETURN(const model::GateRules rules,
                   archive::ReadGateRules(options.gate));
  if (rules.gated() || options.against)
    plan::AskOfPairs(QuestionOf(rules), request.devices, request.plan);
  RETURN_IF_ERROR(AddNeed(options.need, request));
  request.plan.secrets =
      plan::GatherSecrets(request.plan.job, request.suite.secrets);
  RETURN_IF_ERROR(
      command::CheckHasSecrets(request.plan.job, request.plan.secrets));
  RETURN_IF_ERROR(RulesFor(options, Seconds::zero()).status());
  if (options.deadline) {
    const std::optional<Seconds> deadline =
        config::ParseDuration(*options.deadline);
    if (!deadline || *deadline <= Seconds::zero() ||
        *deadline > kMaxSettingTime) {
      return absl::InvalidArgumentError(
          "--deadline needs a time with a unit, such as 90s or 8h, above 0 and "
          "at most " +
          FormatWait(kMaxSettingTime));
    }
    request.plan.job.set_deadline_s(deadline->count());
  }
  return request;
}

}  // namespace boardbench::runs
