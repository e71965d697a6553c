#include <string>
#include <vector>

#include "workloads/catalog/catalog.h"
#include "workloads/llm/servers.h"

namespace boardbench::llm {
namespace {

constexpr double kMostTokens = 1 << 20;

catalog::ParamSpec Threads() {
  catalog::ParamSpec threads = catalog::ThreadsParam();
  threads.help = "Threads; \"auto\" is one for each physical core";
  threads.words = {"auto", "all"};
  threads.default_value = catalog::TextValue("auto");
  threads.backends.clear();
  return threads;
}

catalog::ParamSpec GpuLayers() {
  return {
      .name = "gpu_layers",
      .help = "Layers on the GPU; \"auto\" is as many as fit, if it has one",
      .default_value = catalog::TextValue("auto"),
      .range = catalog::ParamSpec::Range{0, 999},
      .words = {"auto", "all"},
      .variant = true};
}

std::vector<std::string> Backends() {
  std::vector<std::string> names;
  for (const ServerProgram& server : kServerPrograms)
    names.emplace_back(server.backend);
  return names;
}

const bool kRegistered = catalog::RegisterWorkload({
    .name = "llm",
    .role = catalog::WorkloadRole::kLanguageModel,
    .summary = "A language model (.gguf) reads a prompt and answers it",
    .metrics = "decode_tokens_per_s, prefill_tokens_per_s, ttft_s",
    .backends = Backends(),
    .params =
        {
            {.name = "model",
             .help = "A GGUF file, or the first part of a split one",
             .text = "a path, relative to the suite",
             .required = true,
             .quiet = true,
             .names = catalog::ParamSpec::Files::kWork},
            catalog::IntegerParam("prompt_tokens",
                                  "Read before the first token comes", 128, 1,
                                  kMostTokens),
            catalog::IntegerParam("generate_tokens", "Of the answer", 64, 2,
                                  kMostTokens),
            catalog::IntegerParam("depth",
                                  "Tokens already in the context, not timed", 0,
                                  0, kMostTokens),
            Threads(),
            GpuLayers(),
        },
    // The planner reads it from the file, into the case's task.
    .memory_bytes = [](const catalog::Params&, int) { return 0.0; },
});

}  // namespace
}  // namespace boardbench::llm
