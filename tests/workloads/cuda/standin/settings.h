// What the stand-in pretends to be, and how it misbehaves. Each setting comes
// from the variable STANDIN_ and its name in capitals. By default it has the
// limits of a Jetson Nano with CUDA 10.0.
#ifndef BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_SETTINGS_H_
#define BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_SETTINGS_H_

#include <cstdlib>
#include <string>

namespace boardbench::standin {

inline std::string Text(const std::string& name, const char* otherwise = "") {
  const char* text = std::getenv(("STANDIN_" + name).c_str());
  return text == nullptr ? otherwise : text;
}

inline double Number(const std::string& name, double otherwise) {
  const std::string text = Text(name);
  return text.empty() ? otherwise : std::stod(text);
}

struct Settings {
  // Added to the host's time in each launch, each copy, and making the context.
  double launch_us = Number("LAUNCH_US", 0);
  double copy_us = Number("COPY_US", 0);
  double init_ms = Number("INIT_MS", 0);

  int gpus = Number("GPUS", 1);
  int multiprocessors = Number("MULTIPROCESSORS", 1);
  int capability = Number("CAPABILITY", 53);
  int integrated = Number("INTEGRATED", 1);
  int can_map = Number("CAN_MAP", 1);
  double memory_mib = Number("MEMORY_MIB", 4096);
  int driver_version = Number("DRIVER_VERSION", 10000);
  int cublas_major = Number("CUBLAS_MAJOR", 10);
  // Of processor time in one kernel.
  double watchdog_ms = Number("WATCHDOG_MS", 5000);

  // Of blocks, warps and lanes: "forward", "backward" or "shuffled".
  std::string order = Text("ORDER", "forward");

  // The function of this name returns `error` from its call number `from` on.
  // "kernel" is a kernel as it runs, which the next wait reports.
  std::string fail = Text("FAIL");
  int error = Number("ERROR", 719);
  int from = Number("FROM", 1);

  // Faults that nothing reports: the launch of this number is lost, and this
  // byte of every download has a bit flipped.
  long lose_launch = Number("LOSE_LAUNCH", 0);
  long flip_byte = Number("FLIP_BYTE", -1);
};

}  // namespace boardbench::standin

#endif  // BOARDBENCH_TESTS_WORKLOADS_CUDA_STANDIN_SETTINGS_H_
