// The values that a Mustache template is filled with.
#ifndef BOARDBENCH_REPORTS_RENDER_PAGE_VIEW_H_
#define BOARDBENCH_REPORTS_RENDER_PAGE_VIEW_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace boardbench::page {

struct View {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  // Empty text is left unset, so {{#name}} tells whether there is any. Control
  // characters are spelled out, except for line breaks; the template escapes
  // the rest.
  View& Text(const std::string& name, std::string_view text);
  View& Flag(const std::string& name, bool set);
  // For {{{name}}} or {{>name}}. It must not hold unescaped text from outside.
  View& Markup(const std::string& name, std::string markup);
  // Also sets the flag has_NAME, unless there are no items.
  View& List(const std::string& name, std::vector<View> items);
  // Each item has the one value "text".
  View& TextList(const std::string& name,
                 const std::vector<std::string>& texts);
  // Each item has "term" and "text". Those without text are left out.
  View& Facts(const std::string& name, const Pairs& facts);

  Pairs values;
  std::vector<std::pair<std::string, std::vector<View>>> lists;
};

// A name that a view lacks is looked up in the views around it, so a list's
// items should not share optional names with their parent.
std::string FillTemplate(std::string_view mustache, const View& view);

}  // namespace boardbench::page

#endif  // BOARDBENCH_REPORTS_RENDER_PAGE_VIEW_H_
