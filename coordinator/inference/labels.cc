#include "coordinator/inference/labels.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/status_macros.h"
#include "common/text.h"
#include "coordinator/data/text_encoding.h"

namespace boardbench {
namespace {

using Words = std::vector<std::string>;

constexpr double kMostClasses = 1e9;

std::optional<int32_t> AsClass(double number) {
  if (!(number >= 0 && number < kMostClasses) || number != std::floor(number))
    return std::nullopt;
  return static_cast<int32_t>(number);
}

// NumPy's savetxt writes 7 as 7.000e+00.
std::optional<int32_t> AsClass(const std::string& word) {
  double number = 0;
  return absl::SimpleAtod(word, &number) ? AsClass(number) : std::nullopt;
}

bool IsClass(const std::string& word) { return AsClass(word).has_value(); }

std::string Bare(absl::string_view word) {
  return std::string(absl::StripSuffix(
      absl::StripPrefix(absl::StripAsciiWhitespace(word), "\""), "\""));
}

absl::StatusOr<Labels> FromArray(const Array& array) {
  Labels labels{.source = array.name};
  const Dims dims = Squeezed(array.dims);
  const size_t row = dims.size() == 2 ? dims.back() : 1;
  for (size_t at = 0; at < array.size(); at += row) {
    std::optional<int32_t> label = AsClass(array.At(at));
    if (row > 1) {
      // One-hot.
      std::vector<size_t> set;
      for (size_t i = 0; i < row; ++i) {
        if (array.At(at + i) != 0) set.push_back(i);
      }
      label = set.size() == 1 ? AsClass(static_cast<double>(set.front()))
                              : std::nullopt;
    }
    if (!label || dims.size() > 2) {
      return absl::InvalidArgumentError(
          absl::StrCat(array.name, " holds ", DimsText(array.dims),
                       " values that are not labels; give a whole number from "
                       "0 up for each input"));
    }
    labels.of_inputs.push_back(*label);
  }
  return labels;
}

// Numbers stand for themselves. Names are looked up in `labels.class_names`,
// or else numbered in alphabetical order, as Keras and PyTorch do.
absl::Status NumberClasses(const Words& words, Labels& labels) {
  labels.by_name = !std::ranges::all_of(words, IsClass);
  if (labels.by_name && labels.class_names.empty()) {
    const std::set<std::string> sorted(words.begin(), words.end());
    labels.class_names.assign(sorted.begin(), sorted.end());
  }
  std::map<std::string, int32_t> places;
  int32_t place = 0;
  for (const std::string& name : labels.class_names) {
    // "tench, Tinca tinca" and "n01440764 tench" go by their first part too.
    for (const size_t end : {name.size(), name.find(','), name.find(' ')}) {
      const auto entry = places.try_emplace(name.substr(0, end), place).first;
      if (end == name.size()) entry->second = place;
    }
    ++place;
  }
  for (const std::string& word : words) {
    if (labels.by_name && !places.contains(word)) {
      return absl::InvalidArgumentError(absl::StrCat(
          labels.source, " does not name the class \"", Printable(word), "\""));
    }
    labels.of_inputs.push_back(labels.by_name ? places[word]
                                              : AsClass(word).value_or(0));
  }
  return absl::OkStatus();
}

// By file, from lines such as "cat.jpg 7" and "my cat.jpg,tabby".
std::map<std::string, std::string> FileLines(const Words& lines) {
  std::map<std::string, std::string> by_file;
  for (const std::string& line : lines) {
    const std::string lower = absl::AsciiStrToLower(line);
    for (const std::string_view ending : {".jpg", ".jpeg", ".png", ".bmp"}) {
      const size_t at = lower.rfind(ending);
      const size_t gap =
          at == std::string::npos ? at : line.find_first_of(" \t,;", at);
      if (gap == std::string::npos) continue;
      by_file[Path(Bare(line.substr(0, gap))).lexically_normal()] =
          Bare(line.substr(gap + 1));
    }
  }
  return by_file;
}

// Coral's files number their lines: "0  background".
Words ClassNames(const Words& lines) {
  Words names;
  for (const std::string& line : lines) {
    const size_t gap = line.find_first_of(" \t:");
    if (gap == std::string::npos ||
        line.substr(0, gap) != absl::StrCat(names.size()))
      return lines;
    names.push_back(Bare(line.substr(gap + 1)));
  }
  return names;
}

absl::StatusOr<Labels> ReadLabelFile(const Path& path, const std::string& name,
                                     const InputSet& set) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  return ParseLabels(bytes, name, set.images);
}

}  // namespace

absl::StatusOr<Labels> ParseLabels(std::string_view bytes,
                                   const std::string& name,
                                   const std::vector<Path>& images) {
  if (LooksLikeArray(bytes)) {
    ASSIGN_OR_RETURN(const Array array, ParseArray(bytes, name));
    return FromArray(array);
  }
  ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes, name));
  Words lines;
  for (const absl::string_view line :
       absl::StrSplit(text, '\n', absl::SkipWhitespace()))
    lines.emplace_back(absl::StripAsciiWhitespace(line));
  if (lines.empty()) return absl::InvalidArgumentError(name + " has no labels");

  Labels labels{.source = name};
  Words words;
  if (const auto by_file = FileLines(lines); !by_file.empty()) {
    if (images.empty())
      return absl::InvalidArgumentError(
          name + " labels image files, but `input` has none");
    std::set<std::string> classes;
    for (const auto& [file, word] : by_file) classes.insert(word);
    if (!std::ranges::all_of(classes, IsClass))
      labels.class_names.assign(classes.begin(), classes.end());
    for (const Path& image : images) {
      auto found = by_file.find(image);
      if (found == by_file.end()) found = by_file.find(image.filename());
      if (found == by_file.end())
        return absl::InvalidArgumentError(absl::StrCat(
            name, " has no line for ", Printable(image.string()), "; add one"));
      words.push_back(found->second);
    }
  } else if (2 * std::ranges::count_if(lines, IsClass) < std::ssize(lines)) {
    labels.class_names = ClassNames(lines);
  } else {
    // The first line may be a heading.
    words.assign(lines.begin() + (IsClass(lines.front()) ? 0 : 1), lines.end());
    if (const auto odd = std::ranges::find_if_not(words, IsClass);
        odd != words.end()) {
      return absl::InvalidArgumentError(absl::StrCat(
          name, " has \"", Printable(*odd), "\" among its class numbers"));
    }
  }
  RETURN_IF_ERROR(NumberClasses(words, labels));
  return labels;
}

absl::StatusOr<Labels> ReadLabels(const Path& directory,
                                  const std::string& name,
                                  const InputSet& set) {
  Labels labels;
  if (!name.empty()) {
    ASSIGN_OR_RETURN(labels, ReadLabelFile(directory / name, name, set));
  }
  if (!set.is_folder) return labels;
  for (const char* own : {"labels.txt", "labels.csv", "labels.npy"}) {
    if (!labels.of_inputs.empty() || !Exists(set.folder / own)) continue;
    ASSIGN_OR_RETURN(Labels found, ReadLabelFile(set.folder / own,
                                                 Path(set.name) / own, set));
    if (found.by_name && !labels.class_names.empty()) {
      Words words;
      for (const int32_t label : found.of_inputs)
        words.push_back(found.class_names[label]);
      RETURN_IF_ERROR(NumberClasses(words, labels));
      continue;
    }
    if (!labels.class_names.empty()) found.class_names = labels.class_names;
    labels = std::move(found);
  }
  Words folders;
  for (const Path& image : set.images) folders.push_back(image.parent_path());
  const std::set<std::string> distinct(folders.begin(), folders.end());
  // One folder alone, such as "images", is no class unless it is a number.
  if (!labels.of_inputs.empty() || distinct.empty() || distinct.contains("") ||
      (distinct.size() == 1 && !IsClass(folders.front()))) {
    return labels;
  }
  if (labels.source.empty()) labels.source = set.name;
  RETURN_IF_ERROR(NumberClasses(folders, labels));
  return labels;
}

}  // namespace boardbench
