// Makes any bytes plain text in each format. Bytes that are not UTF-8 become
// U+FFFD, and control characters are spelled out, as by Printable().
#ifndef BOARDBENCH_REPORTS_RENDER_ESCAPING_H_
#define BOARDBENCH_REPORTS_RENDER_ESCAPING_H_

#include <string>
#include <string_view>

namespace boardbench::render {

// One line, for a table's cell, a heading or a paragraph. On GitHub and GitLab
// it also mentions nobody, and links to nothing.
std::string MarkdownText(std::string_view bytes);

// One cell on one line, which a spreadsheet will not take for a formula.
std::string CsvText(std::string_view bytes);

// For an element or an attribute in double quotes. Line breaks are kept.
std::string XmlText(std::string_view bytes);

}  // namespace boardbench::render

#endif  // BOARDBENCH_REPORTS_RENDER_ESCAPING_H_
