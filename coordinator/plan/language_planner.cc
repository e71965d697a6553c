#include "coordinator/plan/language_planner.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/writer.h"
#include "common/pki/sha256.h"
#include "coordinator/inputs/gguf/model.h"
#include "reports/analysis/measure/work.h"

namespace boardbench::plan {
namespace {

struct TokenCounts {
  explicit TokenCounts(const catalog::Params& params)
      : depth(params.Integer("depth")),
        prompt(params.Integer("prompt_tokens")),
        answer(params.Integer("generate_tokens")) {}

  int64_t total() const { return depth + prompt + answer; }

  int64_t depth;
  int64_t prompt;
  int64_t answer;
};

std::string IdsText(const gguf::Model& model,
                    const std::vector<gguf::Token>& tokens) {
  std::string text = model.start_token ? absl::StrCat(*model.start_token) : "";
  for (const gguf::Token& token : tokens) absl::StrAppend(&text, " ", token.id);
  return text + "\n";
}

// The name of a part among the case's files.
std::string PartKey(size_t index) {
  return index == 0 ? "model" : absl::StrCat("model", index + 1);
}

// What the adapter reads.
std::string PlanJson(const gguf::Model& model, const TokenCounts& counts,
                     const std::vector<std::string>& digests) {
  return json::JsonLine([&](json::JsonWriter& json) {
    const auto set_tokens = [&](const char* key,
                                const std::vector<gguf::Token>& tokens) {
      json.List(key, [&] {
        for (const gguf::Token& token : tokens) {
          catalog::ParamValue pair;
          *pair.mutable_list_value()->add_values() =
              catalog::NumberValue(token.id);
          *pair.mutable_list_value()->add_values() =
              catalog::TextValue(token.text);
          json.Add(pair);
        }
      });
    };
    json.List("parts", [&] {
      for (size_t i = 0; i < digests.size(); ++i)
        json.Add(
            [&] { json.Set("file", PartKey(i)).Set("sha256", digests[i]); });
    });
    json.Key("start_token");
    model.start_token ? json.Add(*model.start_token) : json.Add(nullptr);
    json.Set("adds_space", model.adds_space).Set("layers", model.layers);
    set_tokens("prompt", model.prompt);
    set_tokens("check", model.check);
    json.Set("input_digest", pki::Sha256Of(absl::StrCat(
                                 IdsText(model, model.prompt), counts.depth,
                                 " ", counts.prompt, " ", counts.answer)));
  });
}

// Without the name and the file's digest.
v1::Task LanguageTask(const gguf::Model& model, const TokenCounts& counts) {
  constexpr size_t kNetworkDigits = 16;
  // A damaged header may ask for more than 64 bits hold.
  constexpr double kMostCacheBytes = 1e18;
  v1::Task task;
  task.set_precision(model.precision);
  task.set_network(measure::kInferredNetwork +
                   model.network_digest.substr(0, kNetworkDigits));
  task.set_batch(1);
  task.set_source_digest(pki::Sha256Of(IdsText(model, model.prompt) +
                                       IdsText(model, model.check)));
  task.set_input_shape(absl::StrCat(
      Count(counts.prompt, "token"), " in, ", counts.answer, " out",
      counts.depth > 0 ? absl::StrCat(", at depth ", counts.depth) : ""));
  v1::LanguageModel& language = *task.mutable_language();
  language.set_weight_bytes(static_cast<uint64_t>(model.all.bytes));
  language.set_cache_bytes(static_cast<uint64_t>(
      std::min(kMostCacheBytes,
               model.cache.BytesHeld(static_cast<double>(counts.total())))));
  language.set_bits_per_weight(8 * model.all.bytes / model.all.count);
  return task;
}

// Of one generated token, halfway through the answer.
v1::Work TokenWork(const gguf::Model& model, const TokenCounts& counts) {
  const double mean_depth = static_cast<double>(counts.total()) -
                            static_cast<double>(counts.answer) / 2;
  v1::Work work;
  work.set_flops(2 * model.used.count);
  work.set_bytes(model.used.bytes + model.cache.BytesRead(mean_depth));
  (*work.mutable_rates())["decode_tokens_per_s"] = 1;
  return work;
}

class LanguagePlanner final : public cases::CasePlanner {
 public:
  LanguagePlanner(os::Path directory, cases::PlanFiles& files, Tell tell)
      : directory_(std::move(directory)),
        files_(files),
        tell_(std::move(tell)) {}

  absl::Status Complete(const cases::SweepPoint& /*point*/,
                        v1::Case& job_case) override {
    const catalog::Params params(job_case.params());
    const std::string& name = params.Text("model");
    if (!models_.contains(name)) {
      ASSIGN_OR_RETURN(gguf::Model read, gguf::ReadModel(directory_, name));
      models_.emplace(name, std::move(read));
    }
    const gguf::Model& model = models_.at(name);
    const TokenCounts counts(params);
    if (model.context > 0 && counts.total() > model.context) {
      return absl::InvalidArgumentError(absl::StrCat(
          "depth, prompt_tokens and generate_tokens come to ", counts.total(),
          ", but ", name, " was trained for a context of ", model.context,
          " tokens; lower them"));
    }
    *job_case.mutable_task() = LanguageTask(model, counts);
    job_case.mutable_task()->set_name(TaskName(model, name));
    *job_case.mutable_work() = TokenWork(model, counts);
    std::string& label = *job_case.mutable_label();
    if (job_case.name() == job_case.workload() &&
        !absl::StrContains(label, " model=")) {
      label.insert(job_case.name().size(),
                   " " + os::Path(name).filename().string());
    }
    cases_.push_back(&job_case);
    return absl::OkStatus();
  }

  // Digests take minutes, so they wait until no model is refused.
  absl::Status Finish(std::vector<std::string>& /*notes*/) override {
    for (v1::Case* job_case : cases_) {
      const catalog::Params params(job_case->params());
      const gguf::Model& model = models_.at(params.Text("model"));
      auto& files = *job_case->mutable_files();
      std::vector<std::string> digests;
      for (const os::Path& part : model.parts) {
        v1::FileRef& file = files[PartKey(digests.size())];
        ASSIGN_OR_RETURN(file, AddOnce(part));
        digests.push_back(file.sha256());
      }
      files["plan"] = cases::AddContent(
          PlanJson(model, TokenCounts(params), digests), files_);
      job_case->mutable_task()->set_model_sha256(
          digests.size() == 1 ? digests.front()
                              : pki::Sha256Of(absl::StrJoin(digests, "")));
    }
    return absl::OkStatus();
  }

 private:
  // One for each network, whatever its files call it.
  std::string TaskName(const gguf::Model& model, const std::string& file) {
    const auto known = task_names_.find(model.network_digest);
    if (known != task_names_.end()) return known->second;
    std::string name =
        model.name.empty() ? os::Path(file).stem().string() : model.name;
    if (std::ranges::any_of(task_names_, [&](const auto& other) {
          return other.second == name;
        }))
      absl::StrAppend(&name, " (", file, ")");
    return task_names_[model.network_digest] = name;
  }

  absl::StatusOr<v1::FileRef> AddOnce(const os::Path& path) {
    // About a second's reading.
    constexpr uint64_t kLongBytes = uint64_t{512} << 20;
    std::error_code error;
    const os::Path real = std::filesystem::canonical(path, error);
    if (added_.contains(real)) return added_.at(real);
    if (const uint64_t bytes = std::filesystem::file_size(path, error);
        !error && bytes >= kLongBytes && tell_) {
      tell_(absl::StrCat("Reading ", path.filename().string(), " (",
                         FormatBytes(bytes), ") for its digest."));
    }
    ASSIGN_OR_RETURN(const v1::FileRef file, cases::AddFile(path, files_));
    return added_[real] = file;
  }

  const os::Path directory_;
  cases::PlanFiles& files_;
  const Tell tell_;
  // By the name in the suite.
  std::map<std::string, gguf::Model> models_;
  std::map<std::string, std::string> task_names_;
  std::map<os::Path, v1::FileRef> added_;
  std::vector<v1::Case*> cases_;
};

}  // namespace

std::unique_ptr<cases::CasePlanner> MakeLanguagePlanner(
    const os::Path& directory, cases::PlanFiles& files, const Tell& tell) {
  return std::make_unique<LanguagePlanner>(directory, files, tell);
}

}  // namespace boardbench::plan
