// Prints a made-up run in one of the report's formats:
//   make_up_run FORMAT [devices=N] [cases=N] [seed=N] [round_s=S] [failures]
//               [hostile] [language] [days=N]
#include <iostream>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "reports/render/formats.h"
#include "tests/reports/made_up/made_up_run.h"

namespace boardbench {
namespace {

bool Apply(const std::string& argument, MadeUp& shape) {
  const std::pair<std::string, std::string> split =
      absl::StrSplit(argument, '=');
  const auto& [name, value] = split;
  if (name == "devices") return absl::SimpleAtoi(value, &shape.devices);
  if (name == "cases") return absl::SimpleAtoi(value, &shape.cases);
  if (name == "days") return absl::SimpleAtoi(value, &shape.days);
  if (name == "seed") return absl::SimpleAtoi(value, &shape.seed);
  if (name == "round_s") return absl::SimpleAtod(value, &shape.round_s);
  shape.failures |= argument == "failures";
  shape.hostile |= argument == "hostile";
  shape.language |= argument == "language";
  return argument == "failures" || argument == "hostile" ||
         argument == "language";
}

int Main(int argc, char** argv) {
  const auto format = render::FindFormat(argc > 1 ? argv[1] : "");
  if (!format.ok()) {
    std::cerr << format.status().message() << "\n";
    return 2;
  }
  MadeUp shape;
  for (int i = 2; i < argc; ++i) {
    if (Apply(argv[i], shape)) continue;
    std::cerr << "cannot understand " << argv[i] << "\n";
    return 2;
  }
  (*format)->Write(MakeUpReport(shape),
                   [](std::string_view piece) { std::cout << piece; });
  return std::cout.flush() ? 0 : 1;
}

}  // namespace
}  // namespace boardbench

int main(int argc, char** argv) { return boardbench::Main(argc, argv); }
