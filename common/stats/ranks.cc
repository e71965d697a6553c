#include "common/stats/ranks.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace boardbench::stats {
namespace {

double SumOfSquares(const std::vector<double>& values) {
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

}  // namespace

Ranking Rank(std::span<const double> values) {
  const size_t n = values.size();
  std::vector<size_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](size_t a, size_t b) { return values[a] < values[b]; });

  Ranking ranking{std::vector<double>(n), std::vector<double>(n)};
  for (size_t first = 0, end = 0; first < n; first = end) {
    end = first + 1;
    while (end < n && values[order[end]] == values[order[first]]) ++end;
    for (size_t i = first; i < end; ++i) {
      ranking.sorted[i] = values[order[i]];
      ranking.ranks[order[i]] = (static_cast<double>(first + end) - n) / 2;
    }
  }
  return ranking;
}

double NeighbourCorrelation(const Ranking& ranking) {
  const std::vector<double>& ranks = ranking.ranks;
  const double squares = SumOfSquares(ranks);
  if (squares == 0) return 0;
  return std::inner_product(ranks.begin() + 1, ranks.end(), ranks.begin(),
                            0.0) /
         squares;
}

double TrendCorrelation(const Ranking& ranking) {
  const double squares = SumOfSquares(ranking.ranks);
  if (squares == 0) return 0;
  double products = 0;
  for (size_t i = 0; i < ranking.ranks.size(); ++i) {
    products += ranking.ranks[i] * i;
  }
  const double n = ranking.ranks.size();
  const double position_squares = n * (n * n - 1) / 12;
  return products / std::sqrt(squares * position_squares);
}

}  // namespace boardbench::stats
