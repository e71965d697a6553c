#include "reports/render/formats.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/base/text.h"

namespace boardbench::render {
namespace {

std::vector<Format>& Registry() {
  static auto* const formats = new std::vector<Format>;
  return *formats;
}

}  // namespace

void Format::Write(const model::Report& report, const Sink& sink) const {
  if (const auto* whole = std::get_if<Renderer>(&writer)) {
    sink((*whole)(report));
  } else if (const auto* in_pieces = std::get_if<Writer>(&writer)) {
    (*in_pieces)(report, sink);
  } else {
    WriteFiles(report, [&](const std::string& /*name*/,
                           std::string_view contents) { sink(contents); });
  }
}

std::string Format::render(const model::Report& report) const {
  std::string text;
  Write(report, [&](std::string_view piece) { text += piece; });
  return text;
}

bool RegisterFormat(Format format) {
  Registry().push_back(std::move(format));
  std::sort(Registry().begin(), Registry().end(),
            [](const Format& a, const Format& b) { return a.name < b.name; });
  return true;
}

const std::vector<Format>& Formats() { return Registry(); }

absl::StatusOr<const Format*> FindFormat(const std::string& name) {
  std::vector<std::string> names;
  for (const Format& format : Formats()) {
    if (format.name == name) return &format;
    names.push_back(format.name);
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "unknown format \"", Printable(name), "\"; ", SuggestName(name, names)));
}

}  // namespace boardbench::render
