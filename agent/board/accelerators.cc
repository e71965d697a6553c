#include "agent/board/accelerators.h"

#include <fnmatch.h>
#include <unistd.h>

#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "common/base/text.h"

namespace boardbench {
namespace {

// From "Version: 1:8.2.1-1+cuda10.2", 8.2.1.
std::string UpstreamVersion(absl::string_view entry) {
  constexpr absl::string_view kField = "\nVersion: ";
  const size_t field = entry.find(kField);
  if (field == absl::string_view::npos) return "";
  absl::string_view version = entry.substr(field + kField.size(), 64);
  version = version.substr(0, version.find_first_of("-+\n"));
  return ValidUtf8(StdView(version.substr(version.find(':') + 1)));
}

void AddPackages(const BoardFiles& files, v1::DeviceFacts& facts) {
  constexpr std::pair<const char*, const char*> kRuntimes[] = {
      {"cuda-cudart-[0-9]*", "cuda"},
      {"libcudnn[0-9]", "cudnn"},
      {"libcudnn[0-9]-cuda-*", "cudnn"},
      {"libnvinfer[0-9]*", "tensorrt"},
      {"libedgetpu1-*", "libedgetpu"},
      {"python3-tflite-runtime", "tflite_runtime"}};
  const std::string status = files.Read("var/lib/dpkg/status").value_or("");
  for (absl::string_view entry : absl::StrSplit(status, "\n\n")) {
    if (!absl::ConsumePrefix(&entry, "Package: ") ||
        !absl::StrContains(entry.substr(0, 256), " ok installed\n")) {
      continue;
    }
    const std::string package(entry.substr(0, entry.find('\n')));
    for (const auto& [pattern, runtime] : kRuntimes) {
      // Matching thousands of names in full would delay every job.
      if (package.compare(0, 5, pattern, 5) == 0 &&
          fnmatch(pattern, package.c_str(), 0) == 0) {
        (*facts.mutable_runtimes())[runtime] = UpstreamVersion(entry);
      }
    }
    // The two variants install one and the same file name.
    if (package == "libedgetpu1-std") facts.set_edgetpu_variant("std");
    if (package == "libedgetpu1-max") facts.set_edgetpu_variant("max");
    if (package == "nvidia-l4t-core") facts.set_l4t(UpstreamVersion(entry));
  }
}

// The id changes when the firmware is loaded.
std::vector<Path> UsbEdgeTpus(const BoardFiles& files) {
  std::vector<Path> found;
  for (const Path& device : files.Glob("sys/bus/usb/devices/[0-9]*")) {
    const std::string id = files.Text(device / "idVendor") + ":" +
                           files.Text(device / "idProduct");
    if (id == "1a6e:089a" || id == "18d1:9302") found.push_back(device);
  }
  return found;
}

void AddEdgeTpus(const BoardFiles& files, v1::DeviceFacts& facts) {
  for (const Path& apex : files.Glob("sys/class/apex/apex_*")) {
    v1::EdgeTpu& tpu = *facts.add_edge_tpus();
    tpu.set_bus("pcie");
    tpu.set_link(files.Text(apex / "device/current_link_speed"));
  }
  for (const Path& device : UsbEdgeTpus(files)) {
    v1::EdgeTpu& tpu = *facts.add_edge_tpus();
    tpu.set_bus("usb");
    if (const std::optional<double> speed = files.Number(device / "speed")) {
      tpu.set_usb_mbit_per_s(*speed);
      tpu.set_link(absl::StrFormat("%g Mb/s", *speed));
    }
  }
}

}  // namespace

void AddAcceleratorFacts(const BoardFiles& files, v1::DeviceFacts& facts) {
  AddPackages(files, facts);
  AddEdgeTpus(files, facts);
  for (const Path& gpu : files.Glob("proc/driver/nvidia/gpus/*/information")) {
    facts.set_gpu(facts.gpu() + (facts.gpu().empty() ? "" : ", ") +
                  files.Pairs(gpu, ':')["Model"]);
  }
  if (const std::string driver = files.Text("sys/module/nvidia/version");
      !driver.empty()) {
    (*facts.mutable_runtimes())["nvidia_driver"] = driver;
  }
}

std::vector<std::string> MissingGroups(const BoardFiles& files,
                                       const v1::DeviceFacts& facts) {
  std::vector<std::pair<std::string, std::string>> nodes = {
      {"dev/nvmap", "video"},
      {"dev/nvhost-ctrl-gpu", "video"},
      {"dev/apex_*", "apex"}};
  // From JetPack 6 on, CUDA opens these too.
  if (facts.l4t() >= "36") nodes.emplace_back("dev/dri/renderD*", "render");
  for (const Path& device : UsbEdgeTpus(files)) {
    nodes.emplace_back(
        absl::StrFormat("dev/bus/usb/%03.0f/%03.0f",
                        files.Number(device / "busnum").value_or(0),
                        files.Number(device / "devnum").value_or(0)),
        "plugdev");
  }
  std::set<std::string> groups;
  for (const auto& [pattern, group] : nodes) {
    for (const Path& node : files.Glob(pattern)) {
      if (access((files.root() / node).c_str(), R_OK | W_OK) != 0)
        groups.insert(group);
    }
  }
  return {groups.begin(), groups.end()};
}

}  // namespace boardbench
