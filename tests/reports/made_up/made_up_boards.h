// The boards of a made-up run, and the rounds that they give.
#ifndef BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_BOARDS_H_
#define BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_BOARDS_H_

#include <cstdint>
#include <random>
#include <string>

#include "proto/event.pb.h"
#include "proto/job.pb.h"

namespace boardbench {

struct BoardModel {
  const char* name;
  double price;
  double cpu_flops;
  // 0 without a GPU.
  double gpu_flops;
  double bytes_per_s;
  double mhz;
  // 0 without a power sensor.
  double watts;
};

class MadeUpBoard {
 public:
  MadeUpBoard(int index, int fleet_size, uint64_t seed);

  const BoardModel& model() const { return model_; }
  // "alpha-1".
  const std::string& name() const { return name_; }

  v1::JobStarted Start() const;
  // It advances the board's clock.
  v1::Round RunRound(const v1::Case& spec, int block, double round_s);

 private:
  double Noise(double spread);
  double OperationSeconds(const v1::Case& spec) const;
  void AddPhases(const v1::Case& spec, double operation_s, v1::Round& round);
  void AddTelemetry(double from_s, double to_s, v1::Telemetry& telemetry);
  bool is_throttled() const { return throttles_ && block_ >= 4; }

  const BoardModel& model_;
  std::string name_;
  bool slow_mode_;
  bool throttles_;
  std::mt19937_64 random_;
  double now_s_ = 1000;
  int block_ = 0;
};

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_REPORTS_MADE_UP_MADE_UP_BOARDS_H_
