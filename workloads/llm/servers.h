// The programs behind the back ends.
#ifndef BOARDBENCH_WORKLOADS_LLM_SERVERS_H_
#define BOARDBENCH_WORKLOADS_LLM_SERVERS_H_

namespace boardbench::llm {

struct ServerProgram {
  const char* backend;
  // On the agent's PATH, unless its owner sets the variable.
  const char* program;
  const char* variable;
};

inline constexpr ServerProgram kServerPrograms[] = {
    {"llamacpp", "llama-server", "BOARDBENCH_LLAMA_SERVER"},
    {"ollama", "ollama", "BOARDBENCH_OLLAMA"}};

}  // namespace boardbench::llm

#endif  // BOARDBENCH_WORKLOADS_LLM_SERVERS_H_
