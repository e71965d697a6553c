#include "reports/render/text/markdown_sections.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "reports/render/escaping.h"

namespace boardbench::text {
namespace {

constexpr size_t kRoomForRemark = 80;
// Less is of no use to a section.
constexpr size_t kLeastShare = 1500;

size_t SizeOf(const MarkdownSection& section) {
  size_t size = section.head.size() + 1;
  for (const std::string& item : section.items) size += item.size();
  return section.items.empty() ? 0 : size;
}

// The most that one section may take.
size_t ShareOf(const std::vector<MarkdownSection>& sections, size_t room) {
  std::vector<size_t> sizes(sections.size());
  std::transform(sections.begin(), sections.end(), sizes.begin(), SizeOf);
  std::sort(sizes.begin(), sizes.end());
  size_t left = room;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const size_t share = left / (sizes.size() - i);
    if (sizes[i] > share) return std::max(share, kLeastShare);
    left -= sizes[i];
  }
  return room;
}

std::string Shortened(const MarkdownSection& section, size_t share) {
  const bool whole = SizeOf(section) <= share;
  std::string text = section.head;
  size_t shown = 0;
  for (const std::string& item : section.items) {
    if (!whole && text.size() + item.size() + kRoomForRemark > share) break;
    text += item;
    ++shown;
  }
  if (whole) return text + "\n";
  return absl::StrCat(text, "\n*And ", section.items.size() - shown,
                      " more, in the full report.*\n\n");
}

}  // namespace

void AddTable(const wording::WordTable& table,
              std::vector<MarkdownSection>& sections) {
  const std::vector<size_t> columns = wording::FilledColumns(table);
  const auto line = [&](const auto& cell) {
    std::string text = "|";
    for (const size_t i : columns) absl::StrAppend(&text, " ", cell(i), " |");
    return text + "\n";
  };
  const std::string title =
      absl::StrCat("### ", render::MarkdownText(table.title), "\n\n");
  MarkdownSection rows{absl::StrCat(
      title,
      line([&](size_t i) { return render::MarkdownText(table.header[i]); }),
      line([&](size_t i) {
        return std::ranges::count(table.numbers, i) > 0 ? "--:" : "---";
      }))};
  for (const auto& row : table.rows) {
    rows.items.push_back(line([&](size_t i) {
      if (i >= row.size()) return std::string();
      const std::string text = render::MarkdownText(row[i].text);
      const bool strong = row.size() == 1 ||
                          row[i].style == wording::TextStyle::kBad ||
                          row[i].style == wording::TextStyle::kGood;
      return strong && !text.empty() ? absl::StrCat("**", text, "**") : text;
    }));
  }
  MarkdownSection notes{table.rows.empty() ? title : ""};
  for (const std::string& note : table.notes) {
    notes.items.push_back(absl::StrCat("- ", render::MarkdownText(note), "\n"));
  }
  sections.push_back(std::move(rows));
  sections.push_back(std::move(notes));
}

std::string JoinSections(const std::vector<MarkdownSection>& sections,
                         size_t most_bytes) {
  const size_t room = most_bytes - kRoomForRemark;
  const size_t share = ShareOf(sections, room);
  std::string text;
  for (const MarkdownSection& section : sections) {
    if (section.items.empty()) continue;
    const std::string part = Shortened(section, share);
    if (text.size() + part.size() > room) {
      return text + "*The rest is in the full report.*\n";
    }
    text += part;
  }
  if (!text.empty()) text.pop_back();
  return text;
}

}  // namespace boardbench::text
