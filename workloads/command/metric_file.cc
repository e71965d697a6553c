#include "workloads/command/metric_file.h"

#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/json/reader.h"
#include "common/table/cell.h"
#include "common/table/sample.h"
#include "common/table/text_encoding.h"
#include "workloads/command/printed_number.h"

namespace boardbench::command {
namespace {

constexpr size_t kMostKeysListed = 30;

absl::Status Holds(const std::string& name, const std::string& key,
                   absl::string_view what) {
  return absl::InvalidArgumentError(
      absl::StrCat(name, " has under \"", key, "\" ", what));
}

absl::Status Lacks(const std::string& name, const std::string& key,
                   std::vector<std::string> keys) {
  if (keys.size() > kMostKeysListed) keys.resize(kMostKeysListed);
  return absl::NotFoundError(
      absl::StrCat(name, " has no \"", key, "\"",
                   keys.empty() ? "" : "; " + SuggestName(key, keys)));
}

absl::StatusOr<double> NumberIn(std::string_view text, const std::string& name,
                                const std::string& key) {
  absl::StatusOr<double> number = ReadPrintedNumber(table::Trim(text));
  return number.ok() ? number : Holds(name, key, number.status().message());
}

const json::Json* Child(const json::Json& parent, const std::string& step) {
  int index = 0;
  if (!parent.IsArray() || !absl::SimpleAtoi(step, &index))
    return json::FindMember(parent, step);
  const auto items = json::Items(parent);
  const size_t place = index < 0 ? items.size() + index : index;
  return place < items.size() ? &items[place] : nullptr;
}

// A member's own name may have dots. On a miss, `keys` has those at that level.
const json::Json* Descend(const json::Json& root, std::string path,
                          std::vector<std::string>& keys) {
  for (const json::Json* node = &root;;) {
    if (const json::Json* whole = Child(*node, path)) return whole;
    const json::Json* next = nullptr;
    size_t dot = 0;
    while (next == nullptr &&
           (dot = path.find('.', dot + 1)) != std::string::npos)
      next = Child(*node, path.substr(0, dot));
    if (next == nullptr) {
      keys.clear();
      for (const auto& member : json::Members(*node))
        keys.push_back(json::StringOf(member.name));
      std::ranges::sort(keys);
      for (size_t i = 0;
           i < std::min(json::Items(*node).size(), kMostKeysListed); ++i)
        keys.push_back(absl::StrCat(i));
      return nullptr;
    }
    node = next;
    path.erase(0, dot + 1);
  }
}

absl::StatusOr<double> FromJson(const std::string& text,
                                const std::string& name,
                                const std::string& key) {
  const std::string finite = WithoutNonFiniteNumbers(text);
  std::optional<absl::StatusOr<double>> last;
  std::vector<std::string> keys;
  for (std::string_view rest = table::Trim(finite); !rest.empty();) {
    const absl::StatusOr<json::Json> document = json::ConsumeJson(rest);
    if (!document.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, " is not valid JSON (line ",
                       std::count(finite.data(), rest.data(), '\n') + 1, ": ",
                       document.status().message(), ")"));
    }
    const json::Json* value = Descend(*document, key, keys);
    if (value == nullptr) continue;
    if (value->IsNumber()) {
      last = value->GetDouble();
    } else if (value->IsString()) {
      last = NumberIn(json::StringOf(*value), name, key);
    } else if (value->IsArray() || value->IsObject()) {
      last = Holds(name, key,
                   absl::StrCat(value->IsArray() ? "an array" : "an object",
                                "; name a number in it, as in \"", key,
                                value->IsArray() ? ".0\"" : ".NAME\""));
    } else {
      last = Holds(name, key, "no finite number");
    }
  }
  return last ? *last : Lacks(name, key, keys);
}

bool IsKey(std::string_view cell, const std::string& key) {
  return absl::EqualsIgnoreCase(AbslView(cell), key);
}

// The right delimiter sets the key apart, and gives other rows as many cells.
table::SplitScore RateFor(const std::string& key, const table::Sample& sample) {
  const auto keyed = absl::c_find_if(sample.rows, [&](const table::Row& row) {
    return absl::c_any_of(row.cells, [&](const table::Cell& cell) {
      return IsKey(cell.text, key);
    });
  });
  if (keyed == sample.rows.end()) return {0, table::RateNumbers(sample)[0], 0};
  const size_t alike =
      absl::c_count_if(sample.rows, [&](const table::Row& row) {
        return row.cells.size() == keyed->cells.size();
      });
  return {1, alike, 0};
}

absl::StatusOr<double> FromTable(const std::string& text,
                                 const std::string& name,
                                 const std::string& key) {
  table::Sample sample = table::TakeSample(
      text, [&](const table::Sample& tried) { return RateFor(key, tried); });
  if (!sample.rows.empty()) sample.reader.Rewind(sample.rows.front());
  std::optional<size_t> column;
  size_t width = 0;
  std::optional<std::string_view> last;
  std::string_view summary;
  std::vector<std::string> keys;
  for (table::Row row; sample.reader.Next(row);) {
    const std::vector<size_t> filled = row.FilledColumns();
    if (filled.empty()) continue;
    if (!column && filled.size() == 2 && IsKey(row.Text(filled[0]), key) &&
        table::ResemblesValue(row.Text(filled[1]))) {
      last = row.Text(filled[1]);
    } else if (column && filled.back() >= width) {
      return absl::InvalidArgumentError(
          absl::StrCat(name, ":", row.line(),
                       ": the row has more cells than the header; "
                       "quote numbers that contain the delimiter"));
    } else if (column) {
      if (row.Text(*column).empty()) continue;
      summary = last && table::LabelsSummary(row.Text(filled[0]))
                    ? row.Text(filled[0])
                    : "";
      last = row.Text(*column);
    } else if (!last) {
      for (const size_t place : filled) {
        if (row.Text(place) == key || (!column && IsKey(row.Text(place), key)))
          column = place;
        if (keys.size() < kMostKeysListed && !table::IsNumber(row.Text(place)))
          keys.emplace_back(row.Text(place));
      }
      width = row.cells.size();
    }
  }
  if (!last)
    return column ? Holds(name, key,
                          "no value; `key` is a heading, or starts a row of "
                          "two cells")
                  : Lacks(name, key, keys);
  if (!summary.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        name, " is ambiguous: its last row, \"", AbslView(summary),
        "\", sums up the others; write that row alone, or leave it out"));
  }
  return NumberIn(*last, name, key);
}

}  // namespace

absl::StatusOr<double> ReadMetricFile(std::string_view bytes,
                                      const std::string& name,
                                      const std::string& key) {
  ASSIGN_OR_RETURN(const std::string text, table::DecodeText(bytes, name));
  const std::string_view start = table::Trim(text);
  return start.starts_with('{') || start.starts_with('[')
             ? FromJson(text, name, key)
             : FromTable(text, name, key);
}

std::string WithoutNonFiniteNumbers(std::string json) {
  static const RE2* const word =
      new RE2(R"re((?i)([:,\[]\s*)-?(?:nan|infinity|inf)\b)re");
  RE2::GlobalReplace(&json, *word, "\\1null");
  return json;
}

}  // namespace boardbench::command
