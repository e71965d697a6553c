#include "coordinator/inputs/annotations/class_names.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/table/cell.h"
#include "common/table/text_encoding.h"

namespace boardbench::annotations {
namespace {

// In the order of their ids, of which ten are unused.
constexpr char kCocoClasses[] =
    "person,bicycle,car,motorcycle,airplane,bus,train,truck,boat,traffic "
    "light,fire hydrant,,stop sign,parking "
    "meter,bench,bird,cat,dog,horse,sheep,cow,elephant,bear,zebra,giraffe,,"
    "backpack,umbrella,,,handbag,tie,suitcase,frisbee,skis,snowboard,sports "
    "ball,kite,baseball bat,baseball glove,skateboard,surfboard,tennis "
    "racket,bottle,,wine "
    "glass,cup,fork,knife,spoon,bowl,banana,apple,sandwich,orange,broccoli,"
    "carrot,hot dog,pizza,donut,cake,chair,couch,potted plant,bed,,dining "
    "table,,,toilet,,tv,laptop,mouse,remote,keyboard,cell "
    "phone,microwave,oven,toaster,sink,refrigerator,,book,clock,vase,scissors,"
    "teddy bear,hair drier,toothbrush";

// As Pascal VOC and Darknet have them.
constexpr std::pair<std::string_view, std::string_view> kOtherSpellings[] = {
    {"aeroplane", "airplane"},
    {"motorbike", "motorcycle"},
    {"sofa", "couch"},
    {"tvmonitor", "tv"}};

// Empty unless every line starts with a number of its own.
ClassNames NumberedNames(const std::vector<std::string>& lines) {
  ClassNames names;
  for (const std::string& line : lines) {
    const size_t gap = line.find_first_of(" \t:,;");
    int32_t number = 0;
    if (gap == std::string::npos ||
        !absl::SimpleAtoi(line.substr(0, gap), &number) || number < 0 ||
        !names.emplace(number, table::Trim(line.substr(gap + 1))).second)
      return {};
  }
  return names;
}

}  // namespace

ClassNames CocoClassNames(bool gaps) {
  ClassNames names;
  int64_t number = 0;
  for (const absl::string_view name : absl::StrSplit(kCocoClasses, ',')) {
    if (!name.empty()) names.emplace(number, name);
    if (gaps || !name.empty()) ++number;
  }
  return names;
}

absl::StatusOr<ClassNames> ParseClassNames(std::string_view bytes,
                                           const std::string& name) {
  ASSIGN_OR_RETURN(const std::string text, table::DecodeText(bytes, name));
  std::vector<std::string> lines;
  for (const absl::string_view whole : absl::StrSplit(text, '\n')) {
    const std::string_view line = table::Trim(StdView(whole));
    if (!line.empty() && !line.starts_with('#')) lines.emplace_back(line);
  }
  if (lines.empty())
    return absl::InvalidArgumentError(name + " names no classes");
  ClassNames names = NumberedNames(lines);
  if (!names.empty()) return names;
  for (std::string& line : lines) names.emplace(names.size(), std::move(line));
  return names;
}

absl::StatusOr<ClassNames> ReadClassNames(const os::Path& directory,
                                          const std::string& name) {
  ASSIGN_OR_RETURN(const std::string bytes, os::ReadFile(directory / name));
  return ParseClassNames(bytes, name);
}

std::string ClassKey(const std::string& name) {
  std::string key = absl::AsciiStrToLower(name);
  std::erase_if(key, [](unsigned char letter) {
    return absl::ascii_isspace(letter) || absl::ascii_ispunct(letter);
  });
  for (const auto& [other, usual] : kOtherSpellings) {
    if (key == other) return std::string(usual);
  }
  return key;
}

}  // namespace boardbench::annotations
