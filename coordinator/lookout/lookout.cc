#include "coordinator/lookout/lookout.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common/base/mutex.h"
#include "common/base/status_macros.h"
#include "coordinator/config/toml_file.h"
#include "coordinator/lookout/fleet_posts.h"
#include "coordinator/lookout/local_posts.h"
#include "coordinator/remote/connection_limit.h"
#include "coordinator/ssh/tunnel.h"
#include "coordinator/transport/grpc_network.h"

namespace boardbench::lookout {
namespace {

// How soon an answer is passed on, and the thread stops.
constexpr Seconds kTick{0.2};

// The posts, and the network that they share. New keys take a new one.
struct Outlook {
  Outlook(const lab::Lab& lab, pki::Credentials credentials,
          const ssh::Ssh& ssh, Post::Rules rules)
      // Revocations are not passed on, since they would change the boards.
      : network(transport::MakeGrpcNetwork(
            {.credentials = std::move(credentials),
             .local_socket = [this] { return local_socket; }},
            ssh)),
        fleet(*network, rules, MonotonicClock()),
        local(
            lab.local_agents_path(),
            [this](const os::Path& socket) {
              local_socket = socket;
              return network->Connect({.name = fleet::kLocalDevice});
            },
            rules, MonotonicClock()) {}

  std::vector<Post*> posts() const {
    std::vector<Post*> all = fleet.posts();
    for (Post* post : local.posts()) all.push_back(post);
    return all;
  }

  os::Path local_socket;
  std::unique_ptr<remote::Network> network;
  FleetPosts fleet;
  LocalPosts local;
};

// The bytes, or why there are none.
std::string StampOf(const os::Path& file) {
  const auto bytes = os::ReadFile(file, config::kMaxTomlBytes);
  return bytes.ok() ? *bytes : bytes.status().ToString();
}

class ThreadedLookout final : public Lookout {
 public:
  ThreadedLookout(lab::Lab lab, Options options)
      : lab_(std::move(lab)), options_(std::move(options)) {
    remote::AllowManyConnections();
    Refresh();
    if (ssh_ != nullptr) {
      if (options_.may_prompt) ssh::LogInToTunnels(*ssh_, devices_);
      ssh_->terminal().StopAsking();
    }
    Publish();
    if (outlook_ != nullptr) thread_ = std::thread([this] { Run(); });
  }

  ~ThreadedLookout() override {
    stopping_ = true;
    if (thread_.joinable()) thread_.join();
  }

  std::shared_ptr<const model::LabNow> Now() const override {
    const MutexLock lock(mutex_);
    return now_;
  }

 private:
  bool IsWanted(const std::string& device) const {
    return !options_.only || options_.only->contains(device);
  }

  // After an error, the boards stay those of before.
  absl::Status FollowLab() {
    if (ssh_ == nullptr) {
      ASSIGN_OR_RETURN(ssh_, ssh::Ssh::Create());
      UseKeys({});
    }
    const std::string keys = StampOf(
        pki::CertificatePath(lab_.keys().directory(), pki::Role::kCoordinator));
    std::string stamp = absl::StrCat(keys, StampOf(lab_.fleet_path()));
    if (trouble_.ok() && stamp == stamp_) return absl::OkStatus();
    ASSIGN_OR_RETURN(std::vector<fleet::Device> devices, lab_.LoadFleet());
    has_no_fleet_ = devices.empty();
    std::erase_if(devices, [&](const fleet::Device& device) {
      return !IsWanted(device.name);
    });
    if (!devices.empty() && keys != keys_) {
      ASSIGN_OR_RETURN(pki::Credentials credentials,
                       lab_.keys().CoordinatorCredentials());
      UseKeys(std::move(credentials));
      keys_ = keys;
    }
    devices_ = std::move(devices);
    outlook_->fleet.Keep(devices_);
    stamp_ = std::move(stamp);
    return absl::OkStatus();
  }

  void UseKeys(pki::Credentials credentials) {
    outlook_ = std::make_unique<Outlook>(
        lab_, std::move(credentials), *ssh_,
        Post::Rules{options_.interval, options_.checkups});
  }

  void Refresh() {
    refresh_due_ = After(MonotonicClock().Now(), options_.interval);
    trouble_ = FollowLab();
    if (outlook_ != nullptr && IsWanted(fleet::kLocalDevice))
      outlook_->local.Refresh(/*examine=*/options_.checkups && has_no_fleet_);
  }

  void Publish() {
    auto lab = std::make_shared<model::LabNow>();
    lab->trouble = std::string(trouble_.message());
    if (outlook_ != nullptr) lab->boards = outlook_->fleet.Boards();
    if (outlook_ != nullptr && IsWanted(fleet::kLocalDevice)) {
      model::BoardNow local = outlook_->local.Board();
      if (has_no_fleet_ || options_.only || !local.glance.jobs().empty()) {
        lab->boards.push_back(std::move(local));
      } else {
        lab->idle_local = std::move(local);
      }
    }
    std::shared_ptr<const model::LabNow> other = std::move(lab);
    const MutexLock lock(mutex_);
    now_.swap(other);
  }

  void Run() {
    const Clock& clock = MonotonicClock();
    bool news = false;
    Instant publish_due;
    while (!stopping_) {
      if (clock.Now() >= refresh_due_) {
        Refresh();
        news = true;
      }
      Instant wake = std::min(refresh_due_, After(clock.Now(), kTick));
      for (Post* post : outlook_->posts()) {
        post->AskIfDue();
        news = post->TakeNews() || news;
        wake = std::min(wake, post->due());
      }
      if (news && clock.Now() >= publish_due) {
        Publish();
        news = false;
        publish_due = After(clock.Now(), kTick);
      }
      outlook_->network->Poll(std::max<Seconds>(wake - clock.Now(), {}));
    }
  }

  const lab::Lab lab_;
  const Options options_;

  // The thread's alone, once it runs.
  absl::Status trouble_;
  std::string stamp_;
  std::string keys_;
  bool has_no_fleet_ = false;
  std::vector<fleet::Device> devices_;
  Instant refresh_due_;
  std::unique_ptr<ssh::Ssh> ssh_;
  std::unique_ptr<Outlook> outlook_;

  mutable Mutex mutex_;
  std::shared_ptr<const model::LabNow> now_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Lookout> Lookout::Start(const lab::Lab& lab, Options options) {
  return std::make_unique<ThreadedLookout>(lab, std::move(options));
}

}  // namespace boardbench::lookout
