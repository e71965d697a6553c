#include "reports/render/page/view.h"

#include <kainjow/mustache.hpp>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"

namespace boardbench::page {
namespace {

using Data = kainjow::mustache::data;

Data DataOf(const View& view) {
  Data data;
  for (const auto& [name, value] : view.values) data.set(name, value);
  for (const auto& [name, items] : view.lists) {
    Data list(Data::type::list);
    for (const View& item : items) list.push_back(DataOf(item));
    data.set(name, list);
  }
  return data;
}

}  // namespace

View& View::Text(const std::string& name, std::string_view text) {
  return Markup(
      name,
      absl::StrJoin(absl::StrSplit(AbslView(text), '\n'), "\n",
                    [](std::string* out, absl::string_view line) {
                      *out += Printable(StdView(absl::StripSuffix(line, "\r")));
                    }));
}

View& View::Flag(const std::string& name, bool set) {
  return Markup(name, set ? "yes" : "");
}

View& View::Markup(const std::string& name, std::string markup) {
  if (!markup.empty()) values.emplace_back(name, std::move(markup));
  return *this;
}

View& View::List(const std::string& name, std::vector<View> items) {
  Flag("has_" + name, !items.empty());
  lists.emplace_back(name, std::move(items));
  return *this;
}

View& View::TextList(const std::string& name,
                     const std::vector<std::string>& texts) {
  std::vector<View> items(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) items[i].Text("text", texts[i]);
  return List(name, std::move(items));
}

View& View::Facts(const std::string& name, const Pairs& facts) {
  std::vector<View> items;
  for (const auto& [term, text] : facts) {
    if (!text.empty())
      items.emplace_back().Text("term", term).Text("text", text);
  }
  return List(name, std::move(items));
}

std::string FillTemplate(std::string_view mustache, const View& view) {
  return kainjow::mustache::mustache(std::string(mustache))
      .render(DataOf(view));
}

}  // namespace boardbench::page
