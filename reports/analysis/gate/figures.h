// Judges what is not time: accuracy, metrics, memory and energy.
#ifndef BOARDBENCH_REPORTS_ANALYSIS_GATE_FIGURES_H_
#define BOARDBENCH_REPORTS_ANALYSIS_GATE_FIGURES_H_

#include <vector>

#include "proto/job.pb.h"
#include "reports/model/changes.h"
#include "reports/model/observation.h"

namespace boardbench::gate {

// One result in the old or the new.
struct Measured {
  const v1::Case& spec;
  const model::Trace& trace;
};

// Those that the gate asks about, not yet judged.
std::vector<model::FigureChange> ListFigures(const Measured& before,
                                             const Measured& after,
                                             const model::GateRules& rules);

struct Standard {
  bool paired = false;
  model::GateRules rules;
  // Of a wrong answer.
  double chance = 0;
};

void JudgeFigure(const Measured& before, const Measured& after,
                 const Standard& standard, model::FigureChange& figure);

}  // namespace boardbench::gate

#endif  // BOARDBENCH_REPORTS_ANALYSIS_GATE_FIGURES_H_
