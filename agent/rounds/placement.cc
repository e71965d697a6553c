#include "agent/rounds/placement.h"

#include <algorithm>
#include <iterator>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/base/param_text.h"
#include "common/base/status_macros.h"
#include "common/base/text.h"
#include "common/os/affinity.h"
#include "common/os/resources.h"
#include "workloads/catalog/catalog.h"
#include "workloads/catalog/cores_param.h"

namespace boardbench::rounds {
namespace {

Cpus Both(const Cpus& a, const Cpus& b) {
  Cpus both;
  std::ranges::set_intersection(a, b, std::inserter(both, both.end()));
  return both;
}

// Isolated CPUs are kept for something else, as a TX2's Denver cores are,
// unless the agent was put on them.
Cpus OpenCpus(const BoardCores& board) {
  Cpus open = board.allowed;
  for (const int cpu : board.isolated) open.erase(cpu);
  return open.empty() ? board.allowed : open;
}

// What the clusters have of `cpus`, without those that have none.
std::vector<os::Cluster> ClustersIn(const Cpus& cpus, const BoardCores& board) {
  std::vector<os::Cluster> clusters;
  for (os::Cluster cluster : board.clusters) {
    cluster.cpus = Both(cluster.cpus, cpus);
    cluster.cores = Both(cluster.cores, cpus);
    if (cluster.cores.empty()) cluster.cores = cluster.cpus;
    if (!cluster.cpus.empty()) clusters.push_back(std::move(cluster));
  }
  return clusters;
}

std::string DescribeClusters(const std::vector<os::Cluster>& clusters) {
  return absl::StrJoin(clusters, " + ",
                       [](std::string* text, const os::Cluster& cluster) {
                         absl::StrAppend(text, cluster.label, " (",
                                         CpuListText(cluster.cpus), ")");
                       });
}

// The fastest cluster, and of the others only the cores that it is short of, so
// that the scheduler cannot leave a fast one idle.
Cpus FastestFor(size_t threads, const BoardCores& board) {
  Cpus chosen;
  size_t cores = 0;
  for (const os::Cluster& cluster : ClustersIn(OpenCpus(board), board)) {
    if (cores >= threads) break;
    if (cores == 0 || cores + cluster.cores.size() <= threads) {
      chosen.insert(cluster.cpus.begin(), cluster.cpus.end());
    } else {
      std::copy_n(cluster.cores.begin(), threads - cores,
                  std::inserter(chosen, chosen.end()));
    }
    cores += cluster.cores.size();
  }
  return chosen.empty() ? board.allowed : chosen;
}

Cpus CpusByDefault(const catalog::Params& params, const BoardCores& board) {
  const int most =
      std::min(board.usable, static_cast<int>(OpenCpus(board).size()));
  // One thread drives a GPU.
  const int each = params.Has("threads") ? params.Threads().value_or(most) : 1;
  const int threads =
      each * (params.Text("streams") == "max"
                  ? most
                  : std::max(1, static_cast<int>(params.Integer("streams"))));
  if (board.clusters.size() <= 1 || threads > most) return board.allowed;
  return FastestFor(catalog::BusyThreads(params, threads), board);
}

// "a76" is among the words of "Cortex-A76", and "A7" is not.
bool HasWords(const std::string& name, const std::string& words) {
  const auto spaced = [](const std::string& text) {
    return absl::StrReplaceAll(" " + absl::AsciiStrToLower(text) + " ",
                               {{"-", " "}});
  };
  return absl::StrContains(spaced(name), spaced(words));
}

absl::Status NotAllowed(const Cpus& wanted, const BoardCores& board) {
  return absl::UnimplementedError(absl::StrCat(
      "that is CPU ", CpuListText(wanted), ", and the agent may use only ",
      CpuListText(board.allowed),
      "; choose among those, or bring the others online and into its affinity "
      "mask"));
}

absl::StatusOr<Cpus> CpusNamed(const std::string& name,
                               const BoardCores& board) {
  if (name == "all") return board.allowed;
  if (name == "fastest" || name == "slowest") {
    const std::vector<os::Cluster> open = ClustersIn(OpenCpus(board), board);
    if (board.clusters.size() <= 1 || open.empty()) return board.allowed;
    return (name == "fastest" ? open.front() : open.back()).cpus;
  }
  if (const std::optional<Cpus> listed = ParseCpuList(name)) {
    if (Both(*listed, board.allowed) == *listed) return *listed;
    return NotAllowed(*listed, board);
  }
  Cpus named;
  for (const os::Cluster& cluster : board.clusters) {
    if (HasWords(cluster.label, name))
      named.insert(cluster.cpus.begin(), cluster.cpus.end());
  }
  if (named.empty()) {
    return absl::UnimplementedError(
        absl::StrCat("this device has no such core online, only ",
                     DescribeClusters(board.clusters),
                     "; \"fastest\" and \"slowest\" suit every device"));
  }
  if (Both(named, board.allowed).empty()) return NotAllowed(named, board);
  return Both(named, board.allowed);
}

absl::StatusOr<Cpus> CpusAskedFor(const catalog::Params& params,
                                  const BoardCores& board) {
  ASSIGN_OR_RETURN(const Cpus cpus, CpusNamed(params.Text("cores"), board));
  if (cpus == board.allowed || !params.Has("threads")) return cpus;
  const int count = static_cast<int>(cpus.size());
  const int threads = params.Threads().value_or(count);
  if (threads > count) {
    return absl::UnimplementedError(absl::StrCat(
        "that is ", Count(count, "CPU"),
        " here, too few for threads = ", threads, "; use threads = \"all\""));
  }
  if (const Cpus isolated = Both(cpus, board.isolated);
      threads > 1 && !isolated.empty()) {
    return absl::UnimplementedError(absl::StrCat(
        "the kernel spreads no threads over CPU ", CpuListText(isolated),
        "; use threads = 1, or boot without `isolcpus`"));
  }
  return cpus;
}

}  // namespace

void Placement::NoteIn(v1::Round& round) const {
  if (!description.empty()) (*round.mutable_details())["cores"] = description;
}

absl::StatusOr<Placement> Place(const v1::Case& job_case,
                                const BoardCores& board) {
  const catalog::Params params(job_case.params());
  if (catalog::IsCommand(job_case) && !params.Has("cores")) return Placement();
  const absl::StatusOr<Cpus> cpus = params.Has("cores")
                                        ? CpusAskedFor(params, board)
                                        : CpusByDefault(params, board);
  if (!cpus.ok()) {
    return absl::UnimplementedError(
        absl::StrCat("cores = ", ParamLiteral(params.Find("cores")), ", but ",
                     cpus.status().message()));
  }
  Placement placement;
  if (*cpus != board.allowed) placement = {*cpus, "CPU " + CpuListText(*cpus)};
  if (board.clusters.size() > 1)
    placement.description = DescribeClusters(ClustersIn(*cpus, board));
  return placement;
}

Cpus FastestCpus(const BoardCores& board) {
  return board.clusters.size() > 1 ? FastestFor(1, board) : Cpus();
}

const BoardCores& CoresOfJob::For(const v1::Case& job_case) {
  const auto [entry, is_new] = by_mode_.try_emplace(
      ParamText(catalog::Params(job_case.params()).Find("power_mode")));
  if (!is_new) return entry->second;
  const auto read = [this](const os::Path& file) -> std::string {
    std::error_code missing;
    // Opening a pipe would wait.
    if (!std::filesystem::is_regular_file(root_ / file, missing)) return "";
    return os::ReadFile(root_ / file).value_or("");
  };
  return entry->second = {
             .clusters = os::ReadProcessor(read).clusters,
             .allowed = os::AllowedCpus(),
             .usable = os::UsableCpus(root_),
             .isolated = ParseCpuList(read("sys/devices/system/cpu/isolated"))
                             .value_or(Cpus())};
}

}  // namespace boardbench::rounds
