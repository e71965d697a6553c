#include "reports/analysis/layers/standouts.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace boardbench::layers {
namespace {

using Rows = std::vector<model::GapRow*>;
using RowKind = std::pair<v1::Layer::Kind, std::string>;

RowKind KindOf(const model::GapRow& row) {
  const bool has_own_word = row.kind == v1::Layer::OTHER ||
                            row.kind == v1::Layer::ACTIVATION ||
                            row.kind == v1::Layer::ELEMENTWISE;
  return {row.kind, has_own_word ? row.op : ""};
}

Seconds GapOf(const Rows& rows) {
  Seconds gap{};
  for (const model::GapRow* row : rows) gap += row->gap();
  return gap;
}

// How many times slower a side is by its board alone: the ratio of the row in
// which the middle of the faster side's time lies.
class UsualFactor {
 public:
  UsualFactor(std::vector<model::GapRow>& rows, Seconds faster)
      : faster_(faster) {
    for (model::GapRow& row : rows) {
      if (row.slower.layers > 0 && row.faster.time > Seconds(0))
        by_ratio_.push_back(&row);
    }
    std::ranges::sort(by_ratio_, {}, RatioOf);
    overall_ = Without([](const model::GapRow&) { return false; }).value_or(1);
  }

  // Absent if too little is left to tell.
  std::optional<double> Without(
      const std::function<bool(const model::GapRow&)>& is_left_out) const {
    Rows kept = by_ratio_;
    std::erase_if(kept,
                  [&](const model::GapRow* row) { return is_left_out(*row); });
    Seconds time{};
    for (const model::GapRow* row : kept) time += row->faster.time;
    if (time < faster_ / 50) return std::nullopt;
    time /= 2;
    for (const model::GapRow* row : kept) {
      time -= row->faster.time;
      if (time <= Seconds(0)) return std::max(1.0, RatioOf(row));
    }
    return std::nullopt;
  }

  // A row that is much of the model would set its own bar.
  double For(const model::GapRow& row) const {
    if (row.faster.time < faster_ / 3) return overall_;
    return Without([&](const model::GapRow& each) { return &each == &row; })
        .value_or(1);
  }

 private:
  static double RatioOf(const model::GapRow* row) {
    return row->slower.time / row->faster.time;
  }

  Seconds faster_;
  Rows by_ratio_;
  double overall_ = 1;
};

struct Candidates {
  Rows rows;
  Seconds beyond_usual{};
};

Candidates OneByOne(const Rows& rows, const UsualFactor& usual, Seconds gap) {
  Candidates found;
  for (model::GapRow* row : rows) {
    const Seconds expected = usual.For(*row) * row->faster.time;
    const Seconds beyond = row->slower.time - expected;
    if (row->gap() > gap / 100 && row->slower.time > kLayerLuck * expected &&
        beyond > row->slower.spread + row->faster.spread) {
      found.rows.push_back(row);
      found.beyond_usual += beyond;
    }
  }
  return found;
}

// A kind that is most of the model sets the usual factor itself.
Candidates AsAWhole(Rows rows, const UsualFactor& usual) {
  const RowKind kind = KindOf(*rows.front());
  const std::optional<double> others = usual.Without(
      [&](const model::GapRow& row) { return KindOf(row) == kind; });
  Seconds time{};
  Seconds expected{};
  for (const model::GapRow* row : rows) {
    time += row->slower.time;
    expected += others.value_or(1) * row->faster.time;
  }
  if (!others || rows.size() < 2 || time <= kLayerLuck * expected) return {};
  std::erase_if(
      rows, [](const model::GapRow* row) { return row->gap() <= Seconds(0); });
  return {std::move(rows), time - expected};
}

}  // namespace

std::vector<model::Standouts> FindStandouts(std::vector<model::GapRow>& rows,
                                            Seconds slower, Seconds faster) {
  const UsualFactor usual(rows, faster);
  const Seconds gap = slower - faster;
  std::map<RowKind, Rows> by_kind;
  for (model::GapRow& row : rows) {
    if (row.slower.layers > 0) by_kind[KindOf(row)].push_back(&row);
  }
  std::vector<model::Standouts> found;
  for (const auto& [kind, members] : by_kind) {
    Candidates chosen = OneByOne(members, usual, gap);
    if (GapOf(members) >= kShareOfGap * gap &&
        GapOf(chosen.rows) < GapOf(members) / 2) {
      if (Candidates whole = AsAWhole(members, usual); !whole.rows.empty())
        chosen = std::move(whole);
    }
    // Luck makes no new layers.
    const bool are_new = std::ranges::all_of(
        chosen.rows,
        [](const model::GapRow* row) { return row->faster.layers == 0; });
    if (chosen.rows.empty() || GapOf(chosen.rows) < kShareOfGap * gap ||
        (!are_new && chosen.beyond_usual < kShareOfTime * slower))
      continue;
    model::Standouts& group = found.emplace_back(model::Standouts{
        *chosen.rows.front(), chosen.rows.size(), GapOf(chosen.rows)});
    for (model::GapRow* row : chosen.rows) {
      row->stands_out = true;
      if (row->slower.waste == model::Waste::kFallback) ++group.fell_back;
    }
  }
  std::ranges::stable_sort(found, std::greater<>(), &model::Standouts::gap);
  return found;
}

}  // namespace boardbench::layers
