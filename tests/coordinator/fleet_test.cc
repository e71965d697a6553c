// The fleet file, and choosing devices from it.

#include "coordinator/fleet/fleet.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "coordinator/fleet/selector.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr char kFleet[] = R"(# Shelf 2
[[device]]
name = "nano-1"
address = "nano-1.lab:7070"  # was nano-1.lab:7070 before, too
tags = ["jetson"]

[[device]]
name = "nano-2"
address = "nano-2.lab:7070"
tags = ["jetson", "5w"]

[[device]]
name = "coral"
address = "[fd00::1]:7070"
)";

std::string Selected(const std::string& selector) {
  const auto devices =
      fleet::SelectDevices(fleet::ParseFleet(kFleet, "f").value(), {selector});
  if (!devices.ok()) return ErrorOf(devices);
  std::string names;
  for (const fleet::Device& device : *devices)
    absl::StrAppend(&names, device.name, " ");
  return names;
}

TEST(FleetTest, APriceIsAPositiveNumberThatEnrollingAgainKeeps) {
  fleet::Device coral{.name = "coral", .address = "coral:1", .price = 129.99};
  const std::string priced = fleet::FleetWith(coral, kFleet, "f").value();
  EXPECT_THAT(priced, HasSubstr("price = 129.99\n"));
  coral.price.reset();
  EXPECT_EQ(fleet::FleetWith(coral, priced, "f").value(), priced);
  EXPECT_EQ(
      fleet::ParseFleet(absl::StrCat(kFleet, "price = 99"), "f")->back().price,
      99);
  for (const char* bad : {"0", "-5", "nan", "inf", "true", "\"$99\""}) {
    EXPECT_THAT(
        ErrorOf(fleet::ParseFleet(absl::StrCat(kFleet, "price = ", bad), "f")),
        HasSubstr("f:15: price must be a number"))
        << bad;
  }
}

TEST(SelectorTest, MatchesNamesGlobsAndTagsEachDeviceOnce) {
  EXPECT_EQ(Selected("coral"), "coral ");
  EXPECT_EQ(Selected("nano-*"), "nano-1 nano-2 ");
  EXPECT_EQ(Selected("coral, 5w,tag:jetson"), "nano-1 nano-2 coral ");
  EXPECT_EQ(Selected("*"), "nano-1 nano-2 coral ");
  EXPECT_EQ(Selected("nano-2,local"), "local nano-2 ");
}

TEST(SelectorTest, ATermThatMatchesNothingIsAnErrorEvenBesideOneThatDoes) {
  EXPECT_EQ(Selected("coral,jetsen"),
            "no device matches \"jetsen\"; did you mean \"jetson\"?");
  EXPECT_THAT(Selected(""), StartsWith("no device matches"));
}

TEST(FleetTest, EachMistakeGivesItsLineAndRemedy) {
  const std::tuple<std::string, std::string, int, std::string> mistakes[] = {
      {"name = \"coral\"", "name = \"Nano-1\"", 13,
       "duplicate device \"Nano-1\", also on line 3"},
      {"name = \"coral\"", "name = \"local\"", 13, "another name"},
      {"name = \"coral\"", "name = \"my board\"", 13, "letters, digits"},
      {"name = \"coral\"", "", 12, "has no name"},
      {"address = \"[", "adress = \"[", 14, "did you mean \"address\"?"},
      {"nano-2.lab:7070", "nano-2.lab", 9, "HOST:PORT"},
      {"\"5w\"", "5", 10, "text in quotes"},
      {"# Shelf 2", "[[devices]]", 1, "did you mean \"device\"?"}};
  for (const auto& [right, wrong, line, remedy] : mistakes) {
    EXPECT_THAT(
        ErrorOf(fleet::ParseFleet(absl::StrReplaceAll(kFleet, {{right, wrong}}),
                                  "f")),
        AllOf(StartsWith(absl::StrCat("f:", line, ": ")), HasSubstr(remedy)));
  }
}

TEST(FleetTest, AddingADeviceKeepsTheRestAndItsTagsStayText) {
  const std::string tag = "a\"]\n[[device]] \\";
  ASSERT_OK_AND_ASSIGN(
      const std::string text,
      fleet::FleetWith({.name = "pi", .address = "pi:1", .tags = {tag}}, kFleet,
                       "f"));
  EXPECT_THAT(text, StartsWith(kFleet));
  EXPECT_THAT(fleet::ParseFleet(text, "f").value().back().tags,
              ElementsAre(tag));
}

TEST(FleetTest, AKnownDeviceOnlyChangesItsAddress) {
  EXPECT_EQ(
      fleet::FleetWith({.name = "nano-1", .address = "new:1"}, kFleet, "f")
          .value(),
      absl::StrReplaceAll(kFleet, {{"\"nano-1.lab:7070\"", "\"new:1\""}}));
}

TEST(FleetTest, AKnownDeviceGainsNewTags) {
  ASSERT_OK_AND_ASSIGN(
      const std::string text,
      fleet::FleetWith(
          {.name = "nano-2", .address = "a:1", .tags = {"shelf", "5w"}}, kFleet,
          "f"));
  EXPECT_THAT(fleet::ParseFleet(text, "f").value()[1].tags,
              ElementsAre("jetson", "5w", "shelf"));
}

TEST(FleetTest, CommentsInsideAListOutliveIt) {
  const std::string head = "[[device]]\nname = 'a'\naddress = 'a:1'\n";
  const std::string text =
      head +
      "env = [ # one\n  'A=é#b', # two\n  # three\n  \"B=#\"\n] # four\n";
  fleet::Device device = {.name = "a", .address = "a:1"};
  EXPECT_EQ(fleet::FleetWithExactly(device, text, "f").value(),
            head + "# one\n# two\n# three # four\n");
  device.service.env = {"C=1"};
  EXPECT_EQ(fleet::FleetWithExactly(device, text, "f").value(),
            head + "# one\n# two\n# three\nenv = [\"C=1\"] # four\n");
  EXPECT_EQ(fleet::FleetWithout("a", text, "f").value(),
            "# one\n# two\n# three # four\n");
}

}  // namespace

}  // namespace boardbench
