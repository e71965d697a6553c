#include "agent/board/nvpmodel.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "common/base/text.h"

namespace boardbench {
namespace {

// From "< POWER_MODEL ID=1 NAME=5W >".
std::optional<PowerMode> ParseHeading(const std::string& line) {
  const std::vector<std::string> words =
      Words(absl::StrReplaceAll(line, {{"<", " "}, {">", " "}, {"=", " "}}));
  PowerMode mode;
  if (words.size() < 5 || words[0] != "POWER_MODEL" || words[1] != "ID" ||
      words[3] != "NAME" || !absl::SimpleAtoi(words[2], &mode.id)) {
    return std::nullopt;
  }
  mode.name = ValidUtf8(words[4]);
  return mode;
}

// From "parameter argument value".
void AddSetting(const std::vector<std::string>& words, PowerMode& mode) {
  if (words.size() != 3) return;
  if (words[0] == "CPU_ONLINE" && words[2] == "1") ++mode.cores;
  if (words[1] == "TPC_PG_MASK") mode.gpu_mask = words[2];
  if (words[1] != "MAX_FREQ") return;
  const double value = ParseNumber(words[2]).value_or(0);
  const double cap =
      value > 0 ? value : std::numeric_limits<double>::infinity();
  if (words[0] == "GPU") mode.gpu_cap = cap;
  if (words[0] == "EMC") mode.memory_cap = cap;
  if (words[0].starts_with("CPU_")) mode.cpu_cap = std::max(mode.cpu_cap, cap);
}

std::string PlainName(const std::string& name) {
  return std::string(absl::StripPrefix(absl::AsciiStrToUpper(name), "MODE_"));
}

// Mode 0 is not always the fastest: on a Xavier NX it has two cores.
bool IsSlower(const PowerMode& a, const PowerMode& b) {
  return std::tie(a.cores, a.gpu_cap, a.cpu_cap, a.memory_cap) <
         std::tie(b.cores, b.gpu_cap, b.cpu_cap, b.memory_cap);
}

}  // namespace

std::vector<PowerMode> ReadPowerModes(const BoardFiles& files) {
  std::vector<PowerMode> modes;
  bool in_mode = false;
  const std::string text = files.Read("etc/nvpmodel.conf").value_or("");
  for (const absl::string_view commented : absl::StrSplit(text, '\n')) {
    const std::string line(commented.substr(0, commented.find('#')));
    if (line.find('<') != std::string::npos) {
      const std::optional<PowerMode> mode = ParseHeading(line);
      in_mode = mode.has_value();
      if (mode) modes.push_back(*mode);
    } else if (in_mode) {
      AddSetting(Words(line), modes.back());
    }
  }
  return modes;
}

std::optional<uint32_t> ReadPowerModeId(const BoardFiles& files) {
  for (const std::string& word : Words(files.Text("var/lib/nvpmodel/status"))) {
    absl::string_view digits = word;
    uint32_t id = 0;
    if (absl::ConsumePrefix(&digits, "pmode:") && absl::SimpleAtoi(digits, &id))
      return id;
  }
  return std::nullopt;
}

const PowerMode* FindPowerMode(const std::vector<PowerMode>& modes,
                               const std::string& wanted) {
  for (const PowerMode& mode : modes) {
    if (absl::StrCat(mode.id) == wanted ||
        PlainName(mode.name) == PlainName(wanted))
      return &mode;
  }
  return nullptr;
}

void AddPowerModeFacts(const BoardFiles& files, v1::DeviceFacts& facts) {
  const std::vector<PowerMode> modes = ReadPowerModes(files);
  for (const PowerMode& mode : modes) facts.add_power_modes(mode.name);
  const PowerMode* current = nullptr;
  if (const std::optional<uint32_t> id = ReadPowerModeId(files)) {
    current = FindPowerMode(modes, absl::StrCat(*id));
    facts.set_power_mode_id(*id);
    facts.set_power_mode(current != nullptr ? current->name
                                            : absl::StrCat("mode ", *id));
  }
  if (modes.empty()) return;
  const PowerMode* fastest =
      &*std::max_element(modes.begin(), modes.end(), IsSlower);
  if (current != nullptr && !IsSlower(*current, *fastest)) fastest = current;
  facts.set_fastest_power_mode(fastest->name);
  facts.set_fastest_power_mode_id(fastest->id);
}

}  // namespace boardbench
