// linreg and mlp_kfold really train, on generated data and on users' tables.
#include <cmath>
#include <functional>
#include <numeric>

#include "tests/workloads/support.h"
#include "workloads/native/mlp_kfold/problem.h"
#include "workloads/problem/random.h"

namespace boardbench {
namespace {

using testing::HasSubstr;

TEST(Linreg, EndsAtThePublishedDigits) {
  for (const cpu::Isa isa : cpu::SupportedIsas()) {
    for (const int threads : {1, 2}) {
      const problem::CheckResult verdict =
          SolveAndCheck({"linreg"}, {}, {isa, threads});
      ASSERT_EQ(verdict.reason, "");
      EXPECT_NEAR(verdict.metrics.at("w0"), 4.765114, 1e-5);
      EXPECT_NEAR(verdict.metrics.at("b"), 2.123778, 1e-5);
      EXPECT_NEAR(verdict.metrics.at("r2"), 0.994371, 1e-5);
      EXPECT_NEAR(verdict.metrics.at("rms"), 0.119845, 1e-5);
    }
  }
}

// Adam's first step moves each weight by the learning rate.
TEST(Linreg, TakesOnlyTheStepsAskedFor) {
  const problem::CheckResult verdict =
      SolveAndCheck({"linreg", {{"steps", 1}}});
  EXPECT_NEAR(verdict.metrics.at("w0"), 0.20980314 + 0.001, 1e-7);
  EXPECT_NEAR(verdict.metrics.at("b"), -0.58912905 + 0.001, 1e-7);
  EXPECT_LT(verdict.metrics.at("determination"), 0);
}

// `cell(column, random)` gives a feature, and `target(row)` the target.
catalog::Dataset Table(
    size_t rows, size_t features,
    const std::function<double(size_t, problem::Random&)>& cell,
    const std::function<double(const double*)>& target) {
  problem::Random random(7);
  catalog::Dataset table{.features = features};
  for (size_t i = 0; i < rows; ++i) {
    for (size_t j = 0; j < features; ++j) table.x.push_back(cell(j, random));
    table.y.push_back(target(&table.x[i * features]));
  }
  return table;
}

double Normal(size_t /*column*/, problem::Random& random) {
  return random.Normal();
}

TEST(Linreg, RecoversTheCoefficientsOfAUsersTable) {
  const problem::CheckResult verdict = SolveAndCheck(
      {"linreg"}, Table(50, 2, Normal,
                        [](const double* x) { return 3 * x[0] - x[1] + 0.5; }));
  ASSERT_EQ(verdict.reason, "");
  EXPECT_NEAR(verdict.metrics.at("w0"), 3, 1e-3);
  EXPECT_NEAR(verdict.metrics.at("w1"), -1, 1e-3);
  EXPECT_NEAR(verdict.metrics.at("b"), 0.5, 1e-3);
  EXPECT_NEAR(verdict.metrics.at("determination"), 1, 1e-5);
}

// An area, a constant, zeros, and a tiny measurement; the target is a price.
catalog::Dataset Houses() {
  return Table(
      120, 4,
      [](size_t column, problem::Random& random) {
        const double values[] = {2000 + 500 * random.Normal(), 0.1, 0,
                                 1e-9 * random.Uniform()};
        return values[column];
      },
      [](const double* x) { return 150 * x[0] + 2e13 * x[3]; });
}

TEST(Training, PassesItsCheckWithFiniteMetricsOnAwkwardTables) {
  const auto first = [](const double* x) { return x[0]; };
  const auto constant = [](size_t, problem::Random&) { return 0.1; };
  const auto year = [](size_t, problem::Random& random) {
    return std::floor(1990 + 30 * random.Uniform());
  };
  const std::map<std::string, catalog::Dataset> tables = {
      {"houses", Houses()},
      {"wide", Table(4, 60, Normal, first)},
      {"years", Table(40, 3, year, first)},
      {"constant target", Table(9, 2, Normal, [](const double*) { return 7; })},
      {"all constant", Table(40, 2, constant, first)},
      {"all zero",
       Table(
           8, 1, [](size_t, problem::Random&) { return 0; }, first)}};
  const Case cases[] = {{"linreg", {{"steps", 3000}}},
                        {"mlp_kfold", {{"width", 16}, {"epochs", 10}}}};
  for (const auto& [name, table] : tables) {
    for (const Case& one : cases) {
      for (const cpu::Isa isa : cpu::SupportedIsas()) {
        const problem::CheckResult verdict = SolveAndCheck(one, table, {isa});
        EXPECT_EQ(verdict.reason, "") << one.workload << " on " << name;
        for (const auto& [metric, value] : verdict.metrics) {
          EXPECT_TRUE(std::isfinite(value)) << metric << " on " << name;
        }
      }
    }
  }
}

TEST(Training, SaysThatItDivergedAndHasNoMetrics) {
  for (Case one : {Case{"linreg", {{"steps", 20}}},
                   Case{"mlp_kfold", {{"rows", 40}, {"epochs", 2}}}}) {
    for (const double rate : {1e4, 1e12, 1e30, 1e300}) {
      one.numbers["learning_rate"] = rate;
      const problem::CheckResult verdict = SolveAndCheck(one);
      EXPECT_EQ(verdict.kind, problem::CheckResult::kDiverged) << Describe(one);
      EXPECT_THAT(verdict.reason, HasSubstr("diverged"));
      EXPECT_THAT(verdict.reason, HasSubstr("lower learning_rate"));
      EXPECT_THAT(verdict.metrics, testing::IsEmpty());
    }
  }
}

TEST(Mlp, LearnsFarBetterThanPredictingTheMean) {
  const problem::CheckResult verdict =
      SolveAndCheck({"mlp_kfold"}, {}, {.threads = 2});
  ASSERT_EQ(verdict.reason, "");
  const auto& metrics = verdict.metrics;
  EXPECT_LT(metrics.at("mae"), metrics.at("baseline_mae") / 3);
  EXPECT_NEAR(metrics.at("mae_fold0") + metrics.at("mae_fold1") +
                  metrics.at("mae_fold2") + metrics.at("mae_fold3"),
              4 * metrics.at("mae"), 1e-12);
}

TEST(Mlp, LearnsAnUnscaledTableAndReportsInItsUnits) {
  const problem::CheckResult verdict =
      SolveAndCheck({"mlp_kfold", {{"width", 32}, {"epochs", 40}}}, Houses());
  ASSERT_EQ(verdict.reason, "");
  const std::vector<double> prices = Houses().y;
  const double mean = std::reduce(prices.begin(), prices.end()) / prices.size();
  double distance = 0;
  for (const double price : prices) distance += std::abs(price - mean);
  distance /= prices.size();
  // Each fold's own mean is a little off the whole table's.
  EXPECT_NEAR(verdict.metrics.at("baseline_mae"), distance, 0.03 * distance);
  EXPECT_LT(verdict.metrics.at("mae"), distance / 8);
}

TEST(Mlp, GivesTheSameBitsOnAnyNumberOfThreads) {
  const auto problem = ProblemFor({"mlp_kfold", {{"rows", 40}, {"epochs", 2}}});
  EXPECT_EQ(Solve("mlp_kfold", *problem),
            Solve("mlp_kfold", *problem, {.threads = 3}));
}

// The mean squared error of fold 0's first batch.
double FirstLoss(const mlp_kfold::CrossValidation& mlp,
                 const std::vector<double>& weights) {
  double loss = 0;
  for (size_t i = 0; i < mlp.batch; ++i) {
    const size_t row = mlp.fold(0).end + i;
    const float* features = &mlp.x[row * mlp.features];
    std::vector<double> values(features, features + mlp.features);
    for (const mlp_kfold::Layer& layer : mlp.layers) {
      std::vector<double> next(layer.outputs);
      for (size_t to = 0; to < layer.outputs; ++to) {
        next[to] = weights[layer.biases() + to];
        for (size_t from = 0; from < layer.inputs; ++from) {
          next[to] +=
              values[from] * weights[layer.offset + from * layer.outputs + to];
        }
        if (&layer != &mlp.layers.back()) next[to] = std::max(next[to], 0.0);
      }
      values = next;
    }
    loss += std::pow(values[0] - mlp.y[row], 2);
  }
  return loss / static_cast<double>(mlp.batch);
}

TEST(Mlp, GradientsAgreeWithFiniteDifferences) {
  const auto problem = ProblemFor({"mlp_kfold",
                                   {{"rows", 12},
                                    {"features", 3},
                                    {"width", 17},
                                    {"batch", 5},
                                    {"epochs", 1}}});
  const auto& mlp = dynamic_cast<const mlp_kfold::CrossValidation&>(*problem);
  std::vector<double> differences;
  for (size_t i = 0; i < mlp.weights(); ++i) {
    constexpr double kStep = 1e-7;
    std::vector<double> weights(mlp.first_weights.begin(),
                                mlp.first_weights.end());
    weights[i] += kStep;
    const double above = FirstLoss(mlp, weights);
    weights[i] -= 2 * kStep;
    differences.push_back((above - FirstLoss(mlp, weights)) / (2 * kStep));
  }
  EXPECT_THAT(differences, testing::Contains(testing::Gt(0.1)));
  for (const cpu::Isa isa : cpu::SupportedIsas()) {
    const std::vector<float> output = Solve("mlp_kfold", mlp, {isa});
    const float* gradient =
        &output[mlp.block_offset(0, mlp_kfold::kFirstGradient)];
    for (size_t i = 0; i < mlp.weights(); ++i) {
      EXPECT_NEAR(gradient[i], differences[i], 1e-6)
          << cpu::IsaName(isa) << " " << i;
    }
  }
}

TEST(Mlp, RefusesFewerRowsThanFolds) {
  const auto params = catalog::CompleteParams(
      *catalog::FindWorkload("mlp_kfold").value(), "cpu",
      RequestFor({"mlp_kfold", {{"rows", 3}}}).params());
  EXPECT_THAT(ErrorOf(params), HasSubstr("rows = 3 and folds = 4"));
}

}  // namespace
}  // namespace boardbench
