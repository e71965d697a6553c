#include "tests/reports/made_up/made_up_language.h"

#include "absl/strings/str_cat.h"
#include "workloads/catalog/params.h"

namespace boardbench {
namespace {

constexpr int kPromptTokens = 128;
constexpr int kAnswerTokens = 64;
constexpr double kCacheBytesOfAToken = 1e5;

}  // namespace

v1::Case MakeUpLanguageCase(const MadeUpFile& file, int depth,
                            const std::string& backend) {
  const std::string stem = absl::StrCat(file.model, "-", file.precision);
  v1::Case spec;
  spec.set_name(file.model);
  spec.set_label(absl::StrCat(file.model, " ", file.precision,
                              backend == "llamacpp" ? "" : " " + backend,
                              depth > 0 ? absl::StrCat(" depth=", depth) : ""));
  spec.set_id(spec.label());
  spec.set_workload("llm");
  spec.set_workload_version(1);
  spec.set_backend(backend);
  spec.mutable_settings()->set_precision(0.05);
  auto& params = *spec.mutable_params()->mutable_fields();
  params["model"] = catalog::TextValue(stem + ".gguf");
  params["prompt_tokens"] = catalog::NumberValue(kPromptTokens);
  params["generate_tokens"] = catalog::NumberValue(kAnswerTokens);
  params["depth"] = catalog::NumberValue(depth);
  params["threads"] = catalog::TextValue("all");

  v1::Task& task = *spec.mutable_task();
  task.set_name(file.model);
  task.set_precision(file.precision);
  task.set_model_sha256(stem);
  task.set_network(file.model);
  task.set_batch(1);
  task.set_source_digest("the passages");
  task.set_input_shape(
      absl::StrCat("128 tokens in, 64 out",
                   depth > 0 ? absl::StrCat(", at depth ", depth) : ""));
  const double weight_bytes = file.weights * file.bits_per_weight / 8;
  v1::LanguageModel& language = *task.mutable_language();
  language.set_bits_per_weight(file.bits_per_weight);
  language.set_weight_bytes(static_cast<uint64_t>(weight_bytes));
  language.set_cache_bytes(static_cast<uint64_t>(
      kCacheBytesOfAToken * (depth + kPromptTokens + kAnswerTokens)));

  v1::Work& work = *spec.mutable_work();
  work.set_bytes(weight_bytes + kCacheBytesOfAToken * (depth + kPromptTokens +
                                                       kAnswerTokens / 2.0));
  work.set_flops(2 * file.weights);
  (*work.mutable_rates())["decode_tokens_per_s"] = 1;
  return spec;
}

void MakeUpAnswer(v1::Round& round) {
  const double token_s = round.samples_s(0);
  round.clear_warmup_s();
  round.mutable_samples_s()->Truncate(1);
  round.set_batch(kAnswerTokens - 1);
  round.mutable_token_gaps_s()->Resize(kAnswerTokens - 1,
                                       static_cast<float>(token_s));
  (*round.mutable_metrics())["ttft_s"] = kPromptTokens * token_s / 8;
  (*round.mutable_metrics())["prefill_tokens_per_s"] = 8 / token_s;
  (*round.mutable_counters())["layers"] = 20;
}

void MakeUpGuesses(int swapped, int foreign, v1::Round& round) {
  constexpr int kPlaces = 64;
  round.clear_guesses();
  for (int place = 0; place < kPlaces; ++place) {
    v1::Guess& guess = *round.add_guesses();
    // Past what a signed number holds, as half of all checksums are.
    const uint32_t first =
        0xF0000000 + 10 * place + (place >= kPlaces - foreign ? 5 : 0);
    for (const uint32_t step : {0, 1, 2}) guess.add_tokens(first + step);
    for (const float chance : {0.5F, 0.3F, 0.1F})
      guess.add_probabilities(chance);
    if (place < swapped) guess.mutable_tokens()->SwapElements(0, 1);
  }
}

}  // namespace boardbench
