#include "reports/render/web/frame.h"

#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "reports/render/charts/svg.h"
#include "reports/render/page/html.h"

namespace boardbench::embedded {
extern const std::string_view kSiteBar;
extern const std::string_view kSiteError;
extern const std::string_view kSiteFrame;
extern const std::string_view kSiteScript;
extern const std::string_view kSiteStyle;
}  // namespace boardbench::embedded

namespace boardbench::web {

std::string PageHtml(const Page& page) {
  page::View view;
  view.Text("title", page.title)
      .Text("updates_from", page.updates_from)
      .Markup("style", page::PageStyle().append(embedded::kSiteStyle))
      .Markup("script", std::string(embedded::kSiteScript))
      .Markup("bar", BarHtml({page.section}))
      .Markup("main", page.main);
  return page::FillTemplate(embedded::kSiteFrame, view);
}

const std::string& PagePolicy() {
  static const auto* const policy =
      new std::string(page::PolicyFor(embedded::kSiteScript) +
                      "; connect-src 'self'; form-action 'self'");
  return *policy;
}

std::string BarHtml(const Bar& bar) {
  std::vector<page::View> links;
  for (const auto& [own, address, name] :
       {std::tuple(Section::kBoards, "/", "Boards"),
        {Section::kRuns, "/runs", "Runs"},
        {Section::kHistory, "/history", "History"},
        {Section::kCompare, bar.compare.c_str(), "Compare"}}) {
    links.emplace_back()
        .Text("address", address)
        .Text("name", name)
        .Flag("here", own == bar.section);
  }
  page::View view;
  view.List("links", std::move(links))
      .Markup("tools", bar.tools)
      .Markup("aside", bar.aside)
      .Text("mood", bar.mood);
  return page::FillTemplate(embedded::kSiteBar, view);
}

Page ErrorPage(const std::string& title, const std::string& message) {
  page::View view;
  view.Text("title", title).Markup("message", ProseHtml(message));
  return {.title = title,
          .main = page::FillTemplate(embedded::kSiteError, view)};
}

std::string ProseHtml(const std::string& message) {
  const std::vector<std::string> parts = absl::StrSplit(message, '`');
  if (parts.size() % 2 == 0) return charts::Escape(message);
  std::string html;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string text = charts::Escape(parts[i]);
    html += i % 2 == 0 ? text : absl::StrCat("<code>", text, "</code>");
  }
  return html;
}

std::string LinkHtml(const std::string& address, const std::string& text) {
  return absl::StrCat("<a href=\"", charts::Escape(address), "\">",
                      charts::Escape(text), "</a>");
}

std::string NeighboursHtml(const Neighbours& neighbours, const char* previous,
                           const char* next) {
  if (neighbours.previous.empty() && neighbours.next.empty()) return "";
  const auto link = [](const std::string& address, const std::string& text) {
    return address.empty() ? "<span></span>" : LinkHtml(address, text);
  };
  return absl::StrCat("<div class=\"neighbours\">",
                      link(neighbours.previous, absl::StrCat("← ", previous)),
                      link(neighbours.next, absl::StrCat(next, " →")),
                      "</div>");
}

}  // namespace boardbench::web
