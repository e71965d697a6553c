#include "coordinator/inputs/samples/source.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"

namespace boardbench::samples {
namespace {

using Kind = Source::Kind;

absl::Status Flatten(const catalog::ParamValue& value, size_t depth,
                     const networks::TensorSpec& input, Source& given) {
  const std::string key = Printable(EntryKey("values", input.PlainName()));
  const bool first = given.numbers.empty() && given.texts.empty();
  const int64_t size = value.list_value().values_size();
  if (first && value.has_list_value()) given.dims.push_back(size);
  if (value.has_list_value()
          ? size == 0 || depth >= given.dims.size() || given.dims[depth] != size
          : depth != given.dims.size()) {
    return absl::InvalidArgumentError(
        absl::StrCat(key, " has an empty list, or lists of different lengths"));
  }
  for (const catalog::ParamValue& item : value.list_value().values())
    RETURN_IF_ERROR(Flatten(item, depth + 1, input, given));
  if (value.has_list_value()) return absl::OkStatus();
  if (input.text) {
    given.texts.push_back(ParamText(value));
  } else if (value.has_number_value() || value.has_bool_value()) {
    given.numbers.push_back(value.bool_value() ? 1 : value.number_value());
  } else {
    return absl::InvalidArgumentError(
        absl::StrCat(key, " has ", ParamLiteral(value), ", but ", Title(input),
                     " takes numbers; give one, or a list such as [1, 2]"));
  }
  return absl::OkStatus();
}

// What a folder's file for the input may be called, the best first.
std::vector<std::string> Stems(const networks::TensorSpec& input,
                               size_t place) {
  const auto as_file = [](absl::string_view name) {
    return absl::StrReplaceAll(absl::StripSuffix(name, ":0"),
                               {{"/", "_"}, {":", "_"}});
  };
  return {input.name,
          as_file(absl::StripPrefix(input.name, "serving_default_")),
          as_file(input.PlainName()), absl::StrCat(place)};
}

template <typename File>
const File* FileFor(const std::map<std::string, File>& files,
                    const networks::TensorSpec& input, size_t place) {
  for (const std::string& stem : Stems(input, place)) {
    if (const auto found = files.find(stem); found != files.end())
      return &found->second;
  }
  return nullptr;
}

class SourceChooser {
 public:
  SourceChooser(const networks::Model& model, const InputSet& set, Needs& needs)
      : model_(model),
        set_(set),
        needs_(needs),
        sources_(model.inputs.size()) {}

  absl::StatusOr<std::vector<Source>> Run(const catalog::Params& params) && {
    for (const auto& [key, value] : params.Table("values"))
      RETURN_IF_ERROR(Give(key, value));
    if (set_.images.empty() && set_.arrays.empty()) {
      RETURN_IF_ERROR(CheckTextIsWanted());
    } else if (set_.is_folder && set_.images.empty() && sources_.size() > 1) {
      RETURN_IF_ERROR(MatchArrays());
    } else {
      RETURN_IF_ERROR(FeedOneInput());
    }
    for (size_t place = 0; place < sources_.size(); ++place) {
      if (sources_[place].kind != Kind::kRandom) continue;
      if (model_.inputs[place].text) FindLines(place);
      if (model_.inputs[place].takes_only_zero)
        sources_[place] = {.kind = Kind::kGiven, .numbers = {0}};
      if (model_.inputs[place].steering) sources_[place].kind = Kind::kMadeUp;
    }
    return std::move(sources_);
  }

 private:
  absl::Status Give(const std::string& key, const catalog::ParamValue& value) {
    ASSIGN_OR_RETURN(const size_t place, FindInput(model_, "values", key));
    const networks::TensorSpec& input = model_.inputs[place];
    if (sources_[place].kind == Kind::kGiven)
      return absl::InvalidArgumentError(absl::StrCat(
          "`values` has ", Title(input), " by two names; leave one out"));
    sources_[place].kind = Kind::kGiven;
    return Flatten(value, 0, input, sources_[place]);
  }

  // The inputs that take numbers and have none yet.
  std::vector<size_t> Unfed() const {
    std::vector<size_t> places;
    for (size_t place = 0; place < sources_.size(); ++place) {
      if (sources_[place].kind == Kind::kRandom && !model_.inputs[place].text)
        places.push_back(place);
    }
    return places;
  }

  absl::Status CheckTextIsWanted() const {
    if (set_.is_random()) return absl::OkStatus();
    for (size_t place = 0; place < sources_.size(); ++place) {
      if (model_.inputs[place].text && sources_[place].kind != Kind::kGiven)
        return absl::OkStatus();
    }
    return set_.Unusable();
  }

  absl::Status MatchArrays() {
    for (const size_t place : Unfed()) {
      const networks::TensorSpec& input = model_.inputs[place];
      if (const Array* array = FileFor(set_.arrays, input, place)) {
        sources_[place] = {.kind = Kind::kArray, .array = array};
      } else if (!input.steering) {
        return absl::InvalidArgumentError(absl::StrCat(
            "the folder ", set_.name, " has no ",
            Printable(Stems(input, place)[2]), ".npy for ", Title(input),
            "; add it, or fix that input with `values`"));
      }
    }
    return absl::OkStatus();
  }

  absl::Status FeedOneInput() {
    std::vector<size_t> places = Unfed();
    if (places.empty())
      return absl::InvalidArgumentError(
          absl::StrCat("no input of the model is left to take ", set_.name,
                       ", as each takes text or is in `values`"));
    if (places.size() > 1) {
      std::erase_if(places, [&](size_t place) {
        return model_.inputs[place].steering.has_value();
      });
    }
    if (places.size() != 1) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the model has ", sources_.size(),
          " inputs, so `input` must be a folder with NAME.npy for each, or "
          "\"random\", unless `values` fixes all but one"));
    }
    if (set_.arrays.size() > 1) return MatchArrays();
    sources_[places.front()] =
        set_.arrays.empty() ? Source{.kind = Kind::kImages}
                            : Source{.kind = Kind::kArray,
                                     .array = &set_.arrays.begin()->second};
    return absl::OkStatus();
  }

  void FindLines(size_t place) {
    const networks::TensorSpec& input = model_.inputs[place];
    const os::Path* file = !set_.is_folder && !set_.texts.empty()
                               ? &set_.texts.begin()->second
                               : FileFor(set_.texts, input, place);
    sources_[place] = {.kind = Kind::kLines,
                       .file = file == nullptr ? os::Path() : *file};
    if (file != nullptr) return;
    if (!set_.is_random()) {
      needs_.reasons.push_back(
          absl::StrCat(Title(input), " takes text, and ", set_.name, " has no ",
                       Printable(Stems(input, place)[2]), ".txt"));
      needs_.flags.push_back(
          SetFlag(EntryKey("values", input.PlainName()), "text"));
    } else if (!std::exchange(asked_for_lines_, true)) {
      needs_.reasons.push_back(absl::StrCat(
          Title(input),
          " takes text, which cannot be made up, so it needs a file with an "
          "example on each line"));
      needs_.flags.push_back(SetFlag("input", "lines.txt"));
    }
  }

  const networks::Model& model_;
  const InputSet& set_;
  Needs& needs_;
  std::vector<Source> sources_;
  bool asked_for_lines_ = false;
};

}  // namespace

absl::StatusOr<size_t> FindInput(const networks::Model& model,
                                 const std::string& param,
                                 const std::string& key) {
  auto found =
      std::ranges::find(model.inputs, key, &networks::TensorSpec::name);
  if (found == model.inputs.end()) {
    found = std::ranges::find_if(
        model.inputs, [&](const auto& input) { return input.IsCalled(key); });
  }
  if (found != model.inputs.end()) return found - model.inputs.begin();
  std::vector<std::string> names;
  names.reserve(model.inputs.size());
  for (const networks::TensorSpec& input : model.inputs)
    names.push_back(Printable(input.PlainName()));
  return absl::InvalidArgumentError(absl::StrCat(
      "`", param, "` needs ", param == "shape" ? "NAME:SIZES" : "NAME = VALUE",
      " with the name of an input",
      key.empty() ? "" : absl::StrCat(", not \"", Printable(key), "\""), "; ",
      SuggestName(key, names)));
}

absl::StatusOr<std::vector<Source>> ChooseSources(const networks::Model& model,
                                                  const catalog::Params& params,
                                                  const InputSet& set,
                                                  Needs& needs) {
  return SourceChooser(model, set, needs).Run(params);
}

}  // namespace boardbench::samples
