// openblas_peer N SECONDS: times sgemm with matmul's own inputs, memory,
// sampler and check. Prints the kernel that OpenBLAS chose and the median time.
#include <cblas.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "workloads/native/matmul/problem.h"
#include "workloads/runner/sampler.h"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: openblas_peer N SECONDS\n", stderr);
    return 2;
  }
  const int n = std::atoi(argv[1]);
  const boardbench::matmul::Matmul problem({.numbers = {{"n", n}}});
  boardbench::problem::Floats product(problem.OutputSize());
  const auto multiply = [&](uint64_t count) {
    for (uint64_t done = 0; done < count; ++done) {
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1,
                  problem.a.data(), n, problem.b.data(), n, 0, product.data(),
                  n);
    }
    return absl::OkStatus();
  };
  multiply(1).IgnoreError();

  boardbench::v1::Sampling plan;
  plan.set_target_s(std::atof(argv[2]));
  plan.set_max_s(60);
  plan.set_min_samples(3);
  plan.set_max_samples(10000);
  plan.set_batch_s(0.001);
  auto times = boardbench::runner::TakeSamples(
                   plan, boardbench::MonotonicClock(), multiply)
                   ->times;

  if (const auto verdict = problem.Check(product, {}); !verdict.verified()) {
    std::fprintf(stderr, "%s\n", verdict.reason.c_str());
    return 1;
  }
  std::sort(times.begin(), times.end());
  const auto median =
      (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  std::printf("%s %.9g\n", openblas_get_corename(), median.count());
  return 0;
}
