#include "agent/board/identity.h"

#include <cstdio>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace boardbench {
namespace {

struct KnownBoard {
  // Both stand somewhere in the device tree's `compatible` list. Its `model`
  // will not do, since makers of carrier boards change that.
  const char* chip;
  const char* module;
  const char* name;
  const char* gpu;
};

constexpr KnownBoard kKnownBoards[] = {
    {"nvidia,tegra210", "p3448", "Jetson Nano", "NVIDIA Tegra X1"},
    {"nvidia,tegra194", "p2888", "Jetson AGX Xavier", "NVIDIA Xavier"},
    {"nvidia,tegra194", "p3668", "Jetson Xavier NX", "NVIDIA Xavier"},
    {"nvidia,tegra234", "p3701", "Jetson AGX Orin", "NVIDIA Orin"},
    {"nvidia,tegra234", "p3767-0000", "Jetson Orin NX", "NVIDIA Orin"},
    {"nvidia,tegra234", "p3767-0001", "Jetson Orin NX", "NVIDIA Orin"},
    {"nvidia,tegra234", "p3767-0003", "Jetson Orin Nano", "NVIDIA Orin"},
    {"nvidia,tegra234", "p3767-0004", "Jetson Orin Nano", "NVIDIA Orin"},
    {"nvidia,tegra234", "p3767-0005", "Jetson Orin Nano", "NVIDIA Orin"},
    {"imx8mq-phanbell", "", "Coral Dev Board", ""},
    {"brcm,bcm2711", "raspberrypi,", "Raspberry Pi 4", ""},
    {"brcm,bcm2712", "raspberrypi,", "Raspberry Pi 5", ""},
};

// From "# R32 (release), REVISION: 7.1, GCID: ...".
std::string L4tRelease(const BoardFiles& files) {
  int major = 0;
  char revision[16];
  if (std::sscanf(files.Text("etc/nv_tegra_release").c_str(),
                  "# R%4d (release), REVISION: %15[0-9.]", &major,
                  revision) != 2) {
    return "";
  }
  return absl::StrCat(major, ".", revision);
}

std::string JetpackOf(const std::string& l4t) {
  if (l4t.starts_with("32.7.")) return "4.6." + l4t.substr(5);
  // The first that the release starts with.
  constexpr std::pair<const char*, const char*> kJetpacks[] = {
      {"32.1.", "4.2"},     {"32.2.", "4.2.x"},   {"32.3.", "4.3"},
      {"32.4.", "4.4.x"},   {"32.5.", "4.5.x"},   {"32.6.", "4.6"},
      {"35.1.", "5.0.2"},   {"35.2.1.", "5.1"},   {"35.3.1.", "5.1.1"},
      {"35.4.1.", "5.1.2"}, {"35.5.0.", "5.1.3"}, {"35.6.0.", "5.1.4"},
      {"35.", "5.1.x"},     {"36.3.", "6.0"},     {"36.4.0.", "6.1"},
      {"36.4.3.", "6.2"},   {"36.", "6.x"},       {"39.2.", "7.2"}};
  for (const auto& [release, jetpack] : kJetpacks) {
    if ((l4t + ".").starts_with(release)) return jetpack;
  }
  return "";
}

}  // namespace

void AddIdentity(const BoardFiles& files, v1::DeviceFacts& facts) {
  // /proc/device-tree is a link to the other, and containers may hide either.
  std::string compatible;
  for (const char* tree :
       {"proc/device-tree", "sys/firmware/devicetree/base"}) {
    if (facts.model().empty())
      facts.set_model(files.Text(Path{tree} / "model"));
    compatible += files.Read(Path{tree} / "compatible").value_or("");
  }
  if (facts.model().empty())
    facts.set_model(files.Text("sys/class/dmi/id/product_name"));
  facts.set_board(facts.model().empty() ? facts.architecture() + " host"
                                        : facts.model());
  for (const KnownBoard& board : kKnownBoards) {
    if (absl::StrContains(compatible, board.chip) &&
        absl::StrContains(compatible, board.module)) {
      facts.set_board(board.name);
      if (*board.gpu != '\0') facts.set_gpu(board.gpu);
      break;
    }
  }
  if (const std::string l4t = L4tRelease(files); !l4t.empty())
    facts.set_l4t(l4t);
  facts.set_jetpack(JetpackOf(facts.l4t()));
}

}  // namespace boardbench
