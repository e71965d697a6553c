#include "coordinator/inputs/samples/made_up.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/base/param_text.h"
#include "common/base/text.h"

namespace boardbench::samples {
namespace {

struct Guess {
  std::vector<double> used;
  // What the user is likeliest to mean; empty if there is no telling.
  std::vector<double> meant;
};

// The size of another input that a length is the length of.
std::optional<networks::Axis> MeasuredAxis(const networks::TensorSpec& length,
                                           const Shapes& shapes) {
  if (length.steering->ends_at) return length.steering->ends_at;
  if (length.is_real() ||
      !absl::StrContains(absl::AsciiStrToLower(length.name), "len"))
    return std::nullopt;
  std::optional<networks::Axis> fixed;
  for (size_t place = 0; place < shapes.inputs.size(); ++place) {
    const ShapedInput& other = shapes.inputs[place];
    const networks::Dims& declared = other.spec.dims;
    if (other.spec.steering) continue;
    for (size_t axis = other.batched ? 1 : 0; axis < declared.size(); ++axis) {
      if (declared[axis] <= 0 && other.dims[axis] > 1)
        return networks::Axis{place, axis};
      if (!fixed && declared[axis] > 1) fixed = {place, axis};
    }
  }
  return fixed;
}

Guess GuessValues(const ShapedInput& input, const Shapes& shapes) {
  const networks::TensorSpec& spec = input.spec;
  const std::vector<double>& expected = spec.steering->expected;
  const auto axis = MeasuredAxis(spec, shapes);
  if (axis && networks::ElementCount(input.Item()) == 1) {
    const ShapedInput& measured = shapes.inputs[axis->input];
    const auto size = static_cast<double>(measured.dims[axis->axis]);
    // A size that the case chose says how long the input is. A fixed one is
    // only the most that there is room for.
    return {{measured.spec.dims[axis->axis] <= 0 ? size : 1}, {size}};
  }
  if (!expected.empty()) return {expected, expected};
  // The plain branch, as a decoder's without its cache.
  if (spec.type->kind == 'b' && networks::ElementCount(input.dims) == 1)
    return {{0}};
  return {{1}};
}

std::string NumbersText(const std::vector<double>& numbers,
                        const networks::TensorSpec& input) {
  const std::string text =
      absl::StrJoin(numbers, ",", [&](std::string* out, double number) {
        *out += input.type->kind != 'b' ? NumberText(number)
                : number == 0           ? "false"
                                        : "true";
      });
  return numbers.size() == 1 ? text : absl::StrCat("[", text, "]");
}

}  // namespace

void MakeUpValues(Shapes& shapes, Needs& needs) {
  std::vector<std::string> clauses;
  std::vector<std::string> flags;
  for (ShapedInput& input : shapes.inputs) {
    if (input.source.kind != Source::Kind::kMadeUp) continue;
    Guess guess = GuessValues(input, shapes);
    clauses.push_back(absl::StrCat(Title(input.spec), " steers the work (at ",
                                   Printable(input.spec.steering->step),
                                   ") and was made up as ",
                                   NumbersText(guess.used, input.spec)));
    flags.push_back(
        SetFlag(EntryKey("values", input.spec.PlainName()),
                NumbersText(guess.meant.empty() ? guess.used : guess.meant,
                            input.spec)));
    if (!guess.meant.empty()) needs.flags.push_back(flags.back());
    input.source.numbers = std::move(guess.used);
  }
  if (clauses.empty()) return;
  shapes.made_up =
      absl::StrCat(absl::StrJoin(clauses, "; "), "; give what you mean, as in ",
                   absl::StrJoin(flags, " "));
}

}  // namespace boardbench::samples
