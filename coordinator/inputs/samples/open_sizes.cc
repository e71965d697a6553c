#include "coordinator/inputs/samples/open_sizes.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace boardbench::samples {
namespace {

using SizesByName = std::map<std::string, int64_t>;

// For a name such as "past + tokens" too. 0 if it is not known.
int64_t SizeCalled(const std::string& name, const SizesByName& named) {
  if (const auto found = named.find(name); found != named.end())
    return found->second;
  if (!absl::StrContains(name, '+')) return 0;
  int64_t sum = 0;
  for (absl::string_view term : absl::StrSplit(name, '+')) {
    term = absl::StripAsciiWhitespace(term);
    int64_t size = 0;
    if (!absl::SimpleAtoi(term, &size))
      size = SizeCalled(std::string(term), named);
    if (IsOpen(size) || size > INT32_MAX) return 0;
    sum += size;
  }
  return sum;
}

// 0 if nothing implies it.
int64_t ImpliedSize(const ShapedInput& input, size_t axis, const Shapes& shapes,
                    const SizesByName& named) {
  const std::string name = input.SizeName(axis);
  int64_t size = SizeCalled(name, named);
  if (!IsOpen(size)) return size;
  for (const networks::SizeTie& tie : input.spec.ties) {
    if (tie.axis != axis) continue;
    const int64_t tied =
        tie.same_as ? shapes.inputs[tie.same_as->input].dims[tie.same_as->axis]
                    : tie.size;
    // A 1 is broadcast to any size, so a name of its own means a choice.
    if (tied > 1 || !tie.same_as || name.empty()) size = std::max(size, tied);
  }
  return size;
}

bool Mentions(const std::string& name, absl::string_view word) {
  return absl::StrContains(absl::AsciiStrToLower(name), word);
}

// A decoder that is given its earlier tokens' keys takes one token at a time.
int64_t UsualTokens(const std::string& name, const Shapes& shapes) {
  // Within the shortest common table of positions, CLIP's 77.
  constexpr int64_t kTokens = 64;
  if (Mentions(name, "past")) return kTokens - 1;
  const bool has_past =
      std::ranges::any_of(shapes.inputs, [](const ShapedInput& input) {
        return std::ranges::any_of(
            input.spec.size_names,
            [](const std::string& each) { return Mentions(each, "past"); });
      });
  const bool is_whole = Mentions(name, "total") || Mentions(name, "encoder");
  return has_past && !is_whole ? 1 : kTokens;
}

int64_t UsualImageSize(const ShapedInput& input, size_t axis) {
  const networks::Dims& dims = input.dims;
  const bool channels_last =
      !input.planar && (!IsOpen(dims.back()) || input.spec.type->is_byte() ||
                        Mentions(input.SizeName(dims.size() - 1), "channel"));
  if (axis == dims.size() - (channels_last ? 1 : 3)) return 3;
  // Transformers are mostly trained at 224. Other networks halve the image up
  // to six times, and join the results.
  return input.spec.name == "pixel_values" ? 224 : 256;
}

int64_t UsualSize(const ShapedInput& input, size_t axis, const Shapes& shapes) {
  const std::string name = input.SizeName(axis);
  const size_t rank = input.dims.size();
  if (input.spec.text || input.spec.steering) return 1;
  const bool is_image =
      (rank == 4 && !Mentions(input.spec.name, "past")) ||
      (rank == 3 && !input.batched && (input.planar || input.dims[2] == 3));
  if (is_image && (input.spec.is_real() || input.spec.type->is_byte()))
    return UsualImageSize(input, axis);
  if (!input.spec.is_real() || rank > 3) return UsualTokens(name, shapes);
  // A recurrent layer's state is layers by batch by features.
  const auto is_state = [](const ShapedInput& each) {
    return each.dims.size() == 3 && !each.batched;
  };
  if (is_state(input) && axis == 1 && !IsOpen(input.spec.dims[0]))
    return shapes.batch;
  if (Mentions(name, "channel")) return 1;
  const bool is_sound = axis == rank - 1 &&
                        (rank < 3 || input.dims[1] == 1 || input.dims[1] == 2);
  if (!is_sound) return UsualTokens(name, shapes) == 1 ? 1 : 64;
  // A streaming model's chunk, or else a second.
  return std::ranges::any_of(shapes.inputs, is_state) ? 512 : 16000;
}

}  // namespace

SizesByName NamedSizes(const Shapes& shapes) {
  SizesByName named;
  for (const ShapedInput& input : shapes.inputs) {
    for (size_t axis = 0; axis < input.dims.size(); ++axis) {
      if (!input.SizeName(axis).empty() && !IsOpen(input.dims[axis]))
        named.emplace(input.SizeName(axis), input.dims[axis]);
    }
  }
  return named;
}

void SetNamedSize(const std::string& name, int64_t size, Shapes& shapes) {
  for (ShapedInput& input : shapes.inputs) {
    for (size_t axis = 0; axis < input.dims.size(); ++axis) {
      if (!name.empty() && input.SizeName(axis) == name &&
          IsOpen(input.dims[axis]))
        input.dims[axis] = size;
    }
  }
}

void CloseImpliedSizes(Shapes& shapes) {
  SizesByName named = NamedSizes(shapes);
  for (bool closed_one = true; std::exchange(closed_one, false);) {
    for (ShapedInput& input : shapes.inputs) {
      for (size_t axis = 0; axis < input.dims.size(); ++axis) {
        if (!IsOpen(input.dims[axis])) continue;
        const int64_t size = ImpliedSize(input, axis, shapes, named);
        if (IsOpen(size)) continue;
        input.dims[axis] = size;
        if (!input.SizeName(axis).empty())
          named.emplace(input.SizeName(axis), size);
        closed_one = true;
      }
    }
  }
}

void SuggestSizes(const std::string& shape, Shapes& shapes, Needs& needs) {
  const auto first = std::ranges::find_if(shapes.inputs, &ShapedInput::is_open);
  if (first == shapes.inputs.end()) return;
  needs.reasons.push_back(
      absl::StrCat(Title(first->spec), " has the dynamic shape ",
                   first->dims.empty() ? "?" : networks::DimsText(first->dims),
                   ", and the time depends on it"));
  std::vector<bool> by_shape(shapes.inputs.size());
  // Sums come last, as their terms may close them.
  for (const bool sums : {false, true}) {
    for (size_t place = 0; place < shapes.inputs.size(); ++place) {
      ShapedInput& input = shapes.inputs[place];
      if (input.is_open() && input.dims.empty()) {
        input.dims = input.spec.is_real() && !input.spec.steering
                         ? networks::Dims{1, 3, 224, 224}
                         : networks::Dims{1};
        by_shape[place] = true;
      }
      for (size_t axis = 0; axis < input.dims.size(); ++axis) {
        const std::string name = input.SizeName(axis);
        if (!IsOpen(input.dims[axis]) || absl::StrContains(name, '+') != sums)
          continue;
        input.dims[axis] = UsualSize(input, axis, shapes);
        by_shape[place] = by_shape[place] || name.empty();
        if (!name.empty())
          needs.flags.push_back(
              SetFlag(EntryKey("sizes", name), absl::StrCat(input.dims[axis])));
        CloseImpliedSizes(shapes);
      }
    }
  }
  std::vector<std::string> entries;
  for (size_t place = 0; place < shapes.inputs.size(); ++place) {
    const ShapedInput& input = shapes.inputs[place];
    if (by_shape[place])
      entries.push_back(absl::StrCat(input.spec.PlainName(), ":",
                                     networks::DimsText(input.dims)));
  }
  if (entries.empty()) return;
  if (!shape.empty()) entries.insert(entries.begin(), shape);
  needs.flags.push_back(SetFlag("shape", absl::StrJoin(entries, ",")));
}

}  // namespace boardbench::samples
