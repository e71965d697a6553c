#include "coordinator/lookout/watch_display.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"
#include "reports/model/report.h"
#include "reports/render/text/text_table.h"

namespace boardbench::lookout {
namespace {

using Lines = std::vector<console::ScreenLine>;

constexpr Seconds kFiguresInterval{5};

// The header, a row, and the count of the rest.
constexpr size_t kLeastTable = 3;
constexpr size_t kShortestText = 12;

int UrgencyOf(const live::RunPart& part) {
  if (part.stage == live::Stage::kDown) return 0;
  if (part.stage == live::Stage::kRunning) return 1;
  return part.stage < live::Stage::kFinished ? 2 : 3;
}

int UrgencyOf(const v1::CaseGlance& one) {
  switch (one.status()) {
    case v1::CASE_WRONG:
    case v1::CASE_FAILED:
    case v1::CASE_TIMEOUT:
      return 0;
    case v1::CASE_RUNNING:
      return 1;
    case v1::CASE_OK:
      return 2;
    default:
      return 3;
  }
}

size_t CasesOf(const WatchedRun& run) {
  size_t cases = 0;
  for (const live::RunPart& part : run.parts()) cases += part.job.cases_size();
  return cases;
}

// Which `most` of some items to show, from their urgencies.
std::vector<bool> MostUrgent(const std::vector<int>& urgencies, size_t most) {
  std::vector<bool> shown(urgencies.size());
  for (int urgency = 0; urgency <= 3; ++urgency) {
    for (size_t i = 0; i < shown.size() && most > 0; ++i) {
      if (urgencies[i] != urgency) continue;
      shown[i] = true;
      --most;
    }
  }
  return shown;
}

// Columns go from the right. Only the last, which is free text, is shortened.
void Narrow(wording::WordTable& table, size_t columns) {
  constexpr size_t kGap = 2;
  size_t used = 0;
  for (const size_t column : wording::FilledColumns(table)) {
    const size_t room = std::max(columns - 1, used) - used;
    size_t width = text::TextWidth(table.header[column]);
    for (const auto& row : table.rows)
      width = std::max(width, text::TextWidth(Printable(row[column].text)));
    const bool fits = width <= room || used == 0;
    const bool shortened =
        column + 1 == table.header.size() && room >= kShortestText;
    used += width + kGap;
    if (fits) continue;
    for (auto& row : table.rows)
      row[column].text = shortened ? text::Clipped(row[column].text, room) : "";
  }
}

void AddTable(wording::WordTable table, size_t columns, Lines& lines) {
  Narrow(table, columns);
  const std::vector<std::string> texts =
      absl::StrSplit(text::TableText(table), '\n');
  lines.push_back({texts.front()});
  for (size_t i = 0; i < table.rows.size(); ++i) {
    const bool bad = std::ranges::count(table.rows[i], wording::TextStyle::kBad,
                                        &wording::WordCell::style) > 0;
    lines.push_back(
        {texts[i + 1], bad ? console::Tone::kBad : console::Tone::kPlain});
  }
}

void AddProgress(const std::vector<live::RunPart>& parts, size_t rows,
                 size_t columns, Lines& lines) {
  const size_t end = lines.size() + rows;
  if (rows < std::min(kLeastTable, parts.size() + 1)) return;
  std::vector<int> urgencies;
  urgencies.reserve(parts.size());
  for (const live::RunPart& part : parts) urgencies.push_back(UrgencyOf(part));
  const size_t count = parts.size() < rows ? parts.size() : rows - 2;
  const std::vector<bool> shown = MostUrgent(urgencies, count);
  std::vector<live::RunPart> kept;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (shown[i]) kept.push_back(parts[i]);
  }
  const wording::WordTable table = live::ProgressTable(kept);
  AddTable(table, columns, lines);
  if (count < parts.size())
    lines.push_back({"and " + Count(parts.size() - count, "more device")});
  for (const std::string& note : table.notes) {
    if (lines.size() < end) lines.push_back({note});
  }
}

void AddEstimates(const std::vector<live::RunPart>& parts, size_t rows,
                  size_t columns, Lines& lines) {
  std::vector<int> urgencies;
  size_t all = 0;
  for (const live::RunPart& part : parts) {
    for (const v1::CaseGlance& one : part.job.cases())
      urgencies.push_back(UrgencyOf(one));
    all += std::max<size_t>(part.job.job().cases(), part.job.cases_size());
  }
  if (urgencies.empty() || rows < std::min(kLeastTable, all + 1)) return;
  // A case that fails on every board must leave room for the estimates.
  size_t failures = 0;
  for (int& urgency : urgencies) {
    if (urgency == 0 && ++failures > rows / 3) urgency = 2;
  }
  const std::vector<bool> shown =
      MostUrgent(urgencies, all < rows ? all : rows - 2);
  std::vector<live::RunPart> kept;
  size_t place = 0;
  size_t name_width = 0;
  for (const live::RunPart& part : parts) {
    kept.push_back({.device = part.device, .stage = part.stage});
    name_width = std::max(name_width, part.device.size());
    for (const v1::CaseGlance& one : part.job.cases()) {
      if (shown[place++]) *kept.back().job.add_cases() = one;
    }
  }
  wording::WordTable table = live::EstimatesTable(kept);
  // A long label must not push the figures off the screen.
  constexpr size_t kForFigures = 44;
  const size_t others = name_width + kForFigures;
  for (std::vector<wording::WordCell>& row : table.rows) {
    row[1].text = text::Clipped(
        row[1].text, std::max(columns, others + kShortestText) - others);
  }
  AddTable(table, columns, lines);
  if (table.rows.size() < all)
    lines.push_back({"and " + Count(all - table.rows.size(), "more result")});
}

}  // namespace

std::vector<console::ScreenLine> RunLines(const WatchedRun& run, size_t rows,
                                          size_t columns) {
  Lines lines = {{run.Heading()}};
  const size_t cases = CasesOf(run);
  // The estimates get up to half, if that is enough for a table.
  const size_t left = rows - 1;
  const size_t for_estimates =
      cases == 0 || left / 2 <= kLeastTable ? 0 : std::min(left / 2, cases + 2);
  AddProgress(run.parts(), left - for_estimates, columns, lines);
  if (lines.size() + 1 >= rows) return lines;
  lines.emplace_back();
  AddEstimates(run.parts(), rows - lines.size(), columns, lines);
  if (lines.back().text.empty()) lines.pop_back();
  return lines;
}

void WatchDisplay::Show(const std::vector<WatchedRun>& runs, size_t columns) {
  const size_t rows = screen_.live_rows();
  if (rows == 0) {
    for (const WatchedRun& run : runs) PrintChanges(run, runs.size() > 1);
    return;
  }
  const size_t count = runs.size() <= rows ? runs.size() : rows - 1;
  // The small come first, and leave what they do not need to the others.
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t i) {
    return CasesOf(runs[i]) + runs[i].parts().size();
  });
  std::vector<Lines> blocks(count);
  size_t room = count < runs.size() ? count : rows;
  size_t left = count;
  for (const size_t i : order) {
    const size_t share = room / left--;
    const bool gap = i > 0 && share > kLeastTable + 1;
    blocks[i] = RunLines(runs[i], gap ? share - 1 : share, columns);
    if (gap) blocks[i].emplace(blocks[i].begin());
    room -= blocks[i].size();
  }
  Lines block;
  for (const Lines& own : blocks)
    block.insert(block.end(), own.begin(), own.end());
  if (count < runs.size())
    block.push_back({"and " + Count(runs.size() - count, "more run")});
  screen_.Draw(block);
}

void WatchDisplay::PrintChanges(const WatchedRun& run, bool several) {
  Say(run.id(), "", run.Title());
  for (const live::RunPart& part : run.parts()) {
    if (part.stage == live::Stage::kUnknown) continue;
    const std::string subject = absl::StrCat(run.id(), " on ", part.device);
    const std::string start = (several ? subject : part.device) + ": ";
    Say(subject, live::StageCell(part).text, start + live::ProgressLine(part));
    for (const v1::CaseGlance& one : part.job.cases()) {
      if (one.rounds() == 0 && model::IsPending(one.status())) continue;
      Say(absl::StrCat(subject, " ", one.case_id()), absl::StrCat(one.status()),
          start + live::EstimateLine(one));
    }
  }
}

void WatchDisplay::Say(const std::string& subject, const std::string& state,
                       const std::string& text) {
  const auto [entry, is_new] = said_.try_emplace(subject);
  Said& said = entry->second;
  if (!is_new && said.state == state &&
      (said.text == text || clock_.Now() - said.at < kFiguresInterval))
    return;
  said = {state, text, clock_.Now()};
  screen_.Print({text});
}

}  // namespace boardbench::lookout
