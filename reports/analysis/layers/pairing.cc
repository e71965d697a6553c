#include "reports/analysis/layers/pairing.h"

#include <algorithm>
#include <array>
#include <boost/pending/disjoint_sets.hpp>
#include <cstddef>
#include <cstdint>
#include <map>

#include "reports/analysis/layers/breakdown.h"

namespace boardbench::layers {
namespace {

// One of the model's own operators.
struct Operator {
  // Our layers are numbered first, then theirs.
  size_t layer = 0;
  uint32_t name = 0;
  uint32_t size = 0;
  bool is_main = false;
  bool is_paired = false;
};

// 0 for an operator that cannot be paired by this.
using KeyOf = uint64_t (*)(const Operator&);

class Pairing {
 public:
  Pairing(const model::Layers& ours, const model::Layers& theirs)
      : first_of_theirs_(ours.list.size()),
        groups_(ours.list.size() + theirs.list.size()) {
    Add(ours, operators_[0]);
    Add(theirs, operators_[1]);
  }

  // Pairs the n-th of ours that has a key with the n-th of theirs. Returns how
  // many pairs that gave.
  size_t PairBy(KeyOf key_of, bool even_if_counts_differ) {
    std::map<uint64_t, std::array<std::vector<Operator*>, 2>> alike;
    for (const int side : {0, 1}) {
      for (Operator& each : operators_[side]) {
        if (!each.is_paired && key_of(each) != 0)
          alike[key_of(each)][side].push_back(&each);
      }
    }
    size_t pairs = 0;
    for (const auto& [key, sides] : alike) {
      const auto& [ours, theirs] = sides;
      if (ours.size() != theirs.size() && !even_if_counts_differ) continue;
      for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
        ours[i]->is_paired = theirs[i]->is_paired = true;
        Join(*ours[i], *theirs[i]);
        ++pairs;
      }
    }
    return pairs;
  }

  // A converter folds these into the layer before, so that the other file has
  // no operator for them.
  void FoldActivations() {
    for (const std::vector<Operator>& side : operators_) {
      std::vector<bool> has_pair(layers_.size());
      for (const Operator& each : side)
        has_pair[each.layer] = has_pair[each.layer] || each.is_paired;
      for (const Operator& each : side) {
        const size_t at = each.layer;
        if (at == 0 || has_pair[at] || !has_pair[at - 1] ||
            layers_[at]->seen.kind() != v1::Layer::ACTIVATION)
          continue;
        groups_.union_set(at - 1, at);
        has_pair[at] = true;
      }
    }
  }

  std::vector<LayerGroup> Groups() {
    std::vector<LayerGroup> groups;
    std::map<size_t, size_t> places;
    for (size_t at = 0; at < layers_.size(); ++at) {
      const auto [place, is_new] =
          places.try_emplace(groups_.find_set(at), groups.size());
      if (is_new) groups.emplace_back();
      LayerGroup& group = groups[place->second];
      (at < first_of_theirs_ ? group.ours : group.theirs)
          .push_back(layers_[at]);
    }
    return groups;
  }

 private:
  // Which neighbour a small operator was fused into is often a guess, and must
  // not make one row of two products.
  void Join(const Operator& a, const Operator& b) {
    const auto is_product = [&](const Operator& each) {
      return each.is_main && IsProduct(layers_[each.layer]->seen);
    };
    const bool in_first = has_product_[groups_.find_set(a.layer)];
    const bool in_second = has_product_[groups_.find_set(b.layer)];
    if (in_first && in_second && !is_product(a) && !is_product(b)) return;
    groups_.union_set(a.layer, b.layer);
    has_product_[groups_.find_set(a.layer)] = in_first || in_second;
  }

  void Add(const model::Layers& side, std::vector<Operator>& operators) {
    for (const model::Layer& layer : side.list) {
      const v1::Layer& seen = layer.seen;
      const int count =
          std::min(seen.node_names_size(), seen.node_sizes_size());
      for (int i = 0; i < count; ++i) {
        operators.push_back(
            {layers_.size(), seen.node_names(i), seen.node_sizes(i), i == 0});
      }
      layers_.push_back(&layer);
      has_product_.push_back(IsProduct(seen));
    }
  }

  size_t first_of_theirs_;
  std::vector<const model::Layer*> layers_;
  // By the layer that stands for a group.
  std::vector<bool> has_product_;
  std::array<std::vector<Operator>, 2> operators_;
  boost::disjoint_sets_with_storage<> groups_;
};

uint64_t NameAndSize(const Operator& each) {
  return uint64_t{each.name} << 32 | each.size;
}
uint64_t Size(const Operator& each) { return each.size; }
uint64_t SizeIfMain(const Operator& each) {
  return each.is_main ? each.size : 0;
}
uint64_t Name(const Operator& each) { return each.name; }

}  // namespace

std::vector<LayerGroup> PairLayers(const model::Layers& ours,
                                   const model::Layers& theirs) {
  Pairing pairing(ours, theirs);
  const size_t by_name = pairing.PairBy(NameAndSize, true);
  // A converter renames all, and an exporter renumbers what follows a new
  // layer.
  size_t by_size = pairing.PairBy(Size, false);
  // A layer that was made larger, or whose size one side does not know.
  const size_t resized = pairing.PairBy(Name, false);
  // A wrong pair of fused operators would join distant layers, unlike these.
  by_size += pairing.PairBy(SizeIfMain, true);
  if (by_size > by_name + resized) pairing.FoldActivations();
  return pairing.Groups();
}

}  // namespace boardbench::layers
