// The terminal's report, without colour.
#include "reports/render/formats.h"
#include "reports/render/text/terminal.h"

namespace boardbench {
namespace {

std::string RenderText(const Report& report) {
  return RenderTerminal(report, /*colour=*/false);
}

const bool kRegistered = RegisterFormat(
    {"text", RenderText,
     R"re((Run \S+,\ssuite\s.*?|\d+ runs):\s\d+\scases?\son\s.*\nResults: .*)re"});

}  // namespace
}  // namespace boardbench
