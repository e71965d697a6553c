#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "tests/fuzz/mutator.h"
#include "tests/fuzz/target.h"

namespace boardbench {
namespace {

std::vector<std::string> TargetNames() {
  std::vector<std::string> names;
  for (const auto& [name, target] : FuzzTargets()) names.push_back(name);
  return names;
}

class Parser : public ::testing::TestWithParam<std::string> {};

TEST_P(Parser, AcceptsItsSamplesAndKeepsItsPropertiesWhenTheyAreDamaged) {
  const FuzzTarget& target = FuzzTargets().at(GetParam());
  const std::vector<std::string> samples = target.samples();
  for (const std::string& sample : samples)
    EXPECT_TRUE(target.check(sample)) << sample;
  std::mt19937 random(1);
  int refused = 0;
  for (int i = 0; i < 400; ++i)
    refused += !target.check(Mutate(samples, random));
  EXPECT_GT(refused, 0);
}

// Targets register themselves before main(), so their names are asked for late.
INSTANTIATE_TEST_SUITE_P(Seeded, Parser, ::testing::ValuesIn(TargetNames()),
                         [](const auto& test) { return test.param; });

}  // namespace

}  // namespace boardbench
