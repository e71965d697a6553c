// Damages valid inputs, repeatably.
#ifndef BOARDBENCH_TESTS_FUZZ_MUTATOR_H_
#define BOARDBENCH_TESTS_FUZZ_MUTATOR_H_

#include <random>
#include <string>
#include <vector>

namespace boardbench {

// One of `samples` after one to four changes.
std::string Mutate(const std::vector<std::string>& samples,
                   std::mt19937& random);

}  // namespace boardbench

#endif  // BOARDBENCH_TESTS_FUZZ_MUTATOR_H_
