// Runs of one model on boards with prices, built by hand.
#ifndef BOARDBENCH_TESTS_REPORTS_CAMERAS_H_
#define BOARDBENCH_TESTS_REPORTS_CAMERAS_H_

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "reports/analysis/summarize.h"
#include "reports/render/formats.h"
#include "tests/reports/records.h"
#include "workloads/catalog/params.h"

namespace boardbench {

class CamerasTest : public ::testing::Test {
 protected:
  using Rounds = std::vector<v1::Round*>;

  v1::Case& Model(const std::string& label, double interval_s = 0) {
    v1::Case& spec = AddCase(run_, label);
    spec.set_workload("inference");
    spec.set_backend("litert");
    spec.mutable_task()->set_name(spec.name());
    spec.mutable_task()->set_batch(1);
    spec.mutable_task()->set_input_shape("224x224x3");
    if (interval_s > 0) Set(spec, "interval", catalog::NumberValue(interval_s));
    return spec;
  }

  static void Set(v1::Case& spec, const std::string& name,
                  const catalog::ParamValue& value) {
    (*spec.mutable_params()->mutable_fields())[name] = value;
  }

  v1::DeviceRecord& Board(const std::string& name, double price = 0) {
    v1::DeviceRecord& device = AddDevice(run_, name);
    if (price > 0) device.set_price(price);
    return device;
  }

  // One more stream, of 200 frames a round.
  static void Stream(const Rounds& rounds, int dropped, float latency_s) {
    for (v1::Round* round : rounds) {
      v1::Stream& stream = *round->add_streams();
      stream.set_frames(200);
      stream.set_dropped(dropped);
      stream.set_span_s(8);
      stream.mutable_latencies_s()->Resize(200 - dropped, latency_s);
      (*round->mutable_metrics())["dropped_frames"] = dropped / 200.0;
    }
  }

  // A search that ended at this number.
  static void Search(const Rounds& rounds, int most) {
    for (int i = 0; i < most; ++i) Stream(rounds, 0, 0.02F);
    for (v1::Round* round : rounds)
      (*round->mutable_metrics())["max_streams"] = most;
  }

  // Through a sensor of this scope.
  static void Draw(const Rounds& rounds, double watts, const char* scope) {
    for (v1::Round* round : rounds) {
      round->mutable_samples_s()->Resize(100, round->samples_s(0));
      round->set_sampling_at_s(1);
      v1::PowerTrace& trace = *round->mutable_telemetry()->mutable_sensor();
      trace.mutable_source()->set_scope(scope);
      for (int i = 0; i < 60; ++i) {
        trace.add_at_s(0.1 * i);
        trace.add_watts(watts);
      }
    }
  }

  const model::Report& Summarize(const analysis::SummaryOptions& options = {}) {
    run_.set_finished_unix_s(1);
    report_ = analysis::Summarize(run_, options);
    return report_;
  }

  std::string Rendered(const std::string& format) const {
    std::string text;
    (*render::FindFormat(format))->Write(report_, [&](std::string_view piece) {
      text += piece;
    });
    return text;
  }

  v1::RunRecord run_ = EmptyRun();
  model::Report report_;
};

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_REPORTS_CAMERAS_H_
