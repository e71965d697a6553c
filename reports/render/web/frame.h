// What every page of a served lab stands in, and the pieces that they share.
#ifndef BOARDBENCH_REPORTS_RENDER_WEB_FRAME_H_
#define BOARDBENCH_REPORTS_RENDER_WEB_FRAME_H_

#include <string>

namespace boardbench::web {

enum class Section { kNone, kBoards, kRuns, kHistory, kCompare };

struct Page {
  Section section = Section::kNone;
  std::string title;
  // Markup.
  std::string main;
  // If it updates by itself, the address that it asks. It loads itself anew
  // once that redirects.
  std::string updates_from;
};

// The addresses of the pages around one of a long list. Empty at its ends.
struct Neighbours {
  std::string previous;
  std::string next;
};

std::string PageHtml(const Page& page);
// Its content policy, beside `default-src 'none'`.
const std::string& PagePolicy();

struct Bar {
  Section section = Section::kNone;
  std::string compare = "/compare";
  // Markup: at its right end, and in a line under it.
  std::string tools;
  std::string aside;
  // Of that line: "good", "bad", or else a caution.
  std::string mood;
};
// The top of a page, with its own style.
std::string BarHtml(const Bar& bar);

Page ErrorPage(const std::string& title, const std::string& message);

// A message as markup, with what it has between backticks as code.
std::string ProseHtml(const std::string& message);
std::string LinkHtml(const std::string& address, const std::string& text);
std::string NeighboursHtml(const Neighbours& neighbours,
                           const char* previous = "Previous",
                           const char* next = "Next");

}  // namespace boardbench::web

#endif  // BOARDBENCH_REPORTS_RENDER_WEB_FRAME_H_
