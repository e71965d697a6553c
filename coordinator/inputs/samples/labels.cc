#include "coordinator/inputs/samples/labels.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/table/cell.h"
#include "common/table/text_encoding.h"
#include "coordinator/inputs/samples/label_table.h"

namespace boardbench::samples {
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
  for (const table::DecimalMark mark :
       {table::DecimalMark::kPoint, table::DecimalMark::kComma}) {
    if (const auto number = table::ParseNumber(word, mark))
      return AsClass(*number);
  }
  return std::nullopt;
}

bool IsClass(const std::string& word) { return AsClass(word).has_value(); }

std::string Bare(absl::string_view word) {
  return std::string(absl::StripSuffix(
      absl::StripPrefix(absl::StripAsciiWhitespace(word), "\""), "\""));
}

absl::StatusOr<Labels> FromArray(const Array& array) {
  Labels labels{.source = array.name};
  const networks::Dims dims = networks::Squeezed(array.dims);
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
          absl::StrCat(array.name, " holds ", networks::DimsText(array.dims),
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

// As R, pandas and spreadsheets write it. A class may well be called "none".
bool IsMissingName(const std::string& word) {
  return word.empty() || word == "NA" || word == "<NA>" || word == "NaN" ||
         table::IsSpreadsheetError(word);
}

absl::Status CheckWords(const Words& words, bool by_name,
                        const std::string& name) {
  const auto odd = std::ranges::find_if(words, [&](const std::string& word) {
    return by_name ? IsMissingName(word) : !IsClass(word);
  });
  if (odd == words.end()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(name, " has \"", Printable(*odd), "\" among its class ",
                   by_name ? "names" : "numbers",
                   "; give each input a name, or a whole number from 0 up"));
}

os::Path PlainPath(const std::string& written) {
  return os::Path(absl::StrReplaceAll(written, {{"\\", "/"}}))
      .lexically_normal();
}

// The label of each image. The table may give longer paths, shorter ones, or
// names without their endings.
absl::StatusOr<Words> LabelsOfImages(const LabelTable& table,
                                     const std::string& name,
                                     const std::vector<os::Path>& images) {
  std::map<os::Path, std::set<std::string>> exact;
  std::map<os::Path, std::set<std::string>> by_tail;
  for (size_t row = 0; row < table.files.size(); ++row) {
    if (table.labels[row].empty()) continue;
    const os::Path path = PlainPath(table.files[row]);
    exact[path].insert(table.labels[row]);
    by_tail[path.filename()].insert(table.labels[row]);
    by_tail[path.parent_path().filename() / path.filename()].insert(
        table.labels[row]);
  }
  std::multiset<os::Path> names;
  for (const os::Path& image : images) names.insert(image.filename());
  Words words;
  for (const os::Path& image : images) {
    const std::set<std::string>* found = nullptr;
    const auto look = [&](const auto& in, const os::Path& key) {
      if (found == nullptr && in.contains(key)) found = &in.at(key);
    };
    look(exact, image);
    look(by_tail, image);
    const bool has_namesake =
        found == nullptr && names.count(image.filename()) > 1;
    look(exact, image.filename());
    look(exact, image.stem());
    if (found == nullptr) {
      return absl::InvalidArgumentError(absl::StrCat(
          name, " has no label for ", Printable(image.string()), "; add one"));
    }
    if (found->size() > 1 || has_namesake) {
      return absl::InvalidArgumentError(absl::StrCat(
          name, " is ambiguous about ", Printable(image.string()),
          "; give each image one row, with its path from the folder on"));
    }
    words.push_back(*found->begin());
  }
  return words;
}

// As a file manager sorts: in any case, and with img2 before img10.
std::string SortedByEye(const os::Path& image) {
  constexpr size_t kWidest = 40;
  const std::string name = absl::AsciiStrToLower(image.string());
  std::string key;
  for (size_t at = 0; at < name.size();) {
    const size_t digits =
        std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    if (digits > 0) key.append(kWidest - std::min(digits, kWidest), '0');
    key += name.substr(at, std::max<size_t>(digits, 1));
    at += std::max<size_t>(digits, 1);
  }
  return key;
}

// A list that names no files goes by their order, so there must be only one.
absl::Status CheckOneOrder(const Labels& labels,
                           const std::vector<os::Path>& images) {
  if (labels.of_inputs.size() != images.size() ||
      std::ranges::adjacent_find(labels.of_inputs, std::not_equal_to()) ==
          labels.of_inputs.end())
    return absl::OkStatus();
  const auto odd = std::ranges::adjacent_find(
      images, [](const os::Path& a, const os::Path& b) {
        return b < a || SortedByEye(b) < SortedByEye(a);
      });
  if (odd == images.end()) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(
      labels.source, " names no files, and their order is ambiguous: ",
      Printable(odd[0].string()), " may come before ",
      Printable(odd[1].string()),
      " or after it; put each image's name beside its label, as in \"",
      Printable(odd[0].string()), ",7\""));
}

// Coral's files number their lines: "0  background".
Words ClassNames(std::string_view text) {
  Words lines;
  for (const absl::string_view line :
       absl::StrSplit(AbslView(text), '\n', absl::SkipWhitespace()))
    lines.push_back(Bare(line));
  Words names;
  for (const std::string& line : lines) {
    const size_t gap = line.find_first_of(" \t:,;");
    // The header of a table of numbers and names.
    if (&line == lines.data() && lines.size() > 1 && gap != std::string::npos &&
        !absl::ascii_isdigit(line[0]) && lines[1].starts_with('0'))
      continue;
    if (gap == std::string::npos ||
        line.substr(0, gap) != absl::StrCat(names.size()))
      return lines;
    names.push_back(Bare(line.substr(gap + 1)));
  }
  return names;
}

absl::StatusOr<Labels> ReadLabelFile(const os::Path& path,
                                     const std::string& name,
                                     const InputSet& set) {
  ASSIGN_OR_RETURN(const std::string bytes, os::ReadFile(path));
  return ParseLabels(bytes, name, set.images);
}

}  // namespace

absl::StatusOr<Labels> ParseLabels(std::string_view bytes,
                                   const std::string& name,
                                   const std::vector<os::Path>& images) {
  if (LooksLikeArray(bytes)) {
    ASSIGN_OR_RETURN(const Array array, ParseArray(bytes, name));
    ASSIGN_OR_RETURN(Labels labels, FromArray(array));
    RETURN_IF_ERROR(CheckOneOrder(labels, images));
    return labels;
  }
  ASSIGN_OR_RETURN(const std::string text, table::DecodeText(bytes, name));
  if (table::Trim(text).empty())
    return absl::InvalidArgumentError(name + " has no labels");
  ASSIGN_OR_RETURN(const std::optional<LabelTable> table,
                   ReadLabelTable(text, name, images));
  Labels labels{.source = name};
  if (!table) {
    labels.class_names = ClassNames(text);
    return labels;
  }
  std::set<std::string> classes(table->labels.begin(), table->labels.end());
  const bool by_name =
      2 * std::ranges::count_if(table->labels, table::IsNumber) <
      std::ssize(table->labels);
  if (table->files.empty()) {
    // Names that never repeat are the classes, and not the inputs' labels.
    if (by_name && classes.size() == table->labels.size()) {
      if (classes.size() == images.size() &&
          !images.front().has_parent_path()) {
        return absl::InvalidArgumentError(absl::StrCat(
            name,
            " is ambiguous: it may name the classes or label the images; "
            "delete its "
            "heading for the one, or put each image's name beside its label"));
      }
      labels.class_names = table->labels;
      return labels;
    }
    RETURN_IF_ERROR(CheckWords(table->labels, by_name, name));
    RETURN_IF_ERROR(NumberClasses(table->labels, labels));
    RETURN_IF_ERROR(CheckOneOrder(labels, images));
    return labels;
  }
  if (images.empty())
    return absl::InvalidArgumentError(
        name + " labels image files, but `input` has none");
  ASSIGN_OR_RETURN(const Words words, LabelsOfImages(*table, name, images));
  RETURN_IF_ERROR(CheckWords(words, by_name, name));
  classes.erase("");
  if (by_name) labels.class_names.assign(classes.begin(), classes.end());
  RETURN_IF_ERROR(NumberClasses(words, labels));
  return labels;
}

absl::StatusOr<Labels> ReadLabels(const os::Path& directory,
                                  const std::string& name,
                                  const InputSet& set) {
  Labels labels;
  if (!name.empty()) {
    ASSIGN_OR_RETURN(labels, ReadLabelFile(directory / name, name, set));
  }
  if (!set.is_folder) return labels;
  for (const char* own : {"labels.txt", "labels.csv", "labels.npy"}) {
    if (!labels.of_inputs.empty() || !os::Exists(set.folder / own)) continue;
    ASSIGN_OR_RETURN(
        Labels found,
        ReadLabelFile(set.folder / own, os::Path(set.name) / own, set));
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
  for (const os::Path& image : set.images)
    folders.push_back(image.parent_path());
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

}  // namespace boardbench::samples
