#include "coordinator/lookout/local_posts.h"

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <string>
#include <system_error>

#include "common/base/limits.h"
#include "common/os/temp_folder.h"
#include "common/rpc/board_line.h"
#include "common/rpc/lifeline.h"
#include "common/rpc/version.h"
#include "coordinator/devices/availability.h"

namespace boardbench::lookout {
namespace {

// Not that of a fleet's agent on this host, nor an agent's own chore.
bool IsLocalJob(const v1::QueuedJob& job) {
  return job.coordinator().empty() &&
         (job.cases() > 0 || job.has_reserved_for_s());
}

// The jobs that run, those that wait, and those that have finished.
int TurnOf(const v1::JobGlance& job) {
  if (job.job().state() == v1::Progress::RUNNING) return 0;
  return job.job().state() == v1::Progress::FINISHED ? 2 : 1;
}

// It takes no job, and so needs its folder only to start. Without one, even a
// process that is killed leaves nothing behind.
std::unique_ptr<remote::LocalAgent> StartExaminer() {
  const absl::StatusOr<os::Path> folder = os::MakeTempFolder();
  if (!folder.ok()) return nullptr;
  auto agent =
      remote::LocalAgent::Start({.directory = *folder / "local" / "lookout"});
  std::error_code ignored;
  std::filesystem::remove_all(*folder, ignored);
  return std::move(agent).value_or(nullptr);
}

}  // namespace

void LocalPosts::Refresh(bool examine) {
  refreshed_ = clock_.Now();
  line_ = rpc::ReadBoardLine(rpc::BoardLockPath(), clock_);
  auto before = std::exchange(runs_, {});
  folders_ = os::ListFolder(agents_);
  for (const os::Path& folder : folders_) {
    const std::optional<os::Path> socket = remote::LocalAgent::SocketOf(folder);
    if (!socket) continue;
    std::unique_ptr<Post>& old = before[*socket];
    runs_[*socket] = old ? std::move(old)
                         : PostAt([this, socket] { return connect_(*socket); },
                                  /*checkups=*/false);
  }
  if (!examine) {
    examiners_post_.reset();
    examiner_.reset();
  } else if (examiners_post_ == nullptr) {
    examiners_post_ =
        PostAt([this] { return ConnectToExaminer(); }, /*checkups=*/true);
  }
}

std::unique_ptr<Post> LocalPosts::PostAt(Post::Connect connect,
                                         bool checkups) const {
  return std::make_unique<Post>(std::move(connect),
                                Post::Rules{rules_.interval, checkups}, clock_,
                                clock_.Now());
}

std::unique_ptr<remote::AgentClient> LocalPosts::ConnectToExaminer() {
  examiner_ = StartExaminer();
  return connect_(examiner_ ? examiner_->Socket() : "/dev/null");
}

// A run that shares the board holds no lock, so the examiner cannot tell.
bool LocalPosts::HasWork() const {
  return !line_.empty() || std::ranges::any_of(runs_, [](const auto& run) {
    const model::Availability state = run.second->board().availability;
    return state == model::Availability::kUnknown ||
           state == model::Availability::kBusy;
  });
}

std::vector<Post*> LocalPosts::posts() const {
  std::vector<Post*> posts;
  posts.reserve(runs_.size() + 1);
  for (const auto& [socket, post] : runs_) posts.push_back(post.get());
  if (examiners_post_ && !HasWork()) posts.push_back(examiners_post_.get());
  return posts;
}

// The files are read after the answers, since an agent writes its own before it
// stops answering.
std::vector<v1::Glance> LocalPosts::Glances() const {
  std::vector<v1::Glance> glances;
  glances.reserve(runs_.size());
  for (const auto& [socket, post] : runs_)
    glances.push_back(post->board().glance);
  for (const os::Path& folder : folders_) {
    const auto bytes =
        os::ReadFile(folder / rpc::kLastGlance, kMaxMessageBytes);
    if (v1::Glance left; bytes.ok() && left.ParseFromString(*bytes))
      glances.push_back(std::move(left));
  }
  return glances;
}

model::BoardNow LocalPosts::Board() const {
  model::BoardNow board =
      examiners_post_ ? examiners_post_->board() : model::BoardNow();
  if (HasWork()) board.glance.Clear();
  board.name = fleet::kLocalDevice;
  board.reason = board.board_holder = "";
  board.answered_unix_s = std::time(nullptr);
  board.agent_version = rpc::ThisVersion().release();
  board.asked = refreshed_;

  std::vector<v1::JobGlance> jobs;
  for (const v1::QueuedJob& job : line_) {
    if (IsLocalJob(job)) {
      *jobs.emplace_back().mutable_job() = job;
    } else if (job.state() == v1::Progress::RUNNING) {
      board.board_holder = job.owner();
    }
  }
  for (const auto& [socket, post] : runs_)
    board.asked = std::min(board.asked, post->board().asked);
  for (const v1::Glance& glance : Glances()) {
    if (glance.reading().at_s() > board.glance.reading().at_s()) {
      *board.glance.mutable_reading() = glance.reading();
      *board.glance.mutable_throttle_causes() = glance.throttle_causes();
    }
    for (const v1::JobGlance& job : glance.jobs()) {
      const auto same = std::ranges::find(
          jobs, job.job().id(),
          [](const v1::JobGlance& known) { return known.job().id(); });
      (same == jobs.end() ? jobs.emplace_back() : *same) = job;
    }
  }
  std::ranges::stable_sort(jobs, {}, TurnOf);

  v1::DescribeResponse whole;
  whole.set_board_holder(board.board_holder);
  for (v1::JobGlance& job : jobs) {
    if (job.job().state() != v1::Progress::FINISHED)
      *whole.add_queue() = job.job();
    *board.glance.add_jobs() = std::move(job);
  }
  board.availability = devices::AvailabilityOf(whole);
  return board;
}

}  // namespace boardbench::lookout
