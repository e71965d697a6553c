#include "agent/board/checkup.h"

#include <ctime>
#include <set>
#include <thread>

#include "agent/board/accelerators.h"
#include "agent/board/facts.h"
#include "agent/board/sensors.h"
#include "common/os/resources.h"

namespace boardbench {
namespace {

std::string RunningDesktop(const BoardFiles& files) {
  const std::set<std::string> desktops = {
      "gnome-shell", "Xorg",    "Xwayland", "compiz",
      "weston",      "wayfire", "labwc",    "kwin_wayland"};
  for (const Path& process : files.Glob("proc/[0-9]*")) {
    std::string name = files.Text(process / "comm");
    if (desktops.contains(name)) return name;
  }
  return "";
}

v1::Checkup ReadStanding(const BoardFiles& files) {
  v1::Checkup checkup;
  *checkup.mutable_facts() = ReadFacts(files);
  if (const auto free = AvailableMemoryBytes(files.root()))
    checkup.set_available_memory_bytes(*free);
  checkup.set_desktop(RunningDesktop(files));
  for (const std::string& group : MissingGroups(files, checkup.facts()))
    checkup.add_missing_groups(group);
  return checkup;
}

}  // namespace

v1::Checkup TakeCheckup(const BoardFiles& files, Seconds watch,
                        const Clock& clock) {
  v1::Checkup checkup = files.WithoutStalling(&ReadStanding);
  const Sensors sensors(files, clock);
  const Snapshot before = sensors.Read();
  std::this_thread::sleep_for(watch);
  const Snapshot now = watch > Seconds::zero() ? sensors.Read() : before;

  *checkup.mutable_reading() = sensors.Interpret(before, now);
  *checkup.mutable_power_source() = sensors.power().source();
  for (const std::string& cause : ThrottleCauses(before, now))
    checkup.add_throttle_causes(cause);
  if (checkup.reading().has_cpu_load()) {
    checkup.set_busy_cpus(checkup.reading().cpu_load() *
                          checkup.facts().cpus_online());
  }
  checkup.set_unix_s(std::time(nullptr));
  return checkup;
}

}  // namespace boardbench
