// The parts of a Markdown document that must fit into a comment.
#ifndef BOARDBENCH_REPORTS_RENDER_TEXT_MARKDOWN_SECTIONS_H_
#define BOARDBENCH_REPORTS_RENDER_TEXT_MARKDOWN_SECTIONS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "reports/wording/tables.h"

namespace boardbench::text {

// Its text is Markdown already.
struct MarkdownSection {
  std::string head;
  // Each ends in a line break. The last ones may be left out for want of room.
  std::vector<std::string> items;
};

// Its rows, which must be whole, without the empty columns; then its notes.
void AddTable(const wording::WordTable& table,
              std::vector<MarkdownSection>& sections);

// At most `most_bytes`. Small sections stay whole, the others share the room
// that is left and say what they lack, and those without items are left out.
std::string JoinSections(const std::vector<MarkdownSection>& sections,
                         size_t most_bytes);

}  // namespace boardbench::text

#endif  // BOARDBENCH_REPORTS_RENDER_TEXT_MARKDOWN_SECTIONS_H_
